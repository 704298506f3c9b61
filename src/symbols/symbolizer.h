#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "format/profile_file.h"
#include "json/patch.h"
#include "profilt/rewrite.h"
#include "symbols/elf.h"
#include "symbols/local_samply.h"
#include "symbols/server.h"

namespace profilt {

struct Symbolication {
  json::Edits edits;  ///< To ProfileFile::json. Empty if nothing was resolved.
  std::uint64_t addresses = 0;
  std::vector<std::string> notes;
  std::string warning;  ///< What even a user who asked for quiet should hear.
};

/// Resolves the addresses of profiles. Threads may share one, and with it the libraries that it has loaded.
class Symbolizer {
 public:
  /// With `names.compat` it does nothing, like the scripts that this stands in for.
  Symbolizer(SymbolOptions options, const DemangleOptions& names);

  /// `path` is where the profile is stored, if anywhere. Reads nothing more of a profile that needs no
  /// symbols. Throws BadInput for damaged tables; trouble with a library is only noted.
  Symbolication run(ProfileFile& profile, const std::string& path);

  /// For a profile in which `run` resolved nothing: says that it holds addresses, and what to do.
  [[nodiscard]] std::string advice(const Summary& summary, bool only_addresses) const;

 private:
  Symbolication symbolicate(ProfileFile& profile, const std::string& path);
  [[nodiscard]] std::vector<SymbolSource> sources_for(const Recording& recording);

  SymbolOptions options_;
  ElfFiles elf_;
  LocalSamply samply_;
  std::optional<SymbolServer> server_;
};

}  // namespace profilt
