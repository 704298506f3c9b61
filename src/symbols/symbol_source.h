#pragma once

#include <functional>
#include <string>

#include "symbols/symbol.h"

namespace profilt {

/// A source's account of one library, for the user. Both are empty if it had no business with the library.
struct SourceReport {
  std::string origin;   ///< Where symbols were read from.
  std::string problem;  ///< Why none were, or with an origin what was lost; and what to do.
};

/// One way from addresses to symbols. Fills `lookup.symbols` only with what is certainly from the recorded
/// binary. May also throw Error for a problem.
using SymbolSource = std::function<SourceReport(Lookup& lookup)>;

/// Whether `path` leads to a regular file.
bool is_file(const std::string& path);

/// Whether the file is a binary that only samply can read.
bool is_foreign(const std::string& path);

/// Compares hexadecimal identifiers, whatever their letter case.
bool same_id(const std::string& a, const std::string& b);

/// Gives a file of Rust's own library the name that samply does, by which the viewer can fetch it:
/// /rustc/HASH/PATH becomes git:github.com/rust-lang/rust:PATH:HASH, and
/// HOME/.cargo/registry/src/REGISTRY/CRATE/PATH becomes cargo:REGISTRY:CRATE:PATH. Other paths stay as they
/// are.
std::string portable_source_path(std::string path);

/// For a binary without a build id, whose id hashes only one page: throws Error if it may have been rebuilt.
void check_not_newer(const std::string& path, const Lookup& lookup);

}  // namespace profilt
