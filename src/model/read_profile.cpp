#include "model/read_profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "format/functions.h"
#include "format/location.h"
#include "format/tables/events.h"
#include "model/call_tree.h"
#include "model/model_reader.h"
#include "passes/lean_functions.h"
#include "passes/naming.h"
#include "passes/range.h"
#include "passes/symbolicate/survey.h"

namespace profilt {
namespace {

double magnitude_of(std::span<const Model::Thread> threads) {
  double weight = 0;
  for (const Model::Thread& thread : threads) {
    for (const Model::Sample& sample : thread.samples) weight += std::abs(sample.weight);
  }
  return weight;
}

double magnitude_of(Table& samples) {
  const std::vector<double> weights = weights_of(samples);
  const std::vector<Row>& stacks = samples.indexes("stack");
  double weight = 0;
  for (Row row = 0; row < stacks.size(); ++row) weight += stacks[row] == kNone ? 0 : std::abs(weights[row]);
  return weight;
}

class Reader {
 public:
  Reader(const Document& document, const Naming& naming, const Reading& reading)
      : document_(document),
        naming_(naming),
        lean_sources_(naming.lean_sources),
        selection_(reading.selection) {
    // A selection sees Lean's files only if it would in an edit.
    if (naming.symbols == nullptr && reading.sources.directories.empty()) naming_.lean_sources = nullptr;
    if (selection_.has_range()) range_ = chosen_range(timeline_of(document), selection_.options);
  }

  /// Gives nothing if sums will not do: negative weights cancel within a call tree's nodes, across threads.
  std::optional<Loaded> read(Need need) {
    Loaded loaded;
    ModelBuilder builder(loaded.notes, lean_sources_);
    if (need == Need::kCosts) loaded.costs.emplace();
    std::map<std::string, double> weight_by_unit;
    for (Row number = 0; number < document_.group_count(); ++number) {
      Group group = document_.open(number);
      for (Scope& scope : group.scopes) {
        for (Thread& thread : scope.threads)
          weight_by_unit[unit_of(thread.samples)] += magnitude_of(thread.samples);
      }
      select_threads(group, selection_);
      name_functions(group, naming_);
      for (Scope& held : group.scopes) {
        Scope scope = std::move(held);
        if (range_) cut_range(scope, *range_);
        std::vector<RuntimeCosts> costs;
        select_frames(scope, selection_, *naming_.demangler, need == Need::kRuntimeCosts ? &costs : nullptr);
        if (lean_sources_ != naming_.lean_sources) place_lean_functions(scope, *lean_sources_);
        if (loaded.costs) {
          if (!sum_scope(builder, group, scope, *loaded.costs)) return std::nullopt;
        } else {
          scope.read_stacks(document_.budget());
          builder.add(group, scope, costs);
        }
      }
    }
    loaded.model = std::move(builder.model);
    loaded.model.interval_ms = document_.summary().interval_ms;
    loaded.model.start_time_ms = document_.summary().start_time_ms;
    loaded.weight_after = loaded.costs ? loaded.costs->whole : magnitude_of(loaded.model.threads);
    loaded.weight_before =
        selection_.is_everything() ? loaded.weight_after : weight_by_unit[loaded.model.unit];
    return loaded;
  }

 private:
  bool sum_scope(ModelBuilder& builder, const Group& group, Scope& scope, Costs& costs) const {
    std::vector<Key> keys;
    std::optional<Tally> tally;
    const auto order = [&] {
      const std::vector<Model::Thread> threads = builder.read_threads(scope);
      if (!has_negative_weights(threads)) tally.emplace(scope.stacks.indexes("prefix"), threads);
    };
    const auto identify = [&] {
      keys = builder.add_functions(group, scope, false);
      scope.stacks.indexes("frame");
    };
    scope.stacks.in_parallel(document_.budget(), order, identify);
    if (!tally) return false;
    costs.resize(builder.model.functions.size());
    tally->add(scope.stacks.indexes("frame"), keys, costs);
    return true;
  }

  const Document& document_;
  Naming naming_;
  lean::Sources* lean_sources_;
  const Selection& selection_;
  std::optional<TimeSpan> range_;
};

/// Recorders do not mark a stack that was too deep. But nothing calls a true root, such as `_start`, so a
/// stack that starts in a library's function which is elsewhere seen called has lost its callers.
std::optional<std::string> note_on_lost_roots(const Loaded& loaded) {
  constexpr double kMany = 0.1;
  const Model& model = loaded.model;
  const auto count = [&] {
    const CallTree tree(model);
    return tree.count(tree.function_keys(), model.functions.size());
  };
  const Costs costs = loaded.costs ? *loaded.costs : count();
  double lost = 0;
  double labelled = 0;
  for (Key key = 0; key < costs.called.size(); ++key) {
    const bool is_label = model.functions[key].lib.empty();
    if (is_label || costs.called[key]) (is_label ? labelled : lost) += costs.as_root[key];
  }
  // Where stacks are put under a label, as for each CPU, true roots are called too.
  if (lost <= std::max(kMany * costs.whole, labelled)) return std::nullopt;
  return fmt::format(
      "{:.0f}% of the stacks are cut off before their roots, so callers' totals are too low; unless the "
      "roots "
      "were hidden, record with a larger --stack-size, or with frame pointers",
      100 * lost / costs.whole);
}

Loaded read_document(const Document& document, const Input& input, const Reading& reading, Need need) {
  const Demangler demangler(reading.names);
  Symbolizer symbolizer(reading.symbols, reading.names);
  const Symbolication symbols = symbolizer.wants(document.summary(), input.path())
                                    ? find_symbols(document, input.path(), symbolizer, demangler)
                                    : Symbolication();
  lean::Trees trees;
  std::optional<lean::Sources> sources;
  if (reading.sources.enabled && demangler.folds_lean() && document.summary().is_fully_known())
    sources.emplace(document, reading.sources.directories, trees);
  Reader reader(document,
                {&demangler, symbols.improved > 0 ? &symbols.index : nullptr,
                 sources && !sources->empty() ? &*sources : nullptr},
                reading);
  std::optional<Loaded> summed = reader.read(need);
  Loaded loaded = summed ? std::move(*summed) : *reader.read(Need::kCallTree);
  input.check_not_modified();

  std::vector<Model::Function>& functions = loaded.model.functions;
  const auto addresses = static_cast<std::size_t>(std::count_if(
      functions.begin(), functions.end(), [](const auto& function) { return is_address(function.name); }));
  const Leftovers leftovers{addresses > 0, addresses < functions.size()};
  const std::vector<std::string> notes = symbol_notes(symbols, leftovers, document.summary(), symbolizer);
  loaded.notes.insert(loaded.notes.begin(), notes.begin(), notes.end());
  if (!symbols.warning.empty()) loaded.notes.push_back(symbols.warning);
  for (std::string& note : sources ? sources->notes() : std::vector<std::string>())
    loaded.notes.push_back(std::move(note));
  if (document.has_embedded_processes()) {
    loaded.notes.emplace_back(
        "child processes are left out, since they are embedded as strings (Gecko format 4 or older)");
  }
  if (const auto note = reading.selection.hide.empty() ? note_on_lost_roots(loaded) : std::nullopt)
    loaded.notes.push_back(*note);
  if (loaded.weight_after == 0 && !reading.selection.is_everything()) {
    loaded.notes.push_back(input.name() + ": the selection leaves no sample; " + describe_contents(document));
  }
  for (Model::Function& function : functions) {
    if (std::string readable; demangler.append(function.name, readable)) function.name = std::move(readable);
  }
  return loaded;
}

}  // namespace

Loaded read_profile(Input& input, const Reading& reading, Need need) {
  return input.reading([&] {
    ProfileFile profile(input);
    ThreadBudget threads(0);
    return read_document(Document(profile.text(), profile.summary(), Document::Purpose::kViewing, threads),
                         input, reading, need);
  });
}

// The passes work on tables, so the model is put into some. Its functions and frames keep their numbers.
Loaded select_from(Model model, const Selection& selection) {
  if (selection.has_range()) throw BadInput("it does not say when things happened, so --range cannot apply");
  const double before = magnitude_of(model.threads);
  if (selection.is_everything()) return {std::move(model), {}, before, before};

  Group group{kOldestEditable, true, true, {}, empty_texts(kOldestEditable)};
  Scope& scope = group.scopes.emplace_back(empty_scope(*group.texts, kOldestEditable));
  scope.will_be_written = false;
  for (const Model::Function& function : model.functions)
    add_function(scope, {function.name, function.lib, function.file});
  for (const Model::Frame& frame : model.frames) {
    const Row row = scope.frames.add_row();
    scope.frames.edit_indexes("func")[row] = frame.function;
  }
  for (const Model::Stack& stack : model.stacks) {
    const Row row = scope.stacks.add_row();
    scope.stacks.edit_indexes("frame")[row] = stack.frame;
    scope.stacks.edit_indexes("prefix")[row] = stack.parent;
  }
  for (const Model::Thread& source : model.threads) {
    Thread& thread = scope.threads.emplace_back(empty_thread(kOldestEditable));
    thread.name = source.name;
    thread.samples = Table(TableId::kSamples, kOldestEditable);
    for (const Model::Sample& sample : source.samples) {
      const Row row = thread.samples.add_row();
      thread.samples.edit_indexes("stack")[row] = sample.stack;
      thread.samples.edit_numbers("weight")[row] = sample.weight;
    }
  }

  select_threads(group, selection);
  select_frames(scope, selection, Demangler({}));
  Loaded loaded{std::move(model), {}, before};
  for (Row row = 0; row < scope.stacks.size(); ++row)
    loaded.model.stacks[row].parent = scope.stacks.indexes("prefix")[row];
  loaded.model.threads = ModelBuilder(loaded.notes).read_threads(scope);
  loaded.weight_after = magnitude_of(loaded.model.threads);
  return loaded;
}

}  // namespace profilt
