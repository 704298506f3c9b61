#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "json/kernel.h"
#include "stream/source.h"

namespace profilt::json {

enum class Kind : std::uint8_t { kObject, kArray, kString, kOther };

/// Hears of the top-level value, and of the children of each container that it chooses to enter.
class Visitor {
 public:
  virtual ~Visitor() = default;

  /// A value starts at `offset`. Returns whether to enter it, if it is a container.
  ///
  /// `pointer` joins the keys that lead to it, with "*" for an array element: "/threads/*/name". A key that
  /// could be mistaken for such a pointer, or is very long, appears as "?". The top-level value has the empty
  /// pointer.
  virtual bool begin(std::string_view pointer, Kind kind, std::uint64_t offset) = 0;

  /// The latest value that has not yet ended does so, just before `offset`.
  virtual void end(std::string_view /*pointer*/, Kind /*kind*/, std::uint64_t /*offset*/) {}

  /// Every byte after the byte-order mark, in pieces. A value's come between its `begin` and its `end`.
  virtual void text(std::string_view /*bytes*/) {}
};

/// Checks that a stream is one JSON value in UTF-8, in constant memory and however the stream is split.
/// A leading byte-order mark is allowed. Faults are thrown as BadInput, after which it must not be used
/// again.
///
/// simdjson does not do this job because it cannot stream one document, and does not check what it skips.
class Scanner {
 public:
  static constexpr std::size_t kMaxDepth = 1024;

  explicit Scanner(Visitor& visitor, const Kernel& kernel = kernels().front())
      : visitor_(&visitor), kernel_(kernel) {}

  /// Goes on from where `other` is. `visitor` hears the rest of each container that the other's entered.
  Scanner(const Scanner& other, Visitor& visitor) : Scanner(other) { visitor_ = &visitor; }

  /// From now on the visitor may not hear of numbers and nulls in arrays, which then pass far sooner.
  void hurry_over_numbers() { hurries_ = true; }

  void feed(std::string_view bytes);
  void finish();

  /// Feeds all of `source`, and finishes.
  void scan(Source& source);

 private:
  // What may come next. The order matters: structure, strings, literals, numbers.
  enum class State : std::uint8_t {
    kValue,
    kValueOrClose,
    kKey,
    kKeyOrClose,
    kColon,
    kCommaOrClose,
    kText,
    kEscape,
    kHexDigit,
    kLiteral,
    kFirstDigit,
    kMoreDigits,
    kDotOrExponent,
    kFirstFractionDigit,
    kMoreFractionDigits,
    kExponentSign,
    kFirstExponentDigit,
    kMoreExponentDigits,
  };

  struct Level {
    bool object;
    std::uint32_t pointer_size;  // Meaningful only if it was reported.
  };

  void scan_characters(std::string_view bytes);
  void scan_grammar(std::string_view bytes);

  // Each takes a byte before `end_`, and returns the first that it did not use.
  const char* step(const char* at);
  const char* key(const char* at);
  const char* scalar(const char* at);
  const char* value(const char* at);
  const char* open(const char* at, bool object);
  const char* close(const char* at);
  const char* comma_or_close(const char* at);
  const char* text(const char* at);
  const char* escape(const char* at);
  const char* literal(const char* at);
  const char* number(const char* at);

  bool report_begin(const char* at, Kind kind);
  void extend_pointer();
  const char* end_value(const char* at, Kind kind = Kind::kOther);
  void report_text(const char* to) { visitor_->text({std::exchange(reported_, to), to}); }
  void keep_key(const char* to);

  [[nodiscard]] bool reporting() const { return depth_ == entered_; }
  [[nodiscard]] std::uint64_t offset(const char* at) const {
    return offset_ + static_cast<std::uint64_t>(at - start_);
  }
  [[noreturn]] void unexpected(const char* at) const;

  Visitor* visitor_;
  Kernel kernel_;
  State state_ = State::kValue;
  std::uint64_t offset_ = 0;  // Of `start_`.
  const char* start_ = nullptr;
  const char* end_ = nullptr;
  const char* reported_ = nullptr;
  bool hurries_ = false;

  std::size_t depth_ = 0;
  std::size_t entered_ = 0;
  std::array<Level, kMaxDepth + 1> levels_{};  // The first stands for the top level.
  std::string pointer_;

  bool in_key_ = false;
  const char* key_start_ = nullptr;
  std::string key_;  // As written, with its quotes.
  std::string_view literal_rest_;
  int hex_digits_left_ = 0;
  std::string split_character_;
};

}  // namespace profilt::json
