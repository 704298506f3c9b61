#include <fmt/format.h>

#include <csignal>
#include <filesystem>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/catch.h"
#include "support/loopback.h"
#include "support/profiles.h"
#include "support/program.h"
#include "support/run.h"
#include "symbols/server.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr const char* kDemo = "demo-samply-v49.json.gz";

/// The demo recording, with libraries that exist nowhere, so that only the source under test can know them.
std::string demo_copy(const TempDir& dir) {
  json profile = json::parse(read_unzipped(testdata(kDemo)));
  for (json& lib : profile["libs"])
    lib.update({{"path", "/missing"}, {"debugPath", "/missing"}, {"codeId", nullptr}});
  return dir.write(kDemo, gzipped(profile.dump()));
}

}  // namespace

TEST_CASE("ELF symbols, lines and inlined calls fill the tables of every layout") {
  NEEDS_ELF();
  const Program program({"-g", GENERATE("-no-pie", "-gdwarf-4")});
  for (const int version : {49, 56, 58, 66, 75}) {
    INFO(version);
    CHECK_THAT(program.symbolicate(program.profile({program.call - 1, program.call}, version)),
               Has("resolved 2 of 2"));
    CHECK(weights_of(program.out) == work_with_inlines());

    const json profile = json::parse(read_bytes(program.out));
    const json& thread = profile["threads"][1];
    const json& tables = version < 60 ? thread : profile["shared"];
    const json& strings = (version < 56 ? thread : profile["shared"])["stringArray"];
    const json& frames = tables["frameTable"];
    CHECK(profile["meta"]["symbolicated"] == true);
    CHECK(frames["line"] == json{11, 11, 9, 7, 9, 7});
    CHECK(frames["unknown"] == json{7, 7, 7, 7, 7, 7});
    CHECK(frames["address"][5] == program.call);
    CHECK(frames[version == 75 ? "flags" : "inlineDepth"] ==
          (version == 75 ? json{26, 26, 27, 27, 27, 27} : json{0, 0, 1, 2, 1, 2}));
    CHECK(tables["nativeSymbols"]["length"] == 1);
    CHECK(thread["markers"]["data"][1]["cause"]["stack"] == 5);
    const json& file =
        version < 58 ? tables["funcTable"]["fileName"].back() : profile["shared"]["sources"]["filename"][0];
    CHECK(strings[file.get<std::size_t>()] == testdata("busy.cpp"));

    rewrite(program.out, program.dir / "again.json", {.symbols = {.directories = {program.dir.path()}}});
    CHECK(read_bytes(program.dir / "again.json") == read_bytes(program.out));
  }
}

TEST_CASE("a stripped function is named by its start, or by its debug file") {
  NEEDS_ELF();
  const Program program;
  const std::string symbols = output_of({"nm", program.path});
  const std::size_t start = std::stoul(symbols.substr(symbols.find(" T l_Busy_work") - 16), nullptr, 16);
  output_of({"objcopy", "--only-keep-debug", program.path, program.dir / "kept"});
  output_of({"strip", "--keep-symbol=return_address", program.path});
  program.symbolicate(program.profile({program.call}));
  CHECK(weights_of(program.out) == Weights{{fmt::format("fun_{:x} (busy)", start), {2, 2}}});

  output_of({"objcopy", "--add-gnu-debuglink=" + program.dir / "kept", program.path});
  program.symbolicate(program.profile({program.call}));
  CHECK(weights_of(program.out) == work_with_inlines());
}

TEST_CASE("the real name is preferred to a local alias") {
  NEEDS_ELF();
  const Program program({"-Wl,--defsym=other.localalias=l_Busy_work___boxed"});
  output_of({"objcopy", "--localize-symbol=other.localalias", program.path});
  program.symbolicate(program.profile({program.call - 1, program.call}));
  CHECK(weights_of(program.out) == work_alone());
}

TEST_CASE("a static function is one function, inlined or not, and not its overload") {
  NEEDS_ELF();
  SKIP_UNLESS(demangle("_Z1fv") == "f()", "built without libiberty");
  const Program program;
  std::istringstream printed(output_of({program.path}));
  const std::vector<unsigned> addresses{std::istream_iterator<unsigned>(printed), {}};
  program.symbolicate(program.profile({addresses.at(1), addresses.at(2), addresses.at(3)}, 75));
  CHECK(weights_of(program.out) ==
        Weights{{"main (busy)", {0, 2}}, {"helper(int) (busy)", {0, 2}}, {"helper(long) (busy)", {2, 2}}});
}

TEST_CASE("a rebuilt, truncated or missing binary gives no name, and a later run can") {
  NEEDS_ELF();
  const Program program({"-g0"});
  const json raw = program.profile({program.call});
  const TempDir saved;
  const std::string binary = read_bytes(program.path);
  saved.write("busy", binary);
  const auto expect_refusal = [&](const std::string& cause) {
    CHECK_THAT(program.symbolicate(raw),
               Has("resolved 0 of 1") && Has(cause) && Has("--symbol-dir") && Has("only addresses"));
    CHECK(read_bytes(program.out) == raw.dump());
  };
  program.dir.write("busy", std::string(binary).replace(binary.find("\x9f\xa0\x6b\x03"), 1, "x"));
  expect_refusal("different build");
  program.dir.write("busy", binary.substr(0, binary.size() / 2));
  expect_refusal("truncated");
  fs::remove(program.path);
  expect_refusal("missing");

  json earlier = raw;
  earlier["meta"]["symbolicated"] = true;
  CHECK_THAT(program.symbolicate(earlier), Has("still addresses") && !Has("resolved"));
  program.symbolicate(earlier, {.directories = {saved.path()}});
  CHECK(weights_of(program.out) == work_alone());
}

TEST_CASE("a library without a name is called by its place in the list") {
  const TempDir dir;
  const std::string path = dir.write("p.json", raw_profile({{"name", ""}, {"path", ""}}, {16}, 49).dump());
  CHECK_THAT(run_profilt({"top", path}).err,
             Has("libs[0], which has no name: resolved 0 of 1") && Has("; its path was not recorded"));
}

TEST_CASE("a later run adds to the function that an earlier one made") {
  NEEDS_ELF();
  const Program program({"-g0"});
  program.symbolicate(program.profile({program.call, 1}, 75));
  json half_done = json::parse(read_bytes(program.out));
  half_done["shared"]["frameTable"]["address"][1] = program.call - 1;
  program.symbolicate(half_done, {.directories = {program.dir.path()}});
  CHECK(weights_of(program.out) == work_alone());
}

TEST_CASE("a binary without a build id is trusted only if it is older, or pointed at") {
  NEEDS_ELF();
  const Program program({"-Wl,--build-id=none"});
  output_of({"objcopy", "-O", "binary", "-j", ".text", program.path, program.dir / "text"});
  const std::string page = read_bytes(program.dir / "text").substr(0, 4096);
  std::string id;
  for (const std::size_t slot : {3U, 2U, 1U, 0U, 5U, 4U, 7U, 6U, 8U, 9U, 10U, 11U, 12U, 13U, 14U, 15U}) {
    unsigned byte = 0;
    for (std::size_t i = slot; i < page.size(); i += 16) byte ^= static_cast<unsigned char>(page[i]);
    id += fmt::format("{:02x}", byte);
  }
  json raw = program.profile({program.call});
  raw["libs"][0].update({{"breakpadId", id + '0'}, {"codeId", nullptr}});
  CHECK_THAT(program.symbolicate(raw), Has("resolved 1 of 1"));
  raw["meta"]["startTime"] = 1e12;
  CHECK_THAT(program.symbolicate(raw), Has("resolved 0 of 1") && Has("newer than the recording"));
  CHECK_THAT(program.symbolicate(raw, {.directories = {program.dir.path()}}), Has("resolved 1 of 1"));

  // It must be older than each of the recordings that were merged.
  for (json& thread : raw["threads"]) thread.erase("markers");
  const std::string earlier = program.dir.write("earlier.json", raw.dump());
  raw["meta"]["startTime"] = 4e12;
  const Outcome merged = run_profilt(
      {"merge", program.dir.write("later.json", raw.dump()), earlier, "--no-symbolicate", "-o", program.out});
  CAPTURE(merged.err);
  REQUIRE(merged.status == 0);
  CHECK_THAT(run_profilt({"top", program.out}).err, Has("newer than the recording"));
}

TEST_CASE("a batch shares its libraries between threads", "[threads]") {
  NEEDS_ELF();
  const Program program;
  for (const char* name : {"a", "b", "c", "d"})
    program.dir.write(name + std::string(".json"), program.profile({program.call}).dump());
  output_of({profilt_binary(), program.dir.path(), "--in-place", "-j4"});
  for (const char* name : {"a.json", "d.json"}) CHECK(weights_of(program.dir / name) == work_with_inlines());
}

TEST_CASE("no row is added to a table that lacks the columns for it") {
  NEEDS_ELF();
  const Program program;
  json raw = program.profile({program.call}, 75);
  raw["shared"]["sources"].erase("filename");
  raw["shared"]["nativeSymbols"].erase("name");
  program.symbolicate(raw);
  CHECK(weights_of(program.out) == work_with_inlines());
  CHECK(json::parse(read_bytes(program.out))["shared"]["nativeSymbols"]["length"] == 0);
}

TEST_CASE("symbolication checks its indexes") {
  const TempDir dir;
  json raw = raw_profile(json::object(), {1}, 75);
  raw[json::json_pointer(
      GENERATE("/shared/frameTable/lib/0", "/shared/frameTable/func/0", "/shared/funcTable/name/0"))] = 5;
  CHECK_THROWS_WITH(rewrite(dir.write("p.json", raw.dump()), dir / "out.json"), Has("out of range"));
  raw["meta"]["preprocessedProfileVersion"] = 99;
  CHECK_THAT(rewrite(dir.write("p.json", raw.dump()), dir / "out.json").notes.back(), Has("format is newer"));
}

TEST_CASE("a sidecar gives outer functions only, and a bad one gives nothing") {
  const TempDir dir;
  const std::string profile = demo_copy(dir);
  const std::string sidecar = read_bytes(testdata("demo-samply-v49.json.syms.json"));
  dir.write("demo-samply-v49.json.syms.json", sidecar);
  const Weights weights = weights_of(profile, {});
  CHECK(weights.at("demo::Hasher::feed(int) (demo)") == std::pair(285.0, 285.0));
  CHECK(weights.at("demo::Hasher::feed(double) (demo)") == std::pair(230.0, 230.0));
  CHECK_FALSE(weights.contains("mix (demo)"));

  json bad_index = json::parse(sidecar);
  bad_index["string_table"] = {"UNKNOWN"};
  for (const std::string& bad :
       {sidecar.substr(0, 500), std::string("[]"), std::string(), bad_index.dump()}) {
    dir.write("demo-samply-v49.json.syms.json", bad);
    const RewriteResult result = rewrite(profile, dir / "out.json");
    CHECK(result.addresses == 0);
    CHECK_THAT(result.notes.at(0), Has("syms.json is damaged"));
  }
}

TEST_CASE("a symbol server's answers give the viewer's weights") {
  const TempDir dir;
  const MockServer server(demo_symbols);
  rewrite(demo_copy(dir), dir / "out.json", {.symbols = {.server = server.url() + "/token"}});
  CHECK(weights_of(dir / "out.json") == viewer_weights(testdata("demo-functions.expected.json")));
}

TEST_CASE("a server's failures give no name") {
  Lookup lookup{{"demo"}, {1, 2}, {}};
  const auto problem = [&](const std::string& url) {
    const SourceReport finding = SymbolServer(url, std::chrono::milliseconds(300)).resolve(lookup);
    CHECK(lookup.symbols.empty());
    return finding.problem;
  };
  const auto answering = [&](const std::string& body) {
    return problem(MockServer([&](const std::string&) { return body; }).url() + "/token");
  };
  CHECK_THAT(answering(R"({"error":"bad path"})"), Has("reported: bad path"));
  CHECK_THAT(answering("<html>"), Has("other than symbols"));
  CHECK_THAT(answering(R"({"results":[{"stacks":[[{"function":"f"}]]}]})"), Has("other addresses"));
  CHECK_THAT(answering(R"({"results":[{"stacks":[[{"function":"f"},{"module_offset":"0x9"}]]}]})"),
             Has("other addresses"));
  CHECK_THAT(answering(R"({"results":[{"stacks":[[{},{}]],"found_modules":{"demo/":false}}]})"),
             Has("did not find"));
  std::string url;
  {
    const MockServer slow([](const std::string&) { return run({"sleep", "1"}).out; });
    url = slow.url();
    CHECK_THAT(problem(url + "/wrong"), Has("status 404"));
    CHECK_THAT(problem(url + "/token"), Has("did not answer in time"));
  }
  CHECK_THAT(problem(url + "/token"), Has("cannot be reached"));
}

TEST_CASE("a large request is sent in parts") {
  int requests = 0;
  const MockServer server([&](const std::string& request) {
    ++requests;
    const json frames(json::parse(request)["jobs"][0]["stacks"][0].size(), json{{"function", "f"}});
    return R"({"results":[{"stacks":[)" + frames.dump() + "]}]}";
  });
  Lookup lookup;
  for (Address address = 0; address < 10'500; ++address) lookup.addresses.push_back(address);
  SymbolServer(server.url() + "/token").resolve(lookup);
  CHECK(lookup.symbols.size() == 10'500);
  CHECK(requests == 2);
}

TEST_CASE("real samply serves the same symbols") {
  SKIP_UNLESS(installed("samply") && fs::exists("/proc/self"), "needs samply, on Linux");
  const Program program;
  json raw = program.profile({program.call});
  Running samply({"samply", "load", "--no-open", program.dir.write("for-samply.json", raw.dump())});
  const std::string link = samply.await_line("symbolServer=");
  const std::string url = url_decoded(link.substr(link.find("symbolServer=") + 13));
  if (!have_elfutils()) {
    CHECK_THAT(program.symbolicate(raw), Has("through samply"));
    CHECK(weights_of(program.out) == work_with_inlines());
  }
  raw["libs"][0].update({{"path", "/missing"}, {"debugPath", "/missing"}});
  CHECK_THAT(program.symbolicate(raw, {.server = url}),
             Has("resolved 1 of 1 addresses from the symbol server"));
  CHECK(weights_of(program.out) == work_with_inlines());
}

TEST_CASE("a batch reads a Mach-O library through one samply, which is then stopped") {
  const TempDir dir;
  const MockServer server(
      [](const std::string&) { return R"({"results":[{"stacks":[[{"function":"l_A_b"}]]}]})"; });
  fs::permissions(dir.write("samply", "#!/bin/sh\necho $$ >> \"${0%/*}/pid\"\necho \"?symbolServer=" +
                                          server.url() + "%2Ftoken$SAMPLY_USE_DEBUGINFOD\"\nexec sleep 60\n"),
                  fs::perms::owner_all);
  const json lib = {{"name", "busy"}, {"path", dir.write("busy", "\xcf\xfa\xed\xfe")}, {"codeId", "AB"}};
  for (const char* name : {"a.json", "b.json"}) dir.write(name, raw_profile(lib, {16}, 75).dump());
  output_of({"sh", "-c", R"(SAMPLY_USE_DEBUGINFOD=1 PATH="$1:$PATH" "$0" "$1" --in-place)", profilt_binary(),
             dir.path()});
  CHECK_THAT(read_bytes(dir / "b.json"), Has(R"("A.b")"));
  const std::string pids = read_bytes(dir / "pid");
  CHECK(pids.find('\n') == pids.size() - 1);
  CHECK(kill(std::stoi(pids), 0) != 0);
}

}  // namespace profilt::test
