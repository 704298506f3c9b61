#include "support/sampled_profile.h"

#include <map>
#include <sstream>

namespace profilt::test {
namespace {

using nlohmann::json;

json add_row(json& table, const json& cells) {
  for (const auto& cell : cells.items()) table[cell.key()].push_back(cell.value());
  const std::size_t row = table.value("length", std::size_t{0});
  table["length"] = row + 1;
  return row;
}

json add_frame(json& thread, const std::string& text) {
  const auto string = [&](const std::string& value) {
    thread["stringArray"].push_back(value);
    return json(thread["stringArray"].size() - 1);
  };
  const std::size_t at = text.find('@');
  const json file = at == std::string::npos ? json() : string(text.substr(at + 1));
  const json func =
      add_row(thread["funcTable"],
              {{"name", string(text.substr(0, at))}, {"resource", 0}, {"fileName", file}, {"isJS", false}});
  return add_row(thread["frameTable"], {{"func", func}, {"line", file.is_null() ? json() : json(1)}});
}

}  // namespace

json sampled_profile(const SampledStacks& stacks, double interval_ms) {
  json thread = json::parse(R"({"name": "main", "pid": "1", "tid": 1, "stringArray": ["program"],
      "resourceTable": {"length": 1, "name": [0], "lib": [0], "type": [1]},
      "funcTable": {}, "frameTable": {}, "stackTable": {}, "samples": {"weightType": "samples"}})");
  std::map<std::string, json> frames;
  std::map<std::string, json> nodes;
  int samples = 0;
  for (const auto& [text, count] : stacks) {
    std::istringstream names(text);
    json node;
    for (std::string name; std::getline(names, name, ';');) {
      json& frame = frames[name];
      if (frame.is_null()) frame = add_frame(thread, name);
      json& next = nodes[node.dump() + ';' + name];
      if (next.is_null()) next = add_row(thread["stackTable"], {{"prefix", node}, {"frame", frame}});
      node = next;
    }
    for (int i = 0; i < count; ++i)
      add_row(thread["samples"], {{"stack", node}, {"time", interval_ms * samples++}});
  }
  return {{"meta", {{"preprocessedProfileVersion", 49}, {"interval", interval_ms}, {"symbolicated", true}}},
          {"libs", {{{"name", "program"}, {"debugName", "program"}}}},
          {"threads", {thread}}};
}

}  // namespace profilt::test
