#pragma once

// A compiled program and raw profiles of it, for tests of symbolication.

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/profiles.h"
#include "symbols/elf.h"

#define NEEDS_ELF() SKIP_UNLESS(profilt::have_elfutils(), "built without elfutils")

namespace profilt::test {

/// What `command` prints. Throws if it fails.
std::string output_of(const std::vector<std::string>& command);

/// A raw profile with a frame for each address, each called by the one before, and a sample and a marker in
/// the last. It has two such threads.
nlohmann::json raw_profile(const nlohmann::json& lib, const std::vector<unsigned>& addresses, int version);

/// testdata/busy.cpp, compiled.
struct Program {
  explicit Program(const std::vector<std::string>& flags = {"-g"});

  [[nodiscard]] nlohmann::json profile(const std::vector<unsigned>& addresses, int version = 49) const;

  /// Rewrites to `out`, and returns the notes.
  std::string symbolicate(const nlohmann::json& raw, const SymbolOptions& symbols = {}) const;

  TempDir dir;
  std::string path = dir / "busy";
  std::string out = dir / "out.json";
  unsigned call = 0;  ///< An address in `inner`, inlined in `middle`, inlined in `l_Busy_work___boxed`.
};

/// The weights of a profile of `Program::call`, from symbol tables alone and with DWARF.
Weights work_alone();
Weights work_with_inlines();

}  // namespace profilt::test
