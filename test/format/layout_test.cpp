#include <nlohmann/json.hpp>

#include "format/name_rewriter.h"
#include "format/slabs/slabs.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/profiles.h"
#include "support/string_sink.h"

namespace profilt::test {
namespace {

using nlohmann::json;

std::string rewritten(const std::string& bytes, RewriteResult* result = nullptr) {
  const TempDir dir;
  const RewriteResult outcome = rewrite(dir.write("in", bytes), dir / "out", {.symbols = {.enabled = false}});
  if (result != nullptr) *result = outcome;
  return read_bytes(dir / "out");
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string in_chunks(const std::string& text, std::size_t chunk_size, const profilt::json::Kernel& kernel) {
  const Demangler demangler({});
  NameRewriter names(demangler, {}, kernel);
  MemorySource source(text);
  StringSink sink;
  names.rewrite(source, sink, {.chunk_size = chunk_size});
  return sink.bytes;
}

/// A JsonSlabs file whose first slab is the root. Each is a type and its bytes.
std::string slab_file(const std::vector<std::pair<std::uint32_t, std::string>>& slabs) {
  std::vector<std::uint32_t> words{1, static_cast<std::uint32_t>(slabs.size()), 0};
  const std::size_t start = 20 + 12 * slabs.size();
  std::string data;
  for (const auto& [type, bytes] : slabs) {
    while (type != 10 && (start + data.size()) % 8 != 0) data += '\0';
    words.insert(words.end(), {type, static_cast<std::uint32_t>(start + data.size()),
                               static_cast<std::uint32_t>(bytes.size())});
    data += bytes;
  }
  return std::string(kSlabsMagic) +
         std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size()) + data;
}

json expanded(const std::string& container) {
  MemorySource source(container);
  SlabFile slabs(source);
  return json::parse(slabs.open(0, UINT64_MAX)->read_all());
}

}  // namespace

TEST_CASE("only the entries of string tables change") {
  // l_A_b must become A.b; l_Not_here must stay.
  const std::string profile = GENERATE(
      R"({"shared":{"stringArray":["l_A_b",7,null,["l_Not_here"],{"a":"l_Not_here"},"\ud800l_Not_here","l_A_b"]}})",
      R"({"threads":[{"name":"l_Not_here","stringArray":["l_A_b"],"markers":{"stringArray":["l_Not_here"]}}],"stringArray":["l_Not_here"]})",
      "{ \"threads\" :\r\n [ { \"string\\u0041rray\" : [ \"l_A_b\" ,\t\"\\u00e9\\/\" ] } ], "
      "\"n\":[1.50,1E+2,-0] }\r\n",
      R"({"threads":[{"stringTable":{"_array":["l_A_b"]}}],"meta":{"version":3}})",
      R"({"meta":{"preprocessedProfileVersion":99},"threads":[{}],"shared":{"new":[],"stringArray":["l_A_b"]}})",
      R"({"threads/*/stringArray":["l_Not_here"],"threads":{"*":{"stringArray":["l_Not_here"]}},"shared":{"stringArray":["l_A_b"]}})",
      R"-({"profile":{"threads":[{"stringTable":["l_A_b (in a.so) + 12","l_A_b (in a.so) (a.c:3)","l_A_b (in l_Not_here)","l_A_b"]}]}})-",
      R"-({"meta":{"version":36},"threads":[],"processes":[{"processes":[{"threads":[{"stringTable":["l_A_b","l_Not_here (a.js:1:2)[3]"]}]}]}]})-",
      R"({"threads":[{"stringTable":["l_Not_here_x3a12","l_A_b"]}]})");
  const std::string expected = replaced(profile, "l_A_b", "A.b");
  CHECK(rewritten(profile) == expected);
  CHECK(rewritten("\xef\xbb\xbf" + profile) == expected);
  CHECK(rewritten(gzipped(profile.substr(0, 9)) + gzipped(profile.substr(9))) == expected);
  CHECK(rewritten(expected) == expected);
  for (std::size_t size = 1; size <= profile.size(); ++size) {
    REQUIRE(in_chunks(profile, size, profilt::json::kernels().front()) == expected);
  }
}

TEST_CASE("names may be written with escapes, and may need them") {
  CHECK(rewritten(profile_with(R"("l_\u0041_b","l_a_x22b")")) == profile_with(R"("A.b","a\"b")"));
}

TEST_CASE("a string over 64 KiB passes through as no name") {
  const std::string longer = "\"l_" + std::string(65535, 'a') + '"';
  for (const std::size_t size : {std::size_t{1000}, std::size_t{65540}, std::size_t{1} << 20}) {
    CHECK((in_chunks(profile_with(longer + R"(,"l_A_b")"), size, profilt::json::kernels().front()) ==
           profile_with(longer + R"(,"A.b")")));
  }
}

TEST_CASE("a real profile equals nlohmann_json's edit of it, for every kernel", "[threads]") {
  const std::string original = read_unzipped(testdata("lean.json.gz"));
  json expected = json::parse(original);
  for (json& entry : expected["shared"]["stringArray"]) entry = demangle(entry.get<std::string>());
  const std::string actual = rewritten(original);
  CHECK((json::parse(actual) == expected));
  CHECK((expected != json::parse(original)));
  for (const auto& kernel : profilt::json::kernels()) CHECK((in_chunks(original, 4099, kernel) == actual));
}

TEST_CASE("what is not rewritten is reported") {
  RewriteResult result;
  rewritten(R"({"meta":{"version":3},"threads":[{"stringTable":[]},"{\"threads\":[]}"]})", &result);
  CHECK_THAT(result.notes.at(0), Has("child processes were not rewritten"));
  rewritten(R"({"meta":{"preprocessedProfileVersion":99},"threads":[{"names":["l_A_b"]}]})", &result);
  CHECK_THAT(result.notes.at(0), Has("no string table"));
  rewritten(R"({"meta":{"version":36},"threads":[{"stringTable":["0x1f"]}]})", &result);
  CHECK_THAT(result.notes.at(0), Has("still addresses") && Has("--upgrade"));
}

TEST_CASE("JsonSlabs files keep their container, and their slabs stay aligned") {
  const double half = 0.5;
  const std::string root = R"({"shared":{"$s":1},"x":{"$s":3},"y":{"$s":4},"z":{"$s":0,"other":1}})";
  const std::string file = slab_file({{10, root},
                                      {10, R"({"stringArray":{"$s":2}})"},
                                      {10, R"(["l_A_b","c"])"},
                                      {7, std::string(reinterpret_cast<const char*>(&half), sizeof half)},
                                      {4, ""}});
  const std::string out = rewritten(file);
  CHECK(expanded(out) ==
        json::parse(R"({"shared":{"stringArray":["A.b","c"]},"x":[0.5],"y":[],"z":{"$s":0,"other":1}})"));
  CHECK_THAT(out, Has(root));
  CHECK(rewritten(out) == out);
  CHECK(expanded(read_bytes(testdata("demo-viewer-v70.jslb")))["shared"]["stackTable"] ==
        json::parse(read_bytes(testdata("demo-viewer-v70.json")))["shared"]["stackTable"]);
}

TEST_CASE("damaged JsonSlabs files are refused") {
  const std::string root = R"({"shared":{"stringArray":{"$s":1}}})";
  const std::string sound = slab_file({{10, root}, {10, R"(["l_A_b"])"}});
  for (std::size_t size = 0; size < sound.size(); ++size)
    CHECK_THROWS_AS(rewritten(sound.substr(0, size)), Error);
  CHECK_THROWS_WITH(rewritten(sound + "trailing text"), Has("other data follows"));
  CHECK_THROWS_WITH(rewritten(slab_file({{10, root}})), Has("does not exist"));
  CHECK_THROWS_WITH(rewritten(slab_file({{10, root}, {10, R"([{"$s":1}])"}})), Has("contain themselves"));
  CHECK_THROWS_WITH(rewritten(slab_file({{10, root}, {10, "[]"}, {10, "[1,]"}})),
                    Has("in slab 2: invalid JSON"));
  CHECK_THROWS_WITH(rewritten(slab_file({{10, root}, {11, ""}})), Has("unknown type"));
  CHECK_THROWS_WITH(rewritten(slab_file({{10, root}, {4, "123"}})), Has("misaligned"));
  CHECK_THROWS_WITH(rewritten(std::string(sound).replace(36, 4, sound, 24, 4)), Has("overlaps"));
  CHECK_THROWS_WITH(rewritten(std::string(sound).replace(12, 4, "\xff\xff\xff\xff")), Has("million slabs"));
}

TEST_CASE("every shared layout is read as the viewer reads it", "[threads]") {
  const std::string name = GENERATE("demo-viewer-v70.json", "demo-viewer-v70.jslb", "demo-viewer-v75.json");
  CHECK(weights_of(testdata(name)) == viewer_weights(testdata("demo-functions.expected.json")));
}

TEST_CASE("real Lean profiles keep the viewer's weights through a rewrite") {
  NEEDS_CORPUS();
  const std::string name = GENERATE("v70.jslb", "v70.jslb.gz", "v70.json.gz", "v75.jslb.gz", "v75.json.gz");
  const TempDir dir;
  CHECK(rewrite(corpus("profiles/lean-viewer-" + name), dir / name).names > 2000);
  CHECK((weights_of(dir / name) == viewer_weights(corpus("profiles/lean-functions.expected.json.gz"))));
}

TEST_CASE("Gecko threads and processes are joined by name and library") {
  const std::string thread =
      R"-({"stringTable":["0x1010","l_A_b (in a.so) + 1","l_A_b (in a.so) + 2","f (https://x.org/a.js:1:2)"],
      "frameTable":{"data":[[0],[1],[2],[3]],"schema":{"location":0,"line":1}},
      "stackTable":{"schema":{"frame":0,"prefix":1},"data":[[0,null],[1,0],[2,1],[3,2]]},
      "samples":{"schema":{"stack":0},"data":[[1],[2],[3],[null]]}})-";
  const std::string process =
      R"("libs":[{"name":"/lib/b.so","start":4096,"end":8192}],"threads":[)" + thread + "]";
  const TempDir dir;
  CHECK(weights_of(
            dir.write("p", R"({"meta":{"version":36},"processes":[{)" + process + "}]," + process + "}")) ==
        Weights{{"0x1010 (b.so)", {0, 6}}, {"A.b (a.so)", {4, 6}}, {"f (https://x.org)", {2, 2}}});
}

TEST_CASE("bad indexes, cycles and short columns are refused by name") {
  const auto [pointer, value, message] = GENERATE(table<std::string, json, std::string>({
      {"/shared/frameTable/func/3", 9, "frameTable.func[3] is 9"},
      {"/shared/frameTable/func/3", 0.5, "frameTable.func[3] is 0.5"},
      {"/shared/funcTable/name/0", -2, "funcTable.name[0] is -2"},
      {"/shared/funcTable/resource/0", 2, "funcTable.resource[0] is 2"},
      {"/shared/stackTable/frame/0", nullptr, "stackTable.frame[0] is null or not a number"},
      {"/shared/stackTable/prefixOffset/1", 2, "prefixOffset[1] is 2"},
      {"/shared/stackTable/frame", json::array({0}), "stackTable.frame is short"},
      {"/shared/stackTable/length", 4e9, "its columns are shorter"},
      {"/shared/stackTable/prefixOffset/0", -3, "cyclic"},
      {"/threads/0/samples", json::parse(R"({"length":1,"stack":[50]})"), "samples.stack[0] is 50"},
  }));
  json profile = json::parse(read_bytes(testdata("demo-viewer-v75.json")));
  profile[json::json_pointer(pointer)] = value;
  const TempDir dir;
  CHECK_THROWS_WITH(weights_of(dir.write("p.json", profile.dump())),
                    Has("p.json: damaged profile") && Has(message));
}

}  // namespace profilt::test
