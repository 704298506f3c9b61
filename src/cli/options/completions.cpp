#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/options/manual.h"
#include "cli/options/parser.h"
#include "views/markup.h"

namespace profilt::cli {
namespace {

constexpr std::string_view kBash = R"(_profilt() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} options
  case ${{COMP_WORDS[1]}} in
{}  esac
  COMPREPLY=()
  if [[ $word == -* ]]; then
    COMPREPLY=($(compgen -W "$options" -- "$word"))
  elif ((COMP_CWORD == 1)); then
    local IFS=$' \n'
    COMPREPLY=($(compgen -W '{}' -- "$word"))
    IFS=$'\n'
    COMPREPLY+=($(compgen -f -- "$word"))
  fi
}}
complete -o default -o filenames -F _profilt profilt
)";

constexpr std::string_view kZsh = R"(#compdef profilt
local -a commands=(
{})
((CURRENT == 2)) && _describe command commands
case $words[2] in
{}esac
)";

/// It would end a shell's quotation.
constexpr std::pair<char, std::string_view> kApostrophe('\'', R"('\'')");
constexpr std::pair<char, std::string_view> kBackslash('\\', R"(\\)");

std::string command_names(const std::vector<Usage>& commands, std::size_t from = 0) {
  std::string names;
  for (std::size_t i = from; i < commands.size(); ++i) (names += i > from ? " " : "") += commands[i].name;
  return names;
}

/// The label of a `case` branch; the default command, written last, takes whatever is left.
std::string_view pattern(const std::vector<Usage>& commands, const Usage& command) {
  return &command == &commands.front() ? "*" : command.name;
}

std::string zsh_value(const Option& option) {
  if (option.value.empty()) return "";
  return fmt::format(":{}:{}", option.value,
                     option.value == "DIR"    ? "_files -/"
                     : option.value == "FILE" ? "_files"
                                              : " ");
}

std::string fish_option(const Option& option) {
  std::string words;
  for (const std::string& name : spellings(option)) {
    words += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
  }
  if (!option.value.empty()) words += option.value == "FILE" || option.value == "DIR" ? " -r" : " -x";
  return fmt::format("{} -d '{}'", words, escaped(option.help, {kApostrophe, kBackslash}));
}

}  // namespace

std::string bash_completion(const std::vector<Usage>& commands) {
  std::string branches;
  for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
    branches += fmt::format("    {}) options='{}' ;;\n", pattern(commands, *command),
                            fmt::join(spellings(*command), " "));
  }
  return fmt::format(kBash, branches, command_names(commands));
}

std::string zsh_completion(const std::vector<Usage>& commands) {
  std::string summaries;
  for (const Usage& command : commands) {
    summaries += fmt::format("  '{}:{}'\n", command.name, escaped(command.summary, {kApostrophe}));
  }
  std::string branches;
  for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
    branches += fmt::format("  {}) _arguments -S '--help[Show help]'", pattern(commands, *command));
    for (const Option& option : command->options) {
      for (const std::string& name : spellings(option)) {
        branches += fmt::format(" \\\n    '*{}[{}]{}'", name,
                                escaped(option.help, {kApostrophe, kBackslash, {'[', "\\["}, {']', "\\]"}}),
                                zsh_value(option));
      }
    }
    branches += " \\\n    '*:file:_files' ;;\n";
  }
  return fmt::format(kZsh, summaries, branches);
}

std::string fish_completion(const std::vector<Usage>& commands) {
  std::string script;
  for (const Usage& command : commands) {
    script += fmt::format("complete -c profilt -n __fish_use_subcommand -a {} -d '{}'\n", command.name,
                          escaped(command.summary, {kApostrophe, kBackslash}));
    const std::string condition = &command == &commands.front()
                                      ? "not __fish_seen_subcommand_from " + command_names(commands, 1)
                                      : "__fish_seen_subcommand_from " + std::string(command.name);
    for (const Option& option : command.options) {
      if (option.names.empty()) continue;
      script += fmt::format("complete -c profilt -n '{}'{}\n", condition, fish_option(option));
    }
  }
  return script;
}

}  // namespace profilt::cli
