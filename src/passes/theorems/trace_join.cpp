#include "passes/theorems/trace_join.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "demangle/characters.h"
#include "format/functions.h"
#include "format/recorded.h"
#include "format/tables/events.h"
#include "format/threads.h"
#include "passes/theorems/labels.h"

namespace profilt {

/// What a native stack shows. Of several, the last counts.
enum class TraceJoin::Work : std::uint8_t { kUnknown, kNoCommand, kCommand, kTracing };

namespace {

using Span = LeanTrace::Span;

constexpr double kSlackMs = 1;

/// After an `exec`, samply calls 12 "12.1".
std::string system_id(const std::string& id) { return id.substr(0, id.find('.')); }

[[noreturn]] void refuse(std::string_view cause) {
  throw BadInput(fmt::format("{}; {}", cause, kHowToTrace));
}

/// Copies stacks below labels, one label after another.
class LabelledStacks {
 public:
  LabelledStacks(StackTables& tables, const LeanTrace& trace)
      : tables_(tables),
        trace_(trace),
        functions_(tables),
        old_parents_(tables.stacks.indexes(column::kPrefix)),
        old_frames_(tables.stacks.indexes(column::kFrame)),
        copies_(old_parents_.size()),
        of_label_(trace.labels.size(), kNone) {
    // Lean's trace leaves out the columns that it has no use for.
    if (!tables.resources.has(column::kName)) {
      for (const IndexColumn name : {column::kName, column::kLib, column::kHost})
        tables.resources.expect(name);
    }
    const auto allocates = [](const Thread& thread) {
      return thread.js_allocations.size() + thread.native_allocations.size() > 0;
    };
    // The copies are often twice as many as the old stacks, and growing to that would raise the peak by a
    // quarter.
    for (std::vector<Row>* rows : {&parents_, &frames_, &models_}) rows->reserve(4 * old_parents_.size());
    // Markers and unknown columns may refer to the old ones too.
    if (!tables.will_be_written && std::ranges::none_of(tables.threads, allocates)) return;
    parents_ = old_parents_;
    frames_ = old_frames_;
    models_.resize(frames_.size());
    std::iota(models_.begin(), models_.end(), 0);
  }

  Row below(Row label, Row stack) {
    Row parent = stack_of(label, stack);
    if (std::exchange(label_, label) != label) first_copy_ = size();
    for (; stack != kNone && copies_[stack] < first_copy_; stack = old_parents_[stack])
      path_.push_back(stack);
    if (stack != kNone) parent = copies_[stack];
    for (; !path_.empty(); path_.pop_back())
      parent = copies_[path_.back()] = add(parent, old_frames_[path_.back()], path_.back());
    return parent;
  }

  void finish() {
    Table& stacks = tables_.stacks;
    // These two are replaced, so they need not be selected from.
    for (const IndexColumn name : {column::kPrefix, column::kFrame}) stacks.edit_indexes(name).clear();
    stacks.select(models_);
    stacks.put(column::kPrefix, std::move(parents_));
    stacks.put(column::kFrame, std::move(frames_));
  }

 private:
  [[nodiscard]] Row size() const { return static_cast<Row>(models_.size()); }

  Row add(Row parent, Row frame, Row model) {
    if (size() == kNone - 1) throw BadInput("it would have over 4 billion stacks; cut it with --range first");
    parents_.push_back(parent);
    frames_.push_back(frame);
    models_.push_back(model);
    return size() - 1;
  }

  /// A new one has the other columns of `model`.
  Row stack_of(Row label, Row model) {
    std::vector<Row> missing;
    for (Row each = label; each != kNone && of_label_[each] == kNone; each = trace_.labels[each].parent)
      missing.push_back(each);
    for (; !missing.empty(); missing.pop_back()) {
      const LeanTrace::Label& added = trace_.labels[missing.back()];
      of_label_[missing.back()] =
          add(added.parent == kNone ? kNone : of_label_[added.parent], frame_of(added), model);
    }
    return of_label_[label];
  }

  /// As a script's, so that nothing takes its name for a symbol.
  Row frame_of(const LeanTrace::Label& added) {
    const Row func = functions_.add({.name = added.name,
                                     .lib = added.parent == kNone ? label::kTheoremLib : label::kTacticLib,
                                     .file = added.line != 0 ? trace_.file : std::string_view(),
                                     .is_script = true});
    const Row frame = tables_.frames.add_row();
    tables_.frames.edit_indexes(column::kFunc)[frame] = func;
    if (added.line != 0)
      tables_.funcs.edit_numbers(column::kLineNumber)[func] =
          tables_.frames.edit_numbers(column::kLine)[frame] = added.line;
    return frame;
  }

  StackTables& tables_;
  const LeanTrace& trace_;
  FunctionAdder functions_;
  const std::vector<Row>& old_parents_;
  const std::vector<Row>& old_frames_;
  std::vector<Row> copies_;  // Of each old stack. Those from `first_copy_` on are below `label_`.
  Row first_copy_ = 0;
  Row label_ = kNone;
  std::vector<Row> of_label_;
  std::vector<Row> path_;
  std::vector<Row> parents_;
  std::vector<Row> frames_;
  std::vector<Row> models_;
};

}  // namespace

TraceJoin::TraceJoin(const Document& recording, std::shared_ptr<const LeanTrace> trace, bool has_names)
    : trace_(std::move(trace)),
      is_with_itself_(is_lean_trace(recording)),
      zero_(monotonic_zero_of(recording)),
      interval_(recording.summary().interval_ms) {
  if (is_with_itself_) {
    if (std::abs(recording.summary().start_time_ms - trace_->start) > kSlackMs)
      refuse("it is Lean's trace of another run, and no recording");
    return;
  }
  if (!recording.summary().has_times) refuse("it has no times, so Lean's trace cannot be joined to it");
  find_process(recording);
  if (!has_names)
    throw BadInput(
        "it holds only addresses, and Lean's trace can be joined only with names; see --symbol-dir");
}

/// Numbers of threads come again in other runs, so the lives of the threads must fit as well.
void TraceJoin::find_process(const Document& recording) {
  // No machine records within a second of its start.
  constexpr double kLeastUptimeMs = 1000;
  std::set<std::string> fitting;
  std::set<std::string> clashing;
  bool counts_from_start = false;
  for (Row number = 0; number < recording.thread_count(); ++number) {
    Thread thread = recording.thread_alone(number);
    const std::vector<double> times = times_of(thread.samples);
    if (times.empty()) continue;
    counts_from_start |= zero_ + times.front() < kLeastUptimeMs;
    const Lifetime life = lifetime_of(thread);
    const auto lives_through = [&](double start, double end) {
      return zero_ + life.start.value_or(-HUGE_VAL) - kSlackMs <= start &&
             end <= zero_ + life.exit.value_or(HUGE_VAL) + kSlackMs;
    };
    const bool runs_then = zero_ + times.front() <= trace_->end && trace_->start <= zero_ + times.back();
    if (const auto own = trace_->threads.find(system_id(thread.tid)); own != trace_->threads.end()) {
      if (!lives_through(own->second.front().start, own->second.back().end)) clashing.insert(thread.pid);
      if (runs_then) fitting.insert(thread.pid);
    } else if (trace_->threads.empty() && runs_then && thread.name == "lean") {
      fitting.insert(thread.pid);
    }
  }
  if (counts_from_start) {
    refuse(
        "its times are not on the clock of Lean's trace, as they are from 'samply record' on Linux, and in "
        "the perf.data of 'perf record -k CLOCK_MONOTONIC'");
  }
  std::erase_if(fitting, [&](const std::string& pid) { return clashing.contains(pid); });
  if (fitting.size() > 1) refuse("several of its processes fit Lean's trace");
  if (fitting.empty()) {
    refuse(clashing.empty()
               ? "Lean's trace is of another run, since none of its threads ran in this one"
               : "Lean's trace is of another run or on another clock, since its threads ran at other times");
  }
  pid_ = *fitting.begin();
}

std::vector<Row> TraceJoin::labels_of_trace(Thread& thread) const {
  constexpr double kJustBeforeMs = 1e-4;
  static const LeanTrace::Spans none;
  const auto own = trace_->threads.find(thread.name);
  const LeanTrace::Spans& spans = thread.is_main                 ? trace_->commands
                                  : own != trace_->threads.end() ? own->second
                                                                 : none;
  const std::vector<double> times = times_of(thread.samples);
  const std::vector<double> weights = weights_of(thread.samples);
  std::vector<Row> labels;
  RowMask kept;
  for (Row row = 0; row < times.size(); ++row) {
    // The viewer needs the weightless sample at the start of each slice.
    const Span* const span = span_at(spans, times[row] + (weights[row] > 0 ? -kJustBeforeMs : kJustBeforeMs));
    kept.push_back(span != nullptr);
    if (span != nullptr) labels.push_back(span->label);
  }
  keep_events(thread.samples, kept);
  return labels;
}

// A command stays on one thread, which does nothing else meanwhile. So any of its stacks that reaches far
// enough says whether it is that thread. If all are cut off, it is the thread that was busy for most of that
// time.
std::vector<Row> TraceJoin::labels_of_recording(Thread& thread, const std::vector<Work>& work) const {
  struct Evidence {
    long for_command = 0;
    double first = HUGE_VAL;
    double last = -HUGE_VAL;
  };
  const std::vector<Row>& stacks = thread.samples.indexes(column::kStack);
  std::vector<Row> labels(stacks.size(), LeanTrace::kNoTheorem);
  if (thread.pid != pid_) return labels;
  const auto own = trace_->threads.find(system_id(thread.tid));
  const std::vector<double> times = times_of(thread.samples);
  std::map<Row, Evidence> by_command;
  std::vector<std::pair<Row, const Span*>> in_commands;
  for (Row row = 0; row < stacks.size(); ++row) {
    const double time = zero_ + times[row];
    const Work seen = stacks[row] == kNone ? Work::kUnknown : work[stacks[row]];
    if (seen == Work::kTracing || (seen == Work::kUnknown && time >= trace_->end)) {
      labels[row] = LeanTrace::kTracing;
    } else if (const Span* span = own == trace_->threads.end() ? nullptr : span_at(own->second, time)) {
      labels[row] = span->label;
    } else if (const Span* command = span_at(trace_->commands, time)) {
      in_commands.emplace_back(row, command);
      Evidence& evidence = by_command[command->task];
      evidence.for_command += seen == Work::kCommand ? 1 : seen == Work::kNoCommand ? -1 : 0;
      evidence.first = std::min(evidence.first, time);
      evidence.last = std::max(evidence.last, time);
    }
  }
  for (const auto& [row, command] : in_commands) {
    const Evidence& evidence = by_command[command->task];
    const bool was_busy =
        evidence.last - evidence.first + interval_ > trace_->task_lengths[command->task] / 2;
    if (evidence.for_command > 0 || (evidence.for_command == 0 && was_busy)) labels[row] = command->label;
  }
  return labels;
}

/// `name` may be mangled or not.
TraceJoin::Work TraceJoin::work_in(std::string_view name) {
  const auto has = [&](std::string_view part) { return contains(name, part); };
  if ((has("withTraceNode") && has("postCallback")) || has("Lean.Firefox.") || has("Lean_Firefox_"))
    return Work::kTracing;
  if (has("elabCommandTopLevel")) return Work::kCommand;
  const bool is_elsewhere =
      has("wrapAsync") || has("parseCmd") || has("processHeader") || has("runFrontend") || has("lean_main");
  return is_elsewhere ? Work::kNoCommand : Work::kUnknown;
}

void TraceJoin::join(StackTables& tables) const {
  std::vector<Work> of_function;
  for (const FunctionText& function : describe_functions(tables)) {
    if (label::is_lib(function.lib)) return;
    of_function.push_back(work_in(function.name));
  }
  if (trace_->commands_overlap) {
    throw BadInput(
        "Lean's trace was merged or thinned, so its spans overlap; use it as Lean wrote it, or add "
        "--lean-trace to that edit");
  }
  const std::vector<Row>& funcs = tables.frames.indexes(column::kFunc);
  const std::vector<Row>& frames = tables.stacks.indexes(column::kFrame);
  const std::vector<Row>& parents = tables.stacks.indexes(column::kPrefix);
  std::vector<Work> work(frames.size());
  for (Row row = 0; row < work.size(); ++row)
    work[row] = std::max(of_function[funcs[frames[row]]],
                         parents[row] == kNone ? Work::kUnknown : work[parents[row]]);

  std::vector<std::pair<Row, Row*>> samples;  // Each one's label and stack.
  for (Thread& thread : tables.threads) {
    const std::vector<Row> labels =
        is_with_itself_ ? labels_of_trace(thread) : labels_of_recording(thread, work);
    std::vector<Row>& stacks = thread.samples.edit_indexes(column::kStack);
    for (Row row = 0; row < stacks.size(); ++row) {
      if (stacks[row] != kNone) samples.emplace_back(labels[row], &stacks[row]);
    }
  }
  std::ranges::stable_sort(samples, {}, &std::pair<Row, Row*>::first);
  LabelledStacks labelled(tables, *trace_);
  for (const auto& [label, stack] : samples) *stack = labelled.below(label, *stack);
  labelled.finish();
}

}  // namespace profilt
