#include "cli/manual.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "cli/parser.h"

namespace profilt::cli {
namespace {

constexpr std::string_view kPurpose = "make samply and Firefox Profiler recordings readable";

/// "-o, --output FILE"
std::string label(const Option& option) {
  std::string text;
  for (const std::string& name : spellings(option)) text += (text.empty() ? "" : ", ") + name;
  if (!text.empty() && !option.value.empty()) text += ' ';
  return text += option.value;
}

/// A label, and beside it a text wrapped to fit 80 columns.
std::string row(std::string_view left, std::string_view text) {
  constexpr std::size_t kIndent = 24;
  constexpr std::size_t kWidth = 80;
  std::string done;
  std::string line = "  " + std::string(left) + ' ';
  line.resize(std::max(line.size(), kIndent), ' ');
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    if (line.size() + 1 + word.size() > kWidth) done += std::exchange(line, std::string(kIndent, ' ')) + '\n';
    line += ' ' + word;
  }
  return done + line + '\n';
}

std::string options_and_examples(const Usage& usage) {
  std::string text;
  for (const Option& option : usage.options) text += row(label(option), option.help);
  text += row("-h, --help", "Show this help") + "\nExamples:\n";
  for (const Example& example : usage.examples) {
    text += "  # " + std::string(example.purpose) + "\n  " + std::string(example.command) + '\n';
  }
  return text;
}

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
  }
  return escaped + '\n';
}

}  // namespace

std::string command_help(const Usage& usage) {
  std::ostringstream text;
  text << usage.summary << ".\n\nUsage: profilt " << usage.name << ' ' << usage.synopsis << "\n\n"
       << options_and_examples(usage);
  return text.str();
}

std::string program_help(const std::vector<Usage>& commands) {
  std::ostringstream text;
  text << "profilt: " << kPurpose << ".\n\nUsage: profilt " << commands.front().synopsis
       << "\n       profilt COMMAND ...    (see profilt COMMAND --help)\n       profilt "
          "--version\n\nCommands:\n";
  for (const Usage& command : commands) text << row(command.name, command.summary);
  text << "\nWith no command, profilt does " << commands.front().name << ":\n"
       << options_and_examples(commands.front());
  return text.str();
}

std::string man_page(const std::vector<Usage>& commands) {
  std::ostringstream page;
  page << ".TH PROFILT 1 \"\" \"profilt " PROFILT_VERSION "\" \"User Commands\"\n.SH NAME\nprofilt \\- "
       << kPurpose << "\n.SH SYNOPSIS\n";
  for (const Usage& command : commands) {
    page << ".B profilt " << command.name << '\n' << roff(command.synopsis) << ".br\n";
  }
  page << ".B profilt \\-\\-version\n.SH DESCRIPTION\n"
       << "profilt resolves the addresses in a profile, demangles its names, and leaves the rest alone.\n"
       << "With no command, it does\n.BR " << commands.front().name << " .\n.SH COMMANDS\n";
  for (const Usage& command : commands) {
    page << ".SS " << command.name << '\n' << roff(std::string(command.summary) + '.');
    for (const Option& option : command.options)
      page << ".TP\n.B\n" << roff(label(option)) << roff(option.help);
    for (const Example& example : command.examples) {
      page << ".PP\n"
           << roff(std::string(example.purpose) + ':') << ".RS\n.EX\n"
           << roff(example.command) << ".EE\n.RE\n";
    }
  }
  page << ".SH EXIT STATUS\n0 if all is done, 1 if an input failed, 2 for bad usage.\n"
       << ".SH SEE ALSO\n.BR samply (1),\n.BR c++filt (1),\n.BR perf (1)\n";
  return page.str();
}

}  // namespace profilt::cli
