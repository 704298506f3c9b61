#include <unistd.h>

#include "cli/command.h"
#include "cli/options/flags.h"
#include "cli/terminal.h"
#include "demangle/text_filter.h"
#include "os/file.h"
#include "stream/source.h"

namespace profilt::cli {
namespace {

void filter_stdin(const DemangleOptions& options) {
  const File input = File::duplicate(STDIN_FILENO, "standard input");
  const Buffer buffer(64 << 10);
  TextFilter filter(options);
  std::string out;
  // Each read is answered before the next, so a program at the other end of a pipe never waits.
  while (const size_t size = input.read(buffer.span())) {
    filter.feed({buffer.span().data(), size}, out);
    print(out);
    out.clear();
  }
  filter.finish(out);
  print(out);
}

class NamesCommand final : public Command {
 public:
  Usage usage() override {
    return {"names",
            "[NAME...]",
            "Demangle the arguments, or every symbol in the text on standard input",
            join({{{"", "NAME", "Symbols to demangle, one to a line of output", &names_}}, flags_.names()}),
            {{"profilt names l_Lean_Meta_whnf___boxed", "Read one symbol"},
             {"perf report --stdio | profilt names", "Read a report, a backtrace or any other text"}}};
  }

  int run(OutputGuard& guard) override {
    const DemangleOptions options = flags_.resolve_names();
    if (names_.empty()) {
      guard.add_input("-");
      guard.check({"-"});
      filter_stdin(options);
      return 0;
    }
    std::string out;
    for (const std::string& name : names_) {
      const std::string readable = demangle(name, options);
      out.append(options.compat || readable == name ? readable : printable(readable)).append("\n");
    }
    print(out);
    return 0;
  }

 private:
  std::vector<std::string> names_;
  ProfileFlags flags_;
};

}  // namespace

std::unique_ptr<Command> names_command() { return std::make_unique<NamesCommand>(); }

}  // namespace profilt::cli
