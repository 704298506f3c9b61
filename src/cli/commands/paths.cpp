#include "cli/command.h"
#include "cli/terminal.h"
#include "import/llvmprof.h"
#include "stream/input.h"
#include "views/llvmprof_listing.h"

namespace profilt::cli {
namespace {

class Paths final : public Command {
 public:
  Usage usage() override {
    return {"paths",
            "FILE [--sum] [--json]",
            "List an LLVM path profile (llvmprof.out)",
            {{"", "FILE", "An llvmprof.out; - is stdin", &path_, true, true},
             {"--sum", "", "Add up the runs in the file", &sum_},
             {"--commands", "", "Also list each run's command line", &commands_},
             {"--json", "", "Print JSON instead of the listing", &json_}},
            {{"profilt paths llvmprof.out --sum", "Count each path over all runs"}}};
  }

  int run(OutputGuard& /*guard*/) override {
    Input input(path_);
    const llvmprof::File file = llvmprof::parse(input.contents());
    // A listing is of use as far as it goes, but a partial sum or document would mislead.
    if (file.error.empty() || (!sum_ && !json_)) show(sum_ ? llvmprof::sum_runs(file.packets) : file.packets);
    if (!file.error.empty()) throw Error(input.name() + ": " + file.error);
    return 0;
  }

 private:
  void show(const std::vector<llvmprof::Packet>& packets) const {
    if (json_) return print(to_json(packets));
    for (const llvmprof::Packet& packet : packets) {
      const bool is_command = commands_ && packet.type == llvmprof::Type::kArguments;
      print(is_command ? "\nCommand line: " + printable(packet.text) + '\n' : to_listing(packet));
    }
  }

  std::string path_;
  bool sum_ = false;
  bool commands_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> paths_command() { return std::make_unique<Paths>(); }

}  // namespace profilt::cli
