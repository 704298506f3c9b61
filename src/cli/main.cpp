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

/// A first word that is no command is a file for the default command, unless it looks like a slip for one.
void check_for_slip(const std::vector<Usage>& usages, const std::string& word) {
  std::error_code ignored;
  if (word.find_first_of("./-") != std::string::npos || std::filesystem::exists(word, ignored)) return;
  std::vector<std::string> names;
  names.reserve(usages.size());
  for (const Usage& usage : usages) names.emplace_back(usage.name);
  const std::string guess = nearest(word, names);
  if (!guess.empty() && guess != word)
    throw UsageError(word + " is no command or file (did you mean " + guess + "?)");
}

/// `merge` and `export` are also paths for the default command, which never took several inputs with -o. So
/// they are commands there, and wherever else they cannot be meant as paths.
bool starts_with_a_path(const std::vector<std::string>& arguments) {
  if (arguments.front() != "merge" && arguments.front() != "export") return false;
  const Commands trial = all_commands();
  const Usage usage = trial.front()->usage();
  try {
    if (!parse(usage, arguments)) return false;
  } catch (const UsageError&) {
    return false;
  }
  const auto target = [&](std::string_view names) {
    return std::find_if(usage.options.begin(), usage.options.end(),
                        [&](const Option& option) { return option.names == names; })
        ->target;
  };
  const bool several = std::get<std::vector<std::string>*>(target(""))->size() > 1;
  if (!std::get<std::string*>(target("-o,--output"))->empty()) return !several;
  return std::filesystem::exists(arguments.front()) || *std::get<bool*>(target("--in-place")) ||
         !std::get<std::string*>(target("--out-dir"))->empty();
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
  if (arguments.front() == "help" && !std::filesystem::exists("help")) {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }

  const auto named = starts_with_a_path(arguments)
                         ? usages.end()
                         : std::find_if(usages.begin(), usages.end(),
                                        [&](const Usage& usage) { return usage.name == arguments.front(); });
  const std::size_t chosen = named == usages.end() ? 0 : static_cast<std::size_t>(named - usages.begin());
  if (named == usages.end()) {
    check_for_slip(usages, arguments.front());
  } else {
    invoked += ' ' + arguments.front();
    arguments.erase(arguments.begin());
  }
  if (chosen != 0) share_heap();  // Only the default command runs batches.
  if (parse(usages[chosen], arguments)) return commands[chosen]->run();
  print(named == usages.end() ? program_help(usages) : command_help(*named));
  return 0;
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
  } catch (const std::bad_alloc&) {
    cli::complain("out of memory; allow more, or use a smaller input");
  } catch (const std::exception& error) {
    cli::complain(error.what());
  }
  return cli::kFailed;
}
