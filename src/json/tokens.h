#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stream/source.h"

namespace profilt::json {

/// Reads JSON that is known to be valid, from left to right. Runs of numbers pass about as fast as they can
/// be copied. Memory follows the longest string. Throws BadInput if the text ends too soon.
class Tokens {
 public:
  /// `json` must outlive this.
  explicit Tokens(std::string_view json) : rest_(json) {}
  explicit Tokens(SourcePtr json) : source_(std::move(json)), buffer_(std::in_place, 1 << 16) {}

  /// The next byte that is not white space, or 0 at the end.
  char peek();
  char take();

  /// The string that comes next, as it is written. Valid until the next call.
  std::string_view literal();

  /// Appends the number, boolean or null that comes next.
  void copy_scalar(std::string& out);

  /// Appends some of what comes before the next string or bracket. Returns whether that has been reached.
  bool copy_scalars(std::string& out);

  /// Appends some of the object or array that comes next. Until it returns true, call nothing else.
  bool copy_container(std::string& out);

  /// Passes over the value that comes next.
  void skip();

 private:
  bool refill();
  std::string_view advance(std::size_t size);
  std::string_view part_of_container();

  SourcePtr source_;
  std::optional<Buffer> buffer_;
  std::string_view rest_;
  std::string held_;

  // Within a container that is being passed.
  std::size_t depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace profilt::json
