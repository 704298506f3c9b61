#include "support/raw_layouts.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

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

}  // namespace profilt::test
