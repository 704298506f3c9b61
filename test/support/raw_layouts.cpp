#include "support/raw_layouts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "support/files.h"

namespace profilt::test {
namespace {

using nlohmann::json;

constexpr int kInlined = 1;
constexpr int kHasAddressAndCategory = 2 | 4;
constexpr int kHasResource = 4;

/// Points stacks and samples past the nodes of inlined calls.
void bypass_inlined_calls(json& profile) {
  const json& frames = profile["shared"]["frameTable"];
  json& stacks = profile["shared"]["stackTable"];
  std::vector<std::size_t> outer;
  for (std::size_t row = 0; row < stacks["length"]; ++row) {
    const std::size_t frame = stacks["frame"][row];
    const std::size_t offset = stacks["prefixOffset"][row];
    const bool inlined = frames.contains("flags") ? (frames["flags"][frame].get<int>() & kInlined) != 0
                                                  : frames["inlineDepth"][frame] != 0;
    outer.push_back(inlined ? outer.at(row - offset) : row);
    if (offset != 0) stacks["prefixOffset"][row] = row - outer[row - offset];
  }
  for (json& thread : profile["threads"]) {
    for (json& stack : thread["samples"]["stack"]) {
      if (!stack.is_null()) stack = outer.at(stack);
    }
  }
}

void fill_column(json& table, const char* column, const json& value) {
  if (table.contains(column)) table[column] = json(table["length"].get<std::size_t>(), value);
}

/// The table's `rows`, in that order.
void keep_rows(json& table, const json& rows) {
  for (json& column : table) {
    if (!column.is_array()) continue;
    json kept = json::array();
    for (const std::size_t row : rows) kept.push_back(column.at(row));
    column = kept;
  }
  table["length"] = rows.size();
}

void append_word(std::string& bytes, std::size_t word) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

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

json without_symbols(json profile) {
  bypass_inlined_calls(profile);
  json& shared = profile["shared"];
  json& frames = shared["frameTable"];
  json& functions = shared["funcTable"];
  keep_rows(functions, frames["func"]);
  keep_rows(shared["nativeSymbols"], json::array());
  for (std::size_t row = 0; row < frames["length"]; ++row) {
    frames["func"][row] = row;
    functions["name"][row] = shared["stringArray"].size();
    shared["stringArray"].push_back(fmt::format("{:#x}", frames["address"][row].get<unsigned>()));
  }
  const auto none = [](const json& table) { return table.contains("flags") ? json(0) : json(); };
  fill_column(frames, "flags", kHasAddressAndCategory);
  fill_column(frames, "inlineDepth", 0);
  fill_column(frames, "nativeSymbol", none(frames));
  fill_column(frames, "line", none(frames));
  fill_column(functions, "flags", kHasResource);
  fill_column(functions, "source", none(functions));
  profile["meta"]["symbolicated"] = false;
  return profile;
}

std::string as_slabs(json profile) {
  constexpr std::size_t kInt32 = 4;
  constexpr std::size_t kJson = 10;
  std::vector<std::pair<std::size_t, std::string>> slabs;
  const auto move_to_slab = [&](json& value, std::size_t type, const std::string& bytes) {
    slabs.emplace_back(type, bytes);
    value = {{"$s", slabs.size() - 1}};
  };
  const auto is_integer = [](const json& value) { return value.is_number_integer(); };
  for (json& table : profile["shared"]) {
    for (json& column : table) {
      if (!column.is_array() || column.empty() || !std::all_of(column.begin(), column.end(), is_integer))
        continue;
      std::string bytes;
      for (const std::size_t number : column) append_word(bytes, number);
      move_to_slab(column, kInt32, bytes);
    }
    move_to_slab(table, kJson, table.dump());
  }
  move_to_slab(profile, kJson, profile.dump());

  std::string header("\xdc\xdfJSLB\x01\x00", 8);
  for (const std::size_t word : {std::size_t{1}, slabs.size(), slabs.size() - 1}) append_word(header, word);
  std::string data;
  for (const auto& [type, bytes] : slabs) {
    data.resize((data.size() + 3) / 4 * 4);
    for (const std::size_t word : {type, 20 + 12 * slabs.size() + data.size(), bytes.size()})
      append_word(header, word);
    data += bytes;
  }
  return header + data;
}

json read_any_container(const std::string& path) {
  const std::string bytes = read_unzipped(path);
  return bytes.starts_with("\xdc\xdfJSLB") ? read_slab(bytes, word_at(bytes, 16)) : json::parse(bytes);
}

}  // namespace profilt::test
