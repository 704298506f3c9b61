#include "rewrite/pass_list.h"

#include <algorithm>

#include "format/tables/references.h"
#include "format/upgrade/upgrade.h"
#include "passes/drop_markers.h"
#include "passes/during.h"
#include "passes/lean_functions.h"
#include "passes/merge_threads.h"
#include "passes/range.h"
#include "passes/scrub/scrub.h"
#include "passes/theorems/quotations.h"
#include "passes/theorems/trace_join.h"

namespace profilt {
namespace {

using enum PassList::Stage;
using Context = PassContext;

Pass on_all_tables(std::function<void(StackTables&)> change, std::function<void(Plan&)> on_plan = nullptr) {
  return {[change = std::move(change)](ThreadGroup& group) {
            std::ranges::for_each(group.stack_tables, std::cref(change));
          },
          std::move(on_plan)};
}

/// For a pass that keeps nothing between its calls.
template <auto change>
Pass each_group(Context& context) {
  return {[&context](ThreadGroup& group) { change(group, context); }};
}

template <auto change>
Pass each_table_set(Context& context) {
  return on_all_tables([&context](StackTables& tables) { change(tables, context); });
}

Pass cut_range(Context& context) {
  const auto range = std::make_shared<RangeCut>(context.document, context.edits.selection.options);
  return on_all_tables([range](StackTables& tables) { range->cut(tables); },
                       [range](Plan& plan) { range->cut(plan); });
}

Pass thin_markers(Context& context) {
  return on_all_tables(
      [thinner = context.edits.marker_thinner](StackTables& tables) mutable { thinner->thin(tables); });
}

Pass name(Context& context) {
  return {[&](ThreadGroup& group) {
            name_functions(group, context.naming);
            if (context.document.purpose() == Document::Purpose::kWriting) check_tables(group.stack_tables);
          },
          [&](Plan& plan) {
            if (context.naming.symbols != nullptr) plan.mark_symbolicated();
          }};
}

Pass join_trace(Context& context) {
  const bool has_names = !context.document.summary().raw || context.naming.symbols != nullptr;
  return on_all_tables([join = TraceJoin(context.document, context.edits.lean_trace.get(), has_names)](
                           StackTables& tables) { join.join(tables); });
}

void select_by_function(StackTables& tables, Context& context) {
  if (context.before_selecting) context.before_selecting(tables);
  if (context.naming.demangler != nullptr)
    select_frames(tables, context.document, context.edits.selection, context.naming, context.before_hiding);
}

void place_last(StackTables& tables, Context& context) {
  const Naming& naming = context.naming;
  if (naming.places_last && naming.lean_sources != nullptr)
    place_lean_functions(tables, *naming.lean_sources);
}

Pass thin(Context& context) {
  const double share = context.edits.sample_share;
  return on_all_tables([share](StackTables& tables) { thin_samples(tables, share); },
                       [share](Plan& plan) { thin_counters(plan, share); });
}

void demangle(ThreadGroup& group, Context& context) {
  if (context.naming.demangler != nullptr)
    context.demangled += demangle_strings(group, *context.naming.demangler);
}

Pass scrub(Context& context) {
  return {[&](ThreadGroup& group) { context.scrubber->scrub(group); },
          [&](Plan& plan) { context.scrubber->scrub(plan); }};
}

void scrub_quotations(StackTables& tables, Context& context) {
  if (cut_quotations(tables, context.document)) context.scrubber->note(Removed::kSources);
}

bool scrubs(const PassOptions& edits) { return edits.scrub.any(); }
bool scrubs_texts(const PassOptions& edits) { return scrubs(edits) && !edits.scrubs_texts_later; }
bool selects(const PassOptions& edits) { return !edits.selection.is_everything(); }

struct Entry {
  PassList::Stage stage;
  bool (*is_asked)(const PassOptions&);  ///< Null if it runs whenever tables are read.
  Pass (*start)(Context&);
};

// clang-format off
constexpr Entry kPasses[] = {
    {kOpening, selects,
     each_group<[](ThreadGroup& group, Context& c) { select_threads(group, c.edits.selection); }>},
    {kAlone, scrubs,
     each_group<[](ThreadGroup& group, Context& c) { c.scrubber->drop_private(group); }>},
    {kAlone, [](const PassOptions& e) { return !e.selection.during.empty(); },
     each_table_set<[](StackTables& tables, Context& c) { keep_during(tables, c.document, c.edits.selection.during); }>},
    {kAlone, [](const PassOptions& e) { return e.options.no_markers; },
     each_table_set<[](StackTables& tables, Context&) { drop_all_markers(tables); }>},
    {kAlone, [](const PassOptions& e) { return e.selection.has_range(); }, cut_range},
    {kAlone, [](const PassOptions& e) { return !e.drop_markers.empty(); },
     each_table_set<[](StackTables& tables, Context& c) { drop_matching_markers(tables, c.edits.drop_markers); }>},
    {kAlone, [](const PassOptions& e) { return e.options.min_marker_ms > 0; },
     each_table_set<[](StackTables& tables, Context& c) { drop_short_markers(tables, c.edits.options.min_marker_ms); }>},
    {kAlone, [](const PassOptions& e) { return e.marker_thinner.has_value(); }, thin_markers},
    {kAlone, nullptr, name},
    {kAlone, [](const PassOptions& e) { return e.lean_trace.valid(); }, join_trace},
    {kAlone, scrubs_texts,
     each_group<[](ThreadGroup& group, Context& c) { c.scrubber->number_directories(group); }>},
    {kAlone, nullptr, each_table_set<select_by_function>},
    {kAlone, [](const PassOptions& e) { return e.options.scrub; }, each_table_set<scrub_quotations>},
    {kAlone, nullptr, each_table_set<place_last>},
    {kAlone, [](const PassOptions& e) { return e.sample_share < 1; }, thin},
    {kJoined, [](const PassOptions& e) { return e.options.merge_threads; },
     each_group<[](ThreadGroup& group, Context& c) { merge_threads(group, c.edits.merge_processes); }>},
    {kJoined, nullptr, each_group<demangle>},
    {kJoined, scrubs_texts, scrub},
};
// clang-format on

}  // namespace

PassOptions::PassOptions(const SelectOptions& select, const EditOptions& edit)
    : selection(select),
      options(edit),
      drop_markers(compile_patterns("--drop-markers", edit.drop_markers)),
      scrub(edit),
      version(edit.upgrade ? kUpgradedVersion : 0) {
  if (edit.lean_trace.empty()) return;
  lean_trace = std::async(std::launch::deferred, [edit] {
    return std::make_shared<const LeanTrace>(read_lean_trace(edit.lean_trace, edit.lean_sources));
  });
}

bool PassOptions::any() const {
  const bool concerns_writer = options.minify || options.upgrade || options.max_size > 0;
  return concerns_writer || std::ranges::any_of(kPasses, [this](const Entry& pass) {
           return pass.is_asked != nullptr && pass.is_asked(*this);
         });
}

PassList::PassList(PassContext context) : context_(std::make_unique<PassContext>(std::move(context))) {
  if (const PassOptions& edits = context_->edits; scrubs(edits)) {
    context_->scrubber = std::make_shared<Scrubber>(
        context_->document,
        edits.text_scrubber ? edits.text_scrubber : std::make_shared<TextScrubber>(edits.scrub));
  }
  for (const Entry& pass : kPasses) {
    if (pass.is_asked == nullptr || pass.is_asked(context_->edits))
      passes_.emplace_back(pass.stage, pass.start(*context_));
  }
}

void PassList::run(Stage stage, ThreadGroup& group) const {
  for (const auto& [its_stage, pass] : passes_) {
    if (its_stage == stage && !group.stack_tables.empty()) pass.on_group(group);
  }
}

void PassList::run(Plan& plan) const {
  for (const auto& [stage, pass] : passes_) {
    if (pass.on_plan) pass.on_plan(plan);
  }
}

SourcePtr PassList::run(SourcePtr json) const {
  return context_->scrubber ? context_->scrubber->scrub(std::move(json)) : std::move(json);
}

std::vector<std::string> PassList::notes() const {
  return scrubs_texts(context_->edits) ? context_->scrubber->notes() : std::vector<std::string>();
}

}  // namespace profilt
