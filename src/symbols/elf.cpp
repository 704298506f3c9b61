#include "symbols/elf.h"

#include "profilt/error.h"

#ifdef PROFILT_HAVE_ELFUTILS

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "symbols/elf/binary.h"
#include "symbols/elf/search_paths.h"

namespace profilt {
namespace {

using Files = std::vector<const ElfFile*>;

void check_identity(const ElfFile& file, const Library& library) {
  if (library.breakpad_id.find_first_not_of('0') == std::string::npos) {
    throw Error("the recording has no id to check " + file.path() + " against");
  }
  const auto check = [&](bool is_same, const std::string& found, const std::string& recorded) {
    if (!is_same)
      throw Error(file.path() + " is a different build: its id is " + found + ", not " + recorded);
  };
  check(same_id(library.breakpad_id, file.breakpad_id()), file.breakpad_id(), library.breakpad_id);
  // For a file without a build id, Firefox repeats the other id here. perf pads a short one with zeros.
  if (library.code_id.empty() || file.build_id().empty()) return;
  std::string padded = file.build_id();
  padded.resize(std::max(padded.size(), library.code_id.size()), '0');
  check(same_id(library.code_id, padded), file.build_id(), library.code_id);
}

/// DWARF is worth more than a symbol table, which is worth more than nothing.
int richness(const ElfFile* file) {
  return (file->has_dwarf() ? 2 : 0) + (file->section(".symtab") != nullptr ? 1 : 0);
}

class ElfFiles {
 public:
  explicit ElfFiles(std::vector<std::string> directories) : directories_(std::move(directories)) {}

  SourceReport resolve(Lookup& lookup) {
    std::string problem;
    const Files copies = find_copies(lookup, problem);
    if (copies.empty()) return {"", problem};
    // Only the binary itself has stubs and unwind tables.
    const auto with_code = std::find_if(
        copies.begin(), copies.end(), [](const ElfFile* file) { return file->section(".text") != nullptr; });
    const ElfFile& file = with_code != copies.end() ? **with_code : *copies.front();
    const ElfFile* debug_file = find_debug_file(file, lookup.library, copies);
    SourceReport report = binary(file, debug_file).resolve(lookup);
    file.check_not_modified();
    if (debug_file != nullptr) debug_file->check_not_modified();
    return report;
  }

 private:
  /// Every file that is of the recorded build, whole or stripped. Sets `problem` for the first that is not.
  Files find_copies(const Lookup& lookup, std::string& problem) {
    Files copies;
    const auto consider = [&](const auto& open, bool chosen_by_user) {
      try {
        const ElfFile* file = open();
        if (file == nullptr) return;
        check_identity(*file, lookup.library);
        if (!chosen_by_user && file->build_id().empty()) check_not_newer(file->path(), lookup);
        copies.push_back(file);
      } catch (const Error& error) {
        if (problem.empty()) problem = error.what();
      }
    };
    for (const std::string& path : chosen_binary_paths(lookup.library, directories_))
      consider([&] { return load(path); }, true);
    if (lookup.library.name == "[vdso]") consider([&] { return vdso(); }, false);
    for (const std::string& path : default_binary_paths(lookup.library))
      consider([&] { return load(path); }, false);
    return copies;
  }

  /// Null if the binary itself is best. Of equals, one in a --symbol-dir is preferred.
  const ElfFile* find_debug_file(const ElfFile& binary, const Library& library, const Files& copies) {
    // Without a build id, a copy may be a later build with the same first page.
    Files candidates = binary.build_id().empty() ? Files{&binary} : copies;
    for (const std::string& path : debug_file_paths(binary, library, directories_)) {
      try {
        const ElfFile* file = load(path);
        if (file != nullptr && file->is_debug_file_of(binary)) candidates.push_back(file);
      } catch (const Error&) {
        continue;  // The binary's own tables still serve.
      }
    }
    const ElfFile* best =
        *std::max_element(candidates.begin(), candidates.end(),
                          [](const ElfFile* a, const ElfFile* b) { return richness(a) < richness(b); });
    return best != &binary ? best : nullptr;
  }

  /// Null if there is no such file, or if it is another source's business.
  const ElfFile* load(const std::string& path) {
    if (!is_file(path)) return nullptr;
    const std::string key = std::filesystem::canonical(path);
    const std::lock_guard lock(mutex_);
    if (!files_.contains(key) && is_foreign(path)) return nullptr;
    return &files_.try_emplace(key, path).first->second;
  }

  const ElfFile* vdso() {
    const std::lock_guard lock(mutex_);
    if (!vdso_) vdso_ = read_own_vdso();
    return vdso_.get();
  }

  Binary& binary(const ElfFile& file, const ElfFile* debug_file) {
    const std::lock_guard lock(mutex_);
    return binaries_.try_emplace({&file, debug_file}, file, debug_file, directories_).first->second;
  }

  std::vector<std::string> directories_;
  std::mutex mutex_;
  std::map<std::string, ElfFile> files_;
  std::unique_ptr<ElfFile> vdso_;
  std::map<std::pair<const ElfFile*, const ElfFile*>, Binary> binaries_;
};

/// Returns whether the file has a build id that settles the matter.
bool check_ids(const std::string& path, const Library& library) {
  if (is_foreign(path) || library.breakpad_id.find_first_not_of('0') == std::string::npos) return false;
  const ElfFile file(path);
  check_identity(file, library);
  return !file.build_id().empty();
}

}  // namespace

bool have_elfutils() { return true; }

SymbolSource elf_source(const std::vector<std::string>& directories) {
  return std::bind_front(&ElfFiles::resolve, std::make_shared<ElfFiles>(directories));
}

#else

namespace profilt {

bool have_elfutils() { return false; }

SymbolSource elf_source(const std::vector<std::string>& /*directories*/) {
  return [](Lookup& /*lookup*/) { return SourceReport(); };
}

static bool check_ids(const std::string& /*path*/, const Library& /*library*/) { return false; }

#endif

std::string difference_from_recorded(const std::string& path, const Lookup& lookup, bool chosen_by_user) try {
  if (!check_ids(path, lookup.library) && !chosen_by_user) check_not_newer(path, lookup);
  return "";
} catch (const Error& error) {
  return error.what();
}

}  // namespace profilt
