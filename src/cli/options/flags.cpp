#include "cli/options/flags.h"

#include <fmt/format.h>

#include <filesystem>
#include <sstream>

#include "cli/options/parser.h"
#include "cli/options/quantities.h"
#include "cli/terminal.h"
#include "demangle/demangler.h"
#include "rewrite/editor.h"

namespace profilt::cli {
namespace {

/// `options`, listed under `heading`.
std::vector<Option> under(std::string_view heading, std::vector<Option> options) {
  for (Option& option : options) option.heading = heading;
  return options;
}

void check_directories(std::string_view option, const std::vector<std::string>& directories) {
  for (const std::string& directory : directories) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(directory, ignored))
      throw UsageError(fmt::format("{}: {} is not a directory", option, directory));
  }
}

void parse_range(const std::string& range, SelectOptions& select) {
  const std::size_t dots = range.find("..");
  if (dots == std::string::npos || range == ".." || range.find("...") != std::string::npos)
    throw UsageError("--range takes FROM..TO, such as 1.5s..2s, 200ms.. or ..10, not '" + range + "'");
  if (dots > 0) select.from_ms = parse_duration("--range", range.substr(0, dots));
  if (dots + 2 < range.size()) select.to_ms = parse_duration("--range", range.substr(dots + 2));
}

}  // namespace

Option ProfileFlags::jobs() {
  return {"-j,--jobs", "N", "Use this many threads (default: one a core)", Number{&chosen_.threads, 1, 1024}};
}

std::vector<Option> ProfileFlags::names() {
  DemangleOptions& style = chosen_.names;
  return under(
      "Names",
      {{"--raw", "", "Print every component of Lean names, without folding suffixes", &style.raw},
       {"--indices", "", "Number Lean's literals and specialisations, so that no two print alike",
        &style.indices},
       {"--compat", "", "Behave as Lean's Python scripts do: Lean only, no symbolication", &style.compat},
       {"--lang", "LIST", "Demangle only these of lean,jvm,cpp,rust,d,ocaml,scala", &style.languages},
       {"--return-types", "", "Show the return types of JVM methods", &style.return_types}});
}

std::vector<Option> ProfileFlags::symbols_and_sources() {
  return under("Symbols and sources",
               {{"--symbol-dir", "DIR", "Look here for binaries and debug files; may be repeated",
                 &chosen_.symbols.directories},
                {"--server", "URL", "Ask this samply symbol server first", &chosen_.symbols.server},
                {"--no-symbolicate", "", "Leave addresses as they are", &no_symbols_},
                {"--source-dir", "DIR",
                 "Where sources are, or the root of a Lean package or toolchain; may be repeated",
                 &chosen_.sources.directories},
                {"--no-sources", "", "Look for no sources", &no_sources_},
                {"--lean-trace", "FILE", "Give each sample its theorem, from Lean's trace of the same run",
                 &chosen_.edit.lean_trace, false, true}});
}

std::vector<Option> ProfileFlags::filters() {
  SelectOptions& select = chosen_.select;
  return under(
      "Selecting",
      {{"--thread", "REGEX", "Keep only threads with a matching name", &select.threads},
       {"--tid", "ID", "Keep only this thread; may be repeated", &select.tids},
       {"--pid", "ID", "Keep only this process; may be repeated", &select.pids},
       {"--range", "FROM..TO", "Keep only this time, such as 1.5s..2s, 200ms.. or ..10", &range_},
       {"--during", "REGEX", "Keep only samples within a matching interval marker of their thread",
        &select.during},
       {"--focus", "REGEX", "Keep only samples that pass through a matching function", &select.focus},
       {"--ignore", "REGEX", "Drop samples that pass through a matching function", &select.ignore},
       {"--hide", "REGEX", "Charge matching functions to their callers", &select.hide},
       {"--hide-runtime", "", "Charge Lean's runtime, the allocator and GMP to their callers",
        &select.hide_runtime},
       {"--hide-system", "", "Charge system and standard libraries, and dependencies, to their callers",
        &select.hide_system}});
}

Option ProfileFlags::scrub() {
  return {"--scrub", "", "Remove all text that is not known to be harmless", &chosen_.edit.scrub};
}

Option ProfileFlags::redact() {
  return {"--redact", "REGEX", "Black out matches in any text", &chosen_.edit.redact};
}

std::vector<Option> ProfileFlags::for_viewing() {
  return join({filters(), under("Sharing", {scrub(), redact()}), names(), symbols_and_sources()});
}

std::vector<Option> ProfileFlags::for_rewriting() {
  EditOptions& edit = chosen_.edit;
  return join(
      {filters(),
       under("Sharing",
             {scrub(),
              {"--scrub-keep", "REGEX", "Keep the text of markers with a matching name or type",
               &edit.scrub_keep},
              redact(),
              {"--max-size", "SIZE", "Give up the least that makes the file fit, such as 50M", &max_size_}}),
       under("Shrinking",
             {{"--minify", "", "Drop unused and repeated rows, empty threads and spacing", &edit.minify},
              {"--upgrade", "", "Write format 70 if the input is older, which is far smaller", &edit.upgrade},
              {"--no-markers", "", "Drop all markers", &edit.no_markers},
              {"--drop-markers", "REGEX", "Drop markers with a matching name or type", &edit.drop_markers},
              {"--min-marker", "DURATION", "Drop interval markers shorter than this, such as 1ms",
               &min_marker_},
              {"--merge-threads", "", "Join the threads of each process; in merge, all threads",
               &edit.merge_threads}}),
       names(), symbols_and_sources()});
}

DemangleOptions ProfileFlags::resolve_names() const {
  DemangleOptions options = chosen_.names;
  options.languages.clear();
  for (const std::string& list : chosen_.names.languages) {
    std::istringstream items(list + ',');
    for (std::string language; std::getline(items, language, ',');) options.languages.push_back(language);
  }
  as_usage([&] { return Demangler(options); });
  return options;
}

RewriteOptions ProfileFlags::resolve() const {
  RewriteOptions options = chosen_;
  options.names = resolve_names();
  check_directories("--symbol-dir", options.symbols.directories);
  const std::string& server = options.symbols.server;
  if (!server.empty() && !server.starts_with("http://") && !server.starts_with("https://"))
    throw UsageError("--server takes a URL such as http://127.0.0.1:3000/TOKEN, not " + server);
  if (!range_.empty()) parse_range(range_, options.select);
  check_directories("--source-dir", options.sources.directories);
  options.symbols.enabled = !no_symbols_;
  options.sources.enabled = !no_sources_;
  options.edit.lean_sources = shown_directories(options.sources);
  if (!min_marker_.empty()) {
    options.edit.min_marker_ms = parse_duration("--min-marker", min_marker_);
    options.edit.minify = true;
  }
  if (!max_size_.empty()) options.edit.max_size = parse_size("--max-size", max_size_);
  as_usage([&] { return PassOptions(options.select, options.edit); });
  return options;
}

std::string ProfileFlags::describe_filters() {
  std::string text;
  for (const Option& option : filters()) {
    const std::string name = ' ' + std::string(option.names);
    if (const auto* flag = std::get_if<bool*>(&option.target); flag != nullptr && **flag) text += name;
    for (const std::string& value : texts_given(option)) text.append(name).append(" ").append(value);
  }
  return text.erase(0, 1);
}

std::vector<std::string> shown_directories(const SourceOptions& sources) {
  if (!sources.enabled) return {};
  return sources.directories.empty() ? std::vector<std::string>{"."} : sources.directories;
}

Option quiet_option() { return {"-q,--quiet", "", "Report only failures", &quiet}; }

std::vector<Option> join(std::initializer_list<std::vector<Option>> groups) {
  std::vector<Option> all;
  for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

}  // namespace profilt::cli
