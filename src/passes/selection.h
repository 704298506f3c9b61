#pragma once

// The passes that keep a part of a profile. Edits and views run the same ones, so they agree.

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "format/document.h"
#include "format/functions.h"
#include "passes/naming.h"
#include "profilt/rewrite.h"
#include "text/pattern.h"

namespace profilt {

/// SelectOptions, ready for use.
struct Selection {
  Selection() = default;

  /// Throws Error for a bad expression or range, naming the option.
  explicit Selection(const SelectOptions& options);

  [[nodiscard]] bool has_range() const { return options.from_ms || options.to_ms; }
  [[nodiscard]] bool is_everything() const;
  [[nodiscard]] bool keeps(const Thread& thread) const;

  /// Whether what is left of a thread is worth having. Markers alone are, unless samples were to be chosen.
  [[nodiscard]] bool finds_anything_in(const Thread& thread) const;

  SelectOptions options;
  std::vector<Pattern> threads;
  std::vector<Pattern> focus;
  std::vector<Pattern> ignore;
  std::vector<Pattern> hide;
  std::vector<Pattern> during;
};

/// Throws Error, naming `option`, if one is not valid.
std::vector<Pattern> compile_patterns(std::string_view option, const std::vector<std::string>& expressions);

/// Also drops the stack tables that are left without a thread.
void select_threads(ThreadGroup& group, const Selection& selection);

/// Gets the tables' functions by their readable names, and which of them --hide and --hide-system will take.
using BeforeHiding =
    std::function<void(StackTables&, const std::vector<FunctionText>&, const RowMask& hidden)>;

/// Samples are chosen first, so `focus` and `ignore` see frames that end up hidden. `naming` has a demangler.
void select_frames(StackTables& tables, const Document& document, const Selection& selection,
                   const Naming& naming, const BeforeHiding& before_hiding);

/// The threads and the duration that the profile has, for a user whose selection kept nothing.
std::string describe_contents(const Document& document);

}  // namespace profilt
