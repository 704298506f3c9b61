// From Lean's symbols to their declarations, with a package that was built elsewhere.

#include <filesystem>
#include <map>
#include <set>

#include "support/catch.h"
#include "support/editing.h"
#include "support/elf_lookup.h"
#include "support/program.h"
#include "symbols/lean/lake.h"
#include "text/name_parts.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

const std::string kLoop =
    "lp_tally___private_Init_Data_Range_Basic_0__Std_Legacy_Range_forIn_x27_loop___at___00tally_spec__0___"
    "redArg";
const std::string kRound = "lp_bit_x2dmix___private_Mix_0__one_x20round";
const std::string kIterate = "lp_tally_iterate___at___00main_spec__0";

/// A symbolicated profile of the program `tally`, in which the Nth stack weighs N.
json profile_of(const std::vector<Arguments>& stacks) {
  json thread =
      json::parse(R"({"name":"tally","stringArray":["tally"],"resourceTable":{"lib":[0],"name":[0]}})");
  for (const Arguments& stack : stacks) {
    json parent;
    for (const std::string& name : stack) {
      const std::size_t row = thread["stringArray"].size() - 1;
      thread["stringArray"].push_back(name);
      const json rows{
          {"funcTable", {{"name", row + 1}, {"resource", 0}, {"fileName", nullptr}, {"lineNumber", nullptr}}},
          {"frameTable", {{"func", row}, {"line", nullptr}}},
          {"stackTable", {{"frame", row}, {"prefix", parent}}}};
      for (const auto& [table, cells] : rows.items()) {
        for (const auto& [column, cell] : cells.items()) thread[table][column].push_back(cell);
      }
      parent = row;
    }
    thread["samples"]["stack"].push_back(parent);
    thread["samples"]["weight"].push_back(thread["samples"]["stack"].size());
  }
  return {{"meta", {{"preprocessedProfileVersion", 49}, {"symbolicated", true}}},
          {"libs", json::array({{{"name", "tally"}, {"path", "/missing/tally"}}})},
          {"threads", json::array({thread})}};
}

json profile_of_each(const Arguments& names) {
  std::vector<Arguments> stacks;
  for (const std::string& name : names) stacks.push_back({name});
  return profile_of(stacks);
}

std::string place_text(const json& place) {
  return place["line"].is_null()
             ? ""
             : fs::path(place["file"].get<std::string>()).filename().string() + ':' + place["line"].dump();
}

/// The places of the rows, from the lightest on.
Arguments places_in(const json& top) {
  Arguments places;
  for (const json& row : top["functions"])
    places.insert(places.begin(),
                  place_text(row) + (row.contains("site") ? " at " + place_text(row["site"]) : ""));
  return places;
}

struct Package {
  Package() {
    fs::copy(testdata("lean-package"), dir.path(), fs::copy_options::recursive);
    dir.write(".lake/build/bin/tally", "\xcf\xfa\xed\xfe");
  }

  void replace(const std::string& file, const std::string& old, const std::string& text) const {
    std::string bytes = read_bytes(dir / file);
    dir.write(file, bytes.replace(bytes.find(old), old.size(), text));
  }

  [[nodiscard]] Outcome top(const json& profile, const Arguments& flags = {}) const {
    return run_profilt(Arguments{"top", "-", "--json", "--limit", "0", "--source-dir", dir.path()} + flags,
                       profile.dump());
  }

  [[nodiscard]] Arguments places(const Arguments& names) const {
    return places_in(json::parse(top(profile_of_each(names)).out));
  }

  TempDir dir;
};

TEST_CASE("Lake's hash is the one in its traces, whatever the line endings") {
  CHECK(lean::lake_hash("def x := 1\n") == "49f73cf5a0254e45");
  CHECK(lean::lake_hash("def x := 1\r\n") == "49f73cf5a0254e45");
}

TEST_CASE("a Lean function has its declaration's place, by its symbol or its readable name") {
  const Package package;
  const std::vector<std::pair<std::string, std::string>> rows{
      {"lp_tally_tally", "Main.lean:4"},
      {"_init_lp_tally_tally___closed__2", "Main.lean:4"},
      {"lp_tally_tally___lam__0___boxed", "Main.lean:4"},
      {"_lean_main", "Main.lean:16"},
      {kRound, "Mix.lean:4"},
      {"mix_next", "Mix.lean:8"},
      {"lp_bit_x2dmix_Seed_bits", "Mix.lean:2"},
      {kIterate, "Mix.lean:10 at Main.lean:16"},
      {kLoop, " at Main.lean:4"},
      {"lp_tally_tally_helper", ""},
      {"lp_other_tally", ""},
      {"l_tally", ""},
      {"main", ""}};
  Arguments symbols;
  Arguments readable;
  Arguments expected;
  for (const auto& [symbol, place] : rows) {
    readable.push_back(demangle(symbols.emplace_back(symbol)));
    expected.push_back(place);
  }
  CHECK(package.places(symbols) == expected);
  CHECK(package.places(readable) == expected);
}

TEST_CASE("a script's function gets no place, nor does a generic function the weight of an unplaced site") {
  const Package package;
  json script = profile_of_each({"Seed.next (bit-mix)"});
  CHECK(places_in(json::parse(package.top(script).out)) == Arguments{"Mix.lean:8"});
  script["threads"][0]["funcTable"]["isJS"] = {true};
  CHECK(places_in(json::parse(package.top(script).out)) == Arguments{""});
  const json unplaced = profile_of_each({"lp_tally_iterate___at___00nowhere_spec__0"});
  CHECK(places_in(json::parse(package.top(unplaced, {"--by", "line"}).out)) == Arguments{""});
}

TEST_CASE("a view that finds sources by itself selects what an edit does") {
  const Package package;
  json profile = profile_of_each({kRound, "lp_tally_tally"});
  profile["libs"][0]["path"] = package.dir / ".lake/build/bin/tally";
  const Edited edited(profile, {"--ignore", "Main\\.lean"});
  CHECK(top_of(edited.output) == top_of(edited.input, {"--ignore", "Main\\.lean"}));
}

TEST_CASE("a package is found above its recorded program, and not by --no-sources") {
  const Package package;
  json profile = profile_of_each({"lp_tally_tally"});
  const Edited elsewhere(profile, {});
  CHECK(places_in(top_of(elsewhere.input)) == Arguments{""});
  profile["libs"][0]["path"] = package.dir / ".lake/build/bin/tally";
  const Edited renamed(profile, {});
  CHECK(places_in(top_of(renamed.input)) == Arguments{"Main.lean:4"});
  CHECK(places_in(top_of(renamed.input, {"--no-sources"})) == Arguments{""});
  CHECK(renamed.profile()["threads"][0]["funcTable"] == profile["threads"][0]["funcTable"]);

  const Edited placed(profile, {"--source-dir", package.dir.path()});
  CHECK(places_in(top_of(placed.output, {"--no-sources"})) == Arguments{"Main.lean:4"});
  CHECK(placed.profile()["threads"][0]["frameTable"]["line"][0] == 4);
  CHECK_THAT(run_profilt({placed.output, "--in-place", "--source-dir", package.dir.path()}).err,
             Has("Nothing to change"));
}

TEST_CASE("a file that does not belong to the program gives a note and no lines") {
  const Package package;

  const auto check = [&](const Arguments& places, const std::string& note) {
    const Outcome outcome = package.top(profile_of_each({"lp_tally_tally", kRound}));
    CHECK(places_in(json::parse(outcome.out)) == places);
    CHECK_THAT(outcome.err, Has(note));
    CHECK(outcome.err.empty() == note.empty());
  };
  const std::string trace = ".lake/build/lib/lean/Main.trace";
  const std::string old_hash = lean::lake_hash(read_bytes(package.dir / "Main.lean"));
  package.replace("Main.lean", "How many", "Says how many");
  check({"", "Mix.lean:4"}, "Main.lean gives no lines: it was edited after it was built");
  // After a change to a comment, Lake finds the same C code and keeps the program.
  package.replace(trace, old_hash, lean::lake_hash(read_bytes(package.dir / "Main.lean")));
  check({"Main.lean:4", "Mix.lean:4"}, "");
  package.replace(trace, lean::Trace(package.dir / trace).output, "0123456789abcdef");
  check({"", "Mix.lean:4"}, "it was compiled again after the program was linked");
}

TEST_CASE("a recording keeps the places that it holds when its sources are edited or gone") {
  const Package package;
  // Nothing but the specialisation knows where `main` is.
  json profile =
      profile_of_each({kIterate, kLoop, "lp_tally_tally", "mix_next", "lp_bit_x2dmix_Seed_next___boxed"});
  profile["meta"]["startTime"] = 1e12;
  const Arguments sources{"--source-dir", package.dir.path()};
  const Edited placed(profile, sources + GENERATE(Arguments{}, Arguments{"--upgrade"}));
  const auto views = [&](const Arguments& flags) {
    json all;
    for (const char* by : {"function", "declaration", "file", "line"})
      all.push_back(places_in(top_of(placed.output, flags + Arguments{"--by", by})));
    return all;
  };
  const json before = views(sources);
  CHECK(before[1] == json{"Main.lean:16", "Main.lean:4", "Mix.lean:8"});
  for (const char* file : {"Main.lean", "deps/mix/src/Mix.lean"})
    package.dir.write(file, "\n\n" + read_bytes(package.dir / file));
  CHECK(difference(before, views(sources)) == "[]");
  CHECK(difference(before, views({"--no-sources"})) == "[]");
  CHECK_THAT(package.top(placed.profile()).err, !Has("gives no lines"));

  const Outcome report = run_profilt(Arguments{"report", placed.output, "-o", package.dir / "out"} + sources);
  CHECK_THAT(report.err, Has("it is not shown"));
  CHECK_FALSE(fs::exists(package.dir / "out/2-Main.lean.html"));
  CHECK_THAT(Edited(placed.profile(), {"--redact", "Main"}).profile().dump(), !Has("Main"));
}

TEST_CASE("without a column of sites, a specialisation has the place of its declaration in any thread") {
  const Package package;
  json profile = profile_of_each({kLoop});
  profile["threads"].push_back(profile_of_each({"lp_tally_tally"})["threads"][0]);
  profile = Edited(profile, {"--source-dir", package.dir.path()}).profile();
  for (const char* column : {"leanSiteFile", "leanSiteLine"})
    profile["threads"][0]["funcTable"].erase(column);
  const std::string path = package.dir.write("p.json", profile.dump());
  CHECK(places_in(top_of(path, {"--by", "declaration", "--no-sources"})) == Arguments{"Main.lean:4"});

  // As when two builds are merged.
  profile["threads"][0] = profile["threads"][1];
  profile["threads"][1]["funcTable"]["lineNumber"][0] = 7;
  package.dir.write("p.json", profile.dump());
  CHECK(top_of(path, {"--by", "declaration", "--no-sources"})["functions"].size() == 1);
}

TEST_CASE("an export counts for its declaration") {
  const Package package;
  const json profile =
      profile_of({{"lp_tally_tally", "lean_whnf"}, {"l_Lean_Meta_whnfImp___lam__0"}, {"mix_next"}});
  const json rows = json::parse(package.top(profile, {"--by", "declaration"}).out)["functions"];
  std::map<std::string, int> selves;
  for (const json& row : rows) selves[row["name"]] = row["self"];
  CHECK(selves == std::map<std::string, int>{{"Lean.Meta.whnfImp", 3}, {"Seed.next", 3}, {"tally", 0}});
}

TEST_CASE("a package may choose its folders, and one without a build gets a note") {
  const Package package;
  const auto [lakefile, setting] = GENERATE(table<std::string, std::string>(
      {{"lakefile.toml", "# buildDir = \"old\"\nbuildDir = \"out/x\"\nirDir = 'c'\n"},
       {"lakefile.lean", "package tally where\n  buildDir := \"out\" / \"x\"\n  irDir := \"c\"\n"},
       {"lakefile.lean", "package tally where\n  buildDir := chosen\n  irDir := \"c\"\n"}}));
  fs::create_directory(package.dir / "out");
  fs::rename(package.dir / ".lake/build", package.dir / "out/x");
  fs::rename(package.dir / "out/x/ir", package.dir / "out/x/c");
  package.replace("out/x/bin/tally.trace", ".lake/build/ir/Main", "out/x/c/Main");
  json profile = profile_of_each({"lp_tally_tally", kRound});
  profile["libs"][0]["path"] = fs::canonical(package.dir / "out/x/bin/tally");
  const auto top = [&] { return run_profilt({"top", "-", "--json"}, profile.dump()); };
  CHECK_THAT(top().err, Has("gives no lines: it has no .ilean files in"));

  package.dir.write(lakefile, setting);
  CHECK(places_in(json::parse(top().out)) == Arguments{"Main.lean:4", "Mix.lean:4"});
  const std::string trace = "out/x/lib/lean/Main.trace";
  package.replace(trace, lean::Trace(package.dir / trace).output, "0123456789abcdef");
  CHECK_THAT(top().err, Has("it was compiled again after the program was linked"));
}

TEST_CASE("a package whose program is another build gives no lines") {
  NEEDS_ELF();
  const Package package;
  const Program program;
  package.dir.write(".lake/build/bin/tally", read_bytes(program.path));
  json profile = profile_of_each({kRound});
  profile["libs"][0]["breakpadId"] = library_at(program.path).breakpad_id;
  CHECK(places_in(json::parse(package.top(profile).out)) == Arguments{"Mix.lean:4"});
  profile["libs"][0]["breakpadId"] = std::string(33, '1');
  CHECK(places_in(json::parse(package.top(profile).out)) == Arguments{""});
  CHECK_THAT(package.top(profile).err, Has("is a different build"));
}

TEST_CASE("a toolchain has no traces, so its sources must have their names in place") {
  const TempDir toolchain;
  const std::string source = read_bytes(testdata("lean-package/deps/mix/src/Mix.lean"));
  toolchain.write("lib/lean/Init.ilean",
                  read_bytes(testdata("lean-package/deps/mix/.lake/build/lib/lean/Mix.ilean")));
  const std::string profile = toolchain.write("p.json", profile_of_each({"l_iterate___redArg"}).dump());
  toolchain.write("src/lean/Init.lean", source);
  CHECK(places_in(top_of(profile, {"--source-dir", toolchain.path()})) == Arguments{"Init.lean:10"});
  toolchain.write("src/lean/Init.lean", '\n' + source);
  CHECK(places_in(top_of(profile, {"--source-dir", toolchain.path()})) == Arguments{""});
}

TEST_CASE("a damaged or unknown .ilean is a note") {
  const Package package;
  const auto [old, text, note] = GENERATE(table<std::string, std::string, std::string>(
      {{R"("version":5)", R"("version":6)", "version 6 is not known"},
       {R"("main":[)", R"("main":["x",)", "damaged"},
       {R"("version":5})", "", "damaged"}}));
  package.replace(".lake/build/lib/lean/Main.ilean", old, text);
  const Outcome outcome = package.top(profile_of_each({"lp_tally_tally", kRound}));
  CHECK(places_in(json::parse(outcome.out)) == Arguments{"", "Mix.lean:4"});
  CHECK_THAT(outcome.err, Has("Main.ilean gives no lines") && Has(note));
}

TEST_CASE("by declaration, a specialisation counts for its site, with what the runtime spent for it") {
  const Package package;
  const json profile = profile_of(
      {{"_lean_main", kIterate, "mix_next"},
       {"_lean_main", kIterate},
       {"_lean_main", "lp_tally_tally", kLoop, "lean_apply_1"},
       {"_lean_main", "lp_tally_tally", "lean_del_core", "mi_free"},
       {"_lean_main", "lp_tally_tally", kLoop, "lean_array_push", "lean_copy_expand_array", "malloc"}});
  const json top = json::parse(package.top(profile, {"--by", "declaration", "--costs"}).out);
  CHECK(places_in(top) == Arguments{"Mix.lean:8", "Main.lean:16", "Main.lean:4"});
  CHECK(top["functions"][0]["self"] == 12);
  CHECK(top["functions"][0]["costs"] ==
        json::parse(R"({"copy":5,"free":4,"apply":3,"alloc":0,"bignum":0,"task":0,"other":0})"));
  CHECK(json::parse(package.top(profile, {"--by", "file", "--hide-runtime"}).out)["functions"][0]["self"] ==
        14);
  CHECK(json::parse(package.top(profile, {"--by", "line"}).out)["functions"][3]["name"] ==
        package.dir / "Main.lean:16");

  const std::string input = package.dir.write("p.json", profile.dump());
  CHECK_THAT(run_profilt({"top", input, "--costs"}).out,
             Has("copy (33.3%): an array or a string was copied") && !Has("alloc"));
  REQUIRE(run_profilt({"report", input, "-o", package.dir / "out", "--source-dir", package.dir.path(),
                       "--hide-runtime"})
              .status == 0);
  CHECK_THAT(read_bytes(package.dir / "out/index.html"), Has(R"("costs":{)"));
  const std::string page = read_bytes(package.dir / "out/1-Main.lean.html");
  CHECK_THAT(page, Has(R"(id="L3" style="--heat:1")") && Has(R"(id="L14" style="--heat:1")") &&
                       Has(R"(id="L15">)") && Has("by declaration"));
}

TEST_CASE("hiding the system and listing lead to the user's declaration") {
  const Package package;
  const std::string input = package.dir.write(
      "p.json", profile_of({{"_lean_main", "lp_tally_tally", kLoop, "l_List_reverseAux"},
                            {"_lean_main", "lp_tally_tally", kLoop, "lean_copy_expand_array"},
                            {"_lean_main", "lp_tally_tally", kLoop}})
                    .dump());
  const json top =
      top_of(input, {"--by", "declaration", "--hide-system", "--source-dir", package.dir.path()});
  CHECK(places_in(top) == Arguments{"Main.lean:16", "Main.lean:4"});
  CHECK(top["functions"][0]["name"] == "tally");
  CHECK(top["functions"][0]["self"] == top["total"]);
  CHECK_THAT(run_profilt({"top", input, "--list", "^tally$", "--source-dir", package.dir.path()}).out,
             Has("     3      6     4  @[noinline] def tally") && Has("no lines inside a declaration") &&
                 Has("     1  16.7%  List.reverseAux") && Has("copy (33.3%)") && !Has("def main"));
}

TEST_CASE("by declaration, the instantiations of a template are one") {
  for (const auto& [name, declaration] : std::map<std::string, std::string>{
           {"void ns::swap<int>(int&, int&)", "ns::swap"},
           {"std::vector<std::pair<int, char> >::push_back(int const&)", "std::vector::push_back"},
           {"bool operator< <A>(A, A)", "operator<"},
           {"Map<int>::operator()(int) const", "Map::operator()"},
           {"void (anonymous namespace)::g<int>(int)", "(anonymous namespace)::g"},
           {"java.util.ArrayList.<init>(int)", "java.util.ArrayList.<init>(int)"},
           {"Hasher::feed(int)", "Hasher::feed(int)"},
           {"print(std::vector<int>)", "print(std::vector<int>)"},
           {"core::ptr::drop_in_place::<fn() -> u8>", "core::ptr::drop_in_place"},
           {"<alloc::vec::Vec<T> as Drop>::drop", "<alloc::vec::Vec as Drop>::drop"}}) {
    CHECK(without_instantiation(name) == declaration);
  }
}

TEST_CASE("symbols that print alike are kept wherever tables are written, for --indices and --raw") {
  const Arguments symbols{"l_f___lam__0", "l_f___lam__1"};
  const Edited edited(profile_of_each(symbols), {"--minify"});
  CHECK(top_of(edited.output)["functions"].size() == 2);
  for (const auto& [flag, name] : {std::pair("--indices", "f [λ1]"), {"--raw", "f._lam_1"}}) {
    CHECK(top_of(edited.output, {flag})["functions"][0]["name"] == name);
    const Edited later(edited.profile(), {flag});
    CHECK(top_of(later.output)["functions"][0]["name"] == name);
    CHECK_THAT(run_profilt({later.output, "--in-place", flag}).err, Has("Nothing to change"));
  }
  CHECK(top_of(Edited(edited.profile(), {"--scrub", "--redact", "g"}).output, {"--indices"})["functions"]
            .size() == 2);
  CHECK_THAT(Edited(edited.profile(), {"--redact", "f"}).profile().dump(), !Has("l_f_") && !Has("lam__"));
}

TEST_CASE("a page whose source is newer than the recording says so") {
  const TempDir dir;
  json profile = json::parse(read_bytes(testdata("demo-viewer-v70.json")));
  dir.write("demo.cpp", std::string(99, '\n'));
  for (const double start : {1e12, 4e12}) {
    profile["meta"]["startTime"] = start;
    run_profilt({"report", "-", "-o", dir / "out", "--source-dir", dir.path()}, profile.dump());
    CHECK((read_bytes(dir / "out/1-demo.cpp.html").find("changed after the recording") !=
           std::string::npos) == (start == 1e12));
  }
}

TEST_CASE("as many symbols differ with --indices as with --raw") {
  NEEDS_CORPUS();
  std::set<std::string> raw;
  std::set<std::string> indexed;
  for (const auto& row : read_tsv(corpus("lean/corpus.tsv.gz"))) {
    raw.insert(demangle(row[0], {.raw = true}));
    indexed.insert(demangle(row[0], {.indices = true}));
  }
  CHECK(indexed.size() == raw.size());
}

}  // namespace
}  // namespace profilt::test
