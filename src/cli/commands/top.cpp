#include "views/top.h"

#include <unistd.h>

#include <climits>
#include <cmath>

#include "cli/options/view_flags.h"
#include "cli/terminal.h"
#include "cli/top_table.h"

namespace profilt::cli {
namespace {

class Top final : public Command {
 public:
  Usage usage() override {
    return {"top",
            "INPUT [--base OLD] [--limit N] [--json]",
            "List the hottest functions, or the change from an older profile",
            join({{{"--base", "OLD", "Show what changed since this profile", &base_},
                   {"--limit", "N", "List this many functions (default 20); 0 lists all",
                    Number{&limit_, 0, INT_MAX}},
                   {"--json", "", "Print JSON instead of a table", &json_}},
                  view_.options()}),
            {{"profilt top profile.json.gz --hide-runtime", "See which Lean functions the time belongs to"},
             {"profilt top new.json.gz --base old.json.gz", "See what got slower or faster"}}};
  }

  int run() override {
    Input input = view_.open();
    if (base_ == "-" && input.path().empty()) throw UsageError("INPUT and --base cannot both be stdin");
    Ranking ranking = base_.empty() ? rank(input) : compare(input);
    const std::size_t limit = limit_ == 0 ? ranking.rows.size() : static_cast<std::size_t>(limit_);
    if (json_) ranking.rows.resize(std::min(limit, ranking.rows.size()));
    print(json_ ? to_json(ranking) : top_table(ranking, limit, terminal_width(STDOUT_FILENO)));
    return 0;
  }

 private:
  Ranking rank(Input& input) const {
    const Loaded loaded = view_.load(input, Need::kCosts);
    return loaded.costs ? rank_functions(loaded.model, *loaded.costs)
                        : rank_functions(CallTree(loaded.model));
  }

  Ranking compare(Input& input) const {
    Input base_input(base_);
    const Model base = view_.load(base_input).model;
    const Model model = view_.load(input).model;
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
  int limit_ = 20;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> top_command() { return std::make_unique<Top>(); }

}  // namespace profilt::cli
