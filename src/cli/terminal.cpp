#include "cli/terminal.h"

#include <sys/ioctl.h>

#include <cstdio>

#include "os/file.h"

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

}  // namespace profilt::cli
