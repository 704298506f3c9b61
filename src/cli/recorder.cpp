#include "cli/recorder.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <set>
#include <thread>

#include "cli/lean_command.h"
#include "cli/terminal.h"
#include "os/process.h"
#include "os/signals.h"
#include "profilt/error.h"
#include "symbols/local_samply.h"

namespace profilt::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

#ifdef __linux__
constexpr bool kLinux = true;
#else
constexpr bool kLinux = false;
#endif

constexpr const char* kAllowRecording =
    "'sudo sysctl kernel.perf_event_paranoid=1' allows samply until the next boot";

/// Why samply cannot record here.
struct Refusal {
  int paranoia = 0;
  std::string samply_said;
};

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Found out with a trivial program, so that the user's own never runs twice.
std::optional<Refusal> refusal_of_samply(const fs::path& directory) {
  int paranoia = 0;
  std::ifstream("/proc/sys/kernel/perf_event_paranoid") >> paranoia;
  if (paranoia <= 1) return std::nullopt;
  const auto failure =
      failure_of({"samply", "record", "--save-only", "-o", directory / "trial.json", "--", "true"},
                 directory / "samply.log");
  fs::remove(directory / "trial.json");
  return failure ? std::optional(Refusal{paranoia, *failure}) : std::nullopt;
}

/// perf's data has no command lines, so they are looked at while `recorder` runs. Lean takes longer than this
/// interval just to start.
std::map<std::string, std::string> watch_modules(const Process& recorder) {
  constexpr std::chrono::milliseconds kInterval(40);
  std::map<std::string, std::string> modules;
  std::set<std::string> reused;
  std::map<pid_t, Words> seen;
  for (; kLinux && recorder.running(); std::this_thread::sleep_for(kInterval)) {
    std::map<pid_t, Words> commands = recorder.commands_of_descendants();
    for (const auto& [pid, words] : commands) {
      const std::string module = seen[pid] == words ? "" : module_of(words);
      if (!module.empty() && modules.try_emplace(std::to_string(pid), module).first->second != module)
        reused.insert(std::to_string(pid));
    }
    seen = std::move(commands);
  }
  for (const std::string& pid : reused) modules.erase(pid);
  return modules;
}

/// Has the recorder's status, or `program_status` if a number has been left in that file; 0 after Ctrl-C.
Recorded run_recorder(const Words& command, const std::string& result,
                      const std::string& program_status = "") {
  Process recorder(command);
  std::atomic<bool> interrupted = false;
  const Interruption interruption([&](bool from_terminal) {
    interrupted = true;
    if (!from_terminal) recorder.interrupt_children();  // A terminal has told them already.
  });
  std::map<std::string, std::string> modules = watch_modules(recorder);
  int status = recorder.wait();
  std::error_code missing;
  if (fs::file_size(result, missing) == 0 || missing) {
    throw Error(fmt::format("{} recorded nothing and exited with status {}; see its message above",
                            command.front(), status));
  }
  if (int own = 0; std::ifstream(program_status) >> own && own != 0) status = own;
  const bool was_interrupted = interrupted || status == 128 + SIGINT;
  return {was_interrupted ? 0 : status, "", was_interrupted, std::move(modules)};
}

/// On Linux samply exits with 0 whatever the program does, so a shell stays between them to note the status.
/// It outlives Ctrl-C, reads none of the words, and runs no built-in command in the program's place.
Words noting_status_in(const std::string& file) {
  return {"/bin/sh", "-c",
          R"(trap : INT QUIT; (shift; exec "$@"); set -- "$1" $?; echo "$2" >"$1"; exit "$2")", "profilt",
          file};
}

/// samply takes a first word with "=" in it for a variable. On macOS no shell can hide it, since the system's
/// own programs drop the library through which samply attaches.
Words under_plain_name(Words command, const fs::path& directory) {
  if (command.front().find('=') == std::string::npos) return command;
  std::string name = fs::path(command.front()).filename();
  std::replace(name.begin(), name.end(), '=', '_');
  const fs::path link = directory / "program" / name;
  fs::create_directory(link.parent_path());
  fs::create_symlink(fs::absolute(find_program(command.front())), link);
  command.front() = link;
  return command;
}

Recorded record_with_samply(const Words& command, const Sampling& sampling, const std::string& profile) {
  if (sampling.stack_size != 0 && !sampling.is_repeat)
    say("samply chooses its own stack size, so --stack-size has no effect.");
  const fs::path directory = fs::path(profile).parent_path();
  const std::string status = directory / "status";
  const Words samply{"samply",
                     "record",
                     "--save-only",
                     "--rate",
                     std::to_string(sampling.rate),
                     "--profile-name=" + fs::path(command.front()).filename().string(),
                     "-o",
                     profile,
                     "--"};
  const Words program = kLinux ? noting_status_in(status) + command : under_plain_name(command, directory);
  return run_recorder(samply + program, profile, status);
}

/// perf's own 512 kB for each processor hold only eight large stacks, and it drops what does not fit. More
/// counts against the limit on locked memory.
Words larger_perf_buffers() {
  constexpr rlim_t kMegabyte = 1 << 20;
  rlimit locked{};
  getrlimit(RLIMIT_MEMLOCK, &locked);
  const auto processors = static_cast<rlim_t>(std::max(1L, sysconf(_SC_NPROCESSORS_CONF)));
  const rlim_t megabytes = std::bit_floor(std::min<rlim_t>(locked.rlim_cur / processors / kMegabyte, 4));
  return megabytes > 0 ? Words{"-m", fmt::format("{}M", megabytes)} : Words{};
}

Recorded record_with_perf(const Words& command, const Sampling& sampling, const fs::path& directory,
                          const Refusal& refusal) {
  const std::string cause =
      fmt::format("The kernel refuses samply (perf_event_paranoid is {})", refusal.paranoia);
  const std::string advice = fmt::format(
      "Debian and Ubuntu refuse perf too when perf_event_paranoid is above 2. {}. samply said: {}",
      kAllowRecording, refusal.samply_said);
  if (!can_run("perf")) {
    throw Error(
        fmt::format("{}, so recording needs perf; install it with 'sudo apt-get install linux-perf' (Ubuntu: "
                    "linux-tools-generic). {}",
                    cause, advice));
  }
  const int stack_size = sampling.stack_size != 0 ? sampling.stack_size : kMaxStackSize;
  if (!sampling.is_repeat) {
    say(fmt::format("{}, so recording with perf record and samply import; {}.", cause, kAllowRecording));
    say(fmt::format(
        "perf writes up to {:.1f} MB to {} for each second of CPU time; --rate and --stack-size lower that.",
        1e-6 * stack_size * sampling.rate, directory.parent_path().string()));
  }
  const std::string data = directory / "perf.data";
  const Words perf{"perf",
                   "record",
                   "--no-buildid-cache",
                   "-e",
                   "cpu-clock:u",
                   "-k",
                   "CLOCK_MONOTONIC",  // That of Lean's trace.
                   "-F",
                   std::to_string(sampling.rate),
                   "--call-graph",
                   fmt::format("dwarf,{}", stack_size),
                   "-o",
                   data};
  try {
    Recorded recorded = run_recorder(perf + larger_perf_buffers() + Words{"--"} + command, data);
    recorded.perf_data = data;
    return recorded;
  } catch (const Error& error) {
    throw Error(fmt::format("{}. {}", error.what(), advice));
  }
}

}  // namespace

Recorded record(const Words& command, const Sampling& sampling, const std::string& profile) {
  if (!can_run("samply")) throw Error(std::string("recording needs samply; ") + kInstallSamply);
  if (!can_run(command.front()))
    throw Error(command.front() + ": not a program that can be run; check the path, or build it first");
  const fs::path directory = fs::path(profile).parent_path();
  const std::optional<Refusal> refusal = refusal_of_samply(directory);
  return refusal ? record_with_perf(command, sampling, directory, *refusal)
                 : record_with_samply(command, sampling, profile);
}

}  // namespace profilt::cli
