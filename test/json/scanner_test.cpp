#include <filesystem>
#include <random>

#include "json/compose.h"
#include "json/spelling.h"
#include "stream/spool.h"
#include "support/catch.h"
#include "support/json_oracle.h"
#include "support/run.h"

namespace profilt::test {
namespace {

/// The trace, once every kernel and several splits have agreed on it.
std::string agreed_trace(const std::string& text) {
  std::string trace = scan_trace(text, json::kernels().back(), text.size() + 1);
  for (const json::Kernel& kernel : json::kernels()) {
    for (const std::size_t piece : {std::size_t{1}, std::size_t{2}, std::size_t{67}, text.size() + 1}) {
      if (scan_trace(text, kernel, piece) != trace)
        FAIL(kernel.name << " in pieces of " << piece << " differs on " << text);
    }
  }
  return trace;
}

}  // namespace

TEST_CASE("the scanner agrees with nlohmann_json on damaged documents, for any kernel and split") {
  const std::string sound =
      R"({"a":[1,20,300,0,4,5,6,77,88,99,100,101,102,103,104,105,106,107,108,109,110,111,112,113,)"
      R"(null,-1,0.5,-0.25, 7,null,1e5,2E-3,12.125,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],)"
      R"("\u0062":{"c":[true,false,{}],"d":"λ€𝒳\n\u00e9 and a text that is longer than one block of sixty-four bytes"},"e":-0})";
  const std::string_view likely = "0,.-e\"\\[]{}: nul\x80\xe2";
  std::mt19937 random(7);
  int valid = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = sound;
    const std::size_t at = random() % text.size();
    text.replace(at, round % 50 == 0 ? text.size() : random() % 3, random() % 2,
                 likely[random() % likely.size()]);
    const bool accepted = agreed_trace(text).ends_with("ok");
    if (accepted != oracle_accepts(text).value_or(accepted)) FAIL("the oracle differs on " << text);
    valid += accepted ? 1 : 0;
  }
  CHECK(valid > 500);
  CHECK(valid < 2500);
}

TEST_CASE("the scanner follows keys, however they are written") {
  CHECK(agreed_trace(R"({"\u0061":{"b":1},"a/b":2})") ==
        "@0 /a@10 /a/b@15 /a/b.16=16 /a}17=17 /?@24 /?.25=25 }26=26 ok");
  CHECK(agreed_trace("{\"" + std::string(1000, 'k') + R"(":1,"\ud800":2})") ==
        "@0 /?@1004 /?.1005=1005 /?@1015 /?.1016=1016 }1017=1017 ok");
}

TEST_CASE("the scanner names a fault and its offset") {
  CHECK_THAT(agreed_trace("[1,NaN]"), Has("byte 3") && Has("NaN"));
  CHECK_THAT(agreed_trace("[\"a\xff\"]"), Has("invalid UTF-8 at byte 3"));
  CHECK_THAT(agreed_trace("[\"\xed\xa0\x80\"]"), Has("invalid UTF-8 at byte 2"));
  CHECK_THAT(agreed_trace("\xef\xbb\xbf{} x"), Has("follows the end of the JSON at byte 6"));
  CHECK_THAT(agreed_trace("[1,2"), Has("truncated JSON: it ends at byte 4"));
  CHECK_THAT(agreed_trace(" \n"), Has("empty"));
  CHECK_THAT(agreed_trace(std::string(1024, '[') + std::string(1024, ']')), Has("ok"));
  CHECK_THAT(agreed_trace(std::string(1025, '[') + std::string(1025, ']')), Has("1,024 deep at byte 1024"));
}

TEST_CASE("JSONTestSuite's files pass unchanged or are refused, as the value of an unknown member") {
  NEEDS_CORPUS();
  const TempDir suite;
  REQUIRE(run({"tar", "xzf", corpus("public/json-test-suite.tar.gz"), "-C", suite.path()}).status == 0);
  std::map<char, int> counts;
  for (const std::string& name : suite.files()) {
    const std::string base = std::filesystem::path(name).filename();
    if (!base.starts_with("y_") && !base.starts_with("n_")) continue;
    INFO(name);
    const std::string profile =
        R"({"threads":[{"stringArray":["a"]}],"x":)" + read_bytes(suite / name) + "}\n";
    const Outcome outcome = run_profilt({"-"}, profile);
    CHECK(outcome.status == (base[0] == 'y' ? 0 : 1));
    CHECK(outcome.out == (base[0] == 'y' ? profile : ""));
    CHECK(agreed_trace(profile).ends_with("ok") == (base[0] == 'y'));
    ++counts[base[0]];
  }
  CHECK(counts == std::map<char, int>{{'n', 188}, {'y', 95}});
}

TEST_CASE("quoted text reads back in nlohmann_json") {
  CHECK(nlohmann::json::parse(json::quoted("a\"\\\x01λ")) == "a\"\\\x01λ");
  CHECK(nlohmann::json::parse(json::quoted("bad\xff")) == "bad\uFFFD");
}

TEST_CASE("patches may touch each other and the ends") {
  const Spool text("(0123456789)");
  const json::Patches patches{
      {1, 3, json::fixed_text("")}, {3, 4, json::fixed_text("two")}, {10, 11, json::fixed_text("end")}};
  CHECK(json::patched(text, 1, 11, patches)->read_all() == "two345678end");
}

}  // namespace profilt::test
