// Sidecars, servers and samply, each asked directly.

#include "support/catch.h"
#include "support/elf_lookup.h"
#include "support/files.h"
#include "support/loopback.h"
#include "symbols/local_samply.h"
#include "symbols/server.h"
#include "symbols/sidecar.h"

namespace profilt::test {
namespace {

constexpr const char* kRecordedId = "8ca174d5-4bd7-170d-abf4-bd7c4d474a9f";
constexpr const char* kOtherId = "11111111-1111-1111-1111-111111111111";

std::string sidecar(const std::string& debug_id, const std::string& name) {
  return R"({"string_table":[")" + name + R"("],"data":[{"debug_id":")" + debug_id +
         R"(","symbol_table":[{"rva":16,"size":8,"symbol":0}],"known_addresses":[[20,0]]}]})";
}

Answer ask_sidecars(const std::string& profile, const std::vector<std::string>& directories,
                    const Library& library = library_at("busy")) {
  Lookups lookups{{0, {library, {20}, {}}}};
  const SourceReport finding = sidecar_source(profile, directories)(lookups[0]);
  return {lookups[0].symbols, finding};
}

}  // namespace

TEST_CASE("a sidecar is found after either file was compressed or unpacked") {
  const TempDir dir;
  const std::string profile = dir / GENERATE("p.json", "p.json.gz");
  dir.write("q.syms.json", sidecar(kRecordedId, "another recording's"));
  CHECK(sidecars_beside(profile).empty());
  CHECK(ask_sidecars(profile, {}).symbols.empty());

  const std::string name = GENERATE("p.syms.json", "p.json.syms.json", "p.json.syms.json.gz");
  const std::string text = sidecar(kRecordedId, "work");
  dir.write(name, name.ends_with(".gz") ? gzipped(text) : text);
  CHECK_FALSE(sidecars_beside(profile).empty());
  CHECK(ask_sidecars(profile, {}).at(20) == "work");
}

TEST_CASE("a sidecar in a symbol directory is used if it is of the recorded build") {
  const TempDir symbols;
  const std::string profile = GENERATE("/missing/p.json", "");
  symbols.write("a.syms.json", sidecar(kOtherId, "wrong"));
  symbols.write("b.syms.json", "{");
  CHECK_THAT(ask_sidecars(profile, {symbols.path()}).finding.problem, Has("does not list this build"));
  symbols.write("c.syms.json", sidecar(kRecordedId, "work"));
  const Answer answer = ask_sidecars(profile, {symbols.path()});
  CHECK(answer.at(20) == "work");
  CHECK(answer.finding.origin == symbols / "c.syms.json");
}

TEST_CASE("without a build id, only its name tells one sidecar from another") {
  const TempDir symbols;
  Library library = library_at("busy");
  library.code_id.clear();
  symbols.write("before.syms.json", sidecar(kRecordedId, "old"));
  symbols.write("after.syms.json", sidecar(kRecordedId, "new"));
  const Answer unsure = ask_sidecars("/missing/renamed.json", {symbols.path()}, library);
  CHECK(unsure.symbols.empty());
  CHECK_THAT(unsure.finding.problem, Has("several sidecars"));
  CHECK(ask_sidecars("/missing/before.json", {symbols.path()}, library).at(20) == "old");
}

TEST_CASE("an empty function name from a server is no answer") {
  const MockServer server([](const std::string&) {
    return R"({"results":[{"stacks":[[{"function":""},{"function":"f","inlines":[{"function":""}]}]]}]})";
  });
  Lookup lookup{{"demo"}, {1, 2}, {}};
  SymbolServer(server.url() + "/token").resolve(lookup);
  const Answer answer{lookup.symbols, {}};
  CHECK_FALSE(answer.symbols.contains(1));
  CHECK(answer.at(2) == "f > <unknown>");
}

TEST_CASE("a server that never finishes its reply runs out of time") {
  const MockServer server([](const std::string&) { return ""; });
  Lookup lookup{{"demo"}, {1}, {}};
  SymbolServer client(server.url() + "/trickle", std::chrono::milliseconds(200));
  CHECK_THAT(client.resolve(lookup).problem, Has("did not answer in time"));
  CHECK(client.has_failed());
}

TEST_CASE("a server that lacks a library has not failed") {
  const auto fails_with = [](const std::string& reply) {
    const MockServer server([&](const std::string&) { return reply; });
    Lookup lookup{{"demo"}, {1}, {}};
    SymbolServer client(server.url() + "/token");
    client.resolve(lookup);
    return client.has_failed();
  };
  CHECK_FALSE(fails_with(R"({"results":[{"stacks":[[{}]],"found_modules":{"demo/":false}}]})"));
  CHECK(fails_with(R"({"error":"busy"})"));
  CHECK(fails_with("<html>"));
}

TEST_CASE("a PDB without its program is named as the cause") {
  const TempDir symbols;
  Lookups lookups{{0, {{"app.exe", R"(C:\app.exe)", "app.pdb", R"(C:\app.pdb)"}, {1}, {}}}};
  LocalSamply samply({symbols.path()});
  CHECK(samply.resolve(lookups[0], lookups).problem.empty());
  symbols.write("app.pdb", "Microsoft C/C++ MSF 7.00\r\n");
  CHECK_THAT(samply.resolve(lookups[0], lookups).problem, Has("app.pdb is a PDB") && Has("put app.exe"));
}

}  // namespace profilt::test
