#include "model/read_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "format/functions.h"
#include "format/stack_finder.h"
#include "format/tables/events.h"
#include "import/open_profile.h"
#include "model/call_tree.h"
#include "model/lost_roots.h"
#include "model/model_reader.h"
#include "model/runtime_costs.h"
#include "passes/range.h"
#include "passes/scrub/text_scrubber.h"
#include "passes/theorems/lean_trace.h"

namespace profilt {
namespace {

using enum PassList::Stage;

/// The unit must be known before anything is counted, and must be that of a file written with these edits.
bool leaves_only_allocations(const Document& document, const PassOptions& edits, const Naming& naming) {
  const PassList passes({document, edits, naming});
  bool any = false;
  for (Row number = 0; number < document.group_count(); ++number) {
    ThreadGroup group = document.open(number);
    passes.run(kOpening, group);
    passes.run(kAlone, group);
    for (const StackTables& tables : group.stack_tables) {
      for (const Thread& thread : tables.threads) {
        if (thread.samples.size() > 0) return false;
        any |= thread.js_allocations.size() + thread.native_allocations.size() > 0;
      }
    }
  }
  return any;
}

/// One reading of a document.
class Reader {
 public:
  Reader(const Document& document, const Naming& naming, const ViewOptions& options, ExtraData extra)
      : document_(document),
        selection_(options.edits.selection),
        on_tables_(options.on_tables),
        extra_(extra),
        scrubber_(options.edits.scrubs_texts_later ? nullptr : options.edits.text_scrubber.get()),
        weighing_(document, selection_, options.weight, options.is_compared,
                  [&] { return leaves_only_allocations(document, options.edits, naming); }),
        frames_(data_.model, *naming.demangler,
                {document, naming.lean_sources,
                 extra == ExtraData::kDeclarations || extra == ExtraData::kRuntimeCosts, scrubber_}),
        passes_({document, options.edits, naming,
                 [this](StackTables& tables) { lost_roots_.before_selecting(tables); },
                 extra == ExtraData::kRuntimeCosts
                     ? decltype(PassContext::before_hiding)(std::bind_front(&Reader::find_costs, this))
                     : nullptr}) {
    if (extra == ExtraData::kActivity) timeline_ = timeline_of(document);
  }

  ViewData read(const Counter& count) {
    Model& model = data_.model;
    // Growing would hold the stacks twice. Pages that stay unused cost nothing.
    const std::size_t room = count ? 0 : stack_count_of(document_);
    if (room >= kNone) throw BadInput("it has over 4 billion stacks; cut it with --thread or --range first");
    model.stacks.reserve(room + room / 16);  // And some for `gather_cut_off`.
    for (open_next(); next_;) {
      const std::vector<std::vector<FrameCosts>> costs = std::exchange(costs_, {});
      ThreadGroup group = *std::exchange(next_, std::nullopt);
      for (std::size_t number = 0; number < group.stack_tables.size(); ++number) {
        StackTables tables = std::move(group.stack_tables[number]);
        read_tables(group, tables, costs[number], count, number + 1 == group.stack_tables.size());
      }
    }

    model.start_time_ms = document_.summary().start_time_ms;
    if (!unit_known_) model.unit = unit_before_selecting();
    weighing_.describe(model);
    if (scrubber_ != nullptr) scrubber_->scrub(model.counted, TextKind::kFreeText);
    data_.whole = data_.weight_after;
    data_.misses_threads |= weighing_.misses_threads();
    data_.weight_before = selection_.is_everything() ? data_.weight_after : weight_by_unit_[model.unit];
    for (std::string& note : weighing_.notes()) data_.notes.push_back(std::move(note));
    for (std::string& note : passes_.notes()) data_.notes.push_back(std::move(note));
    if (extra_ != ExtraData::kTheorems) lost_roots_.mark(model, data_.whole, data_.notes);
    return std::move(data_);
  }

  [[nodiscard]] bool saw_negative_weights() const { return saw_negative_weights_; }
  [[nodiscard]] std::size_t addresses() const { return frames_.addresses(); }

 private:
  /// A profile of which nothing is left still compares with others of its kind.
  [[nodiscard]] std::string unit_before_selecting() const {
    if (weight_by_unit_.empty()) return weighing_.unit_of(empty_thread(kOldestEditable));
    return std::ranges::max_element(weight_by_unit_, {}, [](const auto& unit) { return unit.second; })->first;
  }

  /// Takes groups through the passes until one has a thread left.
  void open_next() {
    while (!next_ && opened_ < document_.group_count()) {
      ThreadGroup group = document_.open(opened_++);
      run_passes(group);
      if (!group.stack_tables.empty()) next_ = std::move(group);
    }
  }

  void run_passes(ThreadGroup& group) {
    weighing_.prepare(group);
    for (StackTables& tables : group.stack_tables) {
      for (Thread& thread : tables.threads) {
        if (!weighing_.counts(thread)) continue;
        double& weight = weight_by_unit_[weighing_.unit_of(thread)];
        if (!selection_.is_everything()) weight += magnitude_of(weighing_.samples_of(thread));
      }
    }
    for (const PassList::Stage stage : {kOpening, kAlone, kJoined}) passes_.run(stage, group);
    costs_.resize(group.stack_tables.size());
  }

  void find_costs(StackTables& tables, const std::vector<FunctionText>& functions, const RowMask& hidden) {
    std::vector<std::vector<Model::Sample>> threads;
    threads.reserve(tables.threads.size());
    for (Thread& thread : tables.threads) threads.push_back(weighing_.samples_of(thread));
    costs_.push_back(runtime_costs(tables, functions, hidden, threads));
  }

  /// `frames` has the model's for each of the tables'.
  void sum_costs(std::vector<Model::Thread>& threads, const std::vector<Row>& frames) {
    Model& model = data_.model;
    model.runtime_costs.resize(model.frames.size());
    for (Model::Thread& thread : threads) {
      for (auto& [frame, costs] : thread.runtime_costs) {
        frame = frames[frame];
        add_costs(model.runtime_costs[frame], costs);
      }
    }
  }

  void add_calls(StackTables& tables, const std::vector<Row>& frames) {
    Model& model = data_.model;
    for (Thread& thread : tables.threads) {
      for (const auto& [stack, calls] : calls_of(thread.samples))
        model.functions[model.frames[frames[stack]].function].calls += calls;
    }
  }

  void read_tables(const ThreadGroup& group, StackTables& tables, const std::vector<FrameCosts>& costs,
                   const Counter& count, bool ends_group) {
    std::vector<Model::Thread> threads;
    std::optional<Tally> tally;
    std::vector<Row> numbers;
    std::vector<Row> frames;
    const auto order = [&] {
      threads = read_threads(tables, costs);
      tally.emplace(tables.stacks.indexes(column::kPrefix), threads, samples_);
    };
    const auto identify = [&] {
      numbers = frames_.add(group, tables);
      frames = std::move(tables.stacks.edit_indexes(column::kFrame));
      for (Row& frame : frames) frame = numbers[frame];
    };
    tables.stacks.in_parallel(document_.budget(), order, identify);
    add_calls(tables, frames);
    if (!costs.empty()) sum_costs(threads, numbers);
    samples_ += tally->samples().size();
    data_.weight_after += magnitude_of(threads);
    saw_negative_weights_ |= has_negative_weights(threads);

    const std::vector<Row>& parents = tables.stacks.indexes(column::kPrefix);
    const SampleBatch batch{data_.model, parents, frames, threads, *tally};
    const auto find_roots = [&] {
      if (extra_ != ExtraData::kTheorems) lost_roots_.add(batch);
    };
    if (!count) find_roots();
    const auto consume = [&] {
      if (count && on_tables_) on_tables_(tables, weighing_);
      if (count) return count(batch);
      tally.reset();
      add_to_tree(parents, std::move(frames), std::move(threads));
    };
    // Counting needs only the model, which the passes do not touch.
    constexpr Row kWorthAThread = 20'000;
    ThreadBudget alone(1);
    (parents.size() < kWorthAThread ? alone : document_.budget()).run_both(consume, [&] {
      if (count) find_roots();
      if (ends_group) open_next();
    });
  }

  /// Their samples' stacks are still the tables' rows.
  std::vector<Model::Thread> read_threads(StackTables& tables, const std::vector<FrameCosts>& costs) {
    std::vector<Model::Thread> threads;
    std::string& common_unit = data_.model.unit;
    for (Thread& thread : tables.threads) {
      Model::Thread read{thread.name, weighing_.samples_of(thread), thread.pid, thread.tid,
                         process_name_of(thread)};
      const std::string unit = weighing_.unit_of(thread);
      if (!read.samples.empty() && !std::exchange(unit_known_, true)) common_unit = unit;
      if (!read.samples.empty() && unit != common_unit) {
        data_.notes.push_back(
            fmt::format("thread {} is left out: it counts {}, not {}", thread.name, unit, common_unit));
        data_.misses_threads = true;
        continue;
      }
      weighing_.watch_idleness(thread);
      if (extra_ == ExtraData::kActivity && document_.summary().has_times)
        read.activity = weighing_.activity_of(thread, timeline_.start);
      if (!costs.empty())
        read.runtime_costs = costs[static_cast<std::size_t>(&thread - tables.threads.data())];
      threads.push_back(std::move(read));
    }
    return threads;
  }

  /// `stacks` holds each row's frame, and is reused for the node that it becomes.
  void add_to_tree(const std::vector<Row>& parents, std::vector<Row> stacks,
                   std::vector<Model::Thread> threads) {
    for (Row row = 0; row < stacks.size(); ++row)
      stacks[row] = tree_.find_or_add(parents[row] == kNone ? kNone : stacks[parents[row]], stacks[row]);
    for (Model::Thread& thread : threads) {
      for (Model::Sample& sample : thread.samples) sample.stack = stacks[sample.stack];
      data_.model.threads.push_back(std::move(thread));
    }
  }

  const Document& document_;

  const Selection& selection_;
  const decltype(ViewOptions::on_tables)& on_tables_;
  ExtraData extra_;
  TextScrubber* scrubber_;
  TimeSpan timeline_;

  Weighing weighing_;
  ViewData data_;
  FrameReader frames_;
  StackFinder tree_{data_.model.stacks};
  LostRoots lost_roots_{selection_};
  PassList passes_;
  std::vector<std::vector<FrameCosts>> costs_;  // For each set of tables of the next group.
  std::map<std::string, double> weight_by_unit_;
  Row opened_ = 0;
  std::optional<ThreadGroup> next_;
  std::uint64_t samples_ = 0;
  bool unit_known_ = false;
  bool saw_negative_weights_ = false;
};

}  // namespace

ViewData read_opened(ProfileFile& profile, ViewOptions options, ExtraData extra, const Counter& count) {
  Driver& driver = *options.driver;
  const Document document(profile.text(), profile.summary(), Document::Purpose::kViewing, driver.threads());
  const ResolvedNames resolved = driver.resolve(profile, document);
  const Naming naming = resolved.naming();
  if (extra == ExtraData::kTheorems && is_lean_trace(document) && !options.edits.lean_trace.valid()) {
    options.edits.lean_trace = std::async(std::launch::deferred, [&] {
      return std::make_shared<const LeanTrace>(read_lean_trace(document, options.edits.options.lean_sources));
    });
  }
  if (options.on_document) options.on_document(document, resolved);
  Reader reader(document, naming, options, extra);
  ViewData data = reader.read(count);
  // They cancel within a call tree's nodes, across threads.
  if (reader.saw_negative_weights())
    data.whole =
        count ? whole_of(Reader(document, naming, options, extra).read({}).model) : whole_of(data.model);
  profile.input().check_not_modified();
  data.is_wall_time = is_lean_trace(document);

  const RemainingNames remaining_names{reader.addresses() > 0,
                                       reader.addresses() < data.model.functions.size()};
  const std::vector<std::string> notes = driver.notes(resolved, remaining_names, document.summary());
  data.notes.insert(data.notes.begin(), notes.begin(), notes.end());
  if (!resolved.symbols.warning.empty()) data.notes.push_back(resolved.symbols.warning);
  if (data.weight_after == 0 && !options.edits.selection.is_everything())
    data.contents = describe_contents(document);
  return data;
}

ViewData read_profile(Input& input, const ViewOptions& options, ExtraData extra, const Counter& count) {
  return input.reading([&] { return read_opened(*open_profile(input), options, extra, count); });
}

}  // namespace profilt
