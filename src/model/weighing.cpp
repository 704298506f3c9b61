#include "model/weighing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "format/functions.h"
#include "format/tables/events.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

/// 0 for what is missing or absurd, which the sums must survive.
double usable(double cpu_time) { return cpu_time > 0 && cpu_time < 1e30 ? cpu_time : 0; }

/// Lean's trace stores each span's wall time as its CPU time too, in microseconds or at first in
/// milliseconds.
bool repeats_wall_time(Table& samples, const std::vector<double>& cpu_times) {
  if (unit_of(samples) != "ms") return false;
  return std::ranges::equal(cpu_times, weights_of(samples), [](double cpu, double ms) {
    return cpu == ms || std::abs(cpu / 1000 - ms) < 1e-3;
  });
}

/// Lean wraps the whole run in `runFrontend`, whatever its other threads do, and traces each wait for a task.
bool is_waiting(std::string_view span) {
  const std::string_view kind = span.substr(0, span.find(':'));
  return kind == "runFrontend" || kind == "Elab.block";
}

}  // namespace

Weighing::Weighing(const Document& document, const Selection& selection, Weight weight, bool is_compared,
                   const std::function<bool()>& leaves_only_allocations)
    : weight_(weight),
      is_chosen_(weight != Weight::kAsViewer),
      cpu_(cpu_unit_of(document)),
      interval_ms_(document.summary().interval_ms),
      has_range_(selection.has_range()),
      has_times_(document.summary().has_times),
      what_is_counted_(document.summary().counted),
      shown_unit_(document.summary().shown_unit) {
  if (is_compared && interval_ms_ > 0) shape_.emplace(interval_ms_);
  std::set<ThreadCopy> sampled;
  bool has_samples = false;
  bool has_allocations = false;
  bool has_cpu = false;
  for (Row number = 0; number < document.thread_count(); ++number) {
    Thread thread = document.thread_alone(number);
    const std::vector<double> cpu =
        weight == Weight::kCpu ? cpu_times(thread.samples) : std::vector<double>();
    const bool is_timed = std::ranges::any_of(cpu, [](double time) { return !std::isnan(time); });
    // samply writes zeros where perf gave it no times.
    has_cpu |= std::ranges::any_of(cpu, [](double time) { return usable(time) > 0; });
    const bool allocates = thread.js_allocations.size() + thread.native_allocations.size() > 0;
    has_allocations |= allocates;
    has_samples |= thread.samples.size() > 0;
    if (!selection.keeps(thread)) continue;
    if (thread.samples.size() > 0) sampled.insert(copy_kind_of(thread));
    has_only_allocations_ |= allocates;
    // Firefox gives no time for a thread's first sample.
    if (weight == Weight::kCpu && !is_timed && thread.samples.size() > 1) untimed_.push_back(thread.name);
  }
  if (weight == Weight::kCpu && !has_cpu) throw BadInput("it records no CPU times; leave out --weight cpu");
  if (weight == Weight::kAllocations && !has_allocations)
    throw BadInput("it records no allocations; leave out --weight allocations");
  has_only_allocations_ |= has_allocations && !has_samples;
  if (has_only_allocations_ && !sampled.empty())
    has_only_allocations_ = !selection.is_everything() && leaves_only_allocations();
  if (!is_chosen_) weight_ = has_only_allocations_ ? Weight::kAllocations : Weight::kSamples;
  if (!sampled.empty()) counted_ = *sampled.begin();
  drops_copies_ = sampled.size() > 1;
}

void Weighing::prepare(ThreadGroup& group) {
  for (StackTables& tables : group.stack_tables) {
    std::erase_if(tables.threads, [&](const Thread& thread) { return copy_kind_of(thread) > counted_; });
    if (!is_chosen_) drop_waiting(tables);
    if (!shape_) continue;
    for (Thread& thread : tables.threads) shape_->add(thread);
  }
}

void Weighing::drop_waiting(StackTables& tables) {
  std::vector<FunctionText> functions;
  for (Thread& thread : tables.threads) {
    if (unit_of(thread) != "ms") continue;
    if (functions.empty()) functions = describe_functions(tables);
    const std::vector<Row>& funcs = tables.frames.indexes(column::kFunc);
    const std::vector<Row>& frames = tables.stacks.indexes(column::kFrame);
    const std::vector<double> weights = weights_of(thread.samples);
    RowMask kept;
    for (const Row stack : thread.samples.indexes(column::kStack)) {
      const bool waits = stack != kNone && is_waiting(functions[funcs[frames[stack]]].name);
      if (waits) waiting_ms_ += weights[kept.size()];
      kept.push_back(!waits);
    }
    keep_events(thread.samples, kept);
  }
}

std::vector<double> Weighing::cpu_times(Table& samples) const {
  std::vector<double> times = cpu_.name.empty() ? std::vector<double>() : cpu_times_of(samples);
  if (repeats_wall_time(samples, times)) times.clear();
  return times;
}

bool Weighing::counts(const Thread& thread) const { return copy_kind_of(thread) == counted_; }

std::string Weighing::unit_of(const Thread& thread) const {
  if (weight_ != Weight::kSamples) return weight_ == Weight::kCpu ? cpu_.name : "bytes";
  const std::string stored = profilt::unit_of(thread.samples);
  const bool is_replaced =
      (stored == "ms" && shown_unit_ == "seconds") || (stored == "samples" && shown_unit_ == "counts");
  return is_replaced ? shown_unit_ : stored;
}

void Weighing::describe(Model& model) const {
  const bool is_cpu_time = weight_ == Weight::kCpu && model.unit == "ms";
  model.interval_ms = interval_ms_;
  model.counted = what_is_counted_;
  constexpr double kTickOfGprof = 0.01;
  // Times that say nothing of when are those of samples that gprof or pprof has added up.
  const bool is_sampled_time =
      is_cpu_time || (!has_times_ && (model.unit == "ms" || model.unit == "seconds"));
  const double tick = model.unit == "seconds" ? kTickOfGprof : interval_ms_;
  model.sample_weight = model.unit == "samples" ? 1 : is_sampled_time ? tick : 0;
  if (!shape_) return;
  model.sample_weight *= shape_->thinning();
  if (!has_range_ && has_times_) model.duration_ms = shape_->duration_ms();
}

std::vector<Table*> Weighing::events_of(Thread& thread) const {
  if (weight_ == Weight::kAllocations) return {&thread.js_allocations, &thread.native_allocations};
  return {&thread.samples};
}

/// Calls `visit(row, weight)` for the events that count.
template <typename Visit>
void Weighing::weigh(const Thread& thread, Table& events, Visit visit) const {
  const double divisor = unit_of(thread) == "seconds" ? 1000 : 1;
  const std::vector<Row>& stacks = events.indexes(column::kStack);
  const std::vector<double> weights = weight_ == Weight::kCpu ? cpu_times(events) : weights_of(events);
  for (Row row = 0; row < weights.size(); ++row) {
    const bool is_release = weight_ == Weight::kAllocations && weights[row] < 0;
    if (stacks[row] == kNone || is_release) continue;
    visit(row, weight_ == Weight::kCpu ? usable(weights[row]) * cpu_.scale : weights[row] / divisor);
  }
}

std::vector<Model::Sample> Weighing::samples_of(Thread& thread) const {
  std::vector<Model::Sample> samples;
  for (Table* events : events_of(thread)) {
    const std::vector<Row>& stacks = events->indexes(column::kStack);
    samples.reserve(samples.size() + stacks.size());
    weigh(thread, *events, [&](Row row, double weight) { samples.push_back({stacks[row], weight}); });
  }
  return samples;
}

void Weighing::for_each_event(Thread& thread,
                              const std::function<void(double, double, double)>& visit) const {
  for (Table* events : events_of(thread)) {
    const std::vector<double> times = times_of(*events);
    const std::vector<double> cpu = cpu_.name == "ms" ? cpu_times(*events) : std::vector<double>();
    weigh(thread, *events, [&](Row row, double weight) {
      visit(times[row], weight, cpu.empty() ? 0 : usable(cpu[row]) * cpu_.scale);
    });
  }
}

Model::Activity Weighing::activity_of(Thread& thread, double zero_ms) const {
  Model::Activity activity{.from_ms = HUGE_VAL, .to_ms = -HUGE_VAL};
  for (Table* events : events_of(thread)) {
    for (const double time : times_of(*events)) {
      if (!std::isfinite(time)) continue;
      activity.from_ms = std::min(activity.from_ms, time - zero_ms);
      activity.to_ms = std::max(activity.to_ms, time - zero_ms);
    }
  }
  if (activity.from_ms > activity.to_ms) activity.from_ms = activity.to_ms = 0;

  const std::vector<Row>& stacks = thread.samples.indexes(column::kStack);
  const std::vector<double> weights = weights_of(thread.samples);
  const std::vector<double> cpu = cpu_.name == "ms" ? cpu_times(thread.samples) : std::vector<double>();
  const bool weights_count = profilt::unit_of(thread.samples) == "samples";
  for (Row row = 0; row < stacks.size(); ++row) {
    if (stacks[row] == kNone) continue;
    activity.samples += weights_count ? weights[row] : 1;
    if (!cpu.empty() && !std::isnan(cpu[row]))
      activity.cpu_ms = activity.cpu_ms.value_or(0) + usable(cpu[row]) * cpu_.scale;
  }
  return activity;
}

void Weighing::watch_idleness(Thread& thread) {
  // Waking up to be sampled takes a little CPU time.
  constexpr double kIdleBelow = 0.05;
  if (is_chosen_ || cpu_.name.empty() || unit_of(thread) != "samples") return;
  const std::vector<Row>& stacks = thread.samples.indexes(column::kStack);
  const std::vector<double> weights = weights_of(thread.samples);
  const std::vector<double> cpu = cpu_times_of(thread.samples);
  const double least = cpu_.name == "ms" ? kIdleBelow * interval_ms_ / cpu_.scale : 0;
  for (Row row = 0; row < stacks.size(); ++row) {
    if (stacks[row] == kNone) continue;
    const double weight = std::abs(weights[row]);
    watched_ += weight;
    if (!cpu.empty() && !std::isnan(cpu[row])) (cpu[row] <= least * weight ? idle_ : busy_) += weight;
  }
}

std::vector<std::string> Weighing::notes() const {
  std::vector<std::string> notes;
  if (drops_copies_ && counted_ == ThreadCopy::kOriginal)
    notes.emplace_back("the threads of the process CPU are left out, since they repeat the others' samples");
  if (has_only_allocations_ && weight_ != Weight::kAllocations)
    notes.emplace_back("there are no samples, only allocations; see them with --weight allocations");
  if (has_only_allocations_ && !is_chosen_)
    notes.emplace_back("there are no samples, only allocations, so weights are the bytes allocated");
  if (!untimed_.empty()) {
    notes.push_back(fmt::format("threads that have no CPU times count as 0: {}{}", untimed_.front(),
                                untimed_.size() > 1 ? fmt::format(" and {} more", untimed_.size() - 1) : ""));
  }
  if (what_is_counted_.starts_with("samples"))
    notes.push_back("these are " + what_is_counted_ + ", not of time");
  if (waiting_ms_ > 0) {
    notes.push_back(
        fmt::format("these are wall times; {:.0f} ms in which Lean waited or traced nothing are left out, "
                    "unless you give --weight samples",
                    waiting_ms_));
  }
  // Where no sample is busy, the recorder has more likely stored something other than time.
  if (busy_ > 0 && idle_ > watched_ / 2) {
    notes.push_back(
        fmt::format("{:.0f}% of the samples are of idle threads; --weight cpu counts only CPU time",
                    100 * idle_ / watched_));
  }
  return notes;
}

}  // namespace profilt
