#include "symbols/lean/lake.h"

#include <fmt/format.h>

#include <re2/re2.h>
#include <algorithm>
#include <cstdint>
#include <fstream>
#include <iomanip>
#include <nlohmann/json.hpp>

#include "demangle/lean/lean_origin.h"
#include "symbols/symbol_source.h"

namespace profilt::lean {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::uint64_t kMultiplier = 0xc6a4a7935bd1e995;

std::uint64_t stirred(std::uint64_t value) { return value ^ value >> 47; }

/// MurmurHash64A, with Lean's seed.
std::uint64_t string_hash(std::string_view text) {
  std::uint64_t hash = 11 ^ text.size() * kMultiplier;
  for (; !text.empty(); text.remove_prefix(std::min<std::size_t>(8, text.size()))) {
    std::uint64_t word = 0;
    for (std::size_t i = std::min<std::size_t>(8, text.size()); i-- > 0;)
      word = word << 8 | static_cast<unsigned char>(text[i]);
    hash = (hash ^ (text.size() < 8 ? word : stirred(word * kMultiplier) * kMultiplier)) * kMultiplier;
  }
  return stirred(stirred(hash) * kMultiplier);
}

Json read_json(const fs::path& path) { return Json::parse(std::ifstream(path), nullptr, false); }

std::string text_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

/// A list of pairs, each of a name and either a hash or another such list.
void add_inputs(const Json& list, int depth, std::vector<std::pair<std::string, std::string>>& inputs) {
  constexpr int kMaxDepth = 16;
  for (const Json& pair : list) {
    if (!pair.is_array() || pair.size() != 2 || !pair[0].is_string()) continue;
    if (pair[1].is_string()) inputs.emplace_back(pair[0], pair[1]);
    if (pair[1].is_array() && depth < kMaxDepth) add_inputs(pair[1], depth + 1, inputs);
  }
}

/// The lakefile in either language, without its lines of comment.
std::string configuration_of(const fs::path& root) {
  static const RE2 comment(R"(\s*(#|--).*)");
  std::error_code missing;
  std::ifstream file(root /
                     (fs::exists(root / "lakefile.lean", missing) ? "lakefile.lean" : "lakefile.toml"));
  std::string text;
  for (std::string line; std::getline(file, line);) {
    if (!RE2::FullMatch(line, comment)) text += line + '\n';
  }
  return text;
}

/// The value of `key = "a/b"` or `key := "a" / "b"`.
fs::path folder_of(const std::string& configuration, const std::string& key, const char* usual) {
  static const RE2 part(R"(\s*/?\s*["']([^"']*)["'])");
  re2::StringPiece rest = configuration;
  if (configuration.find(key) == std::string::npos ||
      !RE2::FindAndConsume(&rest, RE2(R"(\b)" + key + R"(\s*:?=)")))
    return usual;
  fs::path folder;
  for (std::string name; RE2::Consume(&rest, part, &name);) folder /= name;
  return folder.empty() ? usual : folder;
}

fs::path normal(const fs::path& folder) { return (folder / "").lexically_normal().parent_path(); }

}  // namespace

std::string lake_hash(std::string_view text) {
  std::string lines;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) lines += text[i];
  }
  return fmt::format("{:016x}",
                     (1723 ^ stirred(string_hash(lines) * kMultiplier) ^ kMultiplier) * kMultiplier);
}

Trace::Trace(const fs::path& path) {
  Json trace = read_json(path);
  if (!trace.is_object()) return;
  add_inputs(trace["inputs"], 0, inputs);
  output = trace["outputs"].is_object() ? text_at(trace["outputs"], "c") : text_at(trace, "outputs");
  output = output.substr(0, output.find('.'));
}

const std::pair<std::string, std::string>* Trace::input(std::string_view ending) const {
  const auto found = std::find_if(inputs.begin(), inputs.end(),
                                  [&](const auto& each) { return each.first.ends_with(ending); });
  return found != inputs.end() ? &*found : nullptr;
}

// The trace has the paths at build time.
LinkedObjects linked_objects(const Trace& program, const Package& package) {
  const std::string folder = '/' + package.objects.filename().string() + '/';
  LinkedObjects objects;
  for (const auto& [path, hash] : program.inputs) {
    const std::size_t start = path.rfind(folder);
    const std::size_t end = path.rfind(".c.o");
    if (start < end && end != std::string::npos)
      objects[path.substr(0, end).substr(start + folder.size())] = hash;
  }
  return objects;
}

fs::path linking_toolchain(const fs::path& program) {
  std::ifstream arguments(program.string() + ".rsp");
  for (std::string word; arguments >> std::quoted(word);) {
    std::error_code missing;
    if (word.ends_with("/lib/lean") && fs::exists(word + "/Init.ilean", missing))
      return fs::path(word).parent_path().parent_path();
  }
  return {};
}

bool Package::is_built() const {
  std::error_code missing;
  return fs::is_directory(modules, missing);
}

fs::path Package::binary_like(const fs::path& path) const {
  for (const fs::path& folder : binaries) {
    if (fs::path binary = folder / path.filename(); is_file(binary)) return binary;
  }
  return {};
}

bool has_lakefile(const fs::path& root) {
  return is_file(root / "lakefile.toml") || is_file(root / "lakefile.lean");
}

Package package_at(const fs::path& root, const std::vector<fs::path>& recorded) {
  if (is_file(root / "lib/lean/Init.ilean"))
    return {"", root, root / "lib/lean", {}, {root / "bin", root / "lib", root / "lib/lean"}, true};
  const std::string configuration = configuration_of(root);
  const auto built_in = [&](const fs::path& build) {
    const auto folder = [&](const char* key, const char* usual) {
      return normal(build / folder_of(configuration, key, usual));
    };
    const fs::path modules = folder("leanLibDir", "lib/lean");
    return Package{"",
                   root,
                   modules,
                   folder("irDir", "ir"),
                   {folder("binDir", "bin"), folder("nativeLibDir", "lib"), modules}};
  };
  const fs::path build = folder_of(configuration, "buildDir", "");
  const bool is_computed = build.empty() && configuration.find("buildDir") != std::string::npos;
  for (const fs::path& binary : is_computed ? recorded : std::vector<fs::path>()) {
    if (!binary.native().starts_with(root.native() + '/')) continue;
    if (Package package = built_in(binary.parent_path().parent_path()); package.is_built()) return package;
  }
  return built_in(root / (build.empty() ? ".lake/build" : build));
}

std::vector<Package> with_dependencies(Package first) {
  const fs::path root = first.root;
  Json manifest = read_json(root / "lake-manifest.json");
  first.name = parse_name(text_at(manifest, "name")).plain;
  std::vector<Package> packages{std::move(first)};
  if (!manifest.is_object()) return packages;
  const std::string downloads = text_at(manifest, "packagesDir");
  for (const Json& package : manifest["packages"]) {
    const std::string name = parse_name(text_at(package, "name")).plain;
    const fs::path place = text_at(package, "type") == "path"
                               ? root / text_at(package, "dir")
                               : root / downloads / name / text_at(package, "subDir");
    packages.emplace_back(package_at(normal(place))).name = name;
  }
  return packages;
}

}  // namespace profilt::lean
