// The frames that a join with Lean's trace puts at the root of each stack. Views know them by their library.

#pragma once

#include <string_view>

namespace profilt::label {

/// The root: a declaration, or one of the three names below.
inline constexpr std::string_view kTheoremLib = "(theorem)";
inline constexpr std::string_view kNoTheorem = "[no theorem]";
inline constexpr std::string_view kTracing = "[tracing]";
inline constexpr std::string_view kLinters = "[linters]";

/// Below it: a tactic as it is written, or one of the two names below.
inline constexpr std::string_view kTacticLib = "(tactic)";
inline constexpr std::string_view kKernel = "[kernel]";
inline constexpr std::string_view kCompiler = "[compiler]";

[[nodiscard]] constexpr bool is_lib(std::string_view lib) { return lib == kTheoremLib || lib == kTacticLib; }

/// Whether a label is one of those names, and not the user's.
[[nodiscard]] constexpr bool is_fixed(std::string_view name) { return name.starts_with('['); }

}  // namespace profilt::label
