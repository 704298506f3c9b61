#include "cli/lean_command.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

namespace profilt::cli {
namespace {

namespace fs = std::filesystem;

bool is_program(const std::string& word, std::string_view name) { return fs::path(word).filename() == name; }

}  // namespace

LeanCommand::LeanCommand(std::vector<std::string> words) : words_(std::move(words)) {
  auto lean = words_.begin();
  bool is_lakes = false;
  if (is_program(*lean, "lake")) {
    lean = std::find_if(lean, words_.end(), [](const std::string& word) {
      return word == "env" || word == "lean" || word == "build" || word == "exe" || word == "test" ||
             word == "run";
    });
    is_lakes = lean != words_.end() && *lean == "lean";
    if (lean != words_.end() && *lean == "env") ++lean;
  }
  if (lean == words_.end() || !is_program(*lean, "lean")) return;
  const auto file = std::find_if(lean + 1, words_.end(), [](const std::string& word) {
    return word.ends_with(".lean") && !word.starts_with('-');
  });
  if (file != words_.end()) file_ = *file;
  options_at_ = static_cast<std::size_t>(lean - words_.begin()) + 1;
  if (is_lakes) {
    if (std::ranges::count(words_, "--") == 0) words_.emplace_back("--");
    options_at_ = static_cast<std::size_t>(std::ranges::find(words_, "--") - words_.begin()) + 1;
  } else if (options_at_ < words_.size() && words_[options_at_].starts_with('+')) {
    ++options_at_;  // elan's choice of a toolchain must come first.
  }
}

std::string LeanCommand::obstacle() const {
  const auto has = [&](std::string_view text) {
    return std::ranges::any_of(words_,
                               [&](const std::string& word) { return word.find(text) != std::string::npos; });
  };
  if (options_at_ == 0 || file_.empty()) {
    return "it needs 'lean FILE', 'lake env lean FILE' or 'lake lean FILE'. To find the slow file of a "
           "build, "
           "record without it and see 'profilt top --by process'";
  }
#ifndef __linux__
  return "only on Linux does samply record on the clock of Lean's trace";
#endif
  if (std::ranges::count(words_, "--run") > 0) return "it measures the checking of a file; leave out --run";
  if (has("trace.profiler.output") || has("trace.profiler.serve") || has("trace.profiler.useHeartbeats"))
    return "it chooses Lean's trace itself; of the trace.profiler options, give only the threshold";
  return "";
}

// Printing a span's terms takes long, so only slow spans are kept. But those of the classes that are switched
// on are all kept, and they name every declaration at little cost. pp.maxSteps would make printing quick, but
// it changes the user's messages too.
std::vector<std::string> LeanCommand::traced(const std::string& path) const {
  std::vector<std::string> words = words_;
  words.insert(
      words.begin() + static_cast<std::ptrdiff_t>(options_at_),
      {"-Dtrace.profiler=true", "-Dtrace.profiler.threshold=100", "-Dtrace.profiler.output=" + path,
       "-Dtrace.profiler.output.pp=true", "-Dweak.trace.Elab.command=true", "-Dweak.trace.Elab.async=true",
       "-Dweak.trace.Elab.definition.header=true", "-Dweak.trace.Kernel=true"});
  return words;
}

std::string module_of(const std::vector<std::string>& words) {
  if (words.empty() || !is_program(words.front(), "lean")) return "";
  // Lake names the module in this file.
  if (const auto option = std::ranges::find(words, "--setup"); words.end() - option > 1) {
    std::error_code missing;
    const auto setup = fs::is_regular_file(option[1], missing)
                           ? nlohmann::json::parse(std::ifstream(option[1]), nullptr, false)
                           : nlohmann::json();
    if (setup.contains("name") && setup["name"].is_string() && setup["name"] != "_unknown")
      return setup["name"];
  }
  return fs::path(LeanCommand(words).file()).stem();
}

}  // namespace profilt::cli
