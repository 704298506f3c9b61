#include <fmt/format.h>

#include <map>

#include "profilt/demangle.h"
#include "support/editing.h"
#include "support/program.h"
#include "support/real_viewer.h"
#include "symbols/elf.h"

namespace profilt::test {
namespace {

using nlohmann::json;
using SelfWeights = std::map<std::string, double>;

std::string example(const std::string& name) { return testdata("formats/" + name); }

SelfWeights self_weights(const json& top) {
  SelfWeights weights;
  for (const json& row : top["functions"]) {
    if (row["self"] != 0) weights[row["name"]] += row["self"].get<double>();
  }
  return weights;
}

json top_of_text(const std::string& text, const Arguments& flags = {}) {
  const TempDir dir;
  return top_of(dir.write("in", text), flags);
}

json imported(const std::string& text) { return json::parse(run_profilt({"-", "-q"}, text).out); }

std::string folded_from(const std::string& text, const Arguments& flags = {}) {
  return run_profilt(Arguments{"folded", "-"} + flags, text).out;
}

/// The one line on stderr.
std::string refusal_of(const std::string& bytes) {
  const TempDir dir;
  const Outcome outcome = run_profilt({"-", "-o", dir / "out.json"}, bytes);
  CHECK(outcome.status == 1);
  CHECK(dir.files().empty());
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  return outcome.err;
}

std::string with_change(const std::string& name, const std::string& from, const std::string& to) {
  std::string text = read_bytes(example(name));
  return text.replace(text.find(from), from.size(), to);
}

std::string varint(std::uint64_t number) {
  const auto low = static_cast<char>(number % 128);
  return number < 128 ? std::string(1, low) : static_cast<char>(low - 128) + varint(number / 128);
}

std::string proto(std::uint64_t tag, std::uint64_t number) { return varint(tag * 8) + varint(number); }
std::string proto(std::uint64_t tag, const std::string& bytes) {
  return varint(tag * 8 + 2) + varint(bytes.size()) + bytes;
}

/// One sample of 5, at an address without a name in a mapping that starts at 0x7000. Nothing is packed.
std::string pprof_of(const Arguments& type_unit_path_and_id, std::uint64_t address,
                     std::uint64_t location = 9) {
  std::string bytes = proto(6, "");
  for (const std::string& text : type_unit_path_and_id) bytes += proto(6, text);
  return bytes + proto(1, proto(1, 1) + proto(2, 2)) + proto(2, proto(1, location) + proto(2, 5)) +
         proto(3, proto(1, 1) + proto(2, 0x7000) + proto(4, 0x1000) + proto(5, 3) + proto(6, 4)) +
         proto(4, proto(1, 9) + proto(2, 1) + proto(3, address + 0x6000));
}

TEST_CASE("other projects' files have the weights that their own tools give") {
  NEEDS_CORPUS();
  for (const std::string& name :
       Arguments{"pprof-go.pb.gz", "pprof-node.pprof", "v8-node.cpuprofile", "perf-script-header.txt",
                 "perf-script-graphviz.txt.gz", "speedscope-evented.json", "speedscope-sampled.json",
                 "chrome-workers.json.gz"}) {
    CAPTURE(name);
    const std::string directory = corpus("public/formats/");
    SelfWeights expected =
        json::parse(read_bytes(directory + name.substr(0, name.find('.')) + ".expected.json"));
    SelfWeights actual = self_weights(top_of(directory + name, {"--lang", "lean"}));
    const bool is_chrome = name.starts_with("chrome");
    // The viewer keeps one in four of these samples, and confuses two threads' nodes that have one id.
    for (SelfWeights* weights : {&expected, &actual}) {
      if (is_chrome) (*weights)["(program)"] += std::exchange((*weights)["alpha"], 0);
    }
    for (const auto& [function, weight] : expected) actual.try_emplace(function);
    for (const auto& [function, weight] : actual)
      CHECK(std::abs(weight / (is_chrome ? 4 : 1) - expected[function]) < (is_chrome ? 8 : 1e-6));
  }
  CHECK(self_weights(top_of(corpus("public/formats/v8-node10.cpuprofile"))) ==
        SelfWeights{{"(anonymous)", 1}, {"d", 28}});
}

// The figures are those of `go tool pprof -top`.
TEST_CASE("Go's profiles keep their default type, inlined calls, threads and rate") {
  const json cpu = top_of(example("go-cpu.pb.gz"));
  CHECK(cpu["unit"] == "ms");
  CHECK(self_weights(cpu) == SelfWeights{{"main.step", 60}, {"runtime.asyncPreempt", 30}, {"main.spin", 10}});
  CHECK(cpu["functions"][0]["total"] == 80);
  CHECK(top_of(example("go-cpu.pb.gz"), {"--thread", "worker"})["total"] == 50);
  const json profile = imported(read_unzipped(example("go-cpu.pb.gz")));
  CHECK(profile["meta"]["interval"] == 10);
  CHECK(profile["meta"]["timesAreUnknown"] == true);
  CHECK_THAT(profile["shared"]["frameTable"]["inlineDepth"].dump(), Has("1"));

  const Outcome heap = run_profilt({"top", example("go-heap.pb")});
  CHECK_THAT(heap.out, Has("9537708 bytes") && Has("8488876  89.0%"));
  CHECK_THAT(heap.err, Has("weights are its inuse_space; left out: alloc_objects, alloc_space"));
}

TEST_CASE("pprof's units are kept, and a named type is preferred to the last") {
  const auto unit_and_total = [](const std::string& bytes) {
    const json top = top_of_text(bytes);
    return fmt::format("{} {}", top["total"].dump(), top["unit"].get<std::string>());
  };
  CHECK(unit_and_total(pprof_of({"wall", "microseconds", "", ""}, 1)) == "0.005 ms");
  CHECK(unit_and_total(pprof_of({"samples", "count", "", ""}, 1)) == "5 samples");
  CHECK(imported(pprof_of({"contentions", "count", "", ""}, 1))["meta"]["counted"] == "contentions");
  // Its string 5 is "alloc_space".
  CHECK_THAT(run_profilt({"top", "-"}, read_unzipped(example("go-heap.pb")) + proto(14, 5)).err,
             Has("weights are its alloc_space"));
}

TEST_CASE("what pprof's weights are of is kept through an import and an export, and is not mixed") {
  const auto [type, unit, other] =
      GENERATE(table<std::string, std::string, std::string>({{"inuse_space", "bytes", "alloc_space"},
                                                             {"delay", "nanoseconds", "cpu"},
                                                             {"contentions", "count", "objects"},
                                                             {"samples of faults", "count", "samples"}}));
  CAPTURE(type);
  const TempDir dir;
  dir.write("a.pb", pprof_of({type, unit, "", ""}, 1));
  dir.write("b.pb", pprof_of({other, unit, "", ""}, 1));
  const Outcome exported = run_shell(dir,
                                     "profilt import a.pb -o a.json && profilt export a.json --format pprof "
                                     "-o c.pb.gz && profilt top c.pb.gz --base a.pb");
  CHECK(exported.status == 0);
  CHECK_THAT(read_unzipped(dir / "c.pb.gz"), Has(proto(6, type)) && Has(proto(6, unit)));
  CHECK(top_of(dir / "c.pb.gz")["unit"] == top_of(dir / "a.pb")["unit"]);
  CHECK_THAT(run_shell(dir, "profilt top a.json --base b.pb").err,
             Has("profiles of the same kind") && Has(type));
  CHECK_THAT(run_shell(dir, "profilt merge a.json b.pb -o m.json").err,
             Has("profiles of one kind") && Has(type));

  REQUIRE(run_shell(dir, "profilt export a.pb --format pprof -o r.pb.gz --redact '" + type + "'").status ==
          0);
  CHECK_THAT(read_unzipped(dir / "r.pb.gz"), !Has(type));
}

TEST_CASE("an export to pprof comes back with the same weights") {
  const TempDir dir;
  for (const std::string& input : {testdata("lean.json.gz"), testdata("cases/weights-two-threads.json"),
                                   example("speedscope.json"), dir.write("fractions", "a;b 0.25\na -2\n")}) {
    CAPTURE(input);
    REQUIRE(run_profilt({"export", input, "--format", "pprof", "-o", dir / "p.pb.gz"}).status == 0);
    CHECK(top_of(dir / "p.pb.gz")["unit"] == top_of(input)["unit"]);
    CHECK((run_profilt({"folded", dir / "p.pb.gz"}).out == run_profilt({"folded", input}).out));
  }
}

TEST_CASE("pprof's addresses without names are looked up in the recorded build") {
  NEEDS_ELF();

  const TempDir dir;
  dir.write("a.c", "int wanted(int n) { return 3 * n; }\n");
  const std::string id = "0123456789abcdef0123456789abcdef01234567";
  const Outcome nm =
      run_shell(dir, "cc -shared -Wl,--build-id=0x" + id + " a.c -o a.so && nm a.so | grep wanted");
  const std::uint64_t address = std::stoull(nm.out, nullptr, 16) + 4;
  CHECK(folded_from(pprof_of({"samples", "count", dir / "a.so", id}, address)) == "wanted 5\n");
  CHECK(folded_from(pprof_of({"samples", "count", dir / "a.so", "ff" + id.substr(2)}, address)) ==
        fmt::format("{:#x} 5\n", address));
}

TEST_CASE("a .cpuprofile has V8's own counts, lines from 1, and a measured rate") {
  const json source = json::parse(read_bytes(example("node.cpuprofile")));
  std::map<int, std::string> names;
  for (const json& node : source["nodes"]) names[node["id"]] = node["callFrame"]["functionName"];
  SelfWeights expected;
  for (const int id : source["samples"]) ++expected[names[id].empty() ? "(anonymous)" : names[id]];
  CHECK(self_weights(top_of(example("node.cpuprofile"))) == expected);
  // With its keys in another order, and as the DevTools protocol wraps it.
  CHECK(self_weights(top_of_text(json{{"profile", source}}.dump(2))) == expected);
  CHECK_THAT(top_of(example("node.cpuprofile")).dump(),
             Has(R"("file":"/home/ann/work.js","lib":null,"line":2,"name":"sum")"));
  json steady = source;
  for (int row = 0; json & delta : steady["timeDeltas"]) delta = ++row % 4 == 0 ? 50'000 : 1080 + row;
  CHECK(imported(steady.dump())["meta"]["interval"] == 1.1);

  json counts = source;
  counts.erase("samples");
  CHECK(top_of_text(counts.dump())["total"] > 30);
  CHECK(imported(counts.dump())["meta"]["timesAreUnknown"] == true);
}

TEST_CASE("a Chrome trace's chunks join their own profile, in order of time") {
  const std::string trace = read_bytes(example("chrome.json"));
  CHECK(folded_from(trace) == "(anonymous);l_draw_all 2\n(anonymous) 2\nonmessage 1\n");
  CHECK_THAT(run_profilt({"top", "-"}, trace).err, Has("1 other events are left out"));
  CHECK_THAT(run_profilt({"top", "-", "--by", "line"}, trace).out, Has("a.js:11") && Has("a.js:12"));
  const json threads = imported(trace)["threads"];
  CHECK(threads[0]["name"] == "CrRendererMain");
  CHECK(threads[0]["processName"] == "Renderer");
  CHECK(threads[0]["samples"]["time"] == json{2, 3, 5.5, 6});
  CHECK(threads[1]["tid"] == "8");

  // The format lets a writer leave the list open.
  std::string events = json::parse(trace)["traceEvents"].dump();
  events.pop_back();
  for (const char* end : {"]", "", ",\n"}) CHECK(folded_from(events + end) == folded_from(trace));
}

TEST_CASE("speedscope's profiles are threads, with weights in their units") {
  const std::string file = example("speedscope.json");
  CHECK(top_of(file)["unit"] == "ms");
  CHECK(self_weights(top_of(file)) == SelfWeights{{"main", 4.5}, {"read", 3}, {demangle("_Z5paintv"), 7.5}});
  CHECK(top_of(file)["functions"].size() == 3);
  CHECK(self_weights(top_of(file, {"--range", "9ms.."})) == SelfWeights{{demangle("_Z5paintv"), 2}});
  const Outcome mixed = run_profilt({"top", "-"}, with_change("speedscope.json", "microseconds", "bytes"));
  CHECK_THAT(mixed.out, Has("6000 bytes"));
  CHECK_THAT(mixed.err, Has("painter is left out"));
}

TEST_CASE("perf script's threads, inlined calls and rate are kept") {
  const std::string text = read_bytes(example("perf-script.txt"));
  CHECK(folded_from(text, {"--thread", "^my worker 2$"}) == "clone3;start_thread;t;spin;inl 5\n");
  CHECK(top_of_text(text)["functions"][0]["lib"] == "w");
  CHECK(imported(text)["meta"]["interval"] == 2);
  CHECK(imported(text)["threads"][0]["processName"] == "w");
}

TEST_CASE("perf script's fields are found in each layout") {
  const std::string chain =
      "\t            118a f(int, void (*)(int))+0x31 (/a b/lib c.so (deleted))\n\t            11b5 main "
      "(/w)\n\n";
  for (const char* line :
       {"Web Content 2  4372  2470.142609:    2000000 cpu-clock:u: ",
        "Web Content 2  4370/4372  [001] U      2470.142609123: cycles:ppp: ", "Web Content 2  4372 2470.1: ",
        "Web Content 2  4372 ",
        "Web Content 2  4372 cpu-clock: ", "Web Content 2  4372    2000000 cpu_core/cycles/: "}) {
    CAPTURE(line);
    const std::string text = fmt::format("# a header\n#\n{}\n{}", line, chain);
    CHECK(folded_from(text, {"--thread", "^Web Content 2$", "--tid", "4372", "--focus", "^lib c.so$"}) ==
          "main;f(int, void (*)(int)) 1\n");
  }
  CHECK(folded_from("              dd    12 [000]     1.000001:          5 cycles:      7f9a6372bb70 add+0x0 "
                    "(/bin/dd)\n"
                    "  a.c:7\n"
                    "  kworker/u16:12    13 [000]     1.000002:          7 cycles:  ffffffffa4c7c5c6 "
                    "[unknown] ([unknown])\n") == "[unknown] 1\nadd 1\n");
  CHECK_THAT(run_profilt({"top", "-", "--by", "line"},
                         "w 1 1.0: \n\t1182 g+0x29\n  w.c:5 (inlined)\n\t1182 f+0x29 (/w)\n  w.c:6\n")
                 .out,
             Has("w.c:5"));
}

TEST_CASE("perf script's events are not added to one another") {
  const std::string faults =
      "w 1 1.0: 3 page-faults: \n\t1 touch (/w)\n\nw 1 1.1: 40 page-faults: \n\t1 touch (/w)\n\n";
  CHECK(folded_from(faults) == "touch 43\n");
  CHECK(imported(faults)["meta"]["counted"] == "page-faults");
  const Outcome both = run_profilt({"folded", "-"}, faults + "w 1 1.2: 250000 cpu-clock: \n\t2 spin (/w)\n");
  CHECK(both.out == "spin 1\n");
  CHECK_THAT(both.err, Has("samples of cpu-clock; left out: 2 of page-faults"));
}

TEST_CASE("a damaged file of another tool is refused with the place and the cause") {
  const std::string pprof = read_unzipped(example("go-cpu.pb.gz"));
  CHECK_THAT(refusal_of(pprof.substr(0, pprof.size() - 3)), Has("at byte") && Has("cut short"));
  CHECK_THAT(refusal_of(pprof_of({"samples", "count", "", ""}, 1, 8)),
             Has("location 8 is used but not defined"));
  CHECK_THAT(refusal_of(pprof_of({"samples", "count"}, 1)), Has("string 3 is used"));
  CHECK_THAT(refusal_of(with_change("node.cpuprofile", R"("samples":[)", R"("samples":[1,)")),
             Has("have only"));
  CHECK_THAT(refusal_of(with_change("node.cpuprofile", R"("id":2)", R"("id":"x")")),
             Has("nodes[1]: id is not a number"));
  CHECK_THAT(refusal_of(with_change("chrome.json", R"(2, "parent": 1)", R"(2, "parent": 3)")),
             Has("form a loop"));
  CHECK_THAT(refusal_of(with_change("chrome.json", "[3, 2]", "[3, 5]")), Has("0x1 of process 7: node 5"));
  CHECK_THAT(refusal_of(with_change("chrome.json", "\n]}", "")), Has("JSON"));
  CHECK_THAT(refusal_of(with_change("speedscope.json", "[0, 2]", "[0, 4]")),
             Has("profiles[0]: samples[1]: a frame's index"));
  CHECK_THAT(refusal_of(with_change("speedscope.json", "7.5", "1.5")),
             Has("profiles[1]: events[2]: it is earlier"));
  CHECK_THAT(refusal_of(with_change("speedscope.json", "3000", "1e300")), Has("weights[2]: it is too large"));
  CHECK_THAT(refusal_of(with_change("perf-script.txt", "\n\n", "\n\nWarning\n\n")),
             Has("is neither a sample nor a frame"));
}

TEST_CASE("a file that is known and not read is named for what it is") {
  CHECK_THAT(refusal_of("PK\3\4rest"), Has("zip archive; unzip it"));
  CHECK_THAT(refusal_of(std::string("FLR\0\0\2", 6)), Has("JFR"));
  CHECK_THAT(refusal_of("version: 1\nevents: Ir\nfn=main\n1 2\n2 3\n3 4\n4 5\n"), Has("callgrind"));
  CHECK_THAT(refusal_of(R"([{"name":"a","ph":"X","ts":1,"dur":2}])"),
             Has("Chrome trace holds no CPU profile"));
  CHECK_THAT(refusal_of(R"({"snapshot":{"meta":{}}})"), Has("heap snapshot"));
}

TEST_CASE("viewer: an import has the weights that top gave its source") {
  NEEDS_VIEWER();
  const TempDir dir;
  for (const char* name : {"go-cpu.pb.gz", "chrome.json", "perf-script.txt"}) {
    CAPTURE(name);
    REQUIRE(run_profilt({"import", example(name), "-o", dir / "p.json"}).status == 0);
    CHECK_THAT(reference_faults(dir / "p.json"), Catch::Matchers::Equals(""));
    CHECK(viewer_top(dir / "p.json") == as_in_viewer(top_of(example(name))));
  }
}

}  // namespace
}  // namespace profilt::test
