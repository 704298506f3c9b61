#include "text/utf8.h"

#include <array>
#include <bit>
#include <clocale>
#include <cwchar>
#if __has_include(<xlocale.h>)
#include <xlocale.h>
#endif

namespace profilt {
namespace {

size_t utf8_length(char32_t code) { return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4; }

}  // namespace

char* write_utf8(char32_t code, char* out) {
  constexpr std::array<char32_t, 5> kLeadBits = {0, 0, 0xc0, 0xe0, 0xf0};
  const size_t length = utf8_length(code);
  for (size_t i = length - 1; i > 0; --i, code >>= 6) out[i] = static_cast<char>(0x80 | (code & 0x3f));
  out[0] = static_cast<char>(kLeadBits[length] | code);
  return out + length;
}

void append_utf8(char32_t code, std::string& out) {
  std::array<char, 4> bytes{};
  out.append(bytes.data(), write_utf8(code, bytes.data()));
}

std::optional<char32_t> take_utf8(std::string_view& text) {
  if (text.empty()) return std::nullopt;
  const auto lead = static_cast<unsigned char>(text.front());
  const auto ones = static_cast<size_t>(std::countl_one(lead));
  if (ones == 1 || ones > 4) return std::nullopt;

  const size_t length = std::max<size_t>(ones, 1);
  char32_t code = lead & (0x7fU >> ones);
  for (size_t i = 1; i < length; ++i) {
    if (i >= text.size() || !is_utf8_continuation(text[i])) return std::nullopt;
    code = (code << 6) | (static_cast<unsigned char>(text[i]) & 0x3fU);
  }
  if (code > 0x10ffff || utf8_length(code) != length) return std::nullopt;
  text.remove_prefix(length);
  return code;
}

std::size_t width_on_terminal(char32_t code) {
#ifdef __APPLE__
  static const auto utf8 = newlocale(LC_CTYPE_MASK, "UTF-8", nullptr);
#else
  static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
#endif
  const auto previous = uselocale(utf8);
  const int columns = wcwidth(static_cast<wchar_t>(code));
  uselocale(previous);
  return columns < 0 ? 1 : static_cast<std::size_t>(columns);
}

}  // namespace profilt
