#include "views/llvmprof_listing.h"

#include <fmt/format.h>

#include <cctype>

#include "json/spelling.h"
#include "views/json_text.h"

namespace profilt {
namespace {

using llvmprof::Packet;
using llvmprof::Type;

std::string count_or(std::uint64_t count, const char* unmeasured) {
  return count == llvmprof::kUnmeasured ? unmeasured : std::to_string(count);
}

std::string list_paths(const Packet& packet) {
  std::string text = fmt::format("\nPath profile with {} function(s)\n", packet.functions.size());
  for (const llvmprof::Function& function : packet.functions) {
    text += fmt::format("Function no. (entries): {} ({})\n", function.number, function.paths.size());
    for (const llvmprof::Path& path : function.paths) {
      text += fmt::format("Path number (count): {} ({})\n", path.number, path.count);
    }
  }
  return text;
}

std::string list_trace(const Packet& packet) {
  std::string text = fmt::format("\nBlock trace with {} step(s)\n", packet.values.size());
  for (const std::uint64_t block : packet.values) text += fmt::format("Block no.: {}\n", block);
  return text;
}

std::string list_counters(const Packet& packet) {
  std::string name(name_of(packet.type));
  name[0] = static_cast<char>(std::toupper(name[0]));
  std::string text = fmt::format("\n{} profile with {} counter(s)\n", name, packet.values.size());
  std::size_t number = first_number(packet.type);
  for (const std::uint64_t count : packet.values) {
    text += fmt::format("{} no. (count): {} ({})\n", name, number++, count_or(count, "not measured"));
  }
  return text;
}

std::string function_json(const llvmprof::Function& function) {
  std::vector<std::string> paths;
  paths.reserve(function.paths.size());
  for (const llvmprof::Path& path : function.paths)
    paths.push_back(fmt::format("[{},{}]", path.number, path.count));
  return json_object({{"function", std::to_string(function.number)}, {"paths", json_array(paths)}});
}

std::pair<std::string_view, std::string> contents_json(const Packet& packet) {
  if (packet.type == Type::kArguments) return {"text", json::quoted(packet.text)};
  std::vector<std::string> items;
  items.reserve(packet.functions.size() + packet.values.size());
  for (const llvmprof::Function& function : packet.functions) items.push_back(function_json(function));
  for (const std::uint64_t value : packet.values) items.push_back(count_or(value, "null"));
  return {packet.type == Type::kPath ? "functions" : "values", json_array(items)};
}

}  // namespace

std::string to_listing(const Packet& packet) {
  if (packet.type == Type::kArguments) return "";
  if (packet.type == Type::kPath) return list_paths(packet);
  return packet.type == Type::kTrace ? list_trace(packet) : list_counters(packet);
}

std::string to_json(const std::vector<Packet>& packets) {
  std::vector<std::string> items;
  items.reserve(packets.size());
  for (const Packet& packet : packets) {
    items.push_back(json_object({{"type", std::to_string(static_cast<int>(packet.type))},
                                 {"kind", json::quoted(name_of(packet.type))},
                                 contents_json(packet)}));
  }
  return json_object({{"packets", json_array(items)}}) + '\n';
}

}  // namespace profilt
