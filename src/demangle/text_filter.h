#pragma once

#include <string>
#include <string_view>

#include "demangle/demangler.h"

namespace profilt {

/// Demangles the symbols in a stream of any bytes, and copies the rest. Holds back only the unfinished line,
/// or a bounded part of it. The output does not depend on how the stream is split.
/// Unprintable characters in a demangled name are escaped, except under `compat`.
class TextFilter {
 public:
  /// Under `compat`, a whole line is one name.
  explicit TextFilter(const DemangleOptions& options) : demangler_(options), whole_lines_(options.compat) {}

  void feed(std::string_view bytes, std::string& out);
  void finish(std::string& out);

 private:
  /// These convert what starts in the first `limit` bytes of `text`, and return how many bytes they used.
  size_t convert(std::string_view text, size_t limit, std::string& out);
  size_t convert_line(std::string_view text, std::string& out);
  size_t convert_token(std::string_view text, std::string& out);
  size_t convert_word(std::string_view text, std::string& out);

  Demangler demangler_;
  std::string readable_;
  bool whole_lines_;
  std::string pending_;
  bool overlong_ = false;  ///< Inside a word or line that is too long to be a symbol.
  bool in_url_ = false;
  /// A punctuated symbol starting here would be the tail of one already refused.
  bool in_long_name_ = false;
};

}  // namespace profilt
