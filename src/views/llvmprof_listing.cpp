#include "views/llvmprof_listing.h"

#include <cctype>
#include <sstream>

#include "json/spelling.h"
#include "views/figures.h"

namespace profilt {
namespace {

using llvmprof::Packet;
using llvmprof::Type;

std::string count_or(std::uint64_t count, const char* unmeasured) {
  return count == llvmprof::kUnmeasured ? unmeasured : std::to_string(count);
}

void list_paths(std::ostream& out, const Packet& packet) {
  out << "\nPath profile with " << packet.functions.size() << " function(s)\n";
  for (const llvmprof::Function& function : packet.functions) {
    out << "Function no. (entries): " << function.number << " (" << function.paths.size() << ")\n";
    for (const llvmprof::Path& path : function.paths) {
      out << "Path number (count): " << path.number << " (" << path.count << ")\n";
    }
  }
}

void list_trace(std::ostream& out, const Packet& packet) {
  out << "\nBlock trace with " << packet.values.size() << " step(s)\n";
  for (const std::uint64_t block : packet.values) out << "Block no.: " << block << '\n';
}

void list_counters(std::ostream& out, const Packet& packet) {
  std::string name(name_of(packet.type));
  name[0] = static_cast<char>(std::toupper(name[0]));
  out << '\n' << name << " profile with " << packet.values.size() << " counter(s)\n";
  std::size_t number = first_number(packet.type);
  for (const std::uint64_t count : packet.values) {
    out << name << " no. (count): " << number++ << " (" << count_or(count, "not measured") << ")\n";
  }
}

std::string function_json(const llvmprof::Function& function) {
  std::vector<std::string> paths;
  paths.reserve(function.paths.size());
  for (const llvmprof::Path& path : function.paths) {
    paths.push_back(json_array({std::to_string(path.number), std::to_string(path.count)}));
  }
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
  std::ostringstream out;
  if (packet.type == Type::kPath) {
    list_paths(out, packet);
  } else if (packet.type == Type::kTrace) {
    list_trace(out, packet);
  } else if (packet.type != Type::kArguments) {
    list_counters(out, packet);
  }
  return out.str();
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
