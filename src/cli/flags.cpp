#include "cli/flags.h"

#include <filesystem>
#include <sstream>

#include "demangle/demangler.h"

namespace profilt::cli {

std::vector<Option> NameFlags::options() {
  return {
      {"--raw", "", "Print every component of Lean names, without folding suffixes", &chosen_.raw},
      {"--compat", "", "Behave as Lean's Python scripts do: Lean only, no symbolication", &chosen_.compat},
      {"--lang", "LIST", "Demangle only these of lean,jvm,cpp,rust,d", &chosen_.languages},
      {"--return-types", "", "Show the return types of JVM methods", &chosen_.return_types},
  };
}

DemangleOptions NameFlags::resolve() const {
  DemangleOptions options = chosen_;
  options.languages.clear();
  for (const std::string& list : chosen_.languages) {
    std::istringstream items(list + ',');
    for (std::string language; std::getline(items, language, ',');) options.languages.push_back(language);
  }
  try {
    const Demangler check(options);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  return options;
}

std::vector<Option> SymbolFlags::options() {
  return {
      {"--symbol-dir", "DIR", "Look here for binaries and debug files; may be repeated",
       &chosen_.directories},
      {"--server", "URL", "Ask this samply symbol server first", &chosen_.server},
      {"--no-symbolicate", "", "Leave addresses as they are", &disabled_},
  };
}

SymbolOptions SymbolFlags::resolve() const {
  for (const std::string& directory : chosen_.directories) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(directory, ignored)) {
      throw UsageError("--symbol-dir: " + directory + " is not a directory");
    }
  }
  if (!chosen_.server.empty() && !chosen_.server.starts_with("http://") &&
      !chosen_.server.starts_with("https://")) {
    throw UsageError("--server takes a URL such as http://127.0.0.1:3000/TOKEN, not " + chosen_.server);
  }
  SymbolOptions options = chosen_;
  options.enabled = !disabled_;
  return options;
}

std::vector<Option> join(std::initializer_list<std::vector<Option>> groups) {
  std::vector<Option> all;
  for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

}  // namespace profilt::cli
