#include <algorithm>

#include "cli/batch_report.h"
#include "cli/command.h"
#include "cli/options/flags.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "stream/gzip.h"

namespace profilt::cli {
namespace {

class MergeCommand final : public Command {
 public:
  Usage usage() override {
    return {
        "merge",
        "INPUT... -o FILE [OPTIONS]",
        "Write several recordings as one",
        join({{{"", "INPUT...", "Profiles, or - for stdin", &inputs_, true, true},
               {"-o,--output", "FILE", "Write here, gzipped if it ends in .gz; - is stdout", &job_.output,
                true},
               {"--dry-run", "", "Read and check everything, but write nothing", &job_.dry_run},
               {"--gzip", "", "Compress stdout", &gzip_},
               {"--level", "N", "Compress from 1 (fastest, the default) to 9 (smallest)",
                Number{&level_, 1, 9}},
               flags_.jobs(),
               {"--json", "", "Print a line of JSON", &json_},
               quiet_option()},
              flags_.for_rewriting()}),
        {{"profilt merge before.json.gz after.json.gz -o both.json.gz", "See two runs side by side"},
         {"profilt merge runs/*.json.gz -o all.json.gz --merge-threads", "Sum many runs in one call tree"}}};
  }

  int run(OutputGuard& guard) override {
    RewriteOptions options = flags_.resolve();
    options.level = level_;
    if (std::count(inputs_.begin(), inputs_.end(), "-") > 1) throw UsageError("stdin can be read only once");
    if (json_ && job_.output == "-" && !job_.dry_run)
      throw UsageError("--json and the profile cannot both go to stdout; give -o a file");
    if (gzip_ && job_.output != "-" && !has_extension(job_.output, ".gz"))
      throw UsageError("--gzip is for stdout; to compress a file, end its name in .gz");
    if (gzip_) job_.compression = Job::Compression::kGzip;

    const Outcome outcome = merge(options, guard);
    if (json_) print(merge_json(inputs_, job_, outcome));
    say_outcome("", job_, outcome);
    return 0;
  }

 private:
  [[nodiscard]] Outcome merge(const RewriteOptions& options, const OutputGuard& guard) const {
    if (quiet || terminal_width(STDERR_FILENO) == 0) return Rewriter(options, guard).merge(inputs_, job_);
    std::uint64_t total = 0;
    for (const std::string& input : inputs_) total += size_of(input);
    ProgressBar bar(total);
    return Rewriter(options, guard).merge(inputs_, job_, [&](std::uint64_t done) { bar.advance_to(done); });
  }

  std::vector<std::string> inputs_;
  Job job_;
  ProfileFlags flags_;
  int level_ = 1;
  bool gzip_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<MergeCommand>(); }

}  // namespace profilt::cli
