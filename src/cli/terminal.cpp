#include "cli/terminal.h"

#include <fmt/format.h>

#include <sys/ioctl.h>

#include <algorithm>
#include <bit>
#include <cstdio>

#include "json/spelling.h"
#include "os/file.h"

namespace profilt::cli {

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text.front());
    const std::string_view character =
        text.substr(0, static_cast<std::size_t>(std::max(1, std::countl_one(lead))));
    const bool control = lead < 0x20 || lead == 0x7f || (lead == 0xc2 && character < "\xc2\xa0");
    if (control || (lead >= 0x80 && !json::is_utf8(character))) {
      safe += fmt::format("\\x{:02x}", lead);
      text.remove_prefix(1);
    } else {
      safe += character;
      text.remove_prefix(character.size());
    }
  }
  return safe;
}

void print(std::string_view bytes) {
  static const File out = File::duplicate(STDOUT_FILENO, "stdout");
  out.write(bytes);
}

void say(std::string_view line) { std::fputs((printable(line) + '\n').c_str(), stderr); }

void complain(std::string_view line) { say("profilt: " + std::string(line)); }

std::size_t terminal_width(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace profilt::cli
