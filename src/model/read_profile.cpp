#include "model/read_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "format/functions.h"
#include "model/call_tree.h"
#include "model/lost_roots.h"
#include "model/model_reader.h"
#include "model/runtime_costs.h"
#include "model/stack_finder.h"
#include "passes/lean_functions.h"
#include "passes/naming.h"
#include "passes/range.h"
#include "passes/symbolicate/survey.h"

namespace profilt {
namespace {

/// One reading of a document.
class Reader {
 public:
  Reader(const Document& document, const Naming& naming, const Reading& reading, Need need)
      : document_(document),
        naming_(naming),
        lean_sources_(naming.lean_sources),
        selection_(reading.selection),
        need_(need),
        weighing_(document, reading.selection, reading.weight, reading.is_compared),
        frames_(loaded_.model, *naming.demangler, lean_sources_,
                need == Need::kDeclarations || need == Need::kRuntimeCosts) {
    // A selection sees Lean's files only if it would in an edit.
    if (naming.symbols == nullptr && reading.sources.directories.empty()) naming_.lean_sources = nullptr;
    if (selection_.has_range()) range_.emplace(document, selection_.options);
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
    select_threads(group, selection_);
    name_functions(group, naming_);
    for (Scope& held : group.scopes) {
      Scope scope = std::move(held);
      lost_roots_.before_selecting(scope);
      const std::vector<RuntimeCosts> costs = select_in(scope);
      if (lean_sources_ != naming_.lean_sources) place_lean_functions(scope, *lean_sources_);
      read_scope(group, scope, costs, count);
    }
  }

  std::vector<RuntimeCosts> select_in(Scope& scope) {
    if (range_) range_->cut(scope);
    std::vector<RuntimeCosts> costs;
    const auto find_costs = [&](const std::vector<FunctionText>& functions) {
      std::vector<Model::Sample> all;
      for (Thread& thread : scope.threads) {
        const std::vector<Model::Sample> samples = weighing_.samples_of(thread);
        all.insert(all.end(), samples.begin(), samples.end());
      }
      costs = runtime_costs(scope, functions, all);
    };
    select_frames(scope, selection_, *naming_.demangler,
                  need_ == Need::kRuntimeCosts ? std::function(find_costs) : nullptr);
    return costs;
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
      if (need_ == Need::kActivity) read.activity = weighing_.activity_of(thread, timeline_.start);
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
  Naming naming_;
  lean::Sources* lean_sources_;
  const Selection& selection_;
  Need need_;
  TimeSpan timeline_;
  std::optional<RangeCut> range_;
  Weighing weighing_;
  Loaded loaded_;
  FrameReader frames_;
  StackFinder tree_{loaded_.model.stacks};
  LostRoots lost_roots_{selection_};
  std::map<std::string, double> weight_by_unit_;
  std::uint64_t samples_ = 0;
  bool unit_known_ = false;
  bool saw_negative_weights_ = false;
};

Loaded read_document(const Document& document, const Input& input, const Reading& reading, Need need,
                     const Counter& count) {
  if (reading.inspect) reading.inspect(document);
  const Demangler demangler(reading.names);
  Symbolizer symbolizer(reading.symbols, reading.names);
  const Symbolication symbols = symbolizer.wants(document.summary(), input.path())
                                    ? find_symbols(document, input.path(), symbolizer, demangler)
                                    : Symbolication();
  lean::Trees trees;
  std::optional<lean::Sources> sources;
  if (reading.sources.enabled && demangler.folds_lean() && document.summary().is_fully_known())
    sources.emplace(document, reading.sources.directories, trees);
  const Demangler for_document = demangler_for(document, symbols.index, demangler);
  const Naming naming{&for_document, symbols.improved > 0 ? &symbols.index : nullptr,
                      sources && !sources->empty() ? &*sources : nullptr};
  Reader reader(document, naming, reading, need);
  Loaded loaded = reader.read(count);
  // They cancel within a call tree's nodes, across threads.
  if (reader.saw_negative_weights())
    loaded.whole =
        count ? whole_of(Reader(document, naming, reading, need).read({}).model) : whole_of(loaded.model);
  input.check_not_modified();

  const Leftovers leftovers{reader.addresses() > 0, reader.addresses() < loaded.model.functions.size()};
  const std::vector<std::string> notes = symbol_notes(symbols, leftovers, document.summary(), symbolizer);
  loaded.notes.insert(loaded.notes.begin(), notes.begin(), notes.end());
  if (!symbols.warning.empty()) loaded.notes.push_back(symbols.warning);
  for (std::string& note : sources ? sources->notes() : std::vector<std::string>())
    loaded.notes.push_back(std::move(note));
  if (document.has_embedded_processes()) {
    loaded.notes.emplace_back(
        "child processes are left out, since they are embedded as strings (Gecko format 4 or older)");
  }
  if (loaded.weight_after == 0 && !reading.selection.is_everything())
    loaded.contents = describe_contents(document);
  return loaded;
}

}  // namespace

Loaded read_profile(Input& input, const Reading& reading, Need need, const Counter& count) {
  return input.reading([&] {
    ProfileFile profile(input);
    ThreadBudget threads(0);
    return read_document(Document(profile.text(), profile.summary(), Document::Purpose::kViewing, threads),
                         input, reading, need, count);
  });
}

}  // namespace profilt
