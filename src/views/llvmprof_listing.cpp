#include "views/llvmprof_listing.h"

#include <fmt/format.h>

#include <cctype>

#include "views/json_output.h"

namespace profilt {
namespace {

using llvmprof::Packet;
using llvmprof::Type;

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
    text += fmt::format("{} no. (count): {} ({})\n", name, number++,
                        count == llvmprof::kUnmeasured ? "not measured" : std::to_string(count));
  }
  return text;
}

Json function_paths_json(const llvmprof::Function& function) {
  const auto path_json = [](const llvmprof::Path& path) { return Json{path.number, path.count}; };
  return {{"function", function.number}, {"paths", array_of(function.paths, path_json)}};
}

Json packet_json(const Packet& packet) {
  const auto count_json = [](std::uint64_t count) {
    return count == llvmprof::kUnmeasured ? Json() : Json(count);
  };
  Json out{{"type", static_cast<int>(packet.type)}, {"kind", name_of(packet.type)}};
  if (packet.type == Type::kArguments) {
    out["text"] = packet.text;
  } else if (packet.type == Type::kPath) {
    out["functions"] = array_of(packet.functions, function_paths_json);
  } else {
    out["values"] = array_of(packet.values, count_json);
  }
  return out;
}

}  // namespace

std::string to_listing(const Packet& packet) {
  if (packet.type == Type::kArguments) return "";
  if (packet.type == Type::kPath) return list_paths(packet);
  return packet.type == Type::kTrace ? list_trace(packet) : list_counters(packet);
}

std::string to_json(const std::vector<Packet>& packets) {
  return json_line({{"packets", array_of(packets, packet_json)}});
}

}  // namespace profilt
