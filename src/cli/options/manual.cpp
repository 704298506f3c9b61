#include "cli/options/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <utility>

#include "cli/options/parser.h"

namespace profilt::cli {
namespace {

constexpr std::string_view kPurpose = "make samply and Firefox Profiler recordings readable";

constexpr std::string_view kManPage = R"(.TH PROFILT 1 "" "profilt {}" "User Commands"
.SH NAME
profilt \- {}
.SH SYNOPSIS
{}.B profilt \-\-version
.SH DESCRIPTION
profilt resolves the addresses in a profile, demangles its names, and leaves the rest alone.
With no command, it does
.BR {} .
.SH COMMANDS
{}.SH EXIT STATUS
0 if all is done, 1 if an input failed, 2 for bad usage.
.SH SEE ALSO
.BR samply (1),
.BR c++filt (1),
.BR perf (1)
)";

/// "-o, --output FILE"
std::string label(const Option& option) {
  std::string text = fmt::to_string(fmt::join(spellings(option), ", "));
  if (!text.empty() && !option.value.empty()) text += ' ';
  return text += option.value;
}

/// A label, and beside it a text wrapped to fit 80 columns.
std::string row(std::string_view left, std::string_view text) {
  constexpr std::size_t kIndent = 24;
  constexpr std::size_t kWidth = 80;
  std::string done;
  std::string line = fmt::format("  {:<{}} ", left, kIndent - 3);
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
    text += fmt::format("  # {}\n  {}\n", example.purpose, example.command);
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

std::string man_section(const Usage& command) {
  std::string text = fmt::format(".SS {}\n{}", command.name, roff(std::string(command.summary) + '.'));
  for (const Option& option : command.options) {
    text += fmt::format(".TP\n.B\n{}{}", roff(label(option)), roff(option.help));
  }
  for (const Example& example : command.examples) {
    text += fmt::format(".PP\n{}.RS\n.EX\n{}.EE\n.RE\n", roff(std::string(example.purpose) + ':'),
                        roff(example.command));
  }
  return text;
}

}  // namespace

std::string command_help(const Usage& usage) {
  return fmt::format("{}.\n\nUsage: profilt {} {}\n\n{}", usage.summary, usage.name, usage.synopsis,
                     options_and_examples(usage));
}

std::string program_help(const std::vector<Usage>& commands) {
  constexpr std::string_view kHelp = R"(profilt: {}.

Usage: profilt {}
       profilt COMMAND ...    (see profilt COMMAND --help)
       profilt --version

Commands:
{}
With no command, profilt does {}:
{})";
  std::string rows;
  for (const Usage& command : commands) rows += row(command.name, command.summary);
  const Usage& usual = commands.front();
  return fmt::format(kHelp, kPurpose, usual.synopsis, rows, usual.name, options_and_examples(usual));
}

std::string man_page(const std::vector<Usage>& commands) {
  std::string synopses;
  std::string sections;
  for (const Usage& command : commands) {
    synopses += fmt::format(".B profilt {}\n{}.br\n", command.name, roff(command.synopsis));
    sections += man_section(command);
  }
  return fmt::format(kManPage, PROFILT_VERSION, kPurpose, synopses, commands.front().name, sections);
}

}  // namespace profilt::cli
