#include "views/folded.h"

#include "cli/options/view_flags.h"
#include "cli/terminal.h"

namespace profilt::cli {
namespace {

class Folded final : public Command {
 public:
  Usage usage() override {
    return {"folded",
            "INPUT",
            "Print collapsed stacks, for flamegraph.pl and speedscope",
            view_.options(),
            {{"profilt folded profile.json.gz | flamegraph.pl > flame.svg", "Draw a flame graph"}}};
  }

  int run() override {
    Input input = view_.open();
    const Model model = view_.load(input).model;
    std::vector<std::string> notes;
    write_folded(CallTree(model), print, notes);
    for (const std::string& note : notes) say(note);
    return 0;
  }

 private:
  ViewFlags view_;
};

}  // namespace

std::unique_ptr<Command> folded_command() { return std::make_unique<Folded>(); }

}  // namespace profilt::cli
