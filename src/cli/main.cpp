#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <csignal>
#include <filesystem>

#include "cli/command.h"
#include "cli/options/manual.h"
#include "cli/options/parser.h"
#include "cli/terminal.h"
#include "os/cleanup.h"
#include "os/file.h"
#include "os/heap.h"
#include "os/signals.h"
#include "symbols/sidecar.h"

namespace profilt::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;

std::string generate(const std::vector<Usage>& usages, const std::string& what) {
  if (what == "man") return man_page(usages);
  if (what == "bash") return bash_completion(usages);
  if (what == "zsh") return zsh_completion(usages);
  if (what == "fish") return fish_completion(usages);
  throw UsageError("--generate takes man, bash, zsh or fish");
}

/// A first word that is no command is a file for the default command, if it looks like one or is one.
void check_for_slip(const std::vector<Usage>& usages, const std::string& word) {
  std::error_code ignored;
  if (word.starts_with('-') || word.find_first_of("./") != std::string::npos ||
      std::filesystem::exists(word, ignored))
    return;
  std::vector<std::string> names;
  names.reserve(usages.size());
  for (const Usage& usage : usages) names.emplace_back(usage.name);
  const std::string guess = nearest(word, names);
  throw UsageError(fmt::format("{} is no command or file ({})", word,
                               guess.empty() ? fmt::format("the commands are {}", fmt::join(names, ", "))
                                             : "did you mean " + guess + "?"));
}

OutputGuard guard_for(const Usage& parsed) {
  OutputGuard guard;
  for (const Option& option : parsed.options) {
    if (!option.is_input) continue;
    for (const std::string& path : texts_given(option)) {
      guard.add_input(path);
      for (const std::filesystem::path& sidecar : sidecars_beside(path)) guard.add_input(sidecar);
    }
  }
  guard.check({"-"});
  return guard;
}

/// Sets `invoked` to the words that name the command.
int dispatch(std::vector<std::string> arguments, std::string& invoked) {
  const Commands commands = all_commands();
  std::vector<Usage> usages;
  for (const auto& command : commands) usages.push_back(command->usage());

  if (arguments.empty()) {
    std::fputs(program_help(usages).c_str(), stderr);
    return kBadUsage;
  }
  if (arguments.front() == "--version" || arguments.front() == "--generate") {
    print(arguments.front() == "--version" ? version() : generate(usages, arguments.back()));
    return 0;
  }
  if (arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }

  const auto named = std::find_if(usages.begin(), usages.end(),
                                  [&](const Usage& usage) { return usage.name == arguments.front(); });
  const std::size_t chosen = named == usages.end() ? 0 : static_cast<std::size_t>(named - usages.begin());
  if (named == usages.end()) {
    check_for_slip(usages, arguments.front());
  } else {
    invoked += ' ' + arguments.front();
    arguments.erase(arguments.begin());
  }
  if (chosen != 0) share_heap();  // Only the default command runs batches.
  if (!parse(usages[chosen], arguments)) {
    print(named == usages.end() ? program_help(usages) : command_help(*named));
    return 0;
  }
  OutputGuard guard = guard_for(usages[chosen]);
  return commands[chosen]->run(guard);
}

}  // namespace
}  // namespace profilt::cli

int main(int argc, char** argv) {
  using namespace profilt;
  std::string invoked = "profilt";
  try {
    tune_heap();
    handle_signals();
    return cli::dispatch({argv + 1, argv + argc}, invoked);
  } catch (const ClosedPipe&) {
    Cleanup::exit_by_signal(SIGPIPE);
  } catch (const cli::UsageError& error) {
    cli::complain(std::string(error.what()) + "; see '" + invoked + " --help'");
    return cli::kBadUsage;
  } catch (const WouldReplaceInput& error) {
    cli::complain(error.what());
    return cli::kBadUsage;
  } catch (const std::bad_alloc&) {
    cli::complain("out of memory; allow more, or use a smaller input");
  } catch (const std::exception& error) {
    cli::complain(error.what());
  }
  return cli::kFailed;
}
