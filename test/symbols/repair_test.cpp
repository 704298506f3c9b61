// A later run gives what a first one would have, and says what is still missing.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <sstream>

#include "model/read_profile.h"
#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/loopback.h"
#include "support/program.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// The weight of each stack, whose frames are given with their files and lines.
std::map<std::string, double> stacks_of(const std::string& path) {
  Input input(path);
  const Model model =
      read_profile(input, {std::make_shared<Driver>(RewriteOptions{.symbols = {.enabled = false}})}).model;
  std::map<std::string, double> weights;
  for (const Model::Thread& thread : model.threads) {
    for (const Model::Sample& sample : thread.samples) {
      std::string text;
      for (Model::Index stack = sample.stack; stack != Model::kNone; stack = model.stacks[stack].parent) {
        const Model::Frame& frame = model.frames[model.stacks[stack].frame];
        text += fmt::format("{} {}:{}\n", model.functions[frame.function].name,
                            model.functions[frame.function].file, frame.line);
      }
      weights[text] += sample.weight;
    }
  }
  return weights;
}

/// One program's symbols in five forms, none of which is at the recorded path.
class Sources {
 public:
  Sources() {
    std::istringstream lines(output_of({"nm", "-S", "--defined-only", program_.path}));
    for (std::string line; std::getline(lines, line);) {
      Function function;
      char kind = 0;
      std::istringstream(line) >> std::hex >> function.start >> function.size >> kind >> function.name;
      if ((kind == 'T' || kind == 't') && function.size > 1) functions_.push_back(function);
    }
    for (const char* form : {"stripped", "names", "dwarf", "sidecar"}) fs::create_directory(dir_ / form);
    output_of({"strip", program_.path, "-o", dir_ / "stripped/busy"});
    output_of({"strip", "--strip-debug", program_.path, "-o", dir_ / "names/busy"});
    output_of({"objcopy", "--only-keep-debug", program_.path, dir_ / "dwarf/busy.debug"});
  }

  /// Each stack has a sample. The sidecar knows some of its addresses.
  json raw_profile(Dice& dice, int version) const {
    std::vector<unsigned> addresses{program_.call, 1};
    json sidecar{{"string_table", json::array()},
                 {"data", json::array({{{"known_addresses", json::array()}}})}};
    for (const Function& function : functions_) {
      const std::size_t row = sidecar["string_table"].size();
      sidecar["string_table"].push_back(function.name);
      sidecar["data"][0]["symbol_table"].push_back(
          {{"rva", function.start}, {"size", function.size}, {"symbol", row}});
      for (int count = dice.below(4); count > 0; --count) {
        addresses.push_back(function.start +
                            static_cast<unsigned>(dice.below(static_cast<int>(function.size))));
        if (addresses.back() % 2 == 0)
          sidecar["data"][0]["known_addresses"].push_back({addresses.back(), row});
      }
    }
    json profile = program_.profile(addresses, version);
    profile["libs"][0].update({{"path", "/missing/busy"}, {"debugPath", "/missing/busy"}});
    sidecar["data"][0]["debug_id"] = profile["libs"][0]["breakpadId"].get<std::string>().substr(0, 32);
    dir_.write("sidecar/any.syms.json", sidecar.dump());
    json& samples = profile["threads"][0]["samples"] = {{"length", addresses.size()}};
    for (std::size_t stack = 0; stack < addresses.size(); ++stack) samples["stack"].push_back(stack);
    return profile;
  }

  [[nodiscard]] std::vector<Arguments> flags() const {
    std::vector<Arguments> all{{"--server", server_.url() + "/token"}};
    for (const char* form : {"stripped", "names", "dwarf", "sidecar"})
      all.push_back({"--symbol-dir", dir_ / form});
    return all;
  }

 private:
  struct Function {
    unsigned start = 0;
    unsigned size = 0;
    std::string name;
  };

  /// Knows the names at every third address.
  [[nodiscard]] std::string answer(const json& request) const {
    json frames = json::array();
    for (const json& place : request["jobs"][0]["stacks"][0]) {
      const unsigned address = place[1];
      json& frame = frames.emplace_back(json{{"module_offset", fmt::format("{:#x}", address)}});
      for (const auto& [start, size, name] : functions_) {
        if (address % 3 == 0 && address - start < size)
          frame.update({{"function", name}, {"function_offset", fmt::format("{:#x}", address - start)}});
      }
    }
    return R"({"results":[{"stacks":[)" + frames.dump() + "]}]}";
  }

  Program program_;
  TempDir dir_;
  std::vector<Function> functions_;
  MockServer server_{[this](const std::string& request) { return answer(json::parse(request)); }};
};

TEST_CASE("sources in any order, over several runs, give what one run with all of them does") {
  NEEDS_ELF();
  const Sources sources;
  for (const unsigned seed : seeds(30)) {
    Dice dice(seed);
    const int version = dice.among({49, 56, 58, 66, 75});
    const json raw = sources.raw_profile(dice, version);
    const TempDir dir;
    const std::string stepwise = dir.write("stepwise.json", raw.dump());
    Arguments all;
    for (std::vector<Arguments> left = sources.flags(); !left.empty();) {
      const auto next = left.begin() + dice.below(static_cast<int>(left.size()));
      const Arguments flags = std::move(*next);
      left.erase(next);
      all = all + flags;
      CAPTURE(seed, version, all);
      REQUIRE(run_profilt(Arguments{stepwise, "--in-place"} + flags).status == 0);
      const Edited at_once(raw, all);
      CHECK(stacks_of(stepwise) == stacks_of(at_once.output));
      CHECK(weights_of(stepwise) == weights_of(at_once.output));
    }
    CHECK(weights_of(stepwise).contains("inner (busy)"));
  }
}

TEST_CASE("what the first release left as fun_… or without lines is repaired") {
  const MockServer server(demo_symbols);
  const TempDir dir;
  const std::string old = testdata("demo-half-resolved-by-0.1.0.json");
  REQUIRE(weights_of(old).contains("fun_11a0 (demo)"));
  const RewriteOptions options{.symbols = {.server = server.url() + "/token"}};
  rewrite(old, dir / "repaired.json", options);
  rewrite(testdata("demo-samply-v49.json.gz"), dir / "first.json", options);
  CHECK(weights_of(dir / "repaired.json") == viewer_weights(testdata("demo-functions.expected.json")));
  CHECK(stacks_of(dir / "repaired.json") == stacks_of(dir / "first.json"));
}

TEST_CASE("a run says what is named, what is only a start and what is unresolved, and a later run too") {
  NEEDS_ELF();
  const Program program;
  json raw = program.profile({1, 2, program.call});
  raw["threads"][0]["samples"] = {{"length", 3}, {"stack", {0, 1, 2}}};
  output_of({"strip", program.path});
  const Edited first(raw, {"--json"});
  CHECK_THAT(first.outcome.err, Has("1 only as fun_… (50.0% of the weight), 2 unresolved (50.0%)"));
  const json said = json::parse(first.outcome.out);
  CHECK(said["resolved"] == 1);
  CHECK(said["unresolved"] == 2);
  CHECK(said["cause"] == "busy: no symbol covers them");
  CHECK(said["libraries"][0]["by_start"] == json{{"addresses", 1}, {"share", 0.5}});

  for (const Arguments& flags : {Arguments{}, {"--symbol-dir", program.dir.path()}}) {
    const Outcome later = run_profilt(Arguments{first.output, "--in-place", "--json"} + flags);
    CHECK(json::parse(later.out)["status"] == "unchanged");
    CHECK(json::parse(later.out)["unresolved"] == 2);
    CHECK_THAT(later.err, Has("still addresses") || Has("2 unresolved"));
  }
}

TEST_CASE("a failing server is reported under -q too") {
  const MockServer server([](const std::string&) { return "<html>"; });
  const Edited edited(raw_profile({{"name", "busy"}}, {16}, 49), {"-q", "--server", server.url() + "/token"});
  CHECK(edited.outcome.status == 0);
  CHECK_THAT(edited.outcome.err, Has("the symbol server did not answer"));
}

}  // namespace
}  // namespace profilt::test
