// JsonSlabs' binary columns are read and written as they are, and mean what their JSON does.

#include "format/slabs/slabs.h"

#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/profiles.h"
#include "support/raw_layouts.h"

namespace profilt::test {
namespace {

using nlohmann::json;

SlabLayout layout_of(const std::string& path) {
  const std::string bytes = read_unzipped(path);
  MemorySource source(bytes);
  return SlabFile(source).layout();
}

TEST_CASE("an edit gives the same profile from either container, in either") {
  const int version = GENERATE(49, 70, 75);
  const Arguments flags =
      GENERATE(Arguments{"--minify"}, Arguments{"--hide", "f1", "--upgrade"}, Arguments{"--scrub"});
  CAPTURE(version, flags);
  const Edited plain(generate_profile(7, version), flags);
  const TempDir& dir = plain.dir;
  REQUIRE(run_profilt({plain.input, "--lang", "d", "-o", dir / "in.jslb"}).status == 0);
  CHECK(difference(top_of(plain.input), top_of(dir / "in.jslb")) == "[]");
  for (const std::string& input : {plain.input, dir / "in.jslb"}) {
    for (const char* output : {"again.json", "again.jslb"}) {
      REQUIRE(run_profilt(Arguments{input, "-o", dir / output} + flags).status == 0);
      CHECK(difference(plain.profile(), read_any_container(dir / output)) == "[]");
    }
  }
  CHECK_THAT(run_profilt(Arguments{dir / "again.jslb", "--in-place", "--minify"}).err,
             Has("Nothing to change"));
}

TEST_CASE("merge writes its stacks as binary slabs") {
  const TempDir dir;
  REQUIRE(
      run_profilt({"merge", testdata("demo-viewer-v70.json"), testdata("lean.json.gz"), "-o", dir / "m.jslb"})
          .status == 0);
  for (const char* column : {"/shared/stackTable/frame", "/shared/stackTable/prefixOffset"})
    CHECK(layout_of(dir / "m.jslb").at(column) == std::set{kInt32Slab});
}

TEST_CASE("a bad index in a binary column is refused by name") {
  json profile = generate_profile(1, 70);
  profile["shared"]["stackTable"]["frame"][1] = GENERATE(-2, -1, 100'000);
  const Edited packed(profile, {"--lang", "d"}, "p.jslb");
  REQUIRE(layout_of(packed.output).at("/shared/stackTable/frame") == std::set{kInt32Slab});
  CHECK_THAT(run_profilt({"top", packed.output}).err, Has("stackTable.frame[1]"));
}

TEST_CASE("a number means the same however it is spelled") {
  const std::string text = R"({"meta":{"preprocessedProfileVersion":49},"threads":[{
    "samples":{"length":1,"stack":[0],"weight":[100000000000000000000]},"stackTable":{"length":1,"frame":[0],"prefix":[null]},
    "frameTable":{"length":1,"func":[0]},"funcTable":{"length":2,"name":[2.0, 1e0],"isJS":[true,true]},
    "stringArray":["l_A_b","l_C_d","l_E_f"]}]})";
  CHECK(json::parse(run_profilt({"-"}, text).out)["threads"][0]["stringArray"] ==
        json{"A.b", "l_C_d", "l_E_f"});
  CHECK(json::parse(run_profilt({"top", "-", "--json"}, text).out)["total"] == 1e20);
}

}  // namespace
}  // namespace profilt::test
