#include "demangle/text_filter.h"

#include "demangle/characters.h"
#include "text/unprintable.h"

namespace profilt {
namespace {

/// Enough to see the end of any symbol, and what follows it.
constexpr size_t kLookahead = Demangler::kMaxSymbolSize + 16;

// Slashes and dots are part of a word, so that "src/l_foo" and "l_foo.c" are never cut down to a symbol.
constexpr AlnumOr kWordChars("_$./\\");

/// The size of a character that joins its neighbours in one word: the '-' of a file's name (but not of
/// "symbol-0x4"), or an accented, Greek or Cyrillic letter. Other scripts put no space around a symbol.
size_t joiner_size(std::string_view text) {
  if (peek(text) == '-') return is_identifier_char(peek(text, 1)) && !text.starts_with("-0x") ? 1 : 0;
  const auto lead = static_cast<unsigned char>(peek(text));
  return lead >= 0xc3 && lead <= 0xdf && is_utf8_continuation(peek(text, 1)) ? 2 : 0;
}

size_t word_size(std::string_view text) {
  size_t size = 0;
  while (true) {
    size += count_leading(text.substr(size), kWordChars);
    const size_t joiner = joiner_size(text.substr(size));
    if (joiner == 0) return size;
    size += joiner;
  }
}

bool starts_word(std::string_view text) { return kWordChars(text.front()) || joiner_size(text) == 2; }

}  // namespace

void TextFilter::feed(std::string_view bytes, std::string& out) {
  if (contains(bytes, "\n")) {
    pending_ += take(bytes, bytes.find('\n') + 1);
    convert(pending_, pending_.size(), out);
    const std::string_view lines = take(bytes, bytes.rfind('\n') + 1);
    convert(lines, lines.size(), out);
    pending_.clear();
  }
  pending_ += bytes;
  if (pending_.size() > 2 * kLookahead)
    pending_.erase(0, convert(pending_, pending_.size() - kLookahead, out));
}

void TextFilter::finish(std::string& out) {
  if (whole_lines_ && (overlong_ || !pending_.empty())) pending_ += '\n';  // The script ends every line.
  convert(pending_, pending_.size(), out);
  pending_.clear();
}

size_t TextFilter::convert(std::string_view text, size_t limit, std::string& out) {
  size_t used = 0;
  while (used < limit) {
    const std::string_view window = text.substr(used, kLookahead);
    used += whole_lines_ ? convert_line(window, out) : convert_token(window, out);
  }
  return used;
}

size_t TextFilter::convert_line(std::string_view text, std::string& out) {
  const std::string_view line = take(text, text.find('\n'));
  if (overlong_ || !demangler_.append(line, out)) out += line;
  overlong_ = text.empty();
  out += take(text, 1);
  return line.size() + (overlong_ ? 0 : 1);
}

size_t TextFilter::convert_token(std::string_view text, std::string& out) {
  if (overlong_ || starts_word(text)) return convert_word(text, out);

  if (text.starts_with("::") && !text.starts_with(":://")) {  // A path goes on.
    out += "::";
    return 2;
  }
  const char c = text.front();
  if (text.starts_with("://")) in_url_ = true;
  if (static_cast<unsigned char>(c) <= ' ' || is_one_of(c, "\"'()<>")) in_url_ = false;
  if (is_ascii(c) && c != '+' && c != '-') in_long_name_ = false;
  out += c;
  return 1;
}

size_t TextFilter::convert_word(std::string_view text, std::string& out) {
  std::string_view word = text.substr(0, word_size(text));
  const bool continued = overlong_;
  overlong_ = word.size() > Demangler::kMaxSymbolSize;
  if (overlong_) word = word.substr(0, Demangler::kMaxSymbolSize / 2);
  if (overlong_ && is_utf8_continuation(text[word.size()])) word.remove_suffix(1);

  const std::string_view after = text.substr(word.size());
  const bool ends_at_space = static_cast<unsigned char>(peek(after)) <= ' ';
  if (continued || overlong_ || in_url_) {
    out += word;
    return word.size();
  }
  readable_.clear();
  if (!ends_at_space && !in_long_name_) {
    if (const size_t size = demangler_.append_leading(text, readable_)) {
      json::append_printable(readable_, out);
      return size;
    }
    in_long_name_ = true;
  }

  if (after.starts_with("@plt") && !is_identifier_char(peek(after, 4))) {
    word = text.substr(0, word.size() + 4);
  } else if (peek(after) == '@' && is_lower(peek(after, 1))) {  // An address, not "@@VERSION" or "@GOTPCREL".
    out += word;
    return word.size();
  }
  const size_t full_stops = word.size() - (word.find_last_not_of('.') + 1);
  if (demangler_.append(word.substr(0, word.size() - full_stops), readable_)) {
    json::append_printable(readable_, out);
    out.append(full_stops, '.');
  } else {
    out += word;
  }
  return word.size();
}

}  // namespace profilt
