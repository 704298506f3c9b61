#include <fmt/format.h>

#include <cctype>
#include <map>
#include <unordered_map>

#include "model/export/exporters.h"
#include "model/sample_batch.h"
#include "stream/bad_input.h"
#include "text/plain_text.h"

namespace profilt {
namespace {

using Index = Model::Index;

/// The caller of the roots that are also called: readers take such a function's total from its calls alone.
constexpr std::string_view kNoCaller = "[no caller]";

struct Spent {
  double weight = 0;
  std::uint64_t samples = 0;
};

/// A function's costs, by its line and the function called there, which is kNone for its own.
using Lines = std::map<std::pair<std::uint32_t, Index>, Spent>;

void add(Spent& spent, Spent more) { spent = {spent.weight + more.weight, spent.samples + more.samples}; }

/// By function, and then for kNoCaller.
std::vector<Lines> costs_by_line(const SampleBatch& all) {
  const Model& model = all.model;
  std::unordered_map<std::uint64_t, Spent> by_frame_and_callee;
  const auto spend = [&](Index stack, Index callee, Spent more) {
    add(by_frame_and_callee[std::uint64_t{all.frames[stack]} << 32 | callee], more);
  };
  for (const Model::Sample& sample : all.tally.samples())
    spend(sample.stack, Model::kNone, {sample.weight, 1});
  std::vector<CountedRuns> counted(model.functions.size());
  std::vector<bool> is_called(model.functions.size());
  Lines roots;
  all.tally.for_each_stack(all.frames, [&](Index stack, Run run) {
    const Index callee = model.frames[all.frames[stack]].function;
    const bool is_root = all.parents[stack] == Model::kNone;
    if (!is_root) is_called[callee] = true;
    if (!counted[callee].insert(run)) return;
    const Spent spent{all.tally.weight_of(run), run.end - run.first};
    if (is_root) return add(roots[{0, callee}], spent);
    spend(all.parents[stack], callee, spent);
  });

  std::vector<Lines> functions(model.functions.size());
  for (const auto& [key, more] : by_frame_and_callee) {
    const Model::Frame& frame = model.frames[key >> 32];
    add(functions[frame.function][{frame.line, static_cast<Index>(key)}], more);
  }
  // One that makes only recursive calls still needs an entry.
  for (Index function = 0; function < functions.size(); ++function) {
    if (is_called[function] && functions[function].empty()) functions[function][{0, Model::kNone}] = {};
  }
  std::erase_if(roots, [&](const auto& root) { return !is_called[root.first.second]; });
  functions.push_back(std::move(roots));
  return functions;
}

std::string printed(std::string_view text) {
  const std::string name = on_one_line(text);
  const std::string_view kept = trimmed(name);
  return std::string(kept.empty() ? "???" : kept);
}

/// Readers know a function by its file and name, so later namesakes get a number.
std::vector<std::string> distinct_names(const Model& model, const std::vector<Lines>& costs) {
  std::map<std::pair<std::string, std::string>, int> uses;
  std::vector<std::string> names(model.functions.size());
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (costs[index].empty()) continue;
    const std::string file = printed(model.functions[index].file);
    std::string& name = names[index] = printed(model.functions[index].name);
    for (int use = 0; (use = ++uses[{file, name}]) > 1;) name += fmt::format(" #{}", use);
  }
  return names;
}

/// Spells a name as "(1) name" at first and "(1)" later, which also protects one that starts with a bracket.
class Names {
 public:
  std::string operator()(std::string_view text) {
    const std::string name = printed(text);
    const auto [entry, added] = numbers_.try_emplace(name, numbers_.size() + 1);
    return added ? fmt::format("({}) {}", entry->second, name) : fmt::format("({})", entry->second);
  }

 private:
  std::unordered_map<std::string, std::size_t> numbers_;
};

}  // namespace

SourcePtr export_callgrind(const Model& model, const WholeWeights& weights) {
  if (has_negative_weights(model.threads))
    throw BadInput("it has negative weights, which callgrind's format cannot hold; use --format pprof");
  std::vector<Lines> functions;
  count_whole(model, [&](const SampleBatch& all) { functions = costs_by_line(all); });

  std::vector<std::string> distinct = distinct_names(model, functions);
  const Model::Function no_caller{std::string(kNoCaller)};
  distinct.push_back(no_caller.name);
  Names libs;
  Names files;
  Names names;
  std::string body;
  std::int64_t total = 0;
  for (std::size_t index = 0; index < functions.size(); ++index) {
    if (functions[index].empty()) continue;
    const Model::Function& function = index < model.functions.size() ? model.functions[index] : no_caller;
    body += fmt::format("\nob={}\nfl={}\nfn={}\n", libs(function.lib), files(function.file),
                        names(distinct[index]));
    for (const auto& [place, spent] : functions[index]) {
      if (place.second == Model::kNone) {
        total += weights(spent.weight);
      } else {
        const Model::Function& callee = model.functions[place.second];
        body += fmt::format("cob={}\ncfi={}\ncfn={}\ncalls={} {}\n", libs(callee.lib), files(callee.file),
                            names(distinct[place.second]), spent.samples, callee.lines.line);
      }
      body += fmt::format("{} {}\n", place.first, weights(spent.weight));
    }
  }
  std::string event = weights.unit;
  event[0] = static_cast<char>(std::toupper(event[0]));
  return string_source(fmt::format(
      "# callgrind format\nversion: 1\ncreator: profilt\npositions: line\nevents: {}\nsummary: {}\n{}", event,
      total, body));
}

}  // namespace profilt
