#include "model/lost_roots.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "demangle/characters.h"
#include "passes/hide.h"
#include "passes/theorems/labels.h"

namespace profilt {
namespace {

/// A label has no library, and a script has its file or its site for one. Either may be both root and callee.
bool is_native(const Model::Function& function) {
  const std::string& lib = function.lib;
  return !lib.empty() && !function.file.ends_with(lib) && lib.find("://") == std::string::npos;
}

/// The call that makes a thread is also that thread's root, and the loader's `_start` leads to the program's.
bool starts_threads(std::string_view name) {
  take_while(name, is_underscore);
  consume(name, "GI___");
  return name == "clone" || name == "clone3" || name == "start";
}

}  // namespace

void LostRoots::before_selecting(StackTables& tables) {
  if (selection_.hide.empty() && !selection_.options.hide_system) return;
  const std::vector<FunctionText> functions = describe_functions(tables);
  const RowMask is_label =
      mark_stacks(tables, [&](Row func, bool) { return label::is_lib(functions[func].lib); });
  const std::vector<Row>& funcs = tables.frames.indexes(column::kFunc);
  const std::vector<Row>& frames = tables.stacks.indexes(column::kFrame);
  const std::vector<Row>& parents = tables.stacks.indexes(column::kPrefix);
  const auto is_root = [&](Row stack) { return parents[stack] == kNone || is_label[parents[stack]]; };
  RowMask is_called(functions.size());
  for (Row stack = 0; stack < parents.size(); ++stack) {
    if (!is_root(stack) && !functions[funcs[frames[parents[stack]]]].lib.empty())
      is_called[funcs[frames[stack]]] = true;
  }
  std::vector<bool>& may_be_cut = may_be_cut_.emplace_back(parents.size());
  RowMask is_cut(parents.size());
  for (Row stack = 0; stack < parents.size(); ++stack) {
    const Row func = funcs[frames[stack]];
    is_cut[stack] =
        is_root(stack) ? is_called[func] && !starts_threads(functions[func].name) : is_cut[parents[stack]];
    may_be_cut[stack] = is_root(stack) || is_cut[stack];
  }
}

void LostRoots::extend(const Model& model) {
  while (functions_.size() < model.functions.size()) {
    const std::string& name = model.functions[functions_.size()].name;
    functions_.push_back({.is_gap = name.starts_with('(') && name.ends_with(" frames elided)")});
  }
  while (frames_.size() < model.frames.size()) {
    const Index function = model.frames[frames_.size()].function;
    frames_.push_back({.function = function,
                       .is_label = label::is_lib(model.functions[function].lib),
                       .is_gap = functions_[function].is_gap});
  }
}

void LostRoots::add_call(Index caller, Index callee) {
  const Row fresh = calls_.size();
  if (calls_.find_or_add(caller, callee, fresh) != fresh) return;
  functions_[caller].callees.push_back(callee);
  functions_[callee].callers.push_back(caller);
}

void LostRoots::add(const SampleBatch& batch) {
  extend(batch.model);
  std::vector<bool> may_be_cut;
  if (!may_be_cut_.empty()) {
    may_be_cut = std::move(may_be_cut_.front());
    may_be_cut_.pop_front();
  }
  const Tally& tally = batch.tally;
  const bool has_labels = std::ranges::any_of(frames_, &Frame::is_label);
  const std::span<const Index> parents = batch.parents;
  const std::span<const Index> frames = batch.frames;
  for (Index stack = 0; stack < parents.size(); ++stack) {
    const Index parent = parents[stack];
    const std::uint64_t call =
        std::uint64_t{parent == Model::kNone ? parent : frames[parent]} << 32 | frames[stack];
    std::uint64_t& recent = recent_calls_[call * 0x9e3779b97f4a7c15 >> (64 - kRecentBits)];
    if (recent == call) continue;
    const Frame& frame = frames_[frames[stack]];
    if (frame.is_label) continue;
    if (parent == Model::kNone || frames_[frames[parent]].is_label) {
      Function& root = functions_[frame.function];
      root.is_root |= tally.has_samples(stack);
      // A label is never lost, so what went with one did not escape --focus.
      root.is_unselected_root |=
          !tally.has_samples(stack) && (parent == Model::kNone ? !has_labels : tally.has_samples(parent));
      if (may_be_cut.empty() || may_be_cut[stack])
        root.weight += std::abs(tally.weight_of(tally.run_of(stack)));
    } else if (tally.has_samples(stack)) {
      add_call(frames_[frames[parent]].function, frame.function);
      if (frame.is_gap) {
        functions_[frame.function].weight += std::abs(tally.weight_of(tally.run_of(stack)));
      } else {
        recent = call;
      }
    }
  }
}

// Two of the starts that reach a function are enough to tell, so each passes on at most two.
LostRoots::Flags LostRoots::reached_from_another(const Flags& starts,
                                                 std::vector<Index> Function::*next) const {
  Flags reached(functions_.size());
  std::vector<std::array<Index, 2>> origins(functions_.size(), {Model::kNone, Model::kNone});
  std::vector<std::pair<Index, Index>> waiting;
  for (Index start = 0; start < functions_.size(); ++start) {
    if (starts[start]) waiting.emplace_back(start, start);
  }
  while (!waiting.empty()) {
    const auto [function, origin] = waiting.back();
    waiting.pop_back();
    auto& [first, second] = origins[function];
    if (first == origin || second != Model::kNone) continue;
    (first == Model::kNone ? first : second) = origin;
    if (origin != function) reached[function] = true;
    for (const Index each : functions_[function].*next) waiting.emplace_back(each, origin);
  }
  return reached;
}

bool LostRoots::is_called(const Model& model, Index function) const {
  const auto native = [&](Index each) { return is_native(model.functions[each]); };
  return native(function) && !starts_threads(model.functions[function].name) &&
         std::ranges::any_of(functions_[function].callers, native);
}

LostRoots::Flags LostRoots::possibly_lost(const Flags& is_false_root, double whole) const {
  constexpr double kFew = 0.01;
  Flags is_true_root(functions_.size());
  Flags follows_loss(functions_.size());
  for (Index index = 0; index < functions_.size(); ++index) {
    const Function& function = functions_[index];
    is_true_root[index] = function.is_root && !is_false_root[index];

    if (is_false_root[index]) follows_loss[index] = true;
    if (!function.is_gap) continue;
    for (const Index callee : function.callees) follows_loss[callee] = true;
  }
  Flags lost = reached_from_another(follows_loss, &Function::callers);

  // Where no whole stack shows the way to a false root, any caller may lie on it.
  const Flags has_way = reached_from_another(is_true_root, &Function::callees);
  double stranded = 0;
  for (Index index = 0; index < functions_.size(); ++index)
    stranded += is_false_root[index] && !has_way[index] ? functions_[index].weight : 0;
  for (Index index = 0; index < functions_.size(); ++index) {
    const Function& function = functions_[index];
    const bool may_lead_there = (has_way[index] || is_true_root[index]) && !function.callees.empty();
    lost[index] = !function.is_gap && (lost[index] || (may_lead_there && stranded > kFew * whole));
  }
  return lost;
}

void LostRoots::mark(Model& model, double whole, std::vector<std::string>& notes) const {
  constexpr double kMany = 0.1;
  const bool has_other_roots = std::ranges::count_if(functions_, &Function::is_root) > 1;
  Flags is_false_root(functions_.size());
  bool may_escape_focus = false;
  for (Index index = 0; index < functions_.size(); ++index) {
    const Function& function = functions_[index];
    is_false_root[index] =
        has_other_roots && function.is_root && function.weight > 0 && is_called(model, index);
    if (is_false_root[index] || function.is_gap) model.cut_off += function.weight;
    may_escape_focus |= function.is_unselected_root && !selection_.focus.empty() && is_called(model, index);
  }
  model.cut_off = std::min(model.cut_off, whole);

  const Flags lost = possibly_lost(is_false_root, whole);
  for (Model::Frame& frame : model.frames) {
    frame.is_false_root = is_false_root[frame.function];
    frame.may_be_lost = lost[frame.function];
  }
  if (model.cut_off > kMany * whole) {
    notes.push_back(fmt::format(
        "{:.0f}% of the stacks are cut off, so callers' totals may be too low; self weights are not",
        100 * model.cut_off / whole));
  }
  if (may_escape_focus)
    notes.emplace_back("some stacks are cut off, and --focus cannot match the callers that they lost");
}

}  // namespace profilt
