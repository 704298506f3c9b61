#include <unistd.h>

#include "report/source_finder.h"
#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

TEST_CASE("sources are found only inside the source directories") {
  const TempDir dir;
  const std::string secret = dir.write("src2/secret.c", "");
  const std::string util = fs::canonical(dir.write("src/a/util.c", ""));
  dir.write("src/a/twice.c", "");
  dir.write("src/b/twice.c", "");
  fs::create_symlink(secret, dir / "src/link.c");
  const Paths roots = {dir / "src"};
  CHECK(find_sources({secret, "../src2/secret.c", "link.c", "twice.c", "a"}, roots) == Paths(5));
  CHECK(find_sources({"util.c"}, roots) == Paths{util});
  CHECK(find_sources({"/old/b/util.c", "/old/a/util.c"}, {dir / "src/a"}) == Paths{"", util});
}

TEST_CASE("a report has a page for each file, with or without its source") {
  const TempDir dir;
  const std::string profile = testdata("gprof/l-b-L.txt");
  const std::string outside = dir.write("outside", "mine");
  fs::create_directory(dir / "out");
  fs::create_symlink(outside, dir / "out/index.html");
  REQUIRE(
      run_profilt({"report", profile, "-o", dir / "out", "--source-dir", testdata("gprof/src/b")}).status ==
      0);
  CHECK(read_bytes(outside) == "mine");
  CHECK(read_bytes(dir / "out/original.txt") == read_bytes(profile));
  CHECK_THAT(read_bytes(dir / "out/2-util.c.html"),
             Has("Read from") && Has(R"("L7" style="background-color:#ff0000")"));
  CHECK_THAT(read_bytes(dir / "out/3-util.c.html"), Has("not found") && Has(">6</a><td>0.10<"));

  for (const char* choice : {"sieve", "1"}) {
    const TempDir few;
    run_profilt({"report", profile, "-o", few.path(), "--files", choice});
    CHECK(few.files() == Paths{"1-sieve.c.html", "index.html", "original.txt"});
  }
}

/// Uses the index in a frame as a reader would, and replaces its own body with what it saw.
constexpr std::string_view kDriver = R"html(<!doctype html><meta charset="utf-8">
<iframe src="out/index.html" width="1000" height="700"></iframe>
<script>
const frame = document.querySelector("iframe");
const all = (selector) => [...frame.contentDocument.querySelectorAll(selector)];
const initials = (selector) => all(selector).map((element) => element.textContent[0]).join("");
const click = (selector, text) => all(selector).find((element) => element.textContent === text).click();
const seen = [];
frame.onload = () => {
  seen.push("rows=" + initials("#functions td.text"), "markup=" + all("img").length);
  click("th button", "Function");
  seen.push("sorted=" + initials("#functions td.text"));
  click("#flame div", "beta");
  seen.push("zoomed=" + initials("#flame div"));
  click("#reset", "Reset zoom");
  all("#search")[0].value = "IMG";
  all("#search")[0].dispatchEvent(new Event("input"));
  seen.push("found=" + initials("#functions td.text") + initials("#flame .match"));
  frame.onload = () => {
    seen.push("markup=" + all("img").length, "line=" + all("tr:target .code")[0].textContent);
    document.body.textContent = seen.join(" ");
  };
  all("#functions a")[0].click();
};
</script>)html";

TEST_CASE("the report works in a browser, and markup stays text") {
  SKIP_UNLESS(installed("chromium"), "chromium is not installed");
  const TempDir dir;
  dir.write("<img>.c", "\n<img src=x> &amp; \xff\n");
  const std::string profile = dir.write("<img>.txt",
                                        "% cumulative\n"
                                        "50.00 0.50 0.50 zeta</script><!--<img src=x> (<img>.c:2 @ 1)\n"
                                        "30.00 0.80 0.30 alpha\n"
                                        "20.00 1.00 0.20 beta\n");
  REQUIRE(run_profilt({"report", profile, "-o", dir / "out", "--source-dir", dir.path()}).status == 0);

  Paths command = {"chromium",
                   "--headless",
                   "--disable-gpu",
                   "--disable-quic",
                   "--no-first-run",
                   "--disable-background-networking",
                   "--disable-component-update",
                   "--disable-sync",
                   "--allow-file-access-from-files",
                   "--user-data-dir=" + dir / "browser",
                   "--virtual-time-budget=10000",
                   "--dump-dom",
                   "file://" + dir.write("driver.html", kDriver)};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  CHECK_THAT(run(command).out, Has("rows=zab markup=0 sorted=abz zoomed=ab found=zz markup=0 "
                                   "line=&lt;img src=x&gt; &amp;amp; \uFFFD"));
}

}  // namespace
}  // namespace profilt::test
