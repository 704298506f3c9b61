#pragma once

#include <memory>
#include <string>
#include <vector>

#include "passes/naming.h"
#include "passes/symbolicate/survey.h"
#include "profilt/rewrite.h"
#include "symbols/symbolizer.h"

namespace profilt {

/// What is known of one profile's functions, beyond what it says. It must not outlive its document.
struct ResolvedNames {
  [[nodiscard]] Naming naming() const;

  Demangler demangler;
  Symbolication symbols = {};
  std::unique_ptr<lean::Sources> lean_sources = nullptr;
  bool places_only_for_views = false;  ///< An edit with these options would give Lean's functions no places.
};

/// What rewriting, merging and the views set up once for all their inputs: the demangler, the sources of
/// symbols and of Lean's places, and the threads. Threads may share one.
class Driver {
 public:
  /// Throws Error for an unknown language.
  explicit Driver(const RewriteOptions& options);

  [[nodiscard]] const Demangler& demangler() const { return demangler_; }
  [[nodiscard]] const SourceOptions& sources() const { return sources_; }
  [[nodiscard]] ThreadBudget& threads() { return threads_; }

  [[nodiscard]] bool looks_up_symbols(const ProfileFile& profile) const;

  /// Whether even a rewrite without edits needs the profile's tables.
  [[nodiscard]] bool needs_tables(const ProfileFile& profile) const;

  /// Looks up the addresses of a document, and finds the sources of its Lean functions. Throws BadInput.
  [[nodiscard]] ResolvedNames resolve(const ProfileFile& profile, const Document& document);

  /// Lines for the user, once the passes have run.
  [[nodiscard]] std::vector<std::string> notes(const ResolvedNames& names,
                                               const RemainingNames& remaining_names,
                                               const Summary& summary) const;

  /// What to do about addresses that were not looked up.
  [[nodiscard]] std::string advice(const Summary& summary) const { return symbolizer_.advice(summary); }

 private:
  Symbolication look_up(const Document& document, const std::string& path);
  [[nodiscard]] bool can_place(const Summary& summary) const;
  [[nodiscard]] bool was_asked_to_place() const { return sources_.always || !sources_.directories.empty(); }

  Demangler demangler_;
  Symbolizer symbolizer_;
  SourceOptions sources_;
  lean::Trees lean_trees_;
  ThreadBudget threads_;
};

}  // namespace profilt
