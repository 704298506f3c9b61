#include <fmt/format.h>

#include "cli/options/parser.h"
#include "cli/options/view_flags.h"
#include "cli/terminal.h"
#include "model/export/exporters.h"
#include "stream/gzip.h"
#include "stream/pipeline.h"

namespace profilt::cli {
namespace {

class Export final : public Command {
 public:
  Usage usage() override {
    return {"export",
            "INPUT --format pprof|callgrind -o FILE",
            "Convert a profile for pprof, or for KCachegrind and callgrind_annotate",
            join({{{"--format", "FORMAT", "pprof or callgrind", &format_, true},
                   {"-o,--output", "FILE", "Write here; - is stdout", &output_, true}},
                  view_.options()}),
            {{"profilt export profile.json.gz --format pprof -o cpu.pb.gz", "Then run pprof -top cpu.pb.gz"},
             {"profilt export profile.json.gz --format callgrind -o callgrind.out.1",
              "Then open it in KCachegrind"}}};
  }

  int run(OutputGuard& guard) override {
    const bool is_pprof = choice_of("--format", format_, {"pprof", "callgrind"}) == 0;
    const bool is_gzipped = is_pprof || has_extension(output_, ".gz");
    Input input = view_.open();
    Output output(guard, {output_, Audience(input)});
    if (is_gzipped && output.is_terminal())
      throw UsageError("compressed data would garble the terminal; redirect it, or give -o a file");

    const Model model = view_.load(input, ExtraData::kNothingElse).model;
    const WholeWeights weights = input.reading([&] { return WholeWeights(model); });
    const SourcePtr bytes =
        input.reading([&] { return (is_pprof ? export_pprof : export_callgrind)(model, weights); });

    run_pipeline(*bytes, output, {.gzip_level = is_gzipped ? 2 : 0, .threads = &view_.threads()});
    output.commit();
    if (output_ != "-") say(fmt::format("Wrote {}, in {}", output_, weights.unit));
    return 0;
  }

 private:
  ViewFlags view_;
  std::string format_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace profilt::cli
