#include "demangle/jvm/jvm_types.h"

#include "demangle/characters.h"

namespace profilt::jvm {
namespace {

constexpr AlnumOr kAsciiNameChars("_$");
constexpr size_t kMaxArrayDimensions = 255;

bool is_name_char(char c) { return kAsciiNameChars(c) || !is_ascii(c); }

/// The size of the words at the start of `text` that single `joiners` connect.
size_t joined_size(std::string_view text, std::string_view joiners) {
  size_t size = count_leading(text, is_name_char);
  while (size > 0 && is_one_of(peek(text, size), joiners) && is_name_char(peek(text, size + 1))) {
    size += 1 + count_leading(text.substr(size + 1), is_name_char);
  }
  return size;
}

std::string_view primitive_name(char letter) {
  constexpr std::string_view kLetters = "BCDFIJSZ";
  constexpr std::array<std::string_view, 8> kNames = {"byte", "char", "double", "float",
                                                      "int",  "long", "short",  "boolean"};
  const size_t index = kLetters.find(letter);
  return index == std::string_view::npos ? "" : kNames[index];
}

}  // namespace

// Kotlin and Clojure put '-' in names, and the JVM puts '+' before a hidden class's address.
size_t method_name_size(std::string_view text) { return joined_size(text, "-"); }
size_t class_name_size(std::string_view text) { return is_digit(peek(text)) ? 0 : joined_size(text, "/.-+"); }

bool append_name(std::string_view name, std::string& out) {
  while (!name.empty()) {
    auto code = take_utf8(name);
    if (!code || is_control(*code)) return false;
    if (is_surrogate(*code)) {
      const auto low = take_utf8(name);
      if (*code >= 0xdc00 || !low || *low < 0xdc00 || *low > 0xdfff) return false;
      code = 0x10000 + ((*code - 0xd800) << 10) + (*low - 0xdc00);
    }
    append_utf8(*code == '/' ? U'.' : *code, out);
  }
  return true;
}

bool append_type(std::string_view& descriptor, std::string& out) {
  const size_t dimensions = take(descriptor, descriptor.find_first_not_of('[')).size();
  if (dimensions > kMaxArrayDimensions) return false;

  if (consume(descriptor, "L")) {
    const std::string_view name = take(descriptor, class_name_size(descriptor));
    // async-profiler may write '|', since ';' separates the frames of a collapsed stack.
    if (!consume(descriptor, ";") && !consume(descriptor, "|")) return false;
    if (name.empty() || !append_name(name, out)) return false;
  } else {
    const std::string_view name = primitive_name(peek(take(descriptor, 1)));
    if (name.empty()) return false;
    out += name;
  }
  for (size_t i = 0; i < dimensions; ++i) out += "[]";
  return true;
}

bool append_parameters(std::string_view& descriptor, std::string& out) {
  out += '(';
  for (std::string_view separator; !descriptor.empty() && descriptor.front() != ')'; separator = ", ") {
    out += separator;
    if (!append_type(descriptor, out)) return false;
  }
  out += ')';
  return true;
}

}  // namespace profilt::jvm
