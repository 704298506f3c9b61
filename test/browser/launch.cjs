const { execFileSync } = require("node:child_process");
const puppeteer = require("puppeteer-core");

const CHROMIUM_FLAGS = [
  "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
  "--disable-sync", ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

/** Starts a browser from PATH, headless and with a fresh profile. */
function launch(program, { dark = false } = {}) {
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
  const common = { executablePath, headless: true, timeout: 120_000, defaultViewport: { width: 1280, height: 800 } };
  return puppeteer.launch(program.includes("firefox")
    ? { ...common, browser: "firefox", extraPrefsFirefox: { "ui.systemUsesDarkTheme": +dark } }
    : { ...common, args: [...CHROMIUM_FLAGS, `--blink-settings=preferredColorScheme=${+!dark}`] });
}

module.exports = { launch };
