// Every change to a profile, in one list. Edits and views run the same one, so they agree.

#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "format/writer/plan.h"
#include "passes/naming.h"
#include "passes/scrub/text_scrubber.h"
#include "passes/selection.h"
#include "passes/thin.h"
#include "profilt/rewrite.h"

namespace profilt {

struct LeanTrace;
class Scrubber;
class TextScrubber;

/// What is to be done to a profile's structure.
struct PassOptions {
  PassOptions() = default;

  /// Throws Error for a bad expression or range, naming the option.
  PassOptions(const SelectOptions& select, const EditOptions& edit);

  [[nodiscard]] bool any() const;

  Selection selection;
  EditOptions options;
  std::vector<Pattern> drop_markers;
  ScrubOptions scrub;
  std::shared_future<std::shared_ptr<const LeanTrace>> lean_trace;  ///< Read once, when it is first needed.

  // Set by the steps of a larger job.
  int version = 0;  ///< What an older profile is upgraded to.
  bool merge_processes = false;
  bool may_keep_nothing = false;
  std::optional<MarkerThinner> marker_thinner;
  double sample_share = 1;

  // Set by a view.
  std::shared_ptr<TextScrubber> text_scrubber;  ///< So that profiles read in turn number their places alike.
  bool scrubs_texts_later = false;              ///< With that one, once it has found its sources.
};

/// What the passes know of one profile, and what they learn. All that it refers to must outlive them.
struct PassContext {
  const Document& document;
  const PassOptions& edits;
  Naming naming;

  // Views look in between, at each set of tables in turn.
  std::function<void(StackTables&)> before_selecting = nullptr;
  BeforeHiding before_hiding = nullptr;

  std::shared_ptr<Scrubber> scrubber = nullptr;
  std::uint64_t demangled = 0;
};

/// A pass at work on one profile.
struct Pass {
  std::function<void(ThreadGroup&)> on_group;
  std::function<void(Plan&)> on_plan = nullptr;  ///< For what lies outside the groups, if they are written.
};

/// The passes that `context.edits` asks for. Faults are thrown as BadInput.
class PassList {
 public:
  enum class Stage {
    kOpening,  ///< Before a group's tables are read.
    kAlone,
    kJoined,  ///< After the groups that are to become one have been joined.
  };

  explicit PassList(PassContext context);

  void run(Stage stage, ThreadGroup& group) const;
  void run(Plan& plan) const;

  /// Takes the JSON that has been written from the groups and the plan.
  [[nodiscard]] SourcePtr run(SourcePtr json) const;

  /// These are complete once all has been run.
  [[nodiscard]] std::uint64_t demangled() const { return context_->demangled; }
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  std::unique_ptr<PassContext> context_;
  std::vector<std::pair<Stage, Pass>> passes_;
};

}  // namespace profilt
