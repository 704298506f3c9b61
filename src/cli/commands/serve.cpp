#include "cli/batch_report.h"
#include "cli/command.h"
#include "cli/options/flags.h"
#include "cli/terminal.h"
#include "cli/viewer.h"
#include "os/cleanup.h"
#include "rewrite/rewriter.h"

namespace profilt::cli {
namespace {

class ServeCommand final : public Command {
 public:
  Usage usage() override {
    return {"serve",
            "PROFILE [-P PORT] [-n] [OPTIONS]",
            "Open a profile in the Firefox Profiler, with readable names",
            join({{{"", "PROFILE", "A profile, which is not changed; - is stdin", &input_, true, true},
                   quiet_option()},
                  viewer_.options(),
                  flags_.for_rewriting()}),
            {{"profilt serve profile.json.gz", "Open a recording in the browser"},
             {"profilt serve profile.json.gz -n -P 3757",
              "Only print the link, with a port to forward over SSH"}}};
  }

  int run(OutputGuard& guard) override {
    RewriteOptions options = flags_.resolve();
    options.sources.always = true;
    Rewriter rewriter(options, guard);
    Viewer viewer(viewer_, shown_directories(options.sources));
    // Even a readable profile is copied: that checks it, and leaves the one gzip member that browsers accept.
    const ScratchDirectory scratch;
    const Outcome outcome = rewriter.run({input_, scratch / "profile", Job::Compression::kAsInput});
    say_notes("", outcome);
    viewer.show(scratch / "profile");
    return 0;
  }

 private:
  std::string input_;
  ViewerFlags viewer_;
  ProfileFlags flags_;
};

}  // namespace

std::unique_ptr<Command> serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace profilt::cli
