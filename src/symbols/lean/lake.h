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

/// For each module that a program links, as "A/B", the hash of its object. Empty if that is not known.
using LinkedObjects = std::map<std::string, std::string, std::less<>>;

LinkedObjects linked_objects(const std::filesystem::path& program);

/// The toolchain that linked `program`, or an empty path.
std::filesystem::path linking_toolchain(const std::filesystem::path& program);

struct Package {
  std::string name;  ///< Empty if unknown.
  std::filesystem::path root;
};

/// The package at `root`, and then its dependencies.
std::vector<Package> packages_at(const std::filesystem::path& root);

}  // namespace profilt::lean
