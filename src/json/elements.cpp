#include "json/elements.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "json/spelling.h"
#include "stream/bad_input.h"

namespace profilt::json {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
bool is_close(char c) { return c == ']' || c == '}'; }

/// Outside strings, only the four brackets have these bits.
unsigned char is_bracket_or_quote(char c) {
  const auto bits = static_cast<unsigned char>(c & 0xd9);
  return static_cast<unsigned char>((bits == 0x59 ? 1 : 0) | (c == '"' ? 1 : 0));
}

// The inner loop compiles to vector code.
std::size_t size_of_scalars(std::string_view bytes) {
  constexpr std::size_t kStep = 128;
  std::size_t size = 0;
  for (; size + kStep <= bytes.size(); size += kStep) {
    const char* const step = bytes.data() + size;
    unsigned char any = 0;
    for (std::size_t i = 0; i < kStep; ++i) any |= is_bracket_or_quote(step[i]);
    if (any != 0) break;
  }
  while (size < bytes.size() && is_bracket_or_quote(bytes[size]) == 0) ++size;
  return size;
}

}  // namespace

std::size_t ValueEnd::find(std::string_view bytes) {
  ValueEnd state = std::exchange(*this, {});  // A copy, which the compiler can keep in registers.
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const char c = bytes[at];
    if (state.in_string) {
      state.in_string = c != '"' || state.escaped;
      state.escaped = c == '\\' && !state.escaped;
      if (!state.in_string && state.depth == 0) return at + 1;
    } else if (c <= '9' && c > ',') {
      continue;
    } else if (c == '"') {
      state.in_string = true;
    } else if (c == '[' || c == '{') {
      ++state.depth;
    } else if (state.depth == 0) {
      if (c == ',' || is_blank(c) || is_close(c)) return at;
    } else if (is_close(c) && --state.depth == 0) {
      return at + 1;
    }
  }
  *this = state;
  return kNowhere;
}

std::uint32_t to_index(std::string_view json) {
  return json == "null" ? kNoIndex : index_of(json.ends_with('e') ? kNull : to_number(json));
}

std::uint32_t index_of(double value) {
  if (value == -1) return kNoIndex;
  return value >= 0 && value < kBadIndex && value == std::trunc(value) ? static_cast<std::uint32_t>(value)
                                                                       : kBadIndex;
}

void append_indexes(std::string& out, std::span<const std::uint32_t> indexes, std::string_view none,
                    const Kernel& kernel) {
  constexpr std::size_t kLongest = sizeof "4294967295";
  const std::size_t start = out.size();
  out.resize(start + kLongest * indexes.size());
  char* to = out.data() + start;
  const std::uint32_t* const end = indexes.data() + indexes.size();
  for (const std::uint32_t* at = indexes.data();; ++at) {
    to = kernel.write_indexes(at, end, to);
    if (at == end) break;
    to =
        *at == kNoIndex ? std::copy(none.begin(), none.end(), to) : std::to_chars(to, to + kLongest, *at).ptr;
    *to++ = ',';
  }
  out.resize(static_cast<std::size_t>(to - out.data()));
}

void split(std::string_view json, std::vector<Child>& children) {
  children.clear();
  const bool object = json.starts_with('{');
  if (!object && !json.starts_with('[')) return;
  json.remove_prefix(1);
  const auto token = [&] {
    while (!json.empty() && (json[0] == ',' || json[0] == ':' || is_blank(json[0]))) json.remove_prefix(1);
    const std::size_t size = json.empty() ? 0 : ValueEnd().find(json);
    if (size == kNowhere) throw ChangedInput();
    return std::exchange(json, json.substr(size)).substr(0, size);
  };
  for (std::string_view first = token(); !first.empty(); first = token()) {
    if (object && first.front() != '"') throw ChangedInput();
    children.push_back(object ? Child{first, token()} : Child{"", first});
  }
}

std::vector<Child> split(std::string_view json) {
  std::vector<Child> children;
  split(json, children);
  return children;
}

std::string_view find_member(std::span<const Child> children, std::string_view key) {
  for (auto child = children.rbegin(); child != children.rend(); ++child) {
    const std::size_t size = child->key.size();
    if (size == key.size() + 2 ? child->key.substr(1, key.size()) == key
                               : size > key.size() + 2 && unquote(child->key) == key) {
      return child->value;
    }
  }
  return {};
}

void replace_member(std::string& object, std::string_view key, const std::string& json) {
  const std::string_view old = find_member(split(object), key);
  object.replace(static_cast<std::size_t>(old.data() - object.data()), old.size(), json);
}

bool Tokens::refill() {
  if (!rest_.empty() || !buffer_) return !rest_.empty();
  rest_ = source_->fill(buffer_->span());
  read_ += rest_.size();
  return !rest_.empty();
}

std::string_view Tokens::advance(std::size_t size) {
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(taken.size());
  return taken;
}

char Tokens::peek() {
  while (refill() && is_blank(rest_.front())) advance(1);
  return rest_.empty() ? '\0' : rest_.front();
}

char Tokens::take() {
  if (peek() == 0) throw ChangedInput();
  return advance(1).front();
}

std::string_view Tokens::part_of_value() {
  if (!is_within_value_ && peek() == 0) throw ChangedInput();
  const bool has_more = refill();
  if (!has_more && (end_.depth > 0 || end_.in_string)) throw ChangedInput();
  const std::size_t size = end_.find(rest_);
  if (size == 0 && !is_within_value_) throw ChangedInput();
  is_within_value_ = has_more && size == kNowhere;
  return advance(size);
}

std::string_view Tokens::value(std::size_t most) {
  const std::string_view first = part_of_value().substr(0, most);
  if (!is_within_value_) return first;
  for (held_ = first; is_within_value_;) held_ += part_of_value().substr(0, most - held_.size());
  return held_;
}

bool Tokens::copy_scalars(std::string& out) {
  if (!refill()) return true;
  out += advance(size_of_scalars(rest_));
  return !rest_.empty();
}

void Elements::enter() {
  if (take() != '[') throw ChangedInput();
}

bool Elements::find_next() {
  if (peek() == ',') advance(1);
  return peek() != ']';
}

std::string_view Elements::next(std::size_t most) {
  // Most are a number or null between two commas.
  std::size_t end = 1;
  while (end < rest_.size() && rest_[end] > ',' && is_bracket_or_quote(rest_[end]) == 0) ++end;
  if (end > 1 && end < rest_.size() && rest_[0] == ',' && rest_[end] == ',')
    return advance(end).substr(1, most);
  return find_next() ? value(most) : "";
}

std::size_t Elements::read_indexes(std::span<std::uint32_t> indexes, const Kernel& kernel) {
  std::uint32_t* out = indexes.data();
  std::uint32_t* const out_end = out + indexes.size();
  while (out != out_end && find_next()) {
    const char* const start = rest_.data();
    const char* const end = start + rest_.size();
    rest_ = {kernel.read_indexes(start, end, out, out_end), end};
    if (out != out_end) *out++ = to_index(next());
  }
  return static_cast<std::size_t>(out - indexes.data());
}

std::uint64_t Elements::count() {
  std::uint64_t count = 0;
  for (; find_next(); ++count) {
    // Before any string or bracket, every comma ends an element.
    const std::string_view scalars = rest_.substr(0, size_of_scalars(rest_));
    const std::string_view passed = advance(scalars.rfind(',') + 1);
    count += static_cast<std::uint64_t>(std::count(passed.begin(), passed.end(), ','));
    value(0);
  }
  return count;
}

}  // namespace profilt::json
