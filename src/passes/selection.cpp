#include "passes/selection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "demangle/characters.h"
#include "format/functions.h"
#include "passes/allocations.h"
#include "passes/hide.h"
#include "passes/range.h"
#include "passes/system_code.h"

namespace profilt {
namespace {

/// After an `exec`, samply calls 12 "12.1", and then "12.2".
bool is_listed(const std::vector<std::string>& ids, std::string_view id) {
  const std::string_view number = id.substr(0, id.find('.'));
  return ids.empty() || std::any_of(ids.begin(), ids.end(), [&](const std::string& wanted) {
           return wanted == id || (wanted == number && consists_of(number, is_digit));
         });
}

Row events_in(const Thread& thread) {
  return thread.samples.size() + thread.js_allocations.size() + thread.native_allocations.size();
}

RowMask matching(const std::vector<FunctionText>& functions, const std::vector<Pattern>& patterns) {
  const auto has = [&](std::string_view text) { return !text.empty() && any_found_in(patterns, text); };
  RowMask matches;
  for (const FunctionText& function : functions)
    matches.push_back(has(function.name) || has(function.file) || has(function.lib));
  return matches;
}

RowMask either(RowMask a, const RowMask& b) {
  for (std::size_t row = 0; row < a.size(); ++row) a[row] = a[row] || b[row];
  return a;
}

void select_samples(StackTables& tables, const RowMask& matches, bool keep_matching) {
  const RowMask through = mark_stacks(tables, [&](Row func, bool above) { return above || matches[func]; });
  for (Thread& thread : tables.threads) {
    for (Table* events : thread.events()) {
      RowMask kept;
      for (const Row stack : events->indexes(column::kStack))
        kept.push_back((stack != kNone && through[stack]) == keep_matching);
      keep_with_releases(*events, std::move(kept));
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
      hide(compile_patterns("--hide", chosen.hide)),
      during(compile_patterns("--during", chosen.during)) {
  if (!(chosen.from_ms.value_or(0) < chosen.to_ms.value_or(HUGE_VAL)))
    throw Error("--range: the start must come before the end");
}

bool Selection::is_everything() const { return options == SelectOptions(); }

bool Selection::keeps(const Thread& thread) const {
  return is_listed(options.tids, thread.tid) && is_listed(options.pids, thread.pid) &&
         (threads.empty() || any_found_in(threads, thread.name));
}

bool Selection::finds_anything_in(const Thread& thread) const {
  const SelectOptions by_thread_and_time{
      options.threads,      options.tids, options.pids,       options.from_ms, options.to_ms, {}, {}, {},
      options.hide_runtime, {},           options.hide_system};
  return options == by_thread_and_time ? !thread.empty() : events_in(thread) > 0;
}

void select_threads(ThreadGroup& group, const Selection& selection) {
  for (StackTables& tables : group.stack_tables)
    std::erase_if(tables.threads, [&](const Thread& thread) { return !selection.keeps(thread); });
  group.drop_idle_tables();
}

void select_frames(StackTables& tables, const Document& document, const Selection& selection,
                   const Naming& naming, const BeforeHiding& before_hiding) {
  const SelectOptions& options = selection.options;
  if (selection.focus.empty() && selection.ignore.empty() && selection.hide.empty() &&
      !options.hide_runtime && !options.hide_system && !before_hiding)
    return;
  std::vector<FunctionText> functions = describe_functions(tables);
  std::vector<std::string> readable(functions.size());
  for (std::size_t i = 0; i < functions.size(); ++i) {
    FunctionText& function = functions[i];
    if (!naming.demangler->append(function.name, readable[i], function.is_script)) continue;
    function.symbol = function.symbol_or_name();
    function.name = readable[i];
  }
  if (!selection.focus.empty()) select_samples(tables, matching(functions, selection.focus), true);
  if (!selection.ignore.empty()) select_samples(tables, matching(functions, selection.ignore), false);

  const RowMask system = options.hide_system
                             ? system_functions(document, tables, functions, naming.lean_sources)
                             : RowMask(functions.size());
  const RowMask named = matching(functions, selection.hide);
  if (before_hiding) before_hiding(tables, functions, either(system, named));
  if (options.hide_runtime || options.hide_system) {
    const RowMask stacks = mark_stacks(tables, [&](Row func, bool) { return system[func]; });
    charge_to_callers(tables,
                      options.hide_runtime ? either(stacks, runtime_stacks(tables, functions)) : stacks);
  }
  if (!selection.hide.empty()) hide_functions(tables, named);
}

std::string describe_contents(const Document& document) {
  constexpr std::size_t kMaxListed = 40;
  std::vector<std::string> sampled;
  std::vector<std::string> marked;
  for (Row number = 0; number < document.thread_count(); ++number) {
    const Thread thread = document.thread_alone(number);
    if (thread.empty()) continue;
    const std::string ids =
        thread.tid.empty() ? "" : fmt::format(" (tid {}, pid {})", thread.tid, thread.pid);
    (events_in(thread) > 0 ? sampled : marked).push_back(thread.name + ids);
  }
  if (sampled.empty() && marked.empty()) return "it has no samples";
  const std::span<const std::string> threads = sampled.empty() ? marked : sampled;
  std::string list = fmt::to_string(fmt::join(threads.first(std::min(threads.size(), kMaxListed)), ", "));
  if (threads.size() > kMaxListed) list += fmt::format(" and {} more", threads.size() - kMaxListed);
  const TimeSpan timeline = timeline_of(document);
  const std::string length = document.summary().has_times
                                 ? fmt::format("lasts {:.3f} s", (timeline.end - timeline.start) / 1000)
                                 : "has no times";
  return fmt::format("it {}, and {} {}", length,
                     sampled.empty() ? "has no samples, only the markers of" : "the threads with samples are",
                     list);
}

}  // namespace profilt
