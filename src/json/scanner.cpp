#include "json/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "json/spelling.h"
#include "stream/bad_input.h"

namespace profilt::json {
namespace {

constexpr std::size_t kMaxKey = 256;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_space(char c) { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t'); }
bool is_plain_text(char c) { return static_cast<unsigned char>(c) >= 0x20 && c != '"' && c != '\\'; }

/// How many bytes at the end start a character without finishing it.
std::size_t unfinished_tail(std::string_view bytes) {
  for (std::size_t size = std::min<std::size_t>(3, bytes.size()); size > 0; --size) {
    if (character_size(bytes[bytes.size() - size]) > size) return size;
  }
  return 0;
}

[[noreturn]] void fail(const std::string& cause, std::uint64_t offset, const std::string& detail) {
  throw BadInput(fmt::format("{} at byte {}{}", cause, offset, detail));
}

}  // namespace

// The grammar sees only whole, valid characters, so which fault comes first does not depend on the split.
void Scanner::feed(std::string_view bytes) {
  while (!split_character_.empty() && !bytes.empty()) {
    split_character_ += bytes.front();
    bytes.remove_prefix(1);
    if (split_character_.size() < character_size(split_character_.front())) continue;
    scan_characters(split_character_);
    split_character_.clear();
  }
  const std::size_t tail = unfinished_tail(bytes);
  const std::string_view whole = bytes.substr(0, bytes.size() - tail);
  scan_characters(whole);
  split_character_ += bytes.substr(whole.size());
}

void Scanner::finish() {
  const bool empty = state_ == State::kValue && depth_ == 0;
  const std::uint64_t size = offset_;
  if (depth_ == 0 && state_ >= State::kFirstDigit) scan_grammar(" ");  // Only the next byte ends a number.
  if (!split_character_.empty() && depth_ == 0) scan_characters(split_character_);
  if (empty) throw BadInput("it is empty; expected a profile");
  if (depth_ != 0 || state_ != State::kCommaOrClose) {
    fail("truncated JSON: it ends", size + split_character_.size(), "; copy or record the file again");
  }
}

void Scanner::scan_characters(std::string_view bytes) {
  if (offset_ == 0 && bytes.starts_with(kByteOrderMark)) {
    offset_ = kByteOrderMark.size();
    bytes.remove_prefix(kByteOrderMark.size());
  }
  if (is_utf8(bytes)) return scan_grammar(bytes);
  std::size_t valid = 0;
  while (is_utf8(bytes.substr(valid, character_size(bytes[valid])))) valid += character_size(bytes[valid]);
  scan_grammar(bytes.substr(0, valid));
  fail("invalid UTF-8", offset_, "; a profile is JSON in UTF-8, gzipped or not");
}

__attribute__((flatten)) void Scanner::scan_grammar(std::string_view bytes) {
  start_ = bytes.data();
  end_ = start_ + bytes.size();
  reported_ = key_start_ = start_;
  for (const char* at = start_; at != end_;) at = step(at);
  if (in_key_ && reporting()) keep_key(end_);
  report_text(end_);
  offset_ += bytes.size();
}

// Follows a member's tokens in their usual order. The processor then predicts a separate branch for each,
// which makes this twice as quick as one dispatch on the state.
const char* Scanner::step(const char* at) {
  const auto token = [&](bool expected) {
    while (expected && at != end_ && is_space(*at)) ++at;
    return expected && at != end_;
  };
  if (token(state_ == State::kKey || state_ == State::kKeyOrClose)) at = key(at);
  if (at != end_ && state_ == State::kText) at = text(at);
  if (token(state_ == State::kColon)) {
    if (*at++ != ':') unexpected(at - 1);
    state_ = State::kValue;
  }
  if (token(state_ == State::kValue || state_ == State::kValueOrClose)) at = value(at);
  if (at != end_ && state_ > State::kCommaOrClose) at = scalar(at);
  if (token(state_ == State::kCommaOrClose)) at = comma_or_close(at);
  return at;
}

const char* Scanner::key(const char* at) {
  if (state_ == State::kKeyOrClose && *at == '}') return close(at);
  if (*at != '"') unexpected(at);
  in_key_ = true;
  key_start_ = at;
  state_ = State::kText;
  return at + 1;
}

const char* Scanner::scalar(const char* at) {
  if (state_ == State::kText) return text(at);
  if (state_ >= State::kFirstDigit) return number(at);
  return state_ == State::kLiteral ? literal(at) : escape(at);
}

const char* Scanner::value(const char* at) {
  if (state_ == State::kValueOrClose && *at == ']') return close(at);
  if (*at == '{' || *at == '[') return open(at, *at == '{');
  if (*at == '"') {
    report_begin(at, Kind::kString);
    state_ = State::kText;
    return at + 1;
  }
  if (is_digit(*at) || *at == '-') {
    report_begin(at, Kind::kOther);
    state_ = State::kFirstDigit;
    return *at == '-' ? at + 1 : at;
  }
  if (*at != 'n' && *at != 't' && *at != 'f') unexpected(at);
  report_begin(at, Kind::kOther);
  literal_rest_ = *at == 'n' ? "null" : *at == 't' ? "true" : "false";
  state_ = State::kLiteral;
  return at;
}

const char* Scanner::open(const char* at, bool object) {
  if (depth_ == kMaxDepth)
    fail("JSON nested more than 1,024 deep", offset(at), "; no profile is, so check the file");
  if (report_begin(at, object ? Kind::kObject : Kind::kArray)) ++entered_;
  levels_[++depth_] = {object, static_cast<std::uint32_t>(pointer_.size())};
  state_ = object ? State::kKeyOrClose : State::kValueOrClose;
  return at + 1;
}

const char* Scanner::close(const char* at) {
  if (reporting()) --entered_;
  const Level& level = levels_[depth_--];
  if (reporting()) pointer_.resize(level.pointer_size);
  return end_value(at + 1, level.object ? Kind::kObject : Kind::kArray);
}

const char* Scanner::comma_or_close(const char* at) {
  if (depth_ == 0) fail("text follows the end of the JSON", offset(at), "; remove it");
  const bool object = levels_[depth_].object;
  if (*at == (object ? '}' : ']')) return close(at);
  if (*at++ != ',') unexpected(at - 1);
  state_ = object ? State::kKey : State::kValue;
  if (object || (reporting() && !hurries_) || at == end_ || *at == '{' || *at == '"' || *at == '\n')
    return at;
  return kernel_.skip_numbers(at, end_);
}

const char* Scanner::text(const char* at) {
  // Most strings are short keys, which are over before the kernel would have started.
  const char* const soon = at + std::min<std::ptrdiff_t>(8, end_ - at);
  at = std::find_if_not(at, soon, is_plain_text);
  if (at == soon) at = std::find_if_not(kernel_.skip_text(at, end_), end_, is_plain_text);
  if (at == end_) return at;
  if (*at == '\\') {
    state_ = State::kEscape;
    return at + 1;
  }
  if (*at != '"') unexpected(at);
  if (!in_key_) return end_value(at + 1, Kind::kString);
  if (reporting()) keep_key(at + 1);
  in_key_ = false;
  state_ = State::kColon;
  return at + 1;
}

const char* Scanner::escape(const char* at) {
  if (state_ == State::kHexDigit) {
    if (std::isxdigit(static_cast<unsigned char>(*at)) == 0) unexpected(at);
    if (--hex_digits_left_ == 0) state_ = State::kText;
  } else if (*at == 'u') {
    hex_digits_left_ = 4;
    state_ = State::kHexDigit;
  } else {
    if (std::string_view("\"\\/bfnrt").find(*at) == std::string_view::npos) unexpected(at);
    state_ = State::kText;
  }
  return at + 1;
}

const char* Scanner::literal(const char* at) {
  for (; at != end_ && !literal_rest_.empty(); ++at) {
    if (*at != literal_rest_.front()) unexpected(at);
    literal_rest_.remove_prefix(1);
  }
  return literal_rest_.empty() ? end_value(at) : at;
}

// The states follow the parts of a number in order, so each case runs on into the next.
const char* Scanner::number(const char* at) {
  const auto digit = [&](State next) {
    if (!is_digit(*at++)) unexpected(at - 1);
    state_ = next;
    return at;
  };
  const auto digits_run_out = [&] {
    while (at != end_ && is_digit(*at)) ++at;
    return at == end_;
  };
  const auto exponent_or_end = [&] {
    if (*at != 'e' && *at != 'E') return end_value(at);
    state_ = State::kExponentSign;
    return at + 1;
  };
  switch (state_) {
    case State::kFirstDigit:
      if (*at == '0') return digit(State::kDotOrExponent);
      digit(State::kMoreDigits);
      [[fallthrough]];
    case State::kMoreDigits:
      if (digits_run_out()) return at;
      [[fallthrough]];
    case State::kDotOrExponent:
      if (*at != '.') return exponent_or_end();
      state_ = State::kFirstFractionDigit;
      return at + 1;
    case State::kFirstFractionDigit:
      digit(State::kMoreFractionDigits);
      [[fallthrough]];
    case State::kMoreFractionDigits:
      return digits_run_out() ? at : exponent_or_end();
    case State::kExponentSign:
      state_ = State::kFirstExponentDigit;
      return *at == '+' || *at == '-' ? at + 1 : at;
    case State::kFirstExponentDigit:
      return digit(State::kMoreExponentDigits);
    default:
      return digits_run_out() ? at : end_value(at);
  }
}

bool Scanner::report_begin(const char* at, Kind kind) {
  if (!reporting()) return false;
  report_text(at);
  extend_pointer();
  return visitor_->begin(pointer_, kind, offset(at));
}

__attribute__((noinline)) void Scanner::extend_pointer() {
  if (depth_ == 0) return;
  pointer_.resize(levels_[depth_].pointer_size);
  std::string_view step = "*";
  if (levels_[depth_].object) {
    step = key_.size() < kMaxKey ? unquote(key_).value_or("?") : "?";
    if (step.find_first_of("/*") != std::string_view::npos) step = "?";
  }
  pointer_.append(1, '/').append(step);
  key_.clear();
}

const char* Scanner::end_value(const char* at, Kind kind) {
  if (reporting()) {
    report_text(at);
    visitor_->end(pointer_, kind, offset(at));
  }
  state_ = State::kCommaOrClose;
  return at;
}

__attribute__((noinline)) void Scanner::keep_key(const char* to) {
  key_.append(key_start_, std::min(static_cast<std::size_t>(to - key_start_), kMaxKey - key_.size()));
}

__attribute__((noinline)) void Scanner::unexpected(const char* at) const {
  const std::string what = *at > ' ' && *at < 0x7f
                               ? fmt::format("'{}'", *at)
                               : fmt::format("byte 0x{:02x}", static_cast<unsigned char>(*at));
  const bool not_finite = (*at == 'N' || *at == 'I') && state_ != State::kKey && depth_ > 0;
  fail("invalid JSON", offset(at),
       ": unexpected " + what +
           (not_finite ? "; JSON has no NaN or Infinity, so write null"
                       : "; check that this is an intact profile"));
}

void Scanner::scan(Source& source) {
  source.for_each_piece([this](std::string_view piece) { feed(piece); });
  finish();
}

}  // namespace profilt::json
