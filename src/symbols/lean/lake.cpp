#include "symbols/lean/lake.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <iomanip>
#include <nlohmann/json.hpp>

#include "demangle/lean/lean_origin.h"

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

LinkedObjects linked_objects(const fs::path& program) {
  constexpr std::string_view kObjects = "/build/ir/";
  LinkedObjects objects;
  for (const Trace trace(program.string() + ".trace"); const auto& [path, hash] : trace.inputs) {
    const std::size_t start = path.rfind(kObjects);
    const std::size_t end = path.rfind(".c.o");
    if (start < end && end != std::string::npos)
      objects[path.substr(0, end).substr(start + kObjects.size())] = hash;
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

std::vector<Package> packages_at(const fs::path& root) {
  Json manifest = read_json(root / "lake-manifest.json");
  std::vector<Package> packages{{parse_name(text_at(manifest, "name")).plain, root}};
  if (!manifest.is_object()) return packages;
  const std::string downloads = text_at(manifest, "packagesDir");
  for (const Json& package : manifest["packages"]) {
    const std::string name = parse_name(text_at(package, "name")).plain;
    const fs::path place = text_at(package, "type") == "path"
                               ? root / text_at(package, "dir")
                               : root / downloads / name / text_at(package, "subDir");
    packages.push_back({name, (place / "").lexically_normal().parent_path()});
  }
  return packages;
}

}  // namespace profilt::lean
