#include "cli/options/flags.h"

#include <fmt/format.h>

#include <filesystem>
#include <sstream>

#include "cli/options/quantities.h"
#include "cli/terminal.h"
#include "demangle/demangler.h"
#include "rewrite/editor.h"

namespace profilt::cli {
namespace {

constexpr std::string_view kLookingUp = "Symbols and sources";

void check_directories(std::string_view option, const std::vector<std::string>& directories) {
  for (const std::string& directory : directories) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(directory, ignored))
      throw UsageError(fmt::format("{}: {} is not a directory", option, directory));
  }
}

}  // namespace

std::vector<Option> NameFlags::options() {
  return under(
      "Names",
      {{"--raw", "", "Print every component of Lean names, without folding suffixes", &chosen_.raw},
       {"--indices", "", "Number Lean's literals and specialisations, so that no two print alike",
        &chosen_.indices},
       {"--compat", "", "Behave as Lean's Python scripts do: Lean only, no symbolication", &chosen_.compat},
       {"--lang", "LIST", "Demangle only these of lean,jvm,cpp,rust,d,ocaml,scala", &chosen_.languages},
       {"--return-types", "", "Show the return types of JVM methods", &chosen_.return_types}});
}

DemangleOptions NameFlags::resolve() const {
  DemangleOptions options = chosen_;
  options.languages.clear();
  for (const std::string& list : chosen_.languages) {
    std::istringstream items(list + ',');
    for (std::string language; std::getline(items, language, ',');) options.languages.push_back(language);
  }
  as_usage([&] { return Demangler(options); });
  return options;
}

std::vector<Option> SymbolFlags::options() {
  return under(kLookingUp, {{"--symbol-dir", "DIR", "Look here for binaries and debug files; may be repeated",
                             &chosen_.directories},
                            {"--server", "URL", "Ask this samply symbol server first", &chosen_.server},
                            {"--no-symbolicate", "", "Leave addresses as they are", &disabled_}});
}

SymbolOptions SymbolFlags::resolve() const {
  check_directories("--symbol-dir", chosen_.directories);
  if (!chosen_.server.empty() && !chosen_.server.starts_with("http://") &&
      !chosen_.server.starts_with("https://")) {
    throw UsageError("--server takes a URL such as http://127.0.0.1:3000/TOKEN, not " + chosen_.server);
  }
  SymbolOptions options = chosen_;
  options.enabled = !disabled_;
  return options;
}

std::vector<Option> SourceFlags::options() {
  return under(kLookingUp,
               {{"--source-dir", "DIR",
                 "Where sources are, or the root of a Lean package or toolchain; may be repeated",
                 &chosen_.directories},
                {"--no-sources", "", "Look for no sources", &disabled_},
                {"--lean-trace", "FILE", "Give each sample its theorem, from Lean's trace of the same run",
                 &lean_trace_, false, true}});
}

SourceOptions SourceFlags::resolve() const {
  check_directories("--source-dir", chosen_.directories);
  return {!disabled_, chosen_.directories};
}

EditOptions SourceFlags::with_trace(EditOptions edit) const {
  edit.lean_trace = lean_trace_;
  edit.lean_sources = shown_directories(resolve());
  return edit;
}

std::vector<std::string> shown_directories(const SourceOptions& sources) {
  if (!sources.enabled) return {};
  return sources.directories.empty() ? std::vector<std::string>{"."} : sources.directories;
}

std::vector<Option> SelectFlags::options() {
  return under(
      "Selecting",
      {{"--thread", "REGEX", "Keep only threads with a matching name", &chosen_.threads},
       {"--tid", "ID", "Keep only this thread; may be repeated", &chosen_.tids},
       {"--pid", "ID", "Keep only this process; may be repeated", &chosen_.pids},
       {"--range", "FROM..TO", "Keep only this time, such as 1.5s..2s, 200ms.. or ..10", &range_},
       {"--during", "REGEX", "Keep only samples within a matching interval marker of their thread",
        &chosen_.during},
       {"--focus", "REGEX", "Keep only samples that pass through a matching function", &chosen_.focus},
       {"--ignore", "REGEX", "Drop samples that pass through a matching function", &chosen_.ignore},
       {"--hide", "REGEX", "Charge matching functions to their callers", &chosen_.hide},
       {"--hide-runtime", "", "Charge Lean's runtime, the allocator and GMP to their callers",
        &chosen_.hide_runtime},
       {"--hide-system", "", "Charge system and standard libraries, and dependencies, to their callers",
        &chosen_.hide_system}});
}

SelectOptions SelectFlags::resolve() const {
  SelectOptions options = chosen_;
  if (!range_.empty()) {
    const std::size_t dots = range_.find("..");
    if (dots == std::string::npos || range_ == ".." || range_.find("...") != std::string::npos) {
      throw UsageError("--range takes FROM..TO, such as 1.5s..2s, 200ms.. or ..10, not '" + range_ + "'");
    }
    if (dots > 0) options.from_ms = parse_duration("--range", range_.substr(0, dots));
    if (dots + 2 < range_.size()) options.to_ms = parse_duration("--range", range_.substr(dots + 2));
  }
  return as_usage([&] { return Selection(options); }).options;
}

std::string SelectFlags::describe() const {
  std::string text;
  SelectFlags given = *this;
  for (const Option& option : given.options()) {
    const std::string name = ' ' + std::string(option.names);
    if (const auto* flag = std::get_if<bool*>(&option.target); flag != nullptr && **flag) text += name;
    if (const auto* value = std::get_if<std::string*>(&option.target); value != nullptr && !(*value)->empty())
      text += name + ' ' + **value;
    if (const auto* values = std::get_if<std::vector<std::string>*>(&option.target)) {
      for (const std::string& value : **values) text.append(name).append(" ").append(value);
    }
  }
  return text.erase(0, 1);
}

std::vector<Option> RewriteFlags::options() {
  return join(
      {select_.options(),
       under("Sharing",
             {{"--scrub", "", "Remove all text that is not known to be harmless", &edit_.scrub},
              {"--scrub-keep", "REGEX", "Keep the text of markers with a matching name or type",
               &edit_.scrub_keep},
              {"--redact", "REGEX", "Black out matches in any text", &edit_.redact},
              {"--max-size", "SIZE", "Give up the least that makes the file fit, such as 50M", &max_size_}}),
       under(
           "Shrinking",
           {{"--minify", "", "Drop unused and repeated rows, empty threads and spacing", &edit_.minify},
            {"--upgrade", "", "Write format 70 if the input is older, which is far smaller", &edit_.upgrade},
            {"--no-markers", "", "Drop all markers", &edit_.no_markers},
            {"--drop-markers", "REGEX", "Drop markers with a matching name or type", &edit_.drop_markers},
            {"--min-marker", "DURATION", "Drop interval markers shorter than this, such as 1ms",
             &min_marker_},
            {"--merge-threads", "", "Join the threads of each process; in merge, all threads",
             &edit_.merge_threads}}),
       names_.options(), symbols_.options(), sources_.options()});
}

RewriteOptions RewriteFlags::resolve() const {
  RewriteOptions options{.names = names_.resolve(),
                         .symbols = symbols_.resolve(),
                         .select = select_.resolve(),
                         .edit = sources_.with_trace(edit_),
                         .sources = sources_.resolve()};
  if (!min_marker_.empty()) {
    options.edit.min_marker_ms = parse_duration("--min-marker", min_marker_);
    options.edit.minify = true;
  }
  if (!max_size_.empty()) options.edit.max_size = parse_size("--max-size", max_size_);
  as_usage([&] { return PassOptions(options.select, options.edit); });
  return options;
}

Option jobs_option(int& jobs) {
  return {"-j,--jobs", "N", "Use this many threads (default: one a core)", Number{&jobs, 1, 1024}};
}

Option quiet_option() { return {"-q,--quiet", "", "Report only failures", &quiet}; }

std::vector<Option> under(std::string_view heading, std::vector<Option> options) {
  for (Option& option : options) option.heading = heading;
  return options;
}

std::vector<Option> join(std::initializer_list<std::vector<Option>> groups) {
  std::vector<Option> all;
  for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

}  // namespace profilt::cli
