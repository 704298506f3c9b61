#pragma once

// Sees every string value within a valid JSON object or array, and the keys that hold a path or a phrase.
// Numbers are passed over at the speed of memchr, and spacing after a string is dropped.

#include <functional>
#include <string>
#include <string_view>

#include "stream/source.h"

namespace profilt::json {

/// `key` is the last one before the string, as it is written: its own, or else mostly its array's; empty for
/// a key. Returns whether it changed `text`.
using StringEdit = std::function<bool(std::string_view key, std::string& text)>;

class StringFilter {
 public:
  explicit StringFilter(StringEdit edit) : edit_(std::move(edit)) {}

  /// Appends `bytes` to `out` with the edits made, but holds back a string until it has ended.
  void feed(std::string_view bytes, std::string& out);

 private:
  enum class State { kOutside, kInside, kAfter };

  void finish_string(bool is_key, std::string& out);

  StringEdit edit_;
  State state_ = State::kOutside;
  std::string literal_;
  std::string key_;
  std::string text_;
};

SourcePtr edit_strings(SourcePtr json, StringEdit edit);

}  // namespace profilt::json
