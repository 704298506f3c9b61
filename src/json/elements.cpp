#include "json/elements.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "json/spelling.h"
#include "stream/bad_input.h"

namespace profilt::json {
namespace {

bool is_separator(char c) { return c == ',' || c == ':' || static_cast<unsigned char>(c) <= ' '; }
bool is_close(char c) { return c == ']' || c == '}'; }

const char* skip_separators(const char* at, const char* end) {
  while (at != end && is_separator(*at)) ++at;
  return at;
}

/// From inside a string, and not inside an escape. Null if it does not end before `end`.
const char* end_of_string(const char* at, const char* end) {
  for (; at < end; at += *at == '\\' && at + 1 < end ? 2 : 1) {
    if (*at == '"') return at + 1;
  }
  return nullptr;
}

/// Null if the value at `at` may go on past `end`.
const char* end_of_value(const char* at, const char* end) {
  if (*at == '"') return end_of_string(at + 1, end);
  if (*at != '[' && *at != '{') {
    while (++at != end) {
      if (*at == ',' || *at <= ' ' || is_close(*at)) return at;
    }
    return nullptr;
  }
  for (std::size_t depth = 0; at != nullptr && at != end;) {
    const char c = *at++;
    if (c == '"') at = end_of_string(at, end);
    if (c == '[' || c == '{') ++depth;
    if (is_close(c) && --depth == 0) return at;
  }
  return nullptr;
}

}  // namespace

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
  const char* at = json.data() + 1;
  const char* const end = json.data() + json.size();
  const auto token = [&] {
    const char* const start = skip_separators(at, end);
    if (start == end || is_close(*start)) return std::string_view();
    at = end_of_value(start, end);
    if (at == nullptr) throw ChangedInput();
    return std::string_view(start, at);
  };
  for (std::string_view first = token(); !first.empty(); first = token()) {
    if (object && first.front() != '"') throw ChangedInput();
    children.push_back(object ? Child{first, token()} : Child{"", first});
  }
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

Elements::Elements(SourcePtr array, const Kernel& kernel)
    : source_(std::move(array)), kernel_(kernel), at_(buffer_.span().data()), end_(at_) {
  if (!refill() || *at_++ != '[') throw ChangedInput();
}

bool Elements::refill() {
  const auto kept = static_cast<std::size_t>(end_ - at_);
  if (kept > buffer_.span().size() / 2) {
    Buffer larger(2 * buffer_.span().size());
    std::memcpy(larger.span().data(), at_, kept);
    buffer_ = std::move(larger);
  } else {
    std::memmove(buffer_.span().data(), at_, kept);
  }
  const std::size_t count = source_->fill(buffer_.span().subspan(kept)).size();
  at_ = buffer_.span().data();
  end_ = at_ + kept + count;
  read_ += count;
  return count > 0;
}

bool Elements::find_element() {
  while ((at_ = skip_separators(at_, end_)) == end_) {
    if (!refill()) throw ChangedInput();
  }
  return *at_ != ']';
}

std::string_view Elements::take(const char* end) {
  const std::string_view element(at_, end);
  last_end_ = read_ - static_cast<std::uint64_t>(end_ - end);
  last_size_ = element.size();
  at_ = end != end_ && *end == ',' ? end + 1 : end;
  return element;
}

std::string_view Elements::next() {
  if (!find_element()) return {};
  while (true) {
    if (const char* const end = end_of_value(at_, end_)) return take(end);
    if (!refill()) throw ChangedInput();
  }
}

std::string_view Elements::next_shortened() {
  if (!find_element() || *at_ != '"') return next();
  const char* end = nullptr;
  while ((end = end_of_value(at_, end_)) == nullptr && static_cast<std::size_t>(end_ - at_) <= kMaxLiteral) {
    if (!refill()) throw ChangedInput();
  }
  if (end != nullptr) return take(end).substr(0, kMaxLiteral);

  shortened_.assign(at_, kMaxLiteral);
  const std::uint64_t begin = read_ - static_cast<std::uint64_t>(end_ - at_++);
  while ((end = end_of_string(at_, end_)) == nullptr) {
    const std::string_view seen(at_, end_);
    at_ = end_ - (seen.size() - (seen.find_last_not_of('\\') + 1)) % 2;  // An escape may have begun.
    if (!refill()) throw ChangedInput();
  }
  take(end);
  last_size_ = last_end_ - begin;
  return shortened_;
}

std::size_t Elements::read_indexes(std::span<std::uint32_t> indexes) {
  std::uint32_t* out = indexes.data();
  std::uint32_t* const out_end = out + indexes.size();
  while (true) {
    at_ = kernel_.read_indexes(at_, end_, out, out_end);
    const std::string_view element = out == out_end ? "" : next();
    if (element.empty()) return static_cast<std::size_t>(out - indexes.data());
    *out++ = to_index(element);
  }
}

std::uint64_t Elements::count() {
  std::uint64_t count = 0;
  while (!next().empty()) {
    ++count;
    if (!find_element()) break;
    // Before any string or container, every comma ends an element.
    std::string_view flat(at_, end_);
    for (const char nested : {'"', '{', '['}) flat = flat.substr(0, flat.find(nested));
    flat = flat.substr(0, flat.rfind(',') + 1);
    count += static_cast<std::uint64_t>(std::count(flat.begin(), flat.end(), ','));
    at_ += flat.size();
    for (const std::uint64_t seen = read_; flat.empty() && seen == read_ && !next().empty();) ++count;
  }
  return count;
}

}  // namespace profilt::json
