// Functions of JavaScript, Python and WebAssembly: whose names are not Lean's, and where old Firefox put
// them.

#include <algorithm>
#include <map>
#include <set>

#include "format/name_rewriter.h"
#include "profilt/rewrite.h"
#include "stream/bad_input.h"
#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/raw_layouts.h"
#include "support/string_sink.h"

namespace profilt::test {
namespace {

using nlohmann::json;
using Names = std::multiset<std::string>;

/// With each object's keys in an order of its own.
std::string shuffled(const json& value, Dice dice) {
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& item : value.items()) {
    const std::string text = shuffled(item.value(), Dice(static_cast<unsigned>(dice.below(1 << 30))));
    value.is_array() ? parts.insert(parts.end(), text)
                     : parts.insert(parts.begin() + dice.below(static_cast<int>(parts.size()) + 1),
                                    json(item.key()).dump() + ": " + text);
  }
  std::string out;
  for (const std::string& part : parts) out += (out.empty() ? "" : ",\n") + part;
  return value.is_array() ? "[ " + out + ']' : '{' + out + '}';
}

constexpr int kStrings = 6;

json random_functions(Dice& dice, int version) {
  const char* const key = version < 75 ? "isJS" : "flags";
  json funcs{{"name", json::array()}, {key, json::array()}};
  for (int count = dice.below(6); count > 0; --count) {
    funcs["name"].push_back(dice.below(kStrings));
    funcs[key].push_back(version < 75 ? json(dice.one_in(2)) : json(dice.below(128)));
  }
  return funcs;
}

/// Only what demangling reads. If `renamed`, as it must become.
json random_profile(unsigned seed, int version, bool renamed) {
  Dice dice(seed);
  const auto strings_for = [&](const json& owners) {
    std::map<int, bool> only_scripts;
    for (const json& owner : owners) {
      const json& funcs = owner["funcTable"];
      for (std::size_t row = 0; row < funcs["name"].size(); ++row) {
        only_scripts.try_emplace(funcs["name"][row].get<int>(), true).first->second &=
            version < 75 ? funcs["isJS"][row].get<bool>() : funcs["flags"][row].get<int>() % 2 == 1;
      }
    }
    json strings{renamed ? "a::b" : "_ZN1a1b17h5fb14420558efaf9E"};
    for (int row = 1; row < kStrings; ++row)
      strings.push_back(renamed && !only_scripts[row] ? "A.b" : "l_A_b");
    if (seed % 2 == 0) strings[0] = renamed && !only_scripts[0] ? "A.b" : "l_A_b";
    return strings;
  };
  json profile{{"meta", {{"preprocessedProfileVersion", version}}}};
  for (int count = 0; count < 3; ++count) {
    json thread{{"name", "main"}};
    if (version < 60) thread["funcTable"] = random_functions(dice, version);
    if (version < 56) thread["stringArray"] = strings_for(json::array({thread}));
    profile["threads"].push_back(thread);
  }
  if (version >= 60) profile["shared"]["funcTable"] = random_functions(dice, version);
  if (version >= 56) {
    const json strings = strings_for(version < 60 ? profile["threads"] : json::array({profile["shared"]}));
    profile["shared"]["stringArray"] = strings;
  }
  return profile;
}

std::string streamed(Source& source, std::size_t chunk_size, int threads) {
  const Demangler demangler({});
  ThreadBudget budget(threads);
  StringSink sink;
  NameRewriter(demangler).rewrite(source, sink, {.threads = &budget, .chunk_size = chunk_size});
  return sink.bytes;
}

/// Read from the file itself, and not through the views.
Names function_names(const json& profile) {
  Names names;
  const json shared = profile.value("shared", json::object());
  for (const json& owner : shared.contains("funcTable") ? json::array({shared}) : profile["threads"]) {
    const json& strings = (owner.contains("stringArray") ? owner : shared)["stringArray"];
    for (const json& row : owner["funcTable"]["name"])
      names.insert(strings[row.get<std::size_t>()].get<std::string>());
  }
  return names;
}

std::map<std::string, double> self_weights(const json& profile) {
  const TempDir dir;
  const json top = top_of(dir.write("in.json", profile.dump()));
  std::map<std::string, double> weights;
  for (const json& row : top["functions"]) {
    std::string name = row["name"];
    while (weights.contains(name)) name += '\'';
    weights[name] = row["self"];
  }
  return weights;
}

/// Its C++ name is left out, since that needs libiberty.
json scripts_profile() {
  json profile = json::parse(read_bytes(testdata("cases/js-names.json")));
  profile["threads"][0]["stringArray"][5] = "lean_body";
  return profile;
}

TEST_CASE("Scripts: their names are told in any layout and key order, however it is read", "[threads]") {
  for (const int version : {49, 57, 70, 75}) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      const std::string text = shuffled(random_profile(seed, version, false), Dice(seed));
      const std::string expected = shuffled(random_profile(seed, version, true), Dice(seed));
      CAPTURE(text);
      for (const auto& [size, threads] : {std::pair{1U, 1}, {23U, 1}, {90U, 3}, {4096U, 1}}) {
        MemorySource source(text);
        REQUIRE(streamed(source, size, threads) == expected);
      }
    }
  }
}

TEST_CASE("Scripts: their names are told in JsonSlabs") {
  const TempDir dir;
  for (unsigned seed = 0; seed < 10; ++seed) {
    const int version = seed < 5 ? 70 : 75;
    rewrite(dir.write("in.jslb", as_slabs(random_profile(seed, version, false))), dir / "out.jslb");
    CHECK(read_any_container(dir / "out.jslb") == random_profile(seed, version, true));
  }
}

TEST_CASE("Scripts: a pipe is read ahead as far as its functions", "[threads]") {
  const auto profile = [](const std::string& native) {
    return R"({"meta":{"preprocessedProfileVersion":57},"shared":{"stringArray":["l_norm",")" + native +
           R"("]},)" + std::string(3 << 20, ' ') +
           R"("threads":[{"funcTable":{"isJS":[true,false],"name":[0,1]}}]})" + '\n';
  };
  const std::string text = profile("l_A_b");
  CHECK((run({"sh", "-c", "cat | \"$0\" - -o -", profilt_binary()}, text).out == profile("A.b")));

  MemorySource truncated(std::string_view(text).substr(0, 2 << 20));
  CHECK_THROWS_WITH(streamed(truncated, 4096, 3), Has("truncated JSON"));
  const SourcePtr failing =
      source_from([rest = std::string_view(text).substr(0, 99'999)](std::span<char> buffer) mutable {
        return rest.empty() ? throw BadInput("the disk failed") : move_bytes(rest, buffer);
      });
  CHECK_THROWS_WITH(streamed(*failing, 4096, 3), "the disk failed");
}

TEST_CASE("Scripts: every way of rewriting keeps their names") {
  const Names expected{"fit",       "l_norm",        "lp_solve_step",    "initialize_Model",
                       "lean_body", "tiles::render", "Demo.step [boxed]"};
  for (const Arguments& flags :
       std::vector<Arguments>{{}, {"--minify"}, {"--upgrade"}, {"--hide-runtime"}, {"--scrub"}}) {
    CAPTURE(flags);
    const Edited edited(scripts_profile(), flags);
    CHECK(function_names(edited.profile()) == expected);
    CHECK(function_names(Edited(edited.profile(), {"--indices"}).profile()).contains("l_norm"));
  }
  const TempDir dir;
  const std::string path = dir.write("in.json", scripts_profile().dump());
  REQUIRE(run_profilt({"merge", path, path, "-o", dir / "merged.json"}).status == 0);
  CHECK(function_names(read_any_container(dir / "merged.json")) == expected);
  REQUIRE(run_profilt({path, "--in-place"}).status == 0);
  CHECK(function_names(read_any_container(path)) == expected);

  CHECK(function_names(Edited(scripts_profile(), {"--compat"}).profile()).contains("norm"));
}

TEST_CASE("Scripts: an edit parts a name that Lean's function has too") {
  json profile = scripts_profile();
  profile["threads"][0]["funcTable"]["name"][6] = 2;
  const Names names = function_names(Edited(profile, {"--minify"}).profile());
  CHECK(names.count("l_norm") == 1);
  CHECK(names.count("norm") == 1);
}

TEST_CASE("Scripts: in Gecko's format, their locations tell them") {
  json profile = json::parse(read_bytes(testdata("cases/gecko-old-locations.json")));
  json& strings = profile["threads"][0]["stringTable"];
  strings[2] = "l_norm (a.js:1)";
  strings[3] = "_ZN1a1b17h5fb14420558efaf9E (a.wasm:12)";
  const json rewritten = Edited(profile, {}).profile();
  strings[3] = "a::b (a.wasm:12)";
  CHECK(rewritten == profile);
}

TEST_CASE("Old Firefox: chains of URLs and the prefix of entry labels") {
  json gecko = json::parse(read_bytes(testdata("cases/gecko-old-locations.json")));
  gecko["meta"]["version"] = 13;
  CHECK(self_weights(gecko) == std::map<std::string, double>{{"tick", 7},
                                                             {"(root scope) https://example.org/app.js", 2},
                                                             {"setTimeout handler", 1},
                                                             {"EventListener.handleEvent", 0},
                                                             {"(root)", 0}});
  gecko["meta"]["version"] = 14;
  CHECK(self_weights(gecko)["tick"] == 7);
  CHECK(self_weights(gecko)["AutoEntryScript setTimeout handler"] == 1);

  json processed = scripts_profile();
  json& thread = processed["threads"][0];
  thread["stringArray"][7] = "AutoEntryScript timer";
  processed["meta"]["preprocessedProfileVersion"] = 17;
  CHECK(self_weights(processed)["AutoEntryScript timer"] == 2);
  processed["meta"]["preprocessedProfileVersion"] = 16;
  CHECK(self_weights(processed)["timer"] == 2);

  processed["meta"]["preprocessedProfileVersion"] = 3;
  for (const char* column : {"fileName", "lineNumber", "columnNumber"}) thread["funcTable"].erase(column);
  thread["stringArray"][2] = "tick (loader.js -> a.js:12)";
  thread["stringArray"][3] = "tick (a.js:12)";
  thread["stringArray"][4] = "tick (a.js:40)";
  thread["stringArray"][5] = "loader.js -> a.js:1";
  auto weights = self_weights(processed);
  CHECK(weights["tick"] == 13);
  CHECK(weights["tick'"] == 5);
  CHECK(weights["a.js"] == 4);
}

}  // namespace
}  // namespace profilt::test
