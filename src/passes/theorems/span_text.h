// What the frames of Lean's trace say. The texts are those of Lean's `withTraceNode` calls.

#pragma once

#include <string>
#include <string_view>

namespace profilt {

struct SpanText {
  enum class Kind {
    kOther,
    kCommand,      ///< `text` is its source.
    kElaboration,  ///< Of the statement, the body or the proof of `declaration`.
    kAddition,     ///< Of `declaration`, which may be one that another needed.
    kKernel,       ///< Likewise.
    kCompiler,     ///< Likewise.
    kTactic,       ///< `text` is its source. A mere sequence or bracket is none.
    kLinters,
  };

  Kind kind = Kind::kOther;
  std::string text = {};         ///< Also a helper's whole name.
  std::string declaration = {};  ///< As the user wrote it; for a helper, its owner. Empty if anonymous.
  bool is_of_example = false;
  bool is_helper = false;
};

SpanText read_span_text(std::string_view frame);

/// The start of some source, on one line.
std::string heading_of(std::string_view source);

/// At most `size` bytes of it without its spaces, which Lean prints otherwise than they were written.
std::string without_spaces(std::string_view source, std::size_t size = std::string::npos);

}  // namespace profilt
