#pragma once

#include <cstdint>
#include <optional>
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

/// Which part of a profile to keep. Every condition must hold, and a list holds if any of its entries does.
/// Expressions are in RE2's syntax, and a function matches by its readable name, its file or its library.
struct SelectOptions {
  std::vector<std::string> threads;  ///< Expressions for the names of threads.
  std::vector<std::string> tids;
  std::vector<std::string> pids;
  /// Keeps `from_ms <= t < to_ms`, where 0 is the start of the viewer's timeline.
  std::optional<double> from_ms;
  std::optional<double> to_ms;
  std::vector<std::string> focus;   ///< Keeps the samples that pass through a matching function.
  std::vector<std::string> ignore;  ///< Drops those that do.
  std::vector<std::string> hide;    ///< Removes matching frames, and a sample that has no others.
  bool hide_runtime = false;        ///< Charges Lean's runtime, the allocator and GMP to their callers.
  /// Expressions for the names of interval markers. Keeps the samples that lie within one of their thread.
  std::vector<std::string> during = {};
  /// Charges the system's libraries, standard libraries and dependencies to their callers.
  bool hide_system = false;

  bool operator==(const SelectOptions&) const = default;
};

/// Changes to the structure of a processed profile, from version 41 on.
struct EditOptions {
  /// Drops unused and repeated rows, empty threads and spacing. Every other edit, and any selection, implies
  /// it.
  bool minify = false;
  /// Writes format 70 if the input is older.
  bool upgrade = false;
  bool no_markers = false;
  std::vector<std::string> drop_markers;  ///< Expressions for the names or types of markers.
  double min_marker_ms = 0;               ///< Drops shorter intervals.
  bool merge_threads = false;             ///< Joins the threads of each process.
  bool scrub = false;                     ///< Removes all text that is not known to be harmless.
  std::vector<std::string> redact;        ///< Expressions whose matches are blacked out in any text.
  /// Gives up the least it can until the output has at most this many bytes. 0 means no limit.
  std::uint64_t max_size = 0;
  /// With `scrub`: expressions for the names or types of markers that keep their text, less paths and URLs.
  std::vector<std::string> scrub_keep = {};
  /// Lean's own trace of the recorded run. Each sample gets its declaration and tactics at the root of its
  /// stack.
  std::string lean_trace = {};
  /// For the declarations' lines: the file that Lean checked, or roots of modules to look for it in.
  std::vector<std::string> lean_sources = {};
};

/// How Lean's functions get the file and line of their declarations, from the `.ilean` files of a build.
struct SourceOptions {
  bool enabled = true;
  /// Roots of packages or of a toolchain, besides those above the recorded binaries and the current
  /// directory.
  std::vector<std::string> directories;
  /// Otherwise a profile gets them only along with new symbols, or if `directories` has any.
  bool always = false;
};

struct RewriteOptions {
  /// With `compat` set, addresses stay as they are.
  DemangleOptions names;
  SymbolOptions symbols;
  /// Of gzip output, from 1 (fastest) to 9 (smallest).
  int level = 1;
  /// 0 means one a core. The output does not depend on it.
  int threads = 0;
  SelectOptions select = {};
  EditOptions edit = {};
  SourceOptions sources = {};
};

struct RewriteResult {
  /// How many entries of the string tables were demangled.
  std::uint64_t names = 0;
  /// How many addresses were resolved.
  std::uint64_t addresses = 0;
  /// Lines for the user: where each library's symbols came from, and what was left as it is.
  std::vector<std::string> notes;
  /// How many addresses in libraries still have no name.
  std::uint64_t unresolved = 0;
  /// The sizes of the input and the output, as they are stored.
  std::uint64_t bytes_before = 0;
  std::uint64_t bytes_after = 0;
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
