#include "views/top.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "cli/comparison.h"
#include "cli/next_steps.h"
#include "cli/options/parser.h"
#include "cli/options/quantities.h"
#include "cli/options/view_flags.h"
#include "cli/terminal.h"
#include "cli/top_text.h"
#include "views/change_text.h"
#include "views/figures.h"

namespace profilt::cli {
namespace {

constexpr int kOverLimit = 3;
constexpr int kUnset = -1;

/// Lest chance fill the list, only a few changes follow the real ones of repeated runs.
std::size_t rows_worth_showing(const Ranking& ranking) {
  constexpr std::size_t kDoubtful = 5;
  const std::optional<Comparison>& comparison = ranking.comparison;
  if (!comparison || !comparison->is_repeated() || comparison->has_too_few_runs()) return SIZE_MAX;
  const auto is_real = [&](const Ranking::Row& row) {
    return difference_of(row, ranking.sorted_by).is_real();
  };
  return kDoubtful + static_cast<std::size_t>(std::ranges::count_if(ranking.rows, is_real));
}

class Top final : public Command {
 public:
  Usage usage() override {
    return {
        "top",
        "INPUT [--by KEY] [--peek REGEX | --list REGEX | --tree | --base OLD] [--json]",
        "List the hottest functions, their callers, or the change from an older profile",
        join({{{"--by", "KEY",
                "A row for each function, declaration, line, file, lib, thread, process or theorem", &by_},
               {"--sort", "WEIGHT", "Order by self (default) or total", &sort_},
               {"--peek", "REGEX", "Show the callers and callees of matching functions", &peek_},
               {"--list", "REGEX", "Show the source of matching functions, with each line's weight", &list_},
               {"--tree", "", "Show the call tree", &tree_},
               {"--min-share", "PERCENT", "Leave smaller calls out of the tree (default 1)", &min_share_},
               {"--base", "OLD", "Show what changed since this profile, or directory of runs", &base_, false,
                true},
               {"--fail-over", "PERCENT", "Exit with 3 if the total really grew by more since --base",
                &fail_over_},
               {"--only", "CHANGE", "List only what grew, or what shrank, since --base", &only_},
               {"--costs", "", "Show what Lean's runtime spent for each, by kind; implies --hide-runtime",
                &costs_},
               {"--limit", "N", "List this many rows (default 20, but all of a tree); 0 lists all",
                Number{&limit_, 0, INT_MAX}},
               {"--json", "", "Print JSON instead of a table", &json_}},
              view_.options()}),
        {{"profilt top profile.json.gz --hide-runtime", "See which Lean functions the time belongs to"},
         {"profilt top profile.json.gz --peek '^malloc$'", "See who calls a function"},
         {"profilt top profile.json.gz --hide-system --list parse",
          "See which of its lines the time belongs to"},
         {"profilt top profile.json.gz --by declaration --costs",
          "Find the Lean code that copies or allocates"},
         {"profilt top new-runs --base old-runs --fail-over 5", "Fail a CI job that got 5% slower"}}};
  }

  int run(OutputGuard& guard) override {
    resolve();
    if (!list_.empty()) {
      print_listing(view_, {.patterns = patterns_, .limit = limit(), .sorted_by = sorted_part()}, json_);
      return 0;
    }
    Ranking ranking = !base_.empty() ? compare(guard) : tree_ ? rank_tree(view_.open()) : rank(view_.open());
    ranking.noun = by_ == "lib" ? "library" : by_;
    if (!tree_ && ((sort_ == "total" && by_ != "theorem") || ranking.comparison))
      sort_rows(ranking, sorted_part());
    const auto is_lean = [](const Ranking::Row& row) { return row.function.file.ends_with(".lean"); };
    if (grouping_ != Grouping::kFunction && base_.empty() &&
        std::any_of(ranking.rows.begin(), ranking.rows.end(), is_lean))
      ranking.remarks.emplace_back(kLeanHeatRemark);

    const std::size_t rows = limit_ == kUnset ? std::min(limit(), rows_worth_showing(ranking)) : limit();
    print(json_ ? to_json(ranking, rows) : top_table(ranking, rows, terminal_width(STDOUT_FILENO)));
    if (!json_ && ranking.form == Ranking::Form::kList && base_.empty() && !runner_ && by_ != "theorem")
      suggest_hiding_system(ranking);
    if (!ranking.comparison || !fail_over_percent_) return 0;
    for (const std::string& line : verdict_lines(*ranking.comparison, *fail_over_percent_)) warn(line);
    return ranking.comparison->fails() ? kOverLimit : 0;
  }

 private:
  void resolve() {
    const std::size_t choice = choice_of(
        "--by", by_, {"function", "declaration", "line", "file", "lib", "thread", "process", "theorem"});
    if (choice < kGroupings.size()) grouping_ = kGroupings[choice];
    if (by_ == "thread" || by_ == "process") runner_ = by_ == "thread" ? Runner::kThread : Runner::kProcess;
    if (!sort_.empty()) choice_of("--sort", sort_, {"self", "total"});
    patterns_ = as_usage([&] {
      return list_.empty() ? compile_patterns("--peek", peek_) : compile_patterns("--list", list_);
    });
    if (!min_share_.empty()) least_percent_ = parse_percent("--min-share", min_share_);
    if (!fail_over_.empty()) fail_over_percent_ = parse_percent("--fail-over", fail_over_);
    if (!min_share_.empty() && !tree_) throw UsageError("--min-share needs --tree");
    if (!fail_over_.empty() && base_.empty()) throw UsageError("--fail-over needs --base");
    if (!only_.empty() && base_.empty()) throw UsageError("--only needs --base");
    if (!only_.empty()) choice_of("--only", only_, {"grew", "shrank"});

    using Given = std::pair<std::string_view, bool>;
    const Given costs("--costs", costs_);
    const Given base("--base", !base_.empty());
    const Given peek("--peek", !peek_.empty());
    const Given list("--list", !list_.empty());
    const Given tree("--tree", tree_);
    const std::string by = "--by " + by_;
    const Given threads(by, runner_.has_value());
    const Given theorems(by, by_ == "theorem");
    for (const auto& [a, b] : {std::pair(costs, tree),
                               {costs, threads},
                               {costs, theorems},
                               {peek, theorems},
                               {list, base},
                               {list, peek},
                               {list, tree},
                               {list, {by, by_ != "function" && by_ != "declaration" && by_ != "line"}},
                               {peek, base},
                               {peek, tree},
                               {peek, threads},
                               {tree, base},
                               {tree, threads},
                               {tree, {"--sort self", sort_ == "self"}}}) {
      if (a.second && b.second) throw UsageError(fmt::format("{} cannot go with {}", a.first, b.first));
    }
    if (costs_) view_.flags().hide_runtime();
  }

  [[nodiscard]] std::size_t limit() const {
    constexpr std::size_t kDefault = 20;
    if (limit_ == kUnset) return tree_ ? SIZE_MAX : kDefault;
    return limit_ == 0 ? SIZE_MAX : static_cast<std::size_t>(limit_);
  }

  [[nodiscard]] Read reader_of(Input& input) {
    const ExtraData need = runner_             ? ExtraData::kActivity
                           : by_ == "theorem"  ? ExtraData::kTheorems
                           : costs_            ? ExtraData::kRuntimeCosts
                           : by_ == "function" ? ExtraData::kNothingElse
                                               : ExtraData::kDeclarations;
    return [this, &input, need](const Counter& count) { return view_.load(input, need, count); };
  }

  [[nodiscard]] double Cost::*sorted_part() const { return sort_ == "total" ? &Cost::total : &Cost::self; }

  Ranking rank(Input&& input) {
    const Read read = reader_of(input);
    if (runner_) return rank_runners(read, *runner_);
    if (by_ == "theorem") return rank_theorems(read, input.name());
    Ranking ranking = rank_functions(read, grouping_, patterns_);
    if (!peek_.empty() && ranking.rows.empty() && ranking.whole > 0)
      say(input.name() + ": --peek matches nothing; the hottest are " +
          view_.hottest(input, grouping_, true));
    return ranking;
  }

  Ranking rank_tree(Input&& input) {
    const Read read = reader_of(input);
    ViewData loaded = by_ == "theorem" ? read_labels(read, input.name()) : read({});
    regroup(loaded.model, grouping_);
    Ranking ranking = rank_calls(std::move(loaded), least_percent_ / 100, limit());
    if (ranking.rows.empty() && ranking.whole > 0)
      say(fmt::format("{}: no call has {}% of the weight; lower --min-share", input.name(),
                      exact(least_percent_)));
    if (least_percent_ > 0)
      ranking.remarks.push_back(
          fmt::format("Calls under {}% are left out; see --min-share.", exact(least_percent_)));
    return ranking;
  }

  ViewData load_run(Input& input, const Counter& count) {
    const Read read = reader_of(input);
    ViewData loaded = runner_            ? count_runners(read, *runner_, count)
                      : by_ == "theorem" ? count_theorems(read, input.name(), count)
                                         : read(count);
    if (fail_over_percent_ && denoised(loaded.whole) == 0)
      throw Error(input.name() + ": nothing in it counts, so --fail-over has nothing to compare");
    if (fail_over_percent_ && loaded.misses_threads)
      throw Error(input.name() +
                  ": --fail-over would miss a change in the threads that do not count; select the others");
    return loaded;
  }

  [[nodiscard]] bool is_listed(const Ranking::Row& row) const {
    if (!only_.empty()) return only_ == "grew" ? row.cost.*sorted_part() > 0 : row.cost.*sorted_part() < 0;
    return row.cost.self != 0 || row.cost.total != 0 ||
           row.runtime.value_or(RuntimeCosts()) != RuntimeCosts();
  }

  Ranking compare(OutputGuard& guard) {
    Changes changes(grouping_);
    const bool in_time =
        view_.open_runs(base_, guard)
            .count([this](Input& input, const Counter& count) { return load_run(input, count); },
                   {&changes, 1}, fail_over_percent_.has_value());
    Ranking ranking = changes.rank(in_time);
    if (ranking.comparison) ranking.comparison->fail_over = fail_over_percent_;
    std::erase_if(ranking.rows, [this](const Ranking::Row& row) { return !is_listed(row); });
    return ranking;
  }

  ViewFlags view_;
  std::string by_ = "function";
  std::string sort_;
  std::vector<std::string> peek_;
  std::vector<std::string> list_;
  bool tree_ = false;
  std::string min_share_;
  std::string base_;
  std::string fail_over_;
  std::string only_;
  bool costs_ = false;
  int limit_ = kUnset;
  bool json_ = false;

  Grouping grouping_ = Grouping::kFunction;
  std::optional<Runner> runner_;
  std::vector<Pattern> patterns_;
  double least_percent_ = 1;
  std::optional<double> fail_over_percent_;
};

}  // namespace

std::unique_ptr<Command> top_command() { return std::make_unique<Top>(); }

}  // namespace profilt::cli
