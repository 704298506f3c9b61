#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "profilt/demangle.h"
#include "profilt/error.h"

namespace profilt {

/// How the addresses of a fresh recording become names.
struct SymbolOptions {
  bool enabled = true;
  /// Searched for binaries and debug files before the paths that the profile records.
  std::vector<std::string> directories;
  /// The URL of a samply symbol server, asked first. If empty, nothing leaves the machine.
  std::string server;
};

struct RewriteOptions {
  /// With `compat` set, addresses stay as they are.
  DemangleOptions names;
  SymbolOptions symbols;
  /// Of gzip output, from 1 (fastest) to 9 (smallest).
  int level = 1;
  /// 0 means one a core. The output does not depend on it.
  int threads = 0;
};

struct RewriteResult {
  /// How many entries of the string tables were demangled.
  std::uint64_t names = 0;
  /// How many addresses were resolved.
  std::uint64_t addresses = 0;
  /// Lines for the user: where each library's symbols came from, and what was left as it is.
  std::vector<std::string> notes;
};

/// Reads the profile `input`, plain or gzipped, and writes it with readable names to `output`, gzipped if
/// that ends in ".gz". "-" is stdin or stdout, and `output` may be `input`:
///
///     profilt::rewrite("profile.json.gz", "readable.json.gz");
///
/// Throws Error, and then an output file is as it was before. Thread-safe; installs no signal handler.
RewriteResult rewrite(const std::string& input, const std::string& output,
                      const RewriteOptions& options = {});

}  // namespace profilt
