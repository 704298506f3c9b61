#include "cli/view_flags.h"

#include <cmath>
#include <set>

#include "cli/terminal.h"
#include "model/load.h"
#include "views/figures.h"

namespace profilt::cli {
namespace {

double weight_of(const Model& model) {
  double weight = 0;
  for (const Model::Thread& thread : model.threads) {
    for (const Model::Sample& sample : thread.samples) weight += std::abs(sample.weight);
  }
  return weight;
}

std::string thread_names(const Model& model) {
  std::set<std::string> names;
  for (const Model::Thread& thread : model.threads) names.insert(thread.name);
  std::string list;
  for (const std::string& name : names) list.append(list.empty() ? "" : ", ").append(name);
  return list;
}

}  // namespace

std::vector<Pattern> compile_patterns(std::string_view option, const std::vector<std::string>& expressions) {
  try {
    return {expressions.begin(), expressions.end()};
  } catch (const Error& error) {
    throw UsageError(std::string(option) + ": " + error.what());
  }
}

std::vector<Option> ViewFlags::options() {
  return join({{{"", "INPUT", "A Firefox profile, gprof's output or llvmprof.out; - is stdin", &path_, true},
                {"--thread", "REGEX", "Keep only threads with a matching name", &threads_},
                {"--focus", "REGEX", "Keep only samples that pass through a matching function", &focus_},
                {"--ignore", "REGEX", "Drop samples that pass through a matching function", &ignore_},
                {"--hide", "REGEX", "Charge matching functions to their callers", &hide_},
                {"--hide-runtime", "", "Charge Lean's runtime, the allocator and GMP to their callers",
                 &filters_.hide_runtime}},
               name_flags_.options(),
               symbol_flags_.options()});
}

Input ViewFlags::open() {
  names_ = name_flags_.resolve();
  symbols_ = symbol_flags_.resolve();
  filters_.threads = compile_patterns("--thread", threads_);
  filters_.focus = compile_patterns("--focus", focus_);
  filters_.ignore = compile_patterns("--ignore", ignore_);
  filters_.hide = compile_patterns("--hide", hide_);
  return Input(path_);
}

Model ViewFlags::load(Input& input) const {
  std::vector<std::string> notes;
  Model model = load_model(input, names_, symbols_, notes);
  for (const std::string& note : notes) say(note);

  const double before = weight_of(model);
  const std::string threads = thread_names(model);
  apply_filters(filters_, model);
  if (model.threads.empty() && !threads.empty()) {
    say(input.name() + ": no thread matches --thread; there are " + threads);
  } else if (const double after = weight_of(model); after != before) {
    say(input.name() + ": the filters keep " + rounded(after, model.unit) + " of " +
        rounded(before, model.unit) + ' ' + model.unit + " (" + percent(after, before) + ')');
  }
  return model;
}

std::string ViewFlags::describe_filters() const {
  std::string text = filters_.hide_runtime ? " --hide-runtime" : "";
  for (const auto& [option, expressions] :
       {std::pair(" --thread ", &threads_), std::pair(" --focus ", &focus_),
        std::pair(" --ignore ", &ignore_), std::pair(" --hide ", &hide_)}) {
    for (const std::string& expression : *expressions) text.append(option).append(expression);
  }
  return text.erase(0, 1);
}

}  // namespace profilt::cli
