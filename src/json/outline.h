#pragma once

// Where the upper levels of a JSON text lie, so that any part can be read or copied later. The rest of the
// text is checked but costs no memory.

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "json/index_store.h"
#include "json/scanner.h"
#include "stream/source.h"

namespace profilt::json {

class Outline;

/// A value in an outline, or one that does not exist, which has no children and reads as nothing.
class Value {
 public:
  Value() = default;

  [[nodiscard]] bool exists() const { return outline_ != nullptr; }
  [[nodiscard]] bool is(Kind kind) const;
  [[nodiscard]] std::string_view key() const;  ///< As in a pointer.
  [[nodiscard]] std::uint64_t begin() const;
  [[nodiscard]] std::uint64_t end() const;
  [[nodiscard]] const Seekable& text() const;

  /// Those in the outline.
  [[nodiscard]] std::vector<Value> children() const;

  /// If a key repeats, the last one counts, as in JavaScript.
  [[nodiscard]] Value operator[](std::string_view key) const;

  [[nodiscard]] SourcePtr open() const { return text().open(begin(), end()); }

  /// As it is written.
  [[nodiscard]] std::string json() const;

  [[nodiscard]] std::optional<double> number() const;

  /// Of an array that was taken as kIndexes, if they could be kept.
  [[nodiscard]] std::optional<IndexStore::Array> indexes() const;

  /// Empty unless this is a string.
  [[nodiscard]] std::string string() const;

  /// A string's text, or a number as it is written.
  [[nodiscard]] std::string label() const { return number() ? json() : string(); }

  bool operator==(const Value&) const = default;

 private:
  friend class Outline;

  Value(const Outline* outline, std::uint32_t index) : outline_(outline), index_(index) {}

  const Outline* outline_ = nullptr;
  std::uint32_t index_ = 0;
};

class Outline final : private Visitor {
 public:
  enum class Take { kNothing, kPlace, kChildren, kIndexes };

  /// Is asked about the top-level value, and the children of those whose children it takes.
  using Choose = std::function<Take(std::string_view pointer, Kind kind)>;

  /// `text` must outlive this. Without it, only short scalars can be read.
  explicit Outline(Choose choose, const Seekable* text = nullptr) : choose_(std::move(choose)), text_(text) {}
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;
  ~Outline() override = default;

  /// What is to be fed the text.
  [[nodiscard]] Scanner& scanner() { return scanner_; }

  /// Of what has been fed so far.
  [[nodiscard]] Value root() const { return nodes_.empty() ? Value() : Value(this, 0); }

 private:
  friend class Value;

  struct Node {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    const std::string* key = nullptr;
    std::uint32_t after = UINT32_MAX;   // The first node that is not within this one.
    std::uint32_t scalar = UINT32_MAX;  // Where in `scalars_` its text is, if it is short.
    Kind kind = Kind::kOther;
  };

  bool begin(std::string_view pointer, Kind kind, std::uint64_t offset) override;
  void end(std::string_view pointer, Kind kind, std::uint64_t offset) override;
  void text(std::string_view bytes) override;

  Choose choose_;
  const Seekable* text_;
  Scanner scanner_{*this};
  std::deque<Node> nodes_;
  std::unordered_set<std::string> keys_;
  std::string scalars_;
  IndexStore indexes_;

  std::vector<std::uint32_t> open_;
  bool ignoring_ = false;
  std::optional<std::string> scalar_;  // The start of the one that is being read.
};

}  // namespace profilt::json
