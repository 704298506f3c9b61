#include "passes/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "format/functions.h"
#include "format/tables/events.h"
#include "passes/hide.h"
#include "passes/range.h"

namespace profilt {
namespace {

bool is_listed(const std::vector<std::string>& ids, const std::string& id) {
  return ids.empty() || std::find(ids.begin(), ids.end(), id) != ids.end();
}

RowMask matching(const std::vector<FunctionText>& functions, const std::vector<Pattern>& patterns) {
  const auto has = [&](std::string_view text) { return !text.empty() && any_found_in(patterns, text); };
  RowMask matches;
  for (const FunctionText& function : functions)
    matches.push_back(has(function.name) || has(function.file) || has(function.lib));
  return matches;
}

void select_samples(Scope& scope, const RowMask& matches, bool keep_matching) {
  const RowMask through = mark_stacks(scope, [&](Row func, bool above) { return above || matches[func]; });
  for (Thread& thread : scope.threads) {
    for (Table* events : thread.events()) {
      RowMask kept;
      for (const Row stack : events->indexes("stack"))
        kept.push_back((stack != kNone && through[stack]) == keep_matching);
      keep_events(*events, kept);
    }
  }
}

}  // namespace

std::vector<Pattern> compile_patterns(std::string_view option, const std::vector<std::string>& expressions) {
  try {
    return {expressions.begin(), expressions.end()};
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", option, error.what()));
  }
}

Selection::Selection(const SelectOptions& chosen)
    : options(chosen),
      threads(compile_patterns("--thread", chosen.threads)),
      focus(compile_patterns("--focus", chosen.focus)),
      ignore(compile_patterns("--ignore", chosen.ignore)),
      hide(compile_patterns("--hide", chosen.hide)) {
  if (!(chosen.from_ms.value_or(0) < chosen.to_ms.value_or(HUGE_VAL)))
    throw Error("--range: the start must come before the end");
}

bool Selection::is_everything() const {
  return threads.size() + focus.size() + ignore.size() + hide.size() + options.tids.size() +
                 options.pids.size() ==
             0 &&
         !options.hide_runtime && !has_range();
}

bool Selection::keeps(const Thread& thread) const {
  return is_listed(options.tids, thread.tid) && is_listed(options.pids, thread.pid) &&
         (threads.empty() || any_found_in(threads, thread.name));
}

void select_threads(Group& group, const Selection& selection) {
  for (Scope& scope : group.scopes)
    std::erase_if(scope.threads, [&](const Thread& thread) { return !selection.keeps(thread); });
  group.drop_idle_scopes();
}

void select_frames(Scope& scope, const Selection& selection, const Demangler& demangler,
                   const std::function<void(const std::vector<FunctionText>&)>& before_hiding) {
  if (selection.focus.empty() && selection.ignore.empty() && selection.hide.empty() &&
      !selection.options.hide_runtime && !before_hiding)
    return;
  std::vector<FunctionText> functions = describe_functions(scope);
  std::vector<std::string> readable(functions.size());
  for (std::size_t i = 0; i < functions.size(); ++i) {
    if (demangler.append(functions[i].name, readable[i], functions[i].is_script))
      functions[i].name = readable[i];
  }
  if (!selection.focus.empty()) select_samples(scope, matching(functions, selection.focus), true);
  if (!selection.ignore.empty()) select_samples(scope, matching(functions, selection.ignore), false);
  if (before_hiding) before_hiding(functions);
  if (selection.options.hide_runtime) hide_runtime(scope, functions);
  if (!selection.hide.empty()) hide_functions(scope, matching(functions, selection.hide));
}

std::string describe_contents(const Document& document) {
  constexpr Row kMaxListed = 40;
  std::string list;
  Row count = 0;
  for (Row number = 0; number < document.thread_count(); ++number) {
    const Thread thread = document.thread_alone(number);
    const Row events =
        thread.samples.size() + thread.js_allocations.size() + thread.native_allocations.size();
    if (events == 0 || ++count > kMaxListed) continue;
    list += fmt::format("{}{} (tid {}, pid {})", count > 1 ? ", " : "", thread.name, thread.tid, thread.pid);
  }
  if (count == 0) return "it has no samples";
  if (count > kMaxListed) list += fmt::format(" and {} more", count - kMaxListed);
  const TimeSpan timeline = timeline_of(document);
  return fmt::format("it lasts {:.3f} s, and the threads with samples are {}",
                     (timeline.end - timeline.start) / 1000, list);
}

}  // namespace profilt
