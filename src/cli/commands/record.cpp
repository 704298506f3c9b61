#include <fmt/format.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "cli/batch_report.h"
#include "cli/command.h"
#include "cli/comparison.h"
#include "cli/lean_command.h"
#include "cli/options/flags.h"
#include "cli/options/parser.h"
#include "cli/recorder.h"
#include "cli/terminal.h"
#include "cli/viewer.h"
#include "import/perf_data.h"
#include "os/cleanup.h"
#include "os/process.h"
#include "os/signals.h"
#include "rewrite/rewriter.h"

namespace profilt::cli {
namespace {

constexpr int kMaxRate = 1'000'000;
constexpr int kMaxRuns = 1000;
constexpr const char* kDefaultOutput = "profile-demangled.json.gz";

int number_from_environment(const char* name, int fallback, int min, int max) {
  return environment(name).empty() ? fallback : parse_number(name, environment(name), min, max);
}

class RecordCommand final : public Command {
 public:
  Usage usage() override {
    return {
        "record",
        "[-o FILE | --runs N --out-dir DIR] [--no-serve] [OPTIONS] -- COMMAND...",
        "Record a program with samply, make the profile readable, and open it",
        join({{{"", "COMMAND...", "The program and its arguments", &command_, true},
               {"-o,--output", "FILE", "Write here (default: profile-demangled.json.gz)", &output_},
               {"--runs", "N", "Record it this many times, for a comparison; implies --no-serve",
                Number{&runs_, 1, kMaxRuns}},
               {"--out-dir", "DIR", "Write the runs here", &directory_},
               {"--theorems", "", "Also trace Lean's checking of a file, and give each sample its theorem",
                &theorems_},
               {"--rate", "HZ", "Samples a second (default: $SAMPLY_RATE, or 1000)",
                Number{&sampling_.rate, 1, kMaxRate}},
               {"--stack-size", "BYTES", "Stack that perf copies for a sample (default and most: 65528)",
                Number{&sampling_.stack_size, 8, kMaxStackSize}},
               {"--no-serve", "", "Only write the profile", &no_serve_},
               quiet_option()},
              viewer_.options(),
              flags_.for_rewriting()}),
        {{"profilt record -- .lake/build/bin/myprogram", "Profile a Lean program"},
         {"profilt record --no-serve -o slow.json.gz -- lean Slow.lean", "Profile Lean itself, for later"},
         {"profilt record --theorems -- lake lean Slow.lean", "Then profilt top --by theorem on the result"},
         {"profilt record --runs 5 --out-dir old -- ./benchmark", "Then profilt top new --base old"}}};
  }

  int run(OutputGuard& guard) override {
    if (output_ == "-") throw UsageError("stdout belongs to the recorded program; give -o a file");
    if ((runs_ == 0) != directory_.empty()) throw UsageError("--runs and --out-dir go together");
    if (runs_ != 0 && !output_.empty()) throw UsageError("-o cannot go with --runs");
    if (sampling_.rate == 0) sampling_.rate = number_from_environment("SAMPLY_RATE", 1000, 1, kMaxRate);
    if (viewer_.port == 0) viewer_.port = number_from_environment("SERVE_PORT", 0, 0, 65535);
    options_ = flags_.resolve();
    consider_theorems();
    if (runs_ != 0) return record_runs(guard);

    // Whatever could spoil a long recording is tried before it.
    std::optional<Viewer> viewer;
    if (!no_serve_) viewer.emplace(viewer_, shown_directories(options_.sources));
    const bool is_named = !output_.empty();
    if (!is_named) output_ = kDefaultOutput;
    Output::check_writable(guard, is_named ? output_ : kTemporaryPrefix + output_);

    const int status = record_and_rewrite(guard, is_named).status;
    if (status != 0)
      complain(command_.front() + " exited with status " + std::to_string(status) + "; its profile is kept");
    if (viewer) viewer->show(output_);
    return status;
  }

 private:
  void consider_theorems() {
    const LeanCommand lean(command_);
    const bool has_trace = !options_.edit.lean_trace.empty();
    const std::string obstacle =
        has_trace ? "it makes the trace itself; leave out --lean-trace" : lean.obstacle();
    if (!theorems_) {
      if (obstacle.empty()) say("To see which theorem is slow, record with --theorems.");
      return;
    }
    if (!obstacle.empty()) throw UsageError("--theorems: " + obstacle);
    if (!options_.symbols.enabled || options_.names.compat)
      throw UsageError("--theorems needs the names of Lean's functions");
    if (options_.sources.enabled) options_.edit.lean_sources = {lean.file()};
    if (Input(lean.file()).contents().find("set_option trace.") != std::string::npos)
      warn(lean.file() +
           ": Lean prints no trace messages while it writes a trace, so a #guard_msgs that expects one will "
           "fail");
  }

  /// Runs of two programs must not mix, and one that ended early must not count.
  int record_runs(const OutputGuard& guard) {
    const std::filesystem::path directory = directory_;
    make_directories(directory);
    if (const std::vector<std::string> files = files_of_runs(directory); !files.empty())
      throw Error(files.front() + ": would count as one of the runs; empty the directory, or name another");
    for (int run = 1; run <= runs_; ++run) {
      output_ = directory / fmt::format("run-{:0{}}.json.gz", run, std::to_string(runs_).size());
      Output::check_writable(guard, output_);
      say(fmt::format("Run {} of {}", run, runs_));
      sampling_.is_repeat = run > 1;
      const Recorded recorded = record_and_rewrite(guard, false);
      if (recorded.status == 0 && !recorded.was_interrupted) continue;
      const std::string kept = directory / "incomplete" / std::filesystem::path(output_).filename();
      make_directories(directory / "incomplete");
      move_aside(kept);
      std::filesystem::rename(output_, kept);
      complain(fmt::format("{} {} in run {}, whose profile is kept as {}", command_.front(),
                           recorded.was_interrupted ? "was interrupted"
                                                    : fmt::format("exited with status {}", recorded.status),
                           run, kept));
      return recorded.was_interrupted ? 128 + SIGINT : recorded.status;
    }
    return 0;
  }

  Recorded record_and_rewrite(const OutputGuard& guard, bool may_replace) const {
    ScratchDirectory scratch;
    if (const std::string keep = environment("PROFILE_KEEP"); !keep.empty() && keep != "0") {
      say("Keeping intermediate files in " + scratch.keep());
    }
    const std::string raw = scratch / "profile.json.gz";
    const std::string trace = scratch / "trace.json";
    Recorded recorded = record(theorems_ ? LeanCommand(command_).traced(trace) : command_, sampling_, raw);
    RewriteOptions options = options_;
    const bool is_traced = theorems_ && !recorded.was_interrupted && std::filesystem::exists(trace);
    if (is_traced) options.edit.lean_trace = trace;
    if (theorems_ && !is_traced)
      warn("Lean writes its trace only once the whole file has passed, so the profile names no theorems.");
    const Interruption interruption([&](bool /*from_terminal*/) {
      warn("Interrupted; the recording is kept in " + scratch.keep());
      Cleanup::exit_by_signal(SIGINT);
    });
    say("Converting the recording.");
    try {
      const Amendments amendments{.modules = recorded.modules};
      if (recorded.perf_data.empty()) {
        amend_recording(raw, amendments);
      } else {
        convert_perf_data(recorded.perf_data, raw, amendments);
      }
      if (const std::string aside = may_replace ? "" : move_aside(output_); !aside.empty())
        warn("Moved the earlier " + output_ + " to " + aside);
      const Outcome outcome = Rewriter(options, guard).run({raw, output_});
      say_notes("", outcome);
      say("Demangled " + std::to_string(outcome.names) + " names, wrote " + output_);
      if (is_traced && runs_ == 0) say("'profilt top --by theorem' on it lists the slowest theorems.");
    } catch (const Error& error) {
      throw Error(error.what() + ("; the recording is kept in " + scratch.keep()));
    }
    return recorded;
  }

  std::vector<std::string> command_;
  int runs_ = 0;
  std::string directory_;
  std::string output_;
  Sampling sampling_;
  bool no_serve_ = false;
  ViewerFlags viewer_;
  ProfileFlags flags_;
  bool theorems_ = false;
  RewriteOptions options_;
};

}  // namespace

std::unique_ptr<Command> record_command() { return std::make_unique<RecordCommand>(); }

}  // namespace profilt::cli
