#include "views/top.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "cli/options/view_flags.h"
#include "cli/terminal.h"
#include "cli/top_table.h"
#include "model/grouping.h"

namespace profilt::cli {
namespace {

Grouping grouping_called(const std::string& key) {
  constexpr std::array kKeys{"function", "declaration", "line", "file", "lib"};
  const auto index = std::find(kKeys.begin(), kKeys.end(), key) - kKeys.begin();
  if (index == std::ssize(kKeys))
    throw UsageError("--by takes function, declaration, line, file or lib, not '" + key + "'");
  return static_cast<Grouping>(index);
}

class Top final : public Command {
 public:
  Usage usage() override {
    return {"top",
            "INPUT [--base OLD] [--limit N] [--json]",
            "List the hottest functions, or the change from an older profile",
            join({{{"--base", "OLD", "Show what changed since this profile", &base_},
                   {"--by", "KEY", "Make a row of each function, declaration, line, file or lib", &by_},
                   {"--costs", "", "Show what Lean's runtime spent for each, by kind; implies --hide-runtime",
                    &costs_},
                   {"--limit", "N", "List this many functions (default 20); 0 lists all",
                    Number{&limit_, 0, INT_MAX}},
                   {"--json", "", "Print JSON instead of a table", &json_}},
                  view_.options()}),
            {{"profilt top profile.json.gz --hide-runtime", "See which Lean functions the time belongs to"},
             {"profilt top profile.json.gz --by declaration --costs",
              "Find the Lean code that copies or allocates"},
             {"profilt top new.json.gz --base old.json.gz", "See what got slower or faster"}}};
  }

  int run() override {
    grouping_ = grouping_called(by_);
    if (costs_ && !base_.empty()) throw UsageError("--costs cannot go with --base");
    if (costs_) view_.hide_runtime();
    Input input = view_.open();
    if (base_ == "-" && input.path().empty()) throw UsageError("INPUT and --base cannot both be stdin");
    Ranking ranking = base_.empty() ? rank(input) : compare(input);
    ranking.noun = by_ == "lib" ? "library" : by_;
    const std::size_t limit = limit_ == 0 ? ranking.rows.size() : static_cast<std::size_t>(limit_);
    if (json_) ranking.rows.resize(std::min(limit, ranking.rows.size()));
    print(json_ ? to_json(ranking) : top_table(ranking, limit, terminal_width(STDOUT_FILENO)));
    return 0;
  }

 private:
  Model grouped(Input& input) const {
    Model model = view_.load(input, costs_ ? Need::kRuntimeCosts : Need::kCallTree).model;
    regroup(model, grouping_);
    return model;
  }

  Ranking rank(Input& input) const {
    if (grouping_ == Grouping::kFunction && !costs_) {
      const Loaded loaded = view_.load(input, Need::kCosts);
      return loaded.costs ? rank_functions(loaded.model, *loaded.costs)
                          : rank_functions(CallTree(loaded.model));
    }
    const Model model = grouped(input);
    Ranking ranking = rank_functions(CallTree(model));
    const auto is_lean = [](const Ranking::Row& row) { return row.function.file.ends_with(".lean"); };
    if (grouping_ != Grouping::kFunction && std::any_of(ranking.rows.begin(), ranking.rows.end(), is_lean))
      ranking.remarks.emplace_back(kLeanHeatRemark);
    return ranking;
  }

  Ranking compare(Input& input) const {
    Input base_input(base_);
    const Model base = grouped(base_input);
    const Model model = grouped(input);
    if (base.unit != model.unit) {
      throw Error(base_input.name() + ": measures " + base.unit + ", but " + input.name() + " measures " +
                  model.unit + "; compare profiles of the same kind");
    }
    constexpr double kRateTolerance = 0.05;
    if (model.unit == "samples" &&
        std::abs(base.interval_ms - model.interval_ms) > kRateTolerance * base.interval_ms) {
      say("The profiles were sampled at different rates, so their sample counts do not compare directly");
    }
    return rank_changes(base, model);
  }

  ViewFlags view_;
  std::string base_;
  std::string by_ = "function";
  Grouping grouping_ = Grouping::kFunction;
  bool costs_ = false;
  int limit_ = 20;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> top_command() { return std::make_unique<Top>(); }

}  // namespace profilt::cli
