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
        join({{{"", "INPUT", "The file to convert; - is stdin", &path_, true},
               {"-o,--output", "FILE", "Write here, gzipped if it ends in .gz; - is stdout", &output_, true}},
              names_.options(),
              symbols_.options(),
              sources_.options()}),
        {{"profilt import perf.data -o profile.json.gz", "Make a profile that the viewer opens"},
         {"gprof -b ./a.out | profilt import - -o profile.json.gz", "Likewise from gprof"}}};
  }

  int run() override {
    const RewriteOptions options{
        .names = names_.resolve(), .symbols = symbols_.resolve(), .sources = sources_.resolve()};
    Input input(path_);
    const Importer* importer = find_importer(input);
    if (importer == nullptr && !holds_perf_data(input)) {
      throw Error(input.name() +
                  ": not perf.data, folded stacks, gprof's output or llvmprof.out; a Firefox "
                  "profile needs no import");
    }
    refuse_to_replace(input, output_);
    const std::string done =
        importer != nullptr ? convert(input, *importer, options.names) : convert_perf_data(input, options);
    if (output_ != "-") say(done + ", wrote " + output_);
    return 0;
  }

 private:
  std::string convert(Input& input, const Importer& importer, const DemangleOptions& names) const {
    const Model model = load_model(input, {names}).model;
    write_file(output_, write_profile(model, importer.name), Audience(input));
    return fmt::format("Imported {} functions", model.functions.size());
  }

  std::string convert_perf_data(Input& input, const RewriteOptions& options) const {
    const ScratchDirectory scratch;
    const std::string readable = scratch / "readable.json";
    const Outcome outcome = Rewriter(options).run({import_perf_data(input, scratch), readable});
    for (const std::string& note : outcome.notes) say(note);
    write_file(output_, *Input(readable).open(), Audience(input));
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
