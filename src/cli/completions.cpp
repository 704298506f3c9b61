#include <sstream>

#include "cli/manual.h"
#include "cli/parser.h"

namespace profilt::cli {
namespace {

/// `text` with a backslash before each of `special`, and with no apostrophe to end a shell's quotation.
std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return result;
}

std::string command_names(const std::vector<Usage>& commands, std::size_t from = 0) {
  std::string names;
  for (std::size_t i = from; i < commands.size(); ++i) (names += i > from ? " " : "") += commands[i].name;
  return names;
}

/// The label of a `case` branch; the default command, written last, takes whatever is left.
std::string_view pattern(const std::vector<Usage>& commands, const Usage& command) {
  return &command == &commands.front() ? "*" : command.name;
}

}  // namespace

std::string bash_completion(const std::vector<Usage>& commands) {
  std::ostringstream script;
  script << "_profilt() {\n  local word=${COMP_WORDS[COMP_CWORD]} options\n  case ${COMP_WORDS[1]} in\n";
  for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
    script << "    " << pattern(commands, *command) << ") options='--help";
    for (const Option& option : command->options) {
      for (const std::string& name : spellings(option)) script << ' ' << name;
    }
    script << "' ;;\n";
  }
  script << "  esac\n  COMPREPLY=()\n  if [[ $word == -* ]]; then\n"
         << "    COMPREPLY=($(compgen -W \"$options\" -- \"$word\"))\n  elif ((COMP_CWORD == 1)); then\n"
         << "    local IFS=$' \\n'\n    COMPREPLY=($(compgen -W '" << command_names(commands)
         << "' -- \"$word\"))\n"
         << "    IFS=$'\\n'\n    COMPREPLY+=($(compgen -f -- \"$word\"))\n  fi\n}\n"
         << "complete -o default -o filenames -F _profilt profilt\n";
  return script.str();
}

std::string zsh_completion(const std::vector<Usage>& commands) {
  std::ostringstream script;
  script << "#compdef profilt\nlocal -a commands=(\n";
  for (const Usage& command : commands)
    script << "  '" << command.name << ':' << escaped(command.summary, "") << "'\n";
  script << ")\n((CURRENT == 2)) && _describe command commands\ncase $words[2] in\n";
  for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
    script << "  " << pattern(commands, *command) << ") _arguments -S '--help[Show help]'";
    for (const Option& option : command->options) {
      for (const std::string& name : spellings(option)) {
        script << " \\\n    '*" << name << '[' << escaped(option.help, "[]\\") << ']';
        if (!option.value.empty()) {
          script << ':' << option.value << ':'
                 << (option.value == "DIR"    ? "_files -/"
                     : option.value == "FILE" ? "_files"
                                              : " ");
        }
        script << '\'';
      }
    }
    script << " \\\n    '*:file:_files' ;;\n";
  }
  script << "esac\n";
  return script.str();
}

std::string fish_completion(const std::vector<Usage>& commands) {
  std::ostringstream script;
  for (const Usage& command : commands) {
    script << "complete -c profilt -n __fish_use_subcommand -a " << command.name << " -d '"
           << escaped(command.summary, "\\") << "'\n";
    const std::string condition = &command == &commands.front()
                                      ? "not __fish_seen_subcommand_from " + command_names(commands, 1)
                                      : "__fish_seen_subcommand_from " + std::string(command.name);
    for (const Option& option : command.options) {
      if (option.names.empty()) continue;
      script << "complete -c profilt -n '" << condition << '\'';
      for (const std::string& name : spellings(option)) {
        script << (name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1));
      }
      if (!option.value.empty()) script << (option.value == "FILE" || option.value == "DIR" ? " -r" : " -x");
      script << " -d '" << escaped(option.help, "\\") << "'\n";
    }
  }
  return script.str();
}

}  // namespace profilt::cli
