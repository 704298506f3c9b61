// What a replaced profile keeps, and which names are taken for Lean's.

#include <nlohmann/json.hpp>

#include "format/name_rewriter.h"
#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/profiles.h"
#include "support/real_viewer.h"
#include "support/string_sink.h"

namespace profilt::test {
namespace {

using nlohmann::json;

std::string streamed(const std::string& text, NameRewriter::Options options, std::size_t chunk_size) {
  MemorySource source(text);
  StringSink sink;
  NameRewriter(Demangler({}), std::move(options)).rewrite(source, sink, {.chunk_size = chunk_size});
  return sink.bytes;
}

/// Every string table, as the command prints it with these flags.
json strings_with(const std::string& path, const Arguments& flags) {
  const Outcome outcome = run_profilt(Arguments{path, "--no-symbolicate"} + flags);
  REQUIRE(outcome.status == 0);
  json flat = json::parse(outcome.out).flatten();
  json strings;
  for (const auto& [pointer, value] : flat.items()) {
    if (pointer.find("/string") != std::string::npos) strings[pointer] = value;
  }
  return strings;
}

TEST_CASE("a replaced profile of any layout prints in every notation as its original does") {
  const std::string names =
      R"~("l_f___lam__0","l_f___lam__1","lean_apply_1","l_main","La/B;c(I)V","_Z1fv","x")~";
  const std::string gecko = R"~({"stringTable":["l_f___lam__1 (in a.so) + 1","La/B;c(I)V","l_g (a.js:1)"]})~";
  const std::string text = GENERATE_COPY(
      profile_with(names), R"({"meta":{},"threads":[{"stringTable":{"_array":[)" + names + "]}}]}",
      R"({"meta":{"preprocessedProfileVersion":57},"threads":[{}],"shared":{"stringArray":[)" + names + "]}}",
      R"({"meta":{"preprocessedProfileVersion":99},"shared":{"stringArray":[)" + names + "]}}",
      R"({"profile":{"processes":[{"threads":[)" + gecko + R"(]}],"meta":{"version":36},"threads":[)" +
          gecko + "]}}");
  const Arguments first = GENERATE(Arguments{}, Arguments{"--raw"}, Arguments{"--lang", "jvm"});
  CAPTURE(text, first);
  const TempDir dir;
  const std::string original = dir.write("original.json", text);
  const std::string replaced = dir.write("replaced.json", json::parse(text).dump(1));
  for (const Arguments& flags : {first, Arguments{}})
    REQUIRE(run_profilt(Arguments{replaced, "--in-place", "--no-symbolicate"} + flags).status == 0);
  for (const std::string flag : {"--raw", "--indices", "--return-types"}) {
    CAPTURE(flag, read_bytes(replaced));
    CHECK(strings_with(replaced, {flag}) == strings_with(original, {flag}));
    REQUIRE(run_profilt({replaced, "--in-place", "--no-symbolicate", flag}).status == 0);
    CHECK(strings_with(replaced, {"--lang", "d"}) == strings_with(original, {flag}));
    CHECK_THAT(run_profilt({replaced, "--in-place", "--no-symbolicate", flag}).err, Has("Nothing to change"));
  }
}

TEST_CASE("a replaced recording shows in the views as its original does") {
  const TempDir dir;
  const std::string name = GENERATE("p.json.gz", "p.jslb");
  REQUIRE(run_profilt({testdata("lean.json.gz"), "--lang", "d", "-o", dir / name}).status == 0);
  REQUIRE(run_profilt({dir / name, "--in-place"}).status == 0);
  for (const Arguments& flags : {Arguments{"--raw"}, {"--indices"}, {"--by", "declaration"}})
    CHECK(difference(top_of(testdata("lean.json.gz"), flags)["functions"],
                     top_of(dir / name, flags)["functions"]) == "[]");
}

TEST_CASE("the viewer loads a replaced profile", "[viewer]") {
  NEEDS_VIEWER();
  const std::string original =
      corpus(GENERATE("profiles/lean-viewer-v70.json.gz", "profiles/lean-viewer-v75.jslb.gz"));
  const TempDir dir;
  const std::string replaced = dir.write(original.substr(original.rfind('/') + 1), read_bytes(original));
  REQUIRE(run_profilt({replaced, "--in-place"}).status == 0);
  CHECK((viewer_top(replaced) == as_in_viewer(top_of(original, {"--no-sources"}))));
}

TEST_CASE("symbols are kept only where an input is replaced, and never under --compat") {
  const TempDir dir;
  dir.write("p.json", profile_with(R"("l_A_b","_Z1fv")"));
  CHECK_THAT(run_shell(dir, "profilt p.json -o q.json && cat q.json").out, Has("A.b") && !Has("l_A_b"));
  CHECK_THAT(run_shell(dir, "cp p.json c.json && profilt c.json --in-place --compat && cat c.json").out,
             Has("A.b") && !Has("l_A_b"));
  // The checksum is Python's zlib.crc32(b"A.b").
  CHECK(json::parse(run_shell(dir, "profilt p.json -o ./p.json && cat p.json")
                        .out)["threads"][0]["symbolsOfStrings"] == json::parse(R"([[0,648165309,"l_A_b"]])"));
}

TEST_CASE("a kept symbol is not used once another program has changed its string") {
  const TempDir dir;
  const std::string path = dir.write("p.json", R"({"meta":{"preprocessedProfileVersion":49},"threads":[{
      "stringArray":["other","A.b"],"symbolsOfStrings":[[0,648165309,"l_A_b___boxed"],[7,0,"x"],null,[],[1,2,3]]}]})");
  CHECK(json::parse(run_profilt({path, "--raw"}).out)["threads"][0]["stringArray"] == json{"other", "A.b"});
}

TEST_CASE("keeping symbols changes nothing else, wherever the chunks end") {
  for (const unsigned seed : seeds(3)) {
    Dice dice(seed);
    json profile{{"meta", {{"preprocessedProfileVersion", 49}}}};
    for (int thread = 0; thread < 4; ++thread) {
      json strings = json::array();
      for (int row = dice.below(9000); row > 0; --row)
        strings.push_back(dice.among({"l_A_b", "plain", "l_C_d___boxed"}).get<std::string>());
      profile["threads"].push_back({{"stringArray", strings}});
    }
    json kept = json::parse(streamed(profile.dump(), {.keeps_symbols = true}, 4096));
    json restored = kept;
    for (json& thread : restored["threads"]) {
      for (const json& symbol : thread.value("symbolsOfStrings", json::array()))
        thread["stringArray"][symbol[0].get<std::size_t>()] = symbol[2];
      thread.erase("symbolsOfStrings");
    }
    CHECK(difference(profile, restored) == "[]");
    for (json& thread : kept["threads"]) thread.erase("symbolsOfStrings");
    CHECK(difference(json::parse(streamed(profile.dump(), {}, 4096)), kept) == "[]");
  }
}

TEST_CASE("a name that C could have is Lean's only beside a sign of Lean, however late that comes") {
  const std::string doubtful =
      R"("l_mod","lp_load_global","initialize_SSL","l_SSL_new","initialize_Audio_Engine")";
  const auto [last, is_lean] = GENERATE(table<std::string, bool>({{"main", false},
                                                                  {"lean_angle", false},
                                                                  {"l_Bad_name!", false},
                                                                  {"lean_dec_ref_cold", true},
                                                                  {"libleanshared.so", true},
                                                                  {"l_go___boxed", true},
                                                                  {"lp_pkg_Demo_step", true},
                                                                  {"\\u006c_Demo_step", true}}));
  const std::string text =
      R"({"meta":{"preprocessedProfileVersion":49},"l_No_table":["l_No_table"],"threads":[{"stringArray":[)" +
      doubtful + R"(]},{"name":"l_No_string","stringArray":[")" + last + "\"]}]}";
  const json expected =
      is_lean ? json{"mod", "global (load)", "[module_init] SSL", "SSL.new", "[module_init] Audio.Engine"}
              : json::parse('[' + doubtful + ']');
  for (std::size_t chunk_size = 4; chunk_size < text.size() + 7; chunk_size += 7) {
    CAPTURE(last, chunk_size);
    for (const NameRewriter::Options& options :
         {NameRewriter::Options{}, {.reopen = [&] { return string_source(text); }}})
      CHECK(json::parse(streamed(text, options, chunk_size))["threads"][0]["stringArray"] == expected);
  }
}

TEST_CASE("edits and views need the same sign of Lean, unless they are told") {
  const int version = GENERATE(49, 57, 75);
  const bool has_lean = GENERATE(false, true);
  std::string text = generate_profile(1, version).dump();
  const auto rename = [&](const std::string& from, const std::string& to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
  };
  rename("\"f1\"", "\"l_mod\"");
  rename("\"l_A_", "\"A_");
  if (!has_lean) rename("\"lean_", "\"other_");
  const std::string name = has_lean ? "\"mod\"" : "\"l_mod\"";
  const Edited edited(json::parse(text), {"--minify"});
  CHECK_THAT(top_of(edited.input).dump(), Has(name));
  CHECK_THAT(top_of(edited.output, {"--lang", "d"}).dump(), Has(name));
  CHECK_THAT(top_of(edited.input, {"--lang", "lean"}).dump(), Has("\"mod\""));
}

}  // namespace
}  // namespace profilt::test
