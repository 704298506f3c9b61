#include "model/export/callgrind.h"

#include <fmt/format.h>

#include <cctype>
#include <map>
#include <unordered_map>

#include "model/lines.h"
#include "model/portion.h"
#include "stream/bad_input.h"

namespace profilt {
namespace {

using Index = Model::Index;

struct Spent {
  double weight = 0;
  std::uint64_t samples = 0;
};

/// A function's costs, by its line and the function called there, which is kNone for its own.
using Lines = std::map<std::pair<std::uint32_t, Index>, Spent>;

std::vector<Lines> costs_by_line(const Portion& all) {
  const Model& model = all.model;
  std::unordered_map<std::uint64_t, Spent> by_frame_and_callee;
  const auto spend = [&](Index stack, Index callee, Spent more) {
    Spent& spent = by_frame_and_callee[std::uint64_t{all.frames[stack]} << 32 | callee];
    spent = {spent.weight + more.weight, spent.samples + more.samples};
  };
  for (const Model::Sample& sample : all.tally.samples())
    spend(sample.stack, Model::kNone, {sample.weight, 1});
  std::vector<Once> counted(model.functions.size());
  all.tally.for_each_stack(all.frames, [&](Index stack, Run run) {
    const Index callee = model.frames[all.frames[stack]].function;
    if (counted[callee].admits(run) && all.parents[stack] != Model::kNone)
      spend(all.parents[stack], callee, {all.tally.weight_of(run), run.end - run.first});
  });

  std::vector<Lines> functions(model.functions.size());
  for (const auto& [key, more] : by_frame_and_callee) {
    const Model::Frame& frame = model.frames[key >> 32];
    Spent& spent = functions[frame.function][{frame.line, static_cast<Index>(key)}];
    spent = {spent.weight + more.weight, spent.samples + more.samples};
  }
  return functions;
}

/// Spells a name as "(1) name" at first and "(1)" later, which also protects one that starts with a bracket.
class Names {
 public:
  std::string operator()(std::string_view text) {
    std::string name = on_one_line(text);
    if (name.find_first_not_of(' ') == std::string::npos) name = "???";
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
  count_whole(model, [&](const Portion& all) { functions = costs_by_line(all); });

  Names libs;
  Names files;
  Names names;
  std::string body;
  std::int64_t total = 0;
  for (std::size_t index = 0; index < functions.size(); ++index) {
    if (functions[index].empty()) continue;
    const Model::Function& function = model.functions[index];
    body += fmt::format("\nob={}\nfl={}\nfn={}\n", libs(function.lib), files(function.file),
                        names(function.name));
    for (const auto& [place, spent] : functions[index]) {
      if (place.second == Model::kNone) {
        total += weights(spent.weight);
      } else {
        const Model::Function& callee = model.functions[place.second];
        body += fmt::format("cob={}\ncfi={}\ncfn={}\ncalls={} {}\n", libs(callee.lib), files(callee.file),
                            names(callee.name), spent.samples, callee.lines.line);
      }
      body += fmt::format("{} {}\n", place.first, weights(spent.weight));
    }
  }
  std::string event = weights.unit;
  event[0] = static_cast<char>(std::toupper(event[0]));
  return own(fmt::format(
      "# callgrind format\nversion: 1\ncreator: profilt\npositions: line\nevents: {}\nsummary: {}\n{}", event,
      total, body));
}

}  // namespace profilt
