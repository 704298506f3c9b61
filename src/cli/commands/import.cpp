#include <fmt/format.h>

#include "cli/options/view_flags.h"
#include "cli/terminal.h"
#include "model/import/model_writer.h"
#include "model/import/perf_data.h"
#include "model/load.h"
#include "rewrite/rewriter.h"
#include "stream/pipeline.h"

namespace profilt::cli {
namespace {

class Import final : public Command {
 public:
  Usage usage() override {
    return {
        "import",
        "INPUT -o FILE",
        "Convert perf.data, folded stacks, gprof's output or llvmprof.out to a Firefox profile",
        join({{{"", "INPUT", "The file to convert; - is stdin", &path_, true, true},
               {"-o,--output", "FILE", "Write here, gzipped if it ends in .gz; - is stdout", &output_, true},
               quiet_option()},
              names_.options(),
              symbols_.options(),
              sources_.options()}),
        {{"profilt import perf.data -o profile.json.gz", "Make a profile that the viewer opens"},
         {"gprof -b ./a.out | profilt import - -o profile.json.gz", "Likewise from gprof"}}};
  }

  int run(OutputGuard& guard) override {
    const RewriteOptions options{
        .names = names_.resolve(), .symbols = symbols_.resolve(), .sources = sources_.resolve()};
    Input input(path_);
    const Importer* importer = find_importer(input);
    if (importer == nullptr && !holds_perf_data(input)) {
      throw Error(input.name() +
                  ": not perf.data, folded stacks, gprof's output or llvmprof.out; a Firefox "
                  "profile needs no import");
    }
    Output::check_writable(guard, output_);
    const std::string done = importer != nullptr ? convert(guard, input, *importer, options.names)
                                                 : convert_perf_data(guard, input, options);
    if (output_ != "-") say(done + ", wrote " + output_);
    return 0;
  }

 private:
  std::string convert(const OutputGuard& guard, Input& input, const Importer& importer,
                      const DemangleOptions& names) const {
    const Model model = load_model(input, {names}).model;
    write_file(guard, {output_, Audience(input)}, write_profile(model, importer.name));
    return fmt::format("Imported {} functions", model.functions.size());
  }

  std::string convert_perf_data(const OutputGuard& guard, Input& input, const RewriteOptions& options) const {
    const ScratchDirectory scratch;
    const std::string readable = scratch / "readable.json";
    const Outcome outcome = Rewriter(options, guard).run({import_perf_data(input, scratch), readable});
    for (const std::string& note : outcome.notes) say(note);
    write_file(guard, {output_, Audience(input)}, *Input(readable).open());
    return fmt::format("Imported with samply, demangled {} names", outcome.names);
  }

  std::string path_;
  std::string output_;
  NameFlags names_;
  SymbolFlags symbols_;
  SourceFlags sources_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<Import>(); }

}  // namespace profilt::cli
