#include "symbols/elf.h"

#ifdef PROFILT_HAVE_ELFUTILS

#include <array>
#include <cstdio>
#include <filesystem>
#include <mutex>

#include "profilt/error.h"
#include "symbols/elf/debug_info.h"
#include "symbols/elf/elf_file.h"
#include "symbols/elf/symbol_table.h"
#include "symbols/elf/unwind_table.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSystemDebugDirectory = "/usr/lib/debug";

void add_by_build_id(std::vector<fs::path>& paths, const fs::path& directory, const std::string& id) {
  if (id.size() > 2) paths.push_back(directory / ".build-id" / id.substr(0, 2) / (id.substr(2) + ".debug"));
}

std::unique_ptr<ElfFile> find_debug_file(const ElfFile& binary, std::vector<std::string> directories) {
  const fs::path home = fs::absolute(binary.path()).parent_path();
  directories.insert(directories.end(), {home, home / ".debug", kSystemDebugDirectory / home.relative_path(),
                                         kSystemDebugDirectory});
  std::vector<fs::path> paths;
  for (const fs::path directory : directories) {
    add_by_build_id(paths, directory, binary.build_id());
    paths.push_back(directory / fs::path(binary.debug_link()).filename());
    paths.push_back(directory / fs::path(binary.path() + ".debug").filename());
  }
  for (const fs::path& path : paths) {
    if (!is_file(path) || fs::equivalent(path, binary.path())) continue;
    try {
      auto file = std::make_unique<ElfFile>(path);
      if (file->is_debug_file_of(binary)) return file;
    } catch (const Error&) {
      continue;  // The binary's own tables still serve.
    }
  }
  return nullptr;
}

/// A binary and what it knows of its code. elfutils fills its own caches as it is read, hence the lock.
class Binary {
 public:
  explicit Binary(const std::string& path) : file_(path) {}

  [[nodiscard]] const ElfFile& file() const { return file_; }

  /// Returns where the symbols came from.
  std::string resolve(Lookup& lookup, const std::vector<std::string>& directories) {
    const std::lock_guard lock(mutex_);
    if (!symbols_) {
      debug_file_ = find_debug_file(file_, directories);
      symbols_.emplace(file_, debug_file_.get());
      debug_info_.emplace(debug_file_ ? *debug_file_ : file_, *symbols_);
    }
    for (const Address address : lookup.addresses) {
      if (auto symbol = symbol_at(file_.base() + address)) lookup.symbols[address] = std::move(*symbol);
    }
    return file_.path() + (debug_file_ ? " and its debug file" : "");
  }

 private:
  std::optional<Symbol> symbol_at(std::uint64_t address) {
    std::optional<NamedExtent> found = symbols_->find(address);
    if (!found) {
      if (!unwind_) unwind_.emplace(file_);
      const std::optional<Extent> extent = unwind_->find(address);
      if (!extent) return std::nullopt;
      found = {*extent, symbols_->label_at(extent->start)};
    }
    if (found->extent.start < file_.base()) return std::nullopt;
    Symbol symbol{static_cast<Address>(found->extent.start - file_.base()),
                  static_cast<std::uint32_t>(found->extent.size), debug_info_->calls_at(address)};
    std::string& name = symbol.calls.front().function;
    if (name.empty()) name = found->name;
    if (name.empty()) name = anonymous_name(symbol.start);
    return symbol;
  }

  static std::string anonymous_name(Address start) {
    std::array<char, 16> text{};
    std::snprintf(text.data(), text.size(), "fun_%x", start);
    return text.data();
  }

  std::mutex mutex_;
  ElfFile file_;
  std::unique_ptr<ElfFile> debug_file_;
  std::optional<SymbolTable> symbols_;
  std::optional<UnwindTable> unwind_;
  std::optional<DebugInfo> debug_info_;
};

}  // namespace

class ElfFiles::Cache {
 public:
  explicit Cache(std::vector<std::string> directories) : directories_(std::move(directories)) {}

  Finding resolve(Lookup& lookup) {
    const Library& library = lookup.library;
    std::vector<fs::path> paths = in_directories(library);
    const std::size_t chosen_by_user = paths.size();
    paths.insert(paths.end(), {library.path, library.debug_path});
    add_by_build_id(paths, kSystemDebugDirectory, library.code_id);

    std::string problem;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (!is_file(paths[i]) || is_foreign(paths[i])) continue;
      try {
        Binary& binary = load(paths[i]);
        check_identity(binary.file(), library);
        if (i >= chosen_by_user && binary.file().build_id().empty()) check_not_newer(paths[i], lookup);
        return {binary.resolve(lookup, directories_), ""};
      } catch (const Error& error) {
        if (problem.empty()) problem = error.what();
      }
    }
    return {"", problem};
  }

 private:
  [[nodiscard]] std::vector<fs::path> in_directories(const Library& library) const {
    std::vector<fs::path> paths;
    for (const fs::path directory : directories_) {
      for (const std::string& name :
           {library.path, library.name, library.debug_name, library.debug_name + ".debug"}) {
        paths.push_back(directory / fs::path(name).filename());
      }
      paths.push_back(directory / fs::path(library.path).lexically_normal().relative_path());
      add_by_build_id(paths, directory, library.code_id);
    }
    return paths;
  }

  static void check_identity(const ElfFile& file, const Library& library) {
    if (library.breakpad_id.find_first_not_of('0') == std::string::npos) {
      throw Error("the recording has no id to check " + file.path() + " against");
    }
    const bool build_ids_differ = !library.code_id.empty() && !same_id(library.code_id, file.build_id());
    if (build_ids_differ || !same_id(library.breakpad_id, file.breakpad_id())) {
      throw Error(file.path() + " is a different build: its id is " + file.breakpad_id() + ", not " +
                  library.breakpad_id);
    }
  }

  Binary& load(const fs::path& path) {
    const std::string key = fs::canonical(path);
    const std::lock_guard lock(mutex_);
    return binaries_.try_emplace(key, path.string()).first->second;
  }

  std::vector<std::string> directories_;
  std::mutex mutex_;
  std::map<std::string, Binary> binaries_;
};

bool have_elfutils() { return true; }

#else

namespace profilt {

class ElfFiles::Cache {
 public:
  explicit Cache(const std::vector<std::string>& /*directories*/) {}

  static Finding resolve(Lookup& /*lookup*/) { return {}; }
};

bool have_elfutils() { return false; }

#endif

ElfFiles::ElfFiles(const std::vector<std::string>& directories)
    : cache_(std::make_unique<Cache>(directories)) {}

ElfFiles::~ElfFiles() = default;

Finding ElfFiles::resolve(Lookup& lookup) { return cache_->resolve(lookup); }

}  // namespace profilt
