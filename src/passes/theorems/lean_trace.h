#pragma once

#include <map>
#include <string>
#include <vector>

#include "format/document.h"

namespace profilt {

/// What to tell a user whose trace cannot be joined.
inline constexpr std::string_view kHowToTrace =
    "'profilt record --theorems -- lean FILE' gives a pair that fits";

/// What Lean did when, by the profile that `-Dtrace.profiler.output` wrote. Times are CLOCK_MONOTONIC in ms.
struct LeanTrace {
  /// A node of the tree of declarations and their tactics.
  struct Label {
    Row parent = kNone;
    std::string name;
    std::string source = {};  ///< Of a declaration's command, from its keyword on; empty if unknown.
    std::uint32_t line = 0;   ///< In `file`; 0 if unknown.
  };

  struct Span {
    double start = 0;
    double end = 0;
    Row label = 0;
    Row task = 0;  ///< The spans of a command, or of another task, share it.
  };

  /// In order, and not overlapping.
  using Spans = std::vector<Span>;

  static constexpr Row kNoTheorem = 0;  ///< These labels always exist.
  static constexpr Row kTracing = 1;

  std::string module;
  std::string file;  ///< Empty if it was not found.
  double start = 0;
  double end = 0;  ///< When Lean began to print the trace.
  std::vector<Label> labels;
  std::map<std::string, Spans> threads;  ///< By the system's id.
  Spans commands;                        ///< Lean does not say on which threads these ran.
  std::vector<double> task_lengths;

  /// Commands run in turn. If they seem not to, a time no longer tells whose it is.
  bool commands_overlap = false;
};

/// Null if no span holds `time`.
const LeanTrace::Span* span_at(const LeanTrace::Spans& spans, double time);

/// Finds the trace's file among `places`, and gives each declaration the line that alone there fits it.
void place_theorems(LeanTrace& trace, const std::vector<std::string>& places);

[[nodiscard]] bool is_lean_trace(const Document& document);

/// Looks for the checked file at `places`, each that file or a root of modules. Throws BadInput.
LeanTrace read_lean_trace(const Document& document, const std::vector<std::string>& places);

/// Throws Error, which names the file.
LeanTrace read_lean_trace(const std::string& path, const std::vector<std::string>& places);

}  // namespace profilt
