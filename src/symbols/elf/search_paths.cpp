#include "symbols/elf/search_paths.h"

#include <algorithm>
#include <filesystem>

namespace profilt {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

constexpr const char* kSystemDebugDirectory = "/usr/lib/debug";

void add(Paths& paths, const std::string& path) {
  if (std::find(paths.begin(), paths.end(), path) == paths.end()) paths.push_back(path);
}

void add_by_build_id(Paths& paths, const fs::path& directory, const std::string& id) {
  if (id.size() > 2) add(paths, directory / ".build-id" / id.substr(0, 2) / (id.substr(2) + ".debug"));
}

fs::path below(const fs::path& directory, const fs::path& path) {
  return directory / path.lexically_normal().relative_path();
}

}  // namespace

Paths chosen_binary_paths(const Library& library, const Paths& directories) {
  Paths paths;
  for (const fs::path directory : directories) {
    for (const char* ending : {"", ".debug"}) {
      for (const std::string& name : {library.path, library.name, library.debug_name}) {
        add(paths, directory / fs::path(name + ending).filename());
      }
      add(paths, below(directory, library.path + ending));
    }
    add_by_build_id(paths, directory, library.code_id);
  }
  return paths;
}

Paths default_binary_paths(const Library& library) {
  Paths paths{library.path};
  add(paths, library.debug_path);
  add_by_build_id(paths, kSystemDebugDirectory, library.code_id);
  return paths;
}

Paths debug_file_paths(const ElfFile& binary, const Library& library, const Paths& directories) {
  const fs::path home = fs::absolute(binary.path()).parent_path();
  const fs::path recorded_home = fs::path(library.path).parent_path();
  std::vector<fs::path> places;
  for (const std::string& directory : directories) {
    places.insert(places.end(), {directory, below(directory, recorded_home)});
  }
  places.insert(places.end(),
                {home, home / ".debug", below(kSystemDebugDirectory, home), kSystemDebugDirectory});
  Paths paths;
  for (const fs::path& place : places) {
    add_by_build_id(paths, place, binary.build_id());
    if (!binary.debug_link().empty()) add(paths, place / fs::path(binary.debug_link()).filename());
    add(paths, place / fs::path(binary.path() + ".debug").filename());
  }
  return paths;
}

Paths dwz_file_paths(const ElfFile& file, const std::string& link, const std::string& build_id,
                     const Paths& directories) {
  Paths paths;
  for (const fs::path directory : directories) {
    add_by_build_id(paths, directory, build_id);
    add(paths, directory / fs::path(link).filename());
    add(paths, below(directory, link));
  }
  // A relative link counts from the file itself, not from a symbolic link to it under .build-id.
  std::error_code gone;
  const fs::path home = fs::canonical(file.path(), gone).parent_path();
  add(paths, home / link);
  add(paths, home / fs::path(link).filename());
  add_by_build_id(paths, kSystemDebugDirectory, build_id);
  return paths;
}

}  // namespace profilt
