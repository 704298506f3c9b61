#include "views/info/overview.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "format/location.h"
#include "format/tables/events.h"
#include "passes/range.h"

namespace profilt {
namespace {

/// The least that is round and not below `least`, so that every tenth step has a short label.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

/// Spreads `amount` evenly from `from` to `to`, which count in steps. An instant beyond them goes to their
/// end.
void spread(std::vector<double>& steps, double from, double to, double amount) {
  const double length = to - from;
  const auto end = static_cast<double>(steps.size());
  from = std::clamp(from, 0.0, end);
  to = std::clamp(to, from, end);
  auto step = std::min(static_cast<std::size_t>(from), steps.size() - 1);
  if (to == from) steps[step] += amount / std::max(length, 1.0);
  for (; from < to; ++step) {
    const double next = std::min(to, static_cast<double>(step + 1));
    steps[step] += amount * (next - from) / length;
    from = next;
  }
}

std::string recorder_of(std::string_view format) {
  if (format.starts_with("perf")) return "perf";
  return format == "cpuprofile" || format == "chrome" ? "V8" : format == "gprof" ? "gprof" : "";
}

/// Fills an overview while a profile is read.
class Surveyor {
 public:
  Surveyor(Overview& overview, const ViewOptions& reading, std::size_t steps)
      : overview_(overview), reading_(reading), most_steps_(static_cast<double>(steps)) {}

  void start(const Document& document, const ResolvedNames& names) {
    // Reading no more of the payloads keeps this as quick as a view that skips them.
    constexpr double kFewMarkerBytes = 4e6;
    constexpr double kBytesSampled = 1e6;
    document_ = &document;
    overview_.parts = sizes_of_parts(document);
    const auto marker_bytes = static_cast<double>(overview_.parts["markers"]);
    if (marker_bytes > kFewMarkerBytes) marker_share_ = kBytesSampled / marker_bytes;
    overview_.provenance = provenance_of(document);
    overview_.resolved = names.symbols.improved;
    for (const LibraryAccount& account : names.symbols.libraries)
      overview_.library_notes.push_back(account.note());
    if (selection().is_everything()) overview_.thread_count = document.thread_count();
    if (selection().has_range()) range_.emplace(document, selection().options);
    if (document.summary().has_times) lay_out(timeline_of(document));
  }

  void see(StackTables& tables, const Weighing& weighing) {
    for (Thread& thread : tables.threads) {
      const bool has_markers = add_markers(thread, tables);
      const bool has_samples = add_samples(thread, weighing);
      if (!selection().is_everything() && (has_markers || has_samples)) ++overview_.thread_count;
    }
  }

  void count(const SampleBatch& batch) {
    self_.resize(batch.model.frames.size());
    for (const auto& [stack, weight] : batch.tally.samples()) self_[batch.frames[stack]] += std::abs(weight);
  }

  void finish(const Model& model) {
    rank_threads();
    rank_libraries(model);
    overview_.markers.assign(markers_.begin(), markers_.end());
    std::ranges::stable_sort(overview_.markers, std::greater(),
                             [](const auto& each) { return each.second.bytes; });
    for (const auto& [name, use] : markers_) overview_.marker_count += use.count;
    // Other weights that have no times are sums, of an unknown number of samples.
    if (model.unit == "samples" || overview_.duration_ms) overview_.samples = samples_;
  }

 private:
  [[nodiscard]] const Selection& selection() const { return reading_.edits.selection; }

  void lay_out(const TimeSpan& timeline) {
    zero_ms_ = timeline.start;
    const double duration = timeline.end - timeline.start;
    overview_.duration_ms = duration;
    const double from = selection().options.from_ms.value_or(0);
    const double to = std::min(selection().options.to_ms.value_or(duration), duration);
    if (!std::isnormal(to - from) || to < from) return;
    const double step = round_step((to - from) / (most_steps_ - 1));
    overview_.step_ms = step;
    overview_.from_ms = std::floor(from / step) * step;
    steps_ =
        static_cast<std::size_t>(std::clamp(std::ceil((to - overview_.from_ms) / step), 1.0, most_steps_));
  }

  /// A view's threads come without them.
  bool add_markers(const Thread& thread, StackTables& tables) {
    StackTables alone = empty_stack_tables(*tables.texts, document_->summary().version);
    const Markers& markers =
        alone.threads.emplace_back(document_->thread_alone(thread.numbers.front())).markers;
    if (range_ && markers.size() > 0) range_->cut(alone);
    add_marker_uses(markers, tables.strings(), marker_share_, markers_);
    return markers.size() > 0;
  }

  bool add_samples(Thread& thread, const Weighing& weighing) {
    const std::string unit = weighing.unit_of(thread);
    Overview::Thread row{thread.name, thread.tid, thread.pid, process_name_of(thread)};
    std::vector<double> cpu_steps(steps_);
    row.busy.resize(steps_);
    double samples = 0;
    const bool are_samples = unit == "samples";
    const double ms_per_weight = are_samples ? document_->summary().interval_ms : unit == "ms" ? 1 : 0;
    const bool are_ends =
        unit == "ms" && overview_.provenance.product == "lean";  // Of its own trace's spans.
    weighing.for_each_event(thread, [&](double time, double weight, double cpu_ms) {
      samples += are_samples ? std::abs(weight) : 1;
      row.weight += std::abs(weight);
      row.cpu_ms += cpu_ms;
      time -= zero_ms_;
      if (steps_ == 0 || !std::isfinite(time)) return;
      const TimeSpan seen = overview_.sampled.value_or(TimeSpan{time, time});
      overview_.sampled = {std::min(seen.start, time), std::max(seen.end, time)};
      const double at = (time - overview_.from_ms) / overview_.step_ms;
      const double length = std::abs(weight) * ms_per_weight / overview_.step_ms;
      spread(row.busy, are_ends ? at - length : at, are_ends ? at : at + length, std::abs(weight));
      if (cpu_ms > 0) spread(cpu_steps, at - cpu_ms / overview_.step_ms, at, cpu_ms);
    });
    // As the views do, leave out a thread that counts something else.
    if (samples == 0 || (!overview_.threads.empty() && unit != overview_.unit)) return samples > 0;
    overview_.unit = unit;
    samples_ += samples;
    overview_.shows_cpu |=
        row.cpu_ms > 0 && (reading_.weight == Weight::kAsViewer || reading_.weight == Weight::kCpu);
    overview_.threads.push_back(std::move(row));
    cpu_steps_.push_back(std::move(cpu_steps));
    return true;
  }

  void rank_threads() {
    std::map<std::string, Overview::Process> processes;
    for (std::size_t i = 0; i < overview_.threads.size(); ++i) {
      Overview::Thread& thread = overview_.threads[i];
      thread.activity = overview_.shows_cpu ? thread.cpu_ms : thread.weight;
      if (overview_.shows_cpu) thread.busy = std::move(cpu_steps_[i]);
      Overview::Process& process = processes[thread.pid];
      process = {process.name.empty() ? thread.process : process.name, thread.pid,
                 process.activity + thread.activity};
    }
    for (const auto& [pid, process] : processes) overview_.processes.push_back(process);
    std::ranges::stable_sort(overview_.threads, std::greater(), &Overview::Thread::activity);
    std::ranges::stable_sort(overview_.processes, std::greater(), &Overview::Process::activity);
  }

  void rank_libraries(const Model& model) {
    std::vector<Overview::Library*> of_function;
    of_function.reserve(model.functions.size());
    for (const Model::Function& function : model.functions) of_function.push_back(&libraries_[function.lib]);
    std::vector<bool> is_seen(model.functions.size());  // Those that were given names have no frames left.
    self_.resize(model.frames.size());
    for (std::size_t i = 0; i < self_.size(); ++i) of_function[model.frames[i].function]->weight += self_[i];
    std::map<const Overview::Library*, double> wholes;
    for (std::size_t i = 0; i < self_.size(); ++i) {
      const Model::Frame& frame = model.frames[i];
      const Model::Function& function = model.functions[frame.function];
      Overview::Library& library = *of_function[frame.function];
      const double weight = library.weight > 0 ? self_[i] : 1;
      wholes[&library] += weight;
      if (!is_seen[frame.function] && !function.lib.empty() && is_address(function.name))
        ++library.unresolved;
      is_seen[frame.function] = true;
      if (!is_address(function.name) && !function.name.starts_with("fun_")) library.named += weight;
      if (frame.line != 0 && !function.file.empty()) library.with_lines += weight;
    }
    for (auto& [name, library] : libraries_) {
      overview_.unresolved += library.unresolved;
      if (!wholes.contains(&library)) continue;
      library.name = name;
      library.named /= wholes[&library];
      library.with_lines /= wholes[&library];
      overview_.libraries.push_back(library);
    }
    std::ranges::stable_sort(overview_.libraries, std::greater(), &Overview::Library::weight);
  }

  Overview& overview_;
  const ViewOptions& reading_;
  double most_steps_;
  const Document* document_ = nullptr;
  std::optional<RangeCut> range_;
  double marker_share_ = 1;
  double zero_ms_ = 0;
  std::size_t steps_ = 0;
  double samples_ = 0;
  std::vector<std::vector<double>> cpu_steps_;  // For each of the overview's threads.
  std::vector<double> self_;                    // By frame.
  std::map<std::string, Overview::Library> libraries_;
  std::map<std::string, MarkerUse> markers_;
};

void describe_file(ProfileFile& profile, Overview& overview) {
  // Python's profiler, for one, counts from the boot.
  constexpr double kEarliestDate = 1e12;
  constexpr double kLatestDate = 1e13;
  const Summary& stored = profile.stored_summary();
  const Input& input = profile.input();
  overview.input = input.path().empty() ? "-" : input.path();
  overview.format = profile.imported_from();
  overview.is_converted = !overview.format.empty() || stored.needs_conversion();
  if (overview.format.empty()) {
    overview.format = stored.gecko ? "gecko" : "processed";
    overview.version = stored.gecko ? overview.provenance.gecko_version : stored.version;
  } else {
    overview.provenance = {recorder_of(overview.format)};
  }
  overview.is_gzipped = input.gzipped();
  overview.is_slabs = profile.slabs() != nullptr;
  overview.bytes = input.size();
  overview.interval_ms = stored.interval_ms;
  if (stored.start_time_ms > kEarliestDate && stored.start_time_ms < kLatestDate)
    overview.start_time_ms = stored.start_time_ms;
}

}  // namespace

Overview survey_profile(ProfileFile& profile, const ViewOptions& reading, std::size_t steps) {
  Overview overview;
  Surveyor surveyor(overview, reading, steps);
  ViewOptions watched = reading;
  watched.on_document = std::bind_front(&Surveyor::start, &surveyor);
  watched.on_tables = std::bind_front(&Surveyor::see, &surveyor);
  const ViewData loaded =
      read_opened(profile, watched, ExtraData::kNothingElse, std::bind_front(&Surveyor::count, &surveyor));
  surveyor.finish(loaded.model);
  describe_file(profile, overview);
  overview.unit = loaded.model.unit;
  overview.whole = loaded.weight_after;
  overview.whole_unselected = loaded.weight_before;
  overview.cut_off = loaded.model.cut_off;
  for (const std::string& note : loaded.notes) {
    if (std::ranges::count(overview.library_notes, note) == 0) overview.notes.push_back(note);
  }
  if (!loaded.contents.empty())
    overview.notes.push_back("the selection leaves no sample; " + loaded.contents);
  return overview;
}

}  // namespace profilt
