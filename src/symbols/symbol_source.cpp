#include "symbols/symbol_source.h"

#include <fmt/format.h>
#include <strings.h>

#include <re2/re2.h>
#include <algorithm>
#include <filesystem>
#include <fstream>

#include "os/file.h"
#include "symbols/elf.h"

namespace profilt {

namespace fs = std::filesystem;

bool is_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_foreign(const std::string& path) {
#ifdef __APPLE__
  if (!is_file(path)) return path.starts_with("/usr/lib/") || path.starts_with("/System/");  // dyld's cache.
#endif
  if (!is_file(path)) return false;
  std::string magic(4, '\0');
  std::ifstream(path, std::ios::binary).read(magic.data(), 4);
  if (magic == "\177ELF") return !have_elfutils();
  return magic.starts_with("MZ") || magic.ends_with("\xfa\xed\xfe") || magic.starts_with("\xca\xfe\xba");
}

bool same_id(const std::string& a, const std::string& b) { return strcasecmp(a.c_str(), b.c_str()) == 0; }

std::string portable_source_path(std::string path) {
  if (!path.starts_with("/rustc/") && path.find(".cargo") == std::string::npos) return path;
  static const RE2 rust(R"(/rustc/([^/]+)/+([^/].*))");
  static const RE2 crate(R"(.+?/\.cargo/registry/src/([^/]+)/([^/]+-[^/]*)/(.+))");
  std::string plain = path;
  std::replace(plain.begin(), plain.end(), '\\', '/');
  std::string origin;
  std::string version;
  std::string file;
  if (RE2::FullMatch(plain, rust, &version, &file))
    return fmt::format("git:github.com/rust-lang/rust:{}:{}", file, version);
  if (RE2::FullMatch(plain, crate, &origin, &version, &file))
    return fmt::format("cargo:{}:{}:{}", origin, version, file);
  return path;
}

void check_not_newer(const std::string& path, const Lookup& lookup) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return;
  const timespec time = modified(status);
  if (static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6 >
      lookup.loaded_at_ms) {
    throw Error(path + " has no build id and is newer than the recording, so it may have been rebuilt");
  }
}

}  // namespace profilt
