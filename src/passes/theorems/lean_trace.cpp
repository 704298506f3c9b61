// The trace is a profile in which each sample with a weight ends a slice of time. The slices of one task,
// such as a command, a proof or a check by the kernel, follow each other without a gap. A task is named as a
// whole, since only a part of it may say which declaration it is for.

#include "passes/theorems/lean_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "format/functions.h"
#include "format/recorded.h"
#include "format/tables/events.h"
#include "passes/theorems/labels.h"
#include "passes/theorems/span_text.h"
#include "symbols/lean/declaration_scan.h"

namespace profilt {
namespace {

using Kind = SpanText::Kind;
using Span = LeanTrace::Span;

constexpr std::string_view kWholeRun = "runFrontend";

/// A stack of the trace. It refers to others by their numbers.
struct Node {
  Row text = 0;
  Row task_root = kNone;   ///< kNone for the whole run.
  Row elaborated = kNone;  ///< The outermost that says whose statement or body this is.
  Row named = kNone;       ///< The outermost that names any declaration.
  Row step = kNone;        ///< The innermost that gets a label below the declaration's.
  Row outer_step = kNone;  ///< If it is that itself, the next.
};

struct Task {
  std::string thread;        ///< Empty for a command.
  std::vector<Span> slices;  ///< Their labels are still nodes.
};

/// Where a task ran within another, the inner one counts.
LeanTrace::Spans flattened(LeanTrace::Spans spans) {
  std::ranges::sort(spans, {}, [](const Span& span) { return std::pair(span.start, -span.end); });
  LeanTrace::Spans flat;
  LeanTrace::Spans open;
  double now = -HUGE_VAL;
  const auto advance_to = [&](double time) {
    for (; !open.empty(); open.pop_back()) {
      const double end = std::min(open.back().end, time);
      if (now < end) flat.push_back({std::exchange(now, end), end, open.back().label, open.back().task});
      if (open.back().end > time) break;
    }
    now = time;
  };
  for (const Span& span : spans) {
    advance_to(span.start);
    open.push_back(span);
  }
  advance_to(HUGE_VAL);
  return flat;
}

double length_of(const LeanTrace::Spans& spans) {
  double length = 0;
  for (const Span& span : spans) length += span.end - span.start;
  return length;
}

bool is_spelled(std::string_view name, std::string_view written) {
  return name.ends_with(written) &&
         (name.size() == written.size() || name[name.size() - written.size() - 1] == '.');
}

class TraceReader {
 public:
  explicit TraceReader(const Document& document) {
    for (const std::string_view name : {label::kNoTheorem, label::kTracing})
      label_of(kNone, std::string(name));
    for (Row number = 0; number < document.group_count(); ++number) {
      for (ThreadGroup group = document.open(number); StackTables & tables : group.stack_tables) {
        const Row first = add_nodes(tables);
        for (Thread& thread : tables.threads) add_tasks(thread, first);
      }
    }
    trace_.start = document.summary().start_time_ms;
  }

  LeanTrace finish() {
    std::ranges::sort(tasks_, {}, [](const Task& task) { return task.slices.front().start; });
    std::vector<Row> owners;
    owners.reserve(tasks_.size());
    for (const Task& task : tasks_)
      owners.push_back(task.thread.empty() ? owner_of_command(task) : owner_of(task));
    pair_examples(owners);
    for (Row number = 0; number < tasks_.size(); ++number) {
      const Task& task = tasks_[number];
      trace_.task_lengths.push_back(task.slices.back().end - task.slices.front().start);
      for (const Span& slice : task.slices) {
        (task.thread.empty() ? trace_.commands : trace_.threads[task.thread])
            .push_back({slice.start, slice.end, label_below(owners[number], task, slice.label), number});
      }
    }
    constexpr double kNearlyAll = 0.95;
    const double in_commands = length_of(trace_.commands);
    trace_.commands = flattened(std::move(trace_.commands));
    trace_.commands_overlap = length_of(trace_.commands) < kNearlyAll * in_commands;
    for (auto& [tid, spans] : trace_.threads) spans = flattened(std::move(spans));
    return std::move(trace_);
  }

 private:
  [[nodiscard]] const SpanText& text_of(Row node) const { return texts_[nodes_[node].text]; }

  /// A macro's expansion is traced too, but only what the user wrote is a part of the tactic around it.
  [[nodiscard]] bool is_step(const SpanText& text, Row outer) const {
    if (text.kind != Kind::kTactic) return text.kind == Kind::kKernel || text.kind == Kind::kCompiler;
    if (outer == kNone) return true;
    const std::string inner = without_spaces(text.text);
    const std::string around = without_spaces(text_of(outer).text);
    return inner != around && around.find(inner) != std::string::npos;
  }

  /// Returns the number of the first.
  Row add_nodes(StackTables& tables) {
    const auto first_text = static_cast<Row>(texts_.size());
    const auto first = static_cast<Row>(nodes_.size());
    const std::vector<FunctionText> functions = describe_functions(tables);
    for (const FunctionText& function : functions) {
      if (function.name == kWholeRun) {
        throw BadInput(fmt::format(
            "it names no theorem, since Lean ran without -Dtrace.profiler.output.pp=true; {}", kHowToTrace));
      }
      const SpanText& text = texts_.emplace_back(read_span_text(function.name));
      if (!text.declaration.empty())
        known_.emplace(lean::components_of(text.declaration).back(), text.declaration);
      if (text.kind == Kind::kElaboration && !text.declaration.empty()) elaborated_.insert(text.declaration);
    }
    const std::vector<Row>& parents = tables.stacks.indexes(column::kPrefix);
    for (Row row = 0; row < parents.size(); ++row) {
      const Row func = tables.frames.indexes(column::kFunc)[tables.stacks.indexes(column::kFrame)[row]];
      Node node = parents[row] == kNone ? Node() : nodes_[first + parents[row]];
      const SpanText& text = texts_[node.text = first_text + func];
      const bool is_outside =
          functions[func].name.starts_with(kWholeRun) || label::is_lib(functions[func].lib);
      if (node.task_root == kNone && !is_outside) node.task_root = first + row;
      if (node.elaborated == kNone && text.kind == Kind::kElaboration) node.elaborated = first + row;
      if (node.named == kNone && (!text.declaration.empty() || text.is_of_example)) node.named = first + row;
      if (is_step(text, node.step)) node.outer_step = std::exchange(node.step, first + row);
      nodes_.push_back(node);
    }
    return first;
  }

  void add_tasks(Thread& thread, Row first_node) {
    constexpr double kRoundingMs = 1e-4;
    const std::vector<double> times = times_of(thread.samples);
    const std::vector<double> weights = weights_of(thread.samples);
    const std::vector<Row>& stacks = thread.samples.indexes(column::kStack);
    if (thread.is_main) trace_.module = thread.name;
    if (!times.empty()) trace_.end = std::max(trace_.end, std::ranges::max(times));
    Span last{.label = kNone};
    for (Row row = 0; row < stacks.size(); ++row) {
      if (!(weights[row] > 0) || stacks[row] == kNone || !std::isfinite(times[row])) continue;
      const Span slice{times[row] - weights[row], times[row], first_node + stacks[row]};
      const Row root = nodes_[slice.label].task_root;
      if (root == kNone) continue;
      if (last.label == kNone || nodes_[last.label].task_root != root ||
          std::abs(slice.start - last.end) > kRoundingMs)
        tasks_.push_back({thread.is_main ? "" : thread.name, {}});
      tasks_.back().slices.push_back(last = slice);
    }
  }

  /// Anonymous declarations that start alike differ in their `source`.
  Row label_of(Row parent, std::string name, std::string source = "") {
    const auto [entry, added] = labels_.try_emplace({parent, name, source}, trace_.labels.size());
    if (added) trace_.labels.push_back({parent, std::move(name), std::move(source)});
    return entry->second;
  }

  Row label_below(Row owner, const Task& task, Row node) {
    // One command can hold several declarations.
    if (const Row inner = nodes_[node].elaborated;
        task.thread.empty() && inner != kNone && !text_of(inner).declaration.empty())
      owner = label_of(kNone, text_of(inner).declaration);
    std::vector<Row> steps;
    for (Row step = nodes_[node].step; step != kNone; step = nodes_[step].outer_step) steps.push_back(step);
    for (; !steps.empty(); steps.pop_back()) {
      const SpanText& text = text_of(steps.back());
      owner =
          label_of(owner, text.kind == Kind::kTactic
                              ? heading_of(text.text)
                              : std::string(text.kind == Kind::kKernel ? label::kKernel : label::kCompiler));
    }
    return owner;
  }

  /// The first declaration that `task` names at `which` and that `fits`; null if there is none.
  template <typename Fits>
  const SpanText* first_named(const Task& task, Row Node::*which, Fits fits) const {
    for (const Span& slice : task.slices) {
      if (const Row node = nodes_[slice.label].*which; node != kNone && fits(text_of(node)))
        return &text_of(node);
    }
    return nullptr;
  }

  [[nodiscard]] const SpanText* first_named(const Task& task) const {
    return first_named(task, &Node::named, [](const SpanText&) { return true; });
  }

  Row owner_of(const Task& task) {
    if (text_of(nodes_[task.slices.front().label].task_root).kind == Kind::kLinters)
      return label_of(kNone, std::string(label::kLinters));
    const SpanText* const named = first_named(task);
    if (named == nullptr) return LeanTrace::kNoTheorem;
    // The user's own `f.eq_1` is no helper.
    if (elaborated_.contains(named->text)) return label_of(kNone, named->text);
    return label_of(kNone, named->is_of_example ? "example" : outside_where(named->declaration));
  }

  /// What `where` or `let rec` defines is named after the declaration in whose command it is written.
  [[nodiscard]] std::string outside_where(const std::string& name) const {
    const std::string last(lean::components_of(name).back());
    if (elaborated_.contains(name) || last == name) return name;
    std::string outer = name.substr(0, name.size() - last.size() - 1);
    const auto found = labels_.find({kNone, outer, ""});
    const bool is_within = found != labels_.end() && elaborated_.contains(outer) &&
                           trace_.labels[found->second].source.find(' ' + last + ' ') != std::string::npos;
    return is_within ? outer : name;
  }

  /// The whole name of what a command declares as `written`; empty unless that is certain.
  [[nodiscard]] std::string name_declared_by(const Task& task, const std::string& written) const {
    const auto fits = [&](const SpanText& text) {
      return !text.declaration.empty() && (written.empty() || is_spelled(text.declaration, written));
    };
    if (const SpanText* named = first_named(task, written.empty() ? &Node::elaborated : &Node::named, fits))
      return named->declaration;
    if (written.empty()) return "";
    std::vector<std::string> fitting;
    const std::string last(lean::components_of(written).back());
    for (auto each = known_.lower_bound({last, ""}); each != known_.end() && each->first == last; ++each) {
      if (is_spelled(each->second, written)) fitting.push_back(each->second);
    }
    return fitting.size() == 1 ? fitting.front() : "";
  }

  Row owner_of_command(const Task& task) {
    const SpanText& command = text_of(nodes_[task.slices.front().label].task_root);
    if (command.kind != Kind::kCommand) return owner_of(task);
    const std::vector<lean::WrittenDeclaration> written = lean::scan_declarations(command.text);
    const std::string source(written.empty() ? "" : written.front().text);
    const std::string name = name_declared_by(task, written.empty() ? "" : written.front().name);
    if (name.empty() && written.empty()) return label_of(LeanTrace::kNoTheorem, heading_of(command.text));
    if (name.empty()) return label_of(kNone, heading_of(source), source);
    const Row owner = label_of(kNone, name);
    trace_.labels[owner].source = source;
    return owner;
  }

  /// Examples have one name, and the kernel checks them in order. So they can be told if none is missing.
  void pair_examples(std::vector<Row>& owners) const {
    std::vector<Row> examples;
    std::vector<std::pair<Row, std::size_t>> checks;  // A task, and which example it is for.
    std::size_t checked = 0;
    const auto is_check = [](const SpanText& text) {
      return text.is_of_example && text.kind == Kind::kKernel;
    };
    for (Row number = 0; number < tasks_.size(); ++number) {
      if (tasks_[number].thread.empty()) {
        if (trace_.labels[owners[number]].source.starts_with("example")) examples.push_back(owners[number]);
      } else if (const SpanText* const check = first_named(tasks_[number], &Node::named, is_check)) {
        checks.emplace_back(number, checked);
        checked += check->is_helper ? 0 : 1;
      }
    }
    for (const auto& [task, example] : checks) {
      if (checked == examples.size() && example < checked) owners[task] = examples[example];
    }
  }

  LeanTrace trace_;
  std::vector<SpanText> texts_;
  std::vector<Node> nodes_;
  std::vector<Task> tasks_;
  std::set<std::pair<std::string, std::string>> known_;  // Declarations, after their last components.
  std::set<std::string> elaborated_;
  std::map<std::tuple<Row, std::string, std::string>, Row> labels_;
};

}  // namespace

const Span* span_at(const LeanTrace::Spans& spans, double time) {
  const auto later = std::ranges::upper_bound(spans, time, {}, &Span::start);
  return later != spans.begin() && time < std::prev(later)->end ? &*std::prev(later) : nullptr;
}

bool is_lean_trace(const Document& document) {
  return product_of(document) == "lean" && document.summary().interval_ms == 0 &&
         document.thread_count() > 0 && unit_of(document.thread_alone(0).samples) == "ms";
}

LeanTrace read_lean_trace(const Document& document, const std::vector<std::string>& places) {
  if (!is_lean_trace(document))
    throw BadInput(fmt::format("it is a profile, but not Lean's trace; {}", kHowToTrace));
  LeanTrace trace = TraceReader(document).finish();
  place_theorems(trace, places);
  return trace;
}

LeanTrace read_lean_trace(const std::string& path, const std::vector<std::string>& places) {
  Input input(path);
  return input.reading([&] {
    ProfileFile file(input);
    ThreadBudget alone(1);
    return read_lean_trace(Document(file.text(), file.summary(), Document::Purpose::kViewing, alone), places);
  });
}

}  // namespace profilt
