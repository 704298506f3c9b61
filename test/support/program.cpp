#include "support/program.h"

#include <fmt/format.h>

#include <stdexcept>

#include "support/elf_lookup.h"
#include "support/run.h"

namespace profilt::test {

using nlohmann::json;

std::string output_of(const std::vector<std::string>& command) {
  const Outcome outcome = run(command);
  if (outcome.status != 0) throw std::runtime_error(command.front() + " failed: " + outcome.err);
  return outcome.out;
}

json raw_profile(const json& lib, const std::vector<unsigned>& addresses, int version) {
  json tables = {{"resourceTable", {{"length", 1}, {"name", {0}}, {"type", {1}}}}};
  json strings = {"busy"};
  const auto add = [&](const char* table, const json& row) {
    for (const auto& [column, value] : row.items()) tables[table][column].push_back(value);
    tables[table]["length"] = tables[table][row.begin().key()].size();
  };
  const json absent = version == 75 ? json(0) : json();
  for (int i = 0; i < static_cast<int>(addresses.size()); ++i) {
    const unsigned address = addresses[static_cast<std::size_t>(i)];
    strings.push_back(fmt::format("{:#x}", address));
    json frame = {
        {"address", address}, {"func", i}, {"line", absent}, {"nativeSymbol", absent}, {"unknown", 7}};
    json func = {{"name", i + 1}, {"resource", 0}, {version < 58 ? "fileName" : "source", absent}};
    frame.update(version == 75 ? json{{"flags", 2}, {"lib", 0}} : json{{"inlineDepth", 0}});
    func.update(version == 75 ? json{{"flags", 4}} : json{{"isJS", false}});
    add("frameTable", frame);
    add("funcTable", func);
    add("stackTable", version < 66 ? json{{"frame", i}, {"prefix", i > 0 ? json(i - 1) : json()}}
                                   : json{{"frame", i}, {"prefixOffset", i > 0 ? 1 : 0}});
  }
  if (version < 70) tables["resourceTable"]["lib"] = {0};
  tables["nativeSymbols"] =
      json::parse(R"({"length":0,"libIndex":[],"address":[],"name":[],"functionSize":[]})");

  const std::size_t leaf = addresses.size() - 1;
  json thread = {{"samples", {{"length", 1}, {"stack", {leaf}}}}};
  thread["markers"]["data"] = {nullptr, {{"cause", {{"stack", leaf}}}}};
  json profile = {
      {"meta", {{"preprocessedProfileVersion", version}, {"symbolicated", false}, {"startTime", 4e12}}},
      {"libs", {lib}}};
  if (version >= 58) profile["shared"]["sources"] = json::parse(R"({"length":0,"id":[],"filename":[]})");
  (version < 56 ? thread : profile["shared"])["stringArray"] = strings;
  (version < 60 ? thread : profile["shared"]).update(tables);
  profile["threads"] = version < 60 ? json{thread, thread} : json::array({thread, thread});
  return profile;
}

Program::Program(const std::vector<std::string>& flags) {
  std::vector<std::string> command{"c++", "-O1", kBuildIdFlag, testdata("busy.cpp"), "-o", path};
  command.insert(command.end(), flags.begin(), flags.end());
  output_of(command);
  call = static_cast<unsigned>(std::stoul(output_of({path})));
}

json Program::profile(const std::vector<unsigned>& addresses, int version) const {
  const Library library = library_at(path);
  return raw_profile({{"name", "busy"},
                      {"debugName", "busy"},
                      {"path", path},
                      {"debugPath", path},
                      {"breakpadId", library.breakpad_id},
                      {"codeId", library.code_id}},
                     addresses, version);
}

std::string Program::symbolicate(const json& raw, const SymbolOptions& symbols) const {
  std::string notes;
  for (const std::string& note : rewrite(dir.write("raw.json", raw.dump()), out, {.symbols = symbols}).notes)
    notes += note + '\n';
  return notes;
}

Weights work_alone() { return {{"Busy.work [boxed] (busy)", {2, 2}}}; }

Weights work_with_inlines() {
  return {{"Busy.work [boxed] (busy)", {0, 2}}, {"middle (busy)", {0, 2}}, {"inner (busy)", {2, 2}}};
}

}  // namespace profilt::test
