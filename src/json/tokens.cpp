#include "json/tokens.h"

#include <algorithm>

#include "stream/bad_input.h"

namespace profilt::json {
namespace {

/// Outside strings, only the four brackets have these bits.
bool is_bracket_or_quote(char c) {
  return static_cast<bool>(static_cast<int>((c & 0xd9) == 0x59) | static_cast<int>(c == '"'));
}

// The inner loop compiles to vector code.
std::size_t size_of_scalars(std::string_view bytes) {
  constexpr std::size_t kStep = 128;
  std::size_t size = 0;
  for (; size + kStep <= bytes.size(); size += kStep) {
    const char* const step = bytes.data() + size;
    unsigned char any = 0;
    for (std::size_t i = 0; i < kStep; ++i) any |= static_cast<unsigned char>(is_bracket_or_quote(step[i]));
    if (any != 0) break;
  }
  while (size < bytes.size() && !is_bracket_or_quote(bytes[size])) ++size;
  return size;
}

}  // namespace

bool Tokens::refill() {
  if (rest_.empty() && buffer_) rest_ = source_->fill(buffer_->span());
  return !rest_.empty();
}

std::string_view Tokens::advance(std::size_t size) {
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(taken.size());
  return taken;
}

char Tokens::peek() {
  while (refill() && static_cast<unsigned char>(rest_.front()) <= ' ') advance(1);
  return rest_.empty() ? '\0' : rest_.front();
}

char Tokens::take() {
  if (peek() == 0) throw ChangedInput();
  return advance(1).front();
}

std::string_view Tokens::literal() {
  if (peek() != '"') throw ChangedInput();
  held_.clear();
  bool escaped = true;  // So that the opening quote ends nothing.
  while (refill()) {
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      if (rest_[at] == '"' && !escaped) return held_.empty() ? advance(at + 1) : held_ += advance(at + 1);
      escaped = rest_[at] == '\\' && !escaped;
    }
    held_ += advance(rest_.size());
  }
  throw ChangedInput();
}

void Tokens::copy_scalar(std::string& out) {
  for (char c = 0; (c = peek()) != 0 && c != ',' && c != '}' && c != ']';) out += advance(1).front();
}

bool Tokens::copy_scalars(std::string& out) {
  if (!refill()) return true;
  out += advance(size_of_scalars(rest_));
  return !rest_.empty();
}

std::string_view Tokens::part_of_container() {
  if (depth_ == 0 ? peek() == 0 : !refill()) throw ChangedInput();
  // Copies, which the compiler can keep in registers.
  std::size_t depth = depth_;
  bool in_string = in_string_;
  bool escaped = escaped_;
  std::size_t size = 0;
  for (const char c : rest_) {
    ++size;
    if (c == '"' && !escaped) in_string = !in_string;
    escaped = c == '\\' && !escaped;
    if (in_string) continue;
    if (c == '[' || c == '{') ++depth;
    if ((c == ']' || c == '}') && --depth == 0) break;
  }
  depth_ = depth;
  in_string_ = in_string;
  escaped_ = escaped;
  return advance(size);
}

bool Tokens::copy_container(std::string& out) {
  out += part_of_container();
  return depth_ == 0;
}

void Tokens::skip() {
  const char first = peek();
  if (first == '"') {
    literal();
  } else if (first != '[' && first != '{') {
    copy_scalar(held_.erase());
  } else {
    do part_of_container();
    while (depth_ > 0);
  }
}

}  // namespace profilt::json
