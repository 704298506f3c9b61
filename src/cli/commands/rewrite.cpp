#include <algorithm>
#include <filesystem>
#include <sstream>

#include "cli/batch_report.h"
#include "cli/command.h"
#include "cli/options/flags.h"
#include "cli/terminal.h"
#include "json/spelling.h"
#include "os/heap.h"
#include "stream/gzip.h"

namespace profilt::cli {
namespace {

/// A path a line, or as `find -print0` writes them.
std::vector<std::string> read_list(const std::string& path) {
  Input input(path);
  const std::string text = input.reading([&] { return input.open(Input::Pass::kLast)->read_all(); });

  const char separator = text.find('\0') == std::string::npos ? '\n' : '\0';
  std::vector<std::string> paths;
  std::istringstream lines{std::string(json::without_byte_order_mark(text))};
  for (std::string line; std::getline(lines, line, separator);) {
    if (separator == '\n' && line.ends_with('\r')) line.pop_back();
    if (!line.empty()) paths.push_back(line == "-" ? "./-" : line);
  }
  return paths;
}

class RewriteCommand final : public Command {
 public:
  Usage usage() override {
    return {
        "rewrite",
        "INPUT... [-o FILE | --out-dir DIR | --in-place] [OPTIONS]",
        "Resolve the addresses and demangle the names in profiles, and cut or clean them",
        join({{{"", "INPUT...", "Profiles, directories to search, or - for stdin", &inputs_, false, true},
               {"-o,--output", "FILE", "Write here, gzipped if it ends in .gz; - is stdout", &output_},
               {"--out-dir", "DIR", "Write into this directory, mirroring searched ones", &batch_.directory},
               {"--in-place", "", "Replace the inputs", &batch_.in_place},
               {"--files-from", "FILE", "Read more inputs from this list, one a line; - is stdin", &list_,
                false, true},
               {"--dry-run", "", "Read and check everything, but write nothing", &dry_run_},
               {"--gzip", "", "Compress stdout", &gzip_},
               {"--level", "N", "Compress from 1 (fastest, the default) to 9 (smallest)",
                Number{&level_, 1, 9}},
               flags_.jobs(),
               {"--json", "", "Print a line of JSON for each input", &json_},
               quiet_option()},
              flags_.for_rewriting()}),
        {{"profilt profile.json.gz -o readable.json.gz", "Make one recording readable"},
         {"profilt archive/ --in-place", "Convert every profile below a directory"},
         {"profilt big.json.gz -o small.json.gz --range 12s..20s --no-markers", "Cut out eight seconds"},
         {"profilt profile.json.gz -o public.json.gz --scrub --max-size 25M", "Make a copy to share"}}};
  }

  int run(OutputGuard& guard) override {
    RewriteOptions options = flags_.resolve();
    options.level = std::max(level_, 1);
    if (const std::string why = why_input_stays(options.select); batch_.in_place && !why.empty())
      throw UsageError("--in-place would replace the inputs, but " + why);
    batch_.leaves_none_out = options.edit.scrub || !options.edit.redact.empty();
    if (inputs_.empty() && list_.empty()) throw UsageError("name a profile to read, or - for stdin");
    const bool elsewhere = batch_.in_place || !batch_.directory.empty();
    if ((batch_.in_place && !batch_.directory.empty()) || (elsewhere && !output_.empty())) {
      throw UsageError("choose one of -o, --out-dir and --in-place");
    }

    std::error_code ignored;
    const bool single =
        inputs_.size() == 1 && list_.empty() && !std::filesystem::is_directory(inputs_.front(), ignored);
    std::vector<Task> tasks =
        single && !elsewhere ? std::vector{single_task(inputs_.front())} : batch_tasks(guard);
    for (Task& task : tasks) task.job.dry_run = dry_run_;
    if (std::all_of(tasks.begin(), tasks.end(), [](const Task& task) { return task.other_kind; }))
      say("Found no profiles");

    if (tasks.size() == 1) share_heap();
    Rewriter rewriter(options, guard, level_ == 0 ? Level::kAsInput : Level::kRecompress);
    return run_and_report(rewriter, tasks, json_);
  }

 private:
  [[nodiscard]] Task single_task(const std::string& input) const {
    Job job{input, output_, gzip_ ? Job::Compression::kGzip : Job::Compression::kByExtension};
    if (gzip_ && !output_.empty() && output_ != "-" && !output_.starts_with("/dev/") &&
        !has_extension(output_, ".gz")) {
      throw UsageError("--gzip is for stdout; to compress a file, end its name in .gz");
    }
    const bool terminal = isatty(STDOUT_FILENO) != 0;
    job.has_default_name = output_.empty() && (terminal || json_) && !gzip_ && input != "-";
    if (job.output.empty()) job.output = job.has_default_name ? default_output_for(input) : "-";
    if (job.output == "-" && !dry_run_) {
      if (json_) throw UsageError("--json and the profile cannot both go to stdout; add -o FILE");
      if (gzip_ && terminal)
        throw UsageError("compressed data is not written to a terminal; redirect it with > FILE.gz");
    }
    return {job, size_of(input)};
  }

  [[nodiscard]] std::vector<Task> batch_tasks(OutputGuard& guard) {
    if (!output_.empty()) throw UsageError("-o takes one input file; for more, use --out-dir or --in-place");
    if (gzip_) throw UsageError("--gzip is for stdout; in a batch each file keeps its compression");
    if (std::count(inputs_.begin(), inputs_.end(), "-") > 0)
      throw UsageError("stdin can go only to stdout or -o, and by itself");
    if (!list_.empty()) {
      for (std::string& path : read_list(list_)) inputs_.push_back(std::move(path));
    }
    std::vector<Task> tasks = as_usage([&] { return plan_batch(inputs_, batch_, guard); });
    guard.check({"-"});
    return tasks;
  }

  std::vector<std::string> inputs_;
  std::string output_;
  std::string list_;
  BatchOptions batch_;
  ProfileFlags flags_;
  int level_ = 0;
  bool dry_run_ = false;
  bool gzip_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> rewrite_command() { return std::make_unique<RewriteCommand>(); }

}  // namespace profilt::cli
