#include "views/folded.h"

#include "cli/comparison.h"
#include "cli/options/view_flags.h"
#include "cli/terminal.h"

namespace profilt::cli {
namespace {

class Folded final : public Command {
 public:
  Usage usage() override {
    return {
        "folded",
        "INPUT [--base OLD]",
        "Print collapsed stacks, for flamegraph.pl and speedscope",
        join({{{"--base", "OLD", "Print this profile's weight before each of INPUT's", &base_, false, true}},
              view_.options()}),
        {{"profilt folded profile.json.gz | flamegraph.pl > flame.svg", "Draw a flame graph"},
         {"profilt folded new.json.gz --base old.json.gz | flamegraph.pl > diff.svg", "Draw what changed"}}};
  }

  int run(OutputGuard& guard) override {
    std::vector<std::string> notes;
    if (base_.empty()) {
      Input input = view_.open();
      const Model model = view_.load(input, ExtraData::kNothingElse).model;
      write_folded(model, print, notes);
    } else {
      const Runs runs = view_.open_runs(base_, guard);
      if (runs.has_directory())
        throw Error("folded compares two files; give directories of runs to top or report");
      const std::shared_ptr<Input> base_input = runs.median_run(Side::kBase);
      const std::shared_ptr<Input> input = runs.median_run(Side::kNew);
      Model base = view_.load(*base_input, ExtraData::kNothingElse).model;
      Model model = view_.load(*input, ExtraData::kNothingElse).model;
      if (check_comparable(std::array{Measure(*base_input, base), Measure(*input, model)})) {
        count_as_time(base);
        count_as_time(model);
      }
      write_folded_changes(base, std::move(model), print, notes);
    }
    for (const std::string& note : notes) say(note);
    return 0;
  }

 private:
  ViewFlags view_;
  std::string base_;
};

}  // namespace

std::unique_ptr<Command> folded_command() { return std::make_unique<Folded>(); }

}  // namespace profilt::cli
