#include "cli/terminal.h"

#include <sys/ioctl.h>

#include <algorithm>
#include <cstdio>

#include "os/file.h"
#include "os/process.h"
#include "text/pattern.h"

namespace profilt::cli {

void print(std::string_view bytes) {
  static const File out = File::duplicate(STDOUT_FILENO, "stdout");
  out.write(bytes);
}

void say(std::string_view line) {
  if (!quiet) warn(line);
}

void warn(std::string_view line) { std::fputs((printable(line) + '\n').c_str(), stderr); }

void complain(std::string_view line) { warn("profilt: " + std::string(line)); }

std::size_t terminal_width(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : 80;
}

Screen Screen::of(int descriptor) {
  std::string locale;
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"})
    locale = locale.empty() ? environment(name) : locale;
  const std::size_t width = terminal_width(descriptor);
  const bool is_dumb = width > 0 && environment("TERM") == "dumb";
  return {.columns = width == 0 ? Screen().columns : std::max<std::size_t>(width, 50),
          .is_terminal = width > 0,
          .has_colour = width > 0 && !is_dumb && environment("NO_COLOR").empty(),
          .has_blocks = !is_dumb && (locale.empty() || Pattern("(?i)utf-?8").found_in(locale))};
}

std::string Screen::styled(std::string_view code, const std::string& text) const {
  return has_colour && !text.empty() ? "\x1b[" + std::string(code) + 'm' + text + "\x1b[0m" : text;
}

}  // namespace profilt::cli
