#pragma once

// What Lake, Lean's build tool, leaves in a package. A file that is missing or unknown says nothing.

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace profilt::lean {

/// Of a text file, as 16 hexadecimal digits.
std::string lake_hash(std::string_view text);

/// What went into one file of a build.
struct Trace {
  explicit Trace(const std::filesystem::path& path);

  /// The first input whose path ends so, with its hash; null if there is none.
  [[nodiscard]] const std::pair<std::string, std::string>* input(std::string_view ending) const;

  std::vector<std::pair<std::string, std::string>> inputs;
  std::string output;  ///< The hash of the file, or of a module's C code.
};

/// Where a package or a toolchain keeps what was built from it.
struct Package {
  std::string name;  ///< Empty if unknown.
  std::filesystem::path root;
  std::filesystem::path modules;  ///< The folder of its .ilean files.
  std::filesystem::path objects;
  std::vector<std::filesystem::path> binaries;
  bool is_toolchain = false;

  [[nodiscard]] bool is_built() const;

  /// Its program or library that is called as the file at `path` is, or an empty path.
  [[nodiscard]] std::filesystem::path binary_like(const std::filesystem::path& path) const;
};

bool has_lakefile(const std::filesystem::path& root);

/// A lakefile may compute its `buildDir`. Then one of the `recorded` binaries may show it.
Package package_at(const std::filesystem::path& root,
                   const std::vector<std::filesystem::path>& recorded = {});

/// `first`, and then its dependencies, with their names.
std::vector<Package> with_dependencies(Package first);

/// For each module of `package` that `program` links, as "A/B", the hash of its object. Empty if that is not
/// known.
using LinkedObjects = std::map<std::string, std::string, std::less<>>;
LinkedObjects linked_objects(const Trace& program, const Package& package);

/// The toolchain that linked `program`, or an empty path.
std::filesystem::path linking_toolchain(const std::filesystem::path& program);

}  // namespace profilt::lean
