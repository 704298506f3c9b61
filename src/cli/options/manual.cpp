#include "cli/options/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <sstream>
#include <utility>

#include "cli/options/parser.h"
#include "views/markup.h"

namespace profilt::cli {
namespace {

constexpr std::string_view kPurpose = "make samply and Firefox Profiler recordings readable";

constexpr Example kCommonJobs[] = {
    {"profilt profile.json.gz -o readable.json.gz", "Make a recording readable"},
    {"profilt serve profile.json.gz", "Open it in the Firefox Profiler"},
    {"profilt top profile.json.gz", "List its hottest functions"},
    {"profilt big.json.gz -o small.json.gz --range 12s..20s --no-markers", "Cut out eight seconds"},
    {"profilt profile.json.gz -o public.json.gz --scrub --max-size 25M", "Make a copy to share"},
    {"profilt top after.json.gz --base before.json.gz", "Compare two runs"},
};

constexpr std::string_view kManPage = R"(.TH PROFILT 1 "" "profilt {}" "User Commands"
.SH NAME
profilt \- {}
.SH SYNOPSIS
{}.B profilt \-\-version
.SH DESCRIPTION
profilt resolves the addresses in a profile, demangles its names, and leaves the rest alone.
With no command, it does
.BR {} .
.SH COMMON JOBS
{}.SH COMMANDS
{}.SH EXIT STATUS
0 if all is done, 1 if an input failed, 2 for bad usage, 3 if the limit of \-\-fail\-over was passed.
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

struct Section {
  std::string_view heading;
  std::vector<Option> options;
};

/// A command's own options come first, and the others in the order in which their headings first appear.
std::vector<Section> sections_of(const Usage& usage) {
  std::vector<Section> sections{{"Options"}};
  for (const Option& option : usage.options) {
    auto section = option.heading.empty() ? sections.begin()
                                          : std::ranges::find(sections, option.heading, &Section::heading);
    if (section == sections.end()) section = sections.insert(section, {option.heading});
    section->options.push_back(option);
  }
  sections.front().options.push_back({"-h,--help", "", "Show this help"});
  return sections;
}

std::string option_rows(const Usage& usage) {
  std::string text;
  for (const Section& section : sections_of(usage)) {
    text += fmt::format("\n{}:\n", section.heading);
    for (const Option& option : section.options) text += row(label(option), option.help);
  }
  return text;
}

std::string example_rows(std::span<const Example> examples) {
  std::string text;
  for (const Example& example : examples)
    text += fmt::format("  # {}\n  {}\n", example.purpose, example.command);
  return text;
}

std::string roff(std::string_view text) {
  return "\\&" + escaped(text, {{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}}) + '\n';
}

std::string man_examples(std::span<const Example> examples) {
  std::string text;
  for (const Example& example : examples) {
    text += fmt::format(".PP\n{}.RS\n.EX\n{}.EE\n.RE\n", roff(std::string(example.purpose) + ':'),
                        roff(example.command));
  }
  return text;
}

std::string man_section(const Usage& command) {
  std::string text = fmt::format(".SS {}\n{}{}", command.name, roff(std::string(command.summary) + '.'),
                                 man_examples(command.examples));
  for (const Section& section : sections_of(command)) {
    text += ".PP\n.I\n" + roff(section.heading);
    for (const Option& option : section.options)
      text += fmt::format(".TP\n.B\n{}{}", roff(label(option)), roff(option.help));
  }
  return text;
}

}  // namespace

std::string command_help(const Usage& usage) {
  return fmt::format("{}.\n\nUsage: profilt {} {}\n\nExamples:\n{}{}", usage.summary, usage.name,
                     usage.synopsis, example_rows(usage.examples), option_rows(usage));
}

std::string program_help(const std::vector<Usage>& commands) {
  constexpr std::string_view kHelp = R"(profilt: {}.

Usage: profilt {}
       profilt COMMAND ...    (see profilt COMMAND --help)
       profilt --version

Common jobs:
{}
Commands:
{}
With no command, profilt does {}, and takes these.
{})";
  std::string rows;
  for (const Usage& command : commands) rows += row(command.name, command.summary);
  const Usage& usual = commands.front();
  return fmt::format(kHelp, kPurpose, usual.synopsis, example_rows(kCommonJobs), rows, usual.name,
                     option_rows(usual));
}

std::string man_page(const std::vector<Usage>& commands) {
  std::string synopses;
  std::string sections;
  for (const Usage& command : commands) {
    synopses += fmt::format(".B profilt {}\n{}.br\n", command.name, roff(command.synopsis));
    sections += man_section(command);
  }
  return fmt::format(kManPage, PROFILT_VERSION, kPurpose, synopses, commands.front().name,
                     man_examples(kCommonJobs), sections);
}

}  // namespace profilt::cli
