#include "support/real_viewer.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>
#include <ostream>
#include <stdexcept>

namespace profilt::test {
namespace {

using nlohmann::json;

template <typename Number>
json numbers(const std::string& bytes) {
  json list = json::array();
  for (std::size_t at = 0; at + sizeof(Number) <= bytes.size(); at += sizeof(Number)) {
    Number number{};
    std::memcpy(&number, bytes.data() + at, sizeof number);
    list.push_back(number);
  }
  return list;
}

std::size_t word_at(const std::string& file, std::size_t offset) {
  return numbers<std::uint32_t>(file.substr(offset, 4)).at(0);
}

json read_slab(const std::string& file, std::size_t index);

void expand(const std::string& file, json& value) {
  if (value.is_object() && value.size() == 1 && value.contains("$s")) {
    value = read_slab(file, value["$s"]);
  } else if (value.is_structured()) {
    for (json& part : value) expand(file, part);
  }
}

/// Shares no code with the product's reader, so that the two cannot agree on a mistake.
json read_slab(const std::string& file, std::size_t index) {
  constexpr std::array kByType{numbers<std::int8_t>,   numbers<std::uint8_t>, numbers<std::int16_t>,
                               numbers<std::uint16_t>, numbers<std::int32_t>, numbers<std::uint32_t>,
                               numbers<float>,         numbers<double>,       numbers<std::int64_t>,
                               numbers<std::uint64_t>};
  const std::size_t entry = 20 + 12 * index;
  const std::size_t type = word_at(file, entry);
  const std::string bytes = file.substr(word_at(file, entry + 4), word_at(file, entry + 8));
  if (type != kByType.size()) return kByType.at(type)(bytes);
  json value = json::parse(bytes);
  expand(file, value);
  return value;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const ViewerFunction& function) {
  return out << function.name << " (" << function.lib << ") " << function.self << '/' << function.total;
}

std::vector<ViewerFunction> viewer_top(const std::string& path) {
  const Outcome outcome = run({"bash", corpus("tools/viewer-top.sh"), path, "0"});
  if (outcome.status != 0) throw std::runtime_error("the viewer did not load " + path + ": " + outcome.err);
  std::vector<ViewerFunction> functions;
  for (const json& row : json::parse(outcome.out)) {
    functions.push_back({row["name"], row["lib"].is_null() ? "" : row["lib"], row["self"], row["total"]});
  }
  std::sort(functions.begin(), functions.end());
  return functions;
}

std::string reference_faults(const std::string& path, bool compact) {
  const TempDir dir;
  const std::string bytes = read_unzipped(path);
  const bool slabs = bytes.starts_with("\xdc\xdfJSLB");
  std::vector<std::string> command{
      "python3", corpus("edit/check_references.py"),
      slabs ? dir.write("expanded.json", read_slab(bytes, word_at(bytes, 16)).dump()) : path};
  if (compact) command.emplace_back("--compact");
  const Outcome outcome = run(command);
  return outcome.status == 0 ? "" : "faults:\n" + outcome.out + outcome.err;
}

}  // namespace profilt::test
