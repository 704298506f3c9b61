#include "cli/recorder.h"

#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>

#include "cli/terminal.h"
#include "os/process.h"
#include "os/signals.h"
#include "profilt/error.h"
#include "symbols/local_samply.h"

namespace profilt::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words followed_by(Words recorder, const Words& command) {
  recorder.emplace_back("--");
  recorder.insert(recorder.end(), command.begin(), command.end());
  return recorder;
}

/// Runs a helper quietly. Returns what it printed if it failed.
std::optional<std::string> failure_of(const Words& command, const std::string& log) {
  if (Process(command, {.log = log}).wait() == 0) return std::nullopt;
  std::ostringstream text;
  for (std::ifstream file(log); file;) {
    if (std::string word; file >> word) text << ' ' << word;
  }
  return text.str();
}

/// Found out with a trivial program, so that the user's own never runs twice.
bool kernel_refuses_samply(const fs::path& directory) {
  int paranoia = 0;
  std::ifstream("/proc/sys/kernel/perf_event_paranoid") >> paranoia;
  if (paranoia <= 1) return false;
  const bool refused =
      failure_of({"samply", "record", "--save-only", "-o", directory / "trial.json", "--", "true"},
                 directory / "samply.log")
          .has_value();
  fs::remove(directory / "trial.json");
  return refused;
}

/// Both recorders exit with the program's status.
int run_recorder(const Words& command, const std::string& result) {
  Process recorder(command);
  std::atomic<bool> interrupted = false;
  const Interruption interruption([&](bool from_terminal) {
    interrupted = true;
    if (!from_terminal) recorder.interrupt_children();  // A terminal has told them already.
  });
  const int status = recorder.wait();
  std::error_code missing;
  if (fs::file_size(result, missing) == 0 || missing) {
    throw Error(command.front() + " recorded nothing and exited with status " + std::to_string(status) +
                "; see its message above");
  }
  return interrupted || status == 128 + SIGINT ? 0 : status;
}

}  // namespace

Recorded record(const Words& command, int rate, const std::string& profile) {
  if (!can_run("samply")) throw Error(std::string("recording needs samply; ") + kInstallSamply);
  if (!can_run(command.front()))
    throw Error(command.front() + ": not a program that can be run; check the path, or build it first");
  const fs::path directory = fs::path(profile).parent_path();
  const std::string hertz = std::to_string(rate);
  if (!kernel_refuses_samply(directory)) {
    const Words samply{"samply", "record", "--save-only", "--rate", hertz, "-o", profile};
    return {run_recorder(followed_by(samply, command), profile), ""};
  }

  const std::string refusal = "The kernel refuses samply (perf_event_paranoid is above 1), so recording ";
  if (!can_run("perf"))
    throw Error(
        refusal +
        "needs perf; install it with 'sudo apt-get install linux-perf' (Ubuntu: linux-tools-generic)");
  say(refusal + "with perf record and samply import.");
  const std::string data = directory / "perf.data";
  const Words perf{"perf", "record", "--no-buildid-cache", "-e",    "cpu-clock:u",
                   "-F",   hertz,    "--call-graph",       "dwarf", "-o",
                   data};
  return {run_recorder(followed_by(perf, command), data), data};
}

void import_perf_data(const std::string& data, const std::string& profile) {
  const auto failure = failure_of({"samply", "import", "--save-only", "-o", profile, data},
                                  fs::path(profile).replace_filename("samply.log"));
  if (failure) throw Error("samply import failed:" + *failure);
}

}  // namespace profilt::cli
