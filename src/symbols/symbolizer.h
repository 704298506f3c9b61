#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "format/profile_file.h"
#include "profilt/rewrite.h"
#include "symbols/elf.h"
#include "symbols/local_samply.h"
#include "symbols/server.h"

namespace profilt {

/// Resolves the addresses of profiles. Threads may share one, and with it the libraries that it has loaded.
class Symbolizer {
 public:
  /// With `names.compat` it does nothing, like the scripts that this stands in for.
  Symbolizer(SymbolOptions options, const DemangleOptions& names);

  /// Whether the profile, which is stored at `path` if anywhere, is fresh or the user has offered symbols for
  /// it.
  [[nodiscard]] bool wants(const Summary& summary, const std::string& path) const;

  /// Gives each address the best that any source has for it. Trouble with a library is only reported.
  std::map<std::uint32_t, SourceReport> resolve(Lookups& lookups, const std::string& path);

  /// What even a user who asked for quiet should hear, or "".
  [[nodiscard]] std::string warning() const;

  /// What to do about addresses that were not resolved.
  [[nodiscard]] std::string advice(const Summary& summary) const;

 private:
  [[nodiscard]] std::vector<SymbolSource> sources_for(const Lookups& lookups, const std::string& path);

  SymbolOptions options_;
  SymbolSource elf_;
  LocalSamply samply_;
  std::optional<SymbolServer> server_;
};

}  // namespace profilt
