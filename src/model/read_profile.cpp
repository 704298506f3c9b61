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

namespace profilt {
namespace {

using enum PassList::Stage;

/// The unit must be known before anything is counted, and must be that of a file written with these edits.
bool leaves_only_allocations(const Document& document, const Edits& edits, const Naming& naming) {
  const PassList passes({document, edits, naming});
  bool any = false;
  for (Row number = 0; number < document.group_count(); ++number) {
    Group group = document.open(number);
    passes.run(kOpening, group);
    passes.run(kAlone, group);
    for (const Scope& scope : group.scopes) {
      for (const Thread& thread : scope.threads) {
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
  Reader(const Document& document, const Naming& naming, const Reading& reading, Need need)
      : document_(document),
        selection_(reading.edits.selection),
        need_(need),
        weighing_(document, selection_, reading.weight, reading.is_compared,
                  [&] { return leaves_only_allocations(document, reading.edits, naming); }),
        frames_(loaded_.model, *naming.demangler,
                {document, naming.lean_sources, need == Need::kDeclarations || need == Need::kRuntimeCosts,
                 reading.edits.scrubs_texts_later ? nullptr : reading.edits.text_scrubber.get()}),
        passes_({document, reading.edits, naming,
                 [this](Scope& scope) { lost_roots_.before_selecting(scope); },
                 need == Need::kRuntimeCosts
                     ? decltype(PassContext::before_hiding)(std::bind_front(&Reader::find_costs, this))
                     : nullptr}) {
    if (need == Need::kActivity) timeline_ = timeline_of(document);
  }

  Loaded read(const Counter& count) {
    Model& model = loaded_.model;
    // Growing would hold the stacks twice. Pages that stay unused cost nothing.
    const std::size_t room = count ? 0 : stack_count_of(document_);
    if (room >= kNone) throw BadInput("it has over 4 billion stacks; cut it with --thread or --range first");
    model.stacks.reserve(room + 1);  // And one for `gather_cut_off`.
    for (Row number = 0; number < document_.group_count(); ++number)
      read_group(document_.open(number), count);

    model.start_time_ms = document_.summary().start_time_ms;
    if (!unit_known_) model.unit = weighing_.unit_of(empty_thread(kOldestEditable));
    weighing_.describe(model);
    loaded_.whole = loaded_.weight_after;
    loaded_.misses_threads |= weighing_.misses_threads();
    loaded_.weight_before = selection_.is_everything() ? loaded_.weight_after : weight_by_unit_[model.unit];
    for (std::string& note : weighing_.notes()) loaded_.notes.push_back(std::move(note));
    for (std::string& note : passes_.notes()) loaded_.notes.push_back(std::move(note));
    lost_roots_.mark(model, loaded_.whole, loaded_.notes);
    return std::move(loaded_);
  }

  [[nodiscard]] bool saw_negative_weights() const { return saw_negative_weights_; }
  [[nodiscard]] std::size_t addresses() const { return frames_.addresses(); }

 private:
  void read_group(Group group, const Counter& count) {
    weighing_.prepare(group);
    for (Scope& scope : group.scopes) {
      for (Thread& thread : selection_.is_everything() ? std::span<Thread>() : scope.threads) {
        if (weighing_.counts(thread))
          weight_by_unit_[weighing_.unit_of(thread)] += magnitude_of(weighing_.samples_of(thread));
      }
    }
    for (const PassList::Stage stage : {kOpening, kAlone, kJoined}) passes_.run(stage, group);
    costs_.resize(group.scopes.size());
    for (std::size_t number = 0; number < group.scopes.size(); ++number) {
      Scope scope = std::move(group.scopes[number]);
      read_scope(group, scope, costs_[number], count);
    }
    costs_.clear();
  }

  void find_costs(Scope& scope, const std::vector<FunctionText>& functions) {
    std::vector<Model::Sample> all;
    for (Thread& thread : scope.threads) {
      const std::vector<Model::Sample> samples = weighing_.samples_of(thread);
      all.insert(all.end(), samples.begin(), samples.end());
    }
    costs_.push_back(runtime_costs(scope, functions, all));
  }

  void add_calls(Scope& scope, const std::vector<Row>& frames) {
    Model& model = loaded_.model;
    for (Thread& thread : scope.threads) {
      for (const auto& [stack, calls] : calls_of(thread.samples))
        model.functions[model.frames[frames[stack]].function].calls += calls;
    }
  }

  void read_scope(const Group& group, Scope& scope, const std::vector<RuntimeCosts>& costs,
                  const Counter& count) {
    std::vector<Model::Thread> threads;
    std::optional<Tally> tally;
    std::vector<Row> frames;
    const auto order = [&] {
      threads = read_threads(scope);
      tally.emplace(scope.stacks.indexes("prefix"), threads, samples_);
    };
    const auto identify = [&] {
      const std::vector<Row> numbers = frames_.add(group, scope, costs);
      frames = std::move(scope.stacks.edit_indexes("frame"));
      for (Row& frame : frames) frame = numbers[frame];
    };
    scope.stacks.in_parallel(document_.budget(), order, identify);
    add_calls(scope, frames);
    samples_ += tally->samples().size();
    loaded_.weight_after += magnitude_of(threads);
    saw_negative_weights_ |= has_negative_weights(threads);

    const std::vector<Row>& parents = scope.stacks.indexes("prefix");
    const Portion portion{loaded_.model, parents, frames, threads, *tally};
    lost_roots_.add(portion);
    if (count) return count(portion);
    tally.reset();
    add_to_tree(parents, std::move(frames), std::move(threads));
  }

  /// Their samples' stacks are still the scope's rows.
  std::vector<Model::Thread> read_threads(Scope& scope) {
    std::vector<Model::Thread> threads;
    std::string& common_unit = loaded_.model.unit;
    for (Thread& thread : scope.threads) {
      Model::Thread read{thread.name, weighing_.samples_of(thread), thread.pid, thread.tid,
                         process_name_of(thread)};
      const std::string unit = weighing_.unit_of(thread);
      if (!read.samples.empty() && !std::exchange(unit_known_, true)) common_unit = unit;
      if (!read.samples.empty() && unit != common_unit) {
        loaded_.notes.push_back(
            fmt::format("thread {} is left out: it counts {}, not {}", thread.name, unit, common_unit));
        loaded_.misses_threads = true;
        continue;
      }
      weighing_.watch_idleness(thread);
      if (need_ == Need::kActivity && document_.summary().has_times)
        read.activity = weighing_.activity_of(thread, timeline_.start);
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
      loaded_.model.threads.push_back(std::move(thread));
    }
  }

  const Document& document_;

  const Selection& selection_;
  Need need_;
  TimeSpan timeline_;

  Weighing weighing_;
  Loaded loaded_;
  FrameReader frames_;
  StackFinder tree_{loaded_.model.stacks};
  LostRoots lost_roots_{selection_};
  PassList passes_;
  std::vector<std::vector<RuntimeCosts>> costs_;  // For each scope of the group.
  std::map<std::string, double> weight_by_unit_;
  std::uint64_t samples_ = 0;
  bool unit_known_ = false;
  bool saw_negative_weights_ = false;
};

}  // namespace

Loaded read_opened(ProfileFile& profile, const Reading& reading, Need need, const Counter& count) {
  Driver& driver = *reading.driver;
  const Document document(profile.text(), profile.summary(), Document::Purpose::kViewing, driver.threads());
  const ResolvedNames resolved = driver.resolve(profile, document);
  const Naming naming = resolved.naming();
  Reader reader(document, naming, reading, need);
  Loaded loaded = reader.read(count);
  // They cancel within a call tree's nodes, across threads.
  if (reader.saw_negative_weights())
    loaded.whole =
        count ? whole_of(Reader(document, naming, reading, need).read({}).model) : whole_of(loaded.model);
  profile.input().check_not_modified();

  const Leftovers leftovers{reader.addresses() > 0, reader.addresses() < loaded.model.functions.size()};
  const std::vector<std::string> notes = driver.notes(resolved, leftovers, document.summary());
  loaded.notes.insert(loaded.notes.begin(), notes.begin(), notes.end());
  if (!resolved.symbols.warning.empty()) loaded.notes.push_back(resolved.symbols.warning);
  if (loaded.weight_after == 0 && !reading.edits.selection.is_everything())
    loaded.contents = describe_contents(document);
  return loaded;
}

Loaded read_profile(Input& input, const Reading& reading, Need need, const Counter& count) {
  return input.reading([&] { return read_opened(*open_profile(input), reading, need, count); });
}

}  // namespace profilt
