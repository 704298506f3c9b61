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

  int run(OutputGuard& /*guard*/) override {
    Input input = view_.open();
    std::vector<std::string> notes;
    if (base_.empty()) {
      const Model model = view_.load(input, Need::kNothingElse).model;
      write_folded(CallTree(model), print, notes);
    } else {
      Input base_input = ViewFlags::open_base(base_, input);
      const Model base = view_.load(base_input, Need::kNothingElse).model;
      Model model = view_.load(input, Need::kNothingElse).model;
      check_comparable({base_input, base}, {input, model});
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
