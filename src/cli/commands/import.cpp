#include <fmt/format.h>

#include "cli/options/flags.h"
#include "cli/terminal.h"
#include "import/open_profile.h"
#include "rewrite/rewriter.h"

namespace profilt::cli {
namespace {

class Import final : public Command {
 public:
  Usage usage() override {
    return {
        "import",
        "INPUT -o FILE",
        "Convert perf's, pprof's, V8's or another recorder's file to a Firefox profile",
        join({{{"", "INPUT", "The file to convert; - is stdin", &path_, true, true},
               {"-o,--output", "FILE", "Write here, gzipped if it ends in .gz; - is stdout", &output_, true},
               quiet_option()},
              flags_.names(),
              flags_.symbols_and_sources()}),
        {{"profilt import perf.data -o profile.json.gz", "Make a profile that the viewer opens"},
         {"gprof -b ./a.out | profilt import - -o profile.json.gz", "Likewise from gprof"}}};
  }

  int run(OutputGuard& guard) override {
    const RewriteOptions options = flags_.resolve();
    Input input(path_);
    if (input.reading([&] { return foreign_format_of(input); }).empty()) {
      input.reading([&] { return open_profile(input); });
      throw Error(input.name() + ": a Firefox profile needs no import");
    }
    Output::check_writable(guard, output_);
    const Outcome outcome = Rewriter(options, guard).run(input, {path_, output_});
    for (const std::string& note : outcome.notes) say(note);
    if (output_ != "-") say(fmt::format("Imported, demangled {} names, wrote {}", outcome.names, output_));
    return 0;
  }

 private:
  std::string path_;
  std::string output_;
  ProfileFlags flags_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<Import>(); }

}  // namespace profilt::cli
