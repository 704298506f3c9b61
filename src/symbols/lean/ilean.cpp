#include "symbols/lean/ilean.h"

#include <fcntl.h>

#include <array>

#include "os/file.h"
#include "symbols/fields.h"

namespace profilt::lean {
namespace {

constexpr std::int64_t kVersion = 5;

template <std::size_t N>
std::array<std::uint32_t, N> numbers_of(simdjson::dom::array list) {
  std::array<std::uint32_t, N> numbers{};
  for (std::size_t i = 0; i < N; ++i) numbers[i] = to_32_bits(list.at(i).get_uint64());
  return numbers;
}

/// The declarations come first and are a fifteenth of the file, so the rest is cut off if it ends as
/// expected.
std::string head_of(const std::string& path) {
  constexpr std::string_view kEnding = R"(,"version":5})";
  const File file = File::open(path, O_RDONLY);
  const auto size = static_cast<std::uint64_t>(file.status().st_size);
  std::string text(kEnding.size(), ' ');
  const bool known = size > text.size() && file.read_at(size - text.size(), text) > 0 && text == kEnding;
  for (std::uint64_t wanted = 8 << 10; known && wanted < 8 * size; wanted *= 8) {
    text.resize(wanted);
    text.resize(file.read_at(0, text));
    const std::size_t end = text.find(R"(},"directImports":)");
    if (end != std::string::npos && text.starts_with(R"({"decls":)"))
      return text.erase(end + 1).append(kEnding);
  }
  return read_file(path);
}

template <typename Visit>
void visit_json(const std::string& text, Visit visit) try {
  thread_local simdjson::dom::parser parser;
  const simdjson::dom::object root = parser.parse(text);
  if (const std::int64_t version = root["version"]; version != kVersion)
    throw Error("its version " + std::to_string(version) + " is not known; Lean 4.27 and later write " +
                std::to_string(kVersion));
  visit(root);
} catch (const simdjson::simdjson_error&) {
  throw Error("it is damaged, or of an unknown shape");
}

}  // namespace

void read_declarations(const std::string& path, const NameVisitor& visit) {
  visit_json(head_of(path), [&](simdjson::dom::object root) {
    for (const auto [name, list] : simdjson::dom::object(root["decls"])) {
      const auto at = numbers_of<8>(list);
      if (at[4] < at[0] || at[2] < at[4]) continue;
      visit(name, {at[0] + 1, at[2] + 1, at[4] + 1, at[5], at[6] == at[4] ? at[7] : 0});
    }
  });
}

void read_definitions(const std::string& path, const NameVisitor& visit) {
  visit_json(read_file(path), [&](simdjson::dom::object root) {
    simdjson::dom::parser key_parser;
    for (const auto [key, uses] : simdjson::dom::object(root["references"])) {
      const auto definition = optional_field<simdjson::dom::array>(uses, "definition");
      std::string_view name;
      if (!definition || key_parser.parse(key.data(), key.size())["c"]["n"].get(name) != simdjson::SUCCESS)
        continue;
      const auto at = numbers_of<4>(*definition);
      visit(name, {at[0] + 1, at[0] + 1, at[0] + 1, at[1], at[3]});
    }
  });
}

}  // namespace profilt::lean
