#include "cli/options/flags.h"
#include "cli/terminal.h"
#include "model/load.h"
#include "model/model_writer.h"
#include "stream/pipeline.h"

#include <fmt/format.h>

namespace profilt::cli {
namespace {

class Import final : public Command {
 public:
  Usage usage() override {
    return {
        "import",
        "INPUT -o FILE",
        "Convert gprof's output or llvmprof.out to a Firefox profile",
        join({{{"", "INPUT", "gprof's output or llvmprof.out; - is stdin", &path_, true},
               {"-o,--output", "FILE", "Write here, gzipped if it ends in .gz; - is stdout", &output_, true}},
              names_.options()}),
        {{"gprof -b ./a.out | profilt import - -o profile.json.gz", "Make a profile that the viewer opens"}}};
  }

  int run() override {
    const DemangleOptions names = names_.resolve();
    Input input(path_);
    const Importer* importer = find_importer(input);
    if (importer == nullptr) {
      throw Error(input.name() +
                  ": neither gprof's output nor llvmprof.out; a Firefox profile needs no import");
    }
    if (struct stat existing{}; stat(output_.c_str(), &existing) == 0 && S_ISREG(existing.st_mode) &&
                                same_file(existing, input.status())) {
      throw UsageError("-o " + output_ + " would replace the input with a summary of it; give another name");
    }
    const Model model = load_model(input, {names}).model;
    write_file(output_, write_profile(model, importer->name));
    if (output_ != "-") say(fmt::format("Imported {} functions, wrote {}", model.functions.size(), output_));
    return 0;
  }

 private:
  std::string path_;
  std::string output_;
  NameFlags names_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<Import>(); }

}  // namespace profilt::cli
