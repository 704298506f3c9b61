#include <cmath>
#include <map>
#include <set>

#include "passes/theorems/span_text.h"
#include "support/catch.h"
#include "support/editing.h"
#include "support/real_viewer.h"
#include "symbols/lean/declaration_scan.h"

namespace profilt::test {
namespace {

using nlohmann::json;

const std::string kOmega = "Outer.Inner.«by omega»";

std::string stored_recording() { return testdata("theorems/recording.json.gz"); }
std::string stored_trace() { return testdata("theorems/trace.json.gz"); }
json parsed_file(const std::string& path) { return json::parse(read_unzipped(path)); }
Arguments joining() { return {"--lean-trace", stored_trace()}; }

std::map<std::string, json> theorems_in(const std::string& path, const Arguments& flags = {}) {
  std::map<std::string, json> rows;
  const json top = top_of(path, flags + Arguments{"--by", "theorem"});
  for (const json& row : top["functions"]) rows[row["name"]] = row;
  return rows;
}

std::set<std::string> names_in(const std::map<std::string, json>& rows) {
  std::set<std::string> names;
  for (const auto& [name, row] : rows) names.insert(name);
  return names;
}

/// Lean's trace, with each task given as its thread, its start, its end and its stack.
json trace_of(const std::string& tasks) {
  std::map<std::string, json> threads;
  for (const json& task : json::parse(R"([["M",5000,5100,"runFrontend: "],)" + tasks + ']')) {
    json& thread = threads[task[0]];
    json parent;
    for (std::size_t depth = 3; depth < task.size(); ++depth) {
      const std::size_t row = thread["stringArray"].size();
      thread["stringArray"].push_back(task[depth]);
      for (const auto& [table, column] :
           {std::pair("funcTable", "name"), {"frameTable", "func"}, {"stackTable", "frame"}}) {
        thread[table][column].push_back(row);
        thread[table]["length"] = row + 1;
      }
      thread["stackTable"]["prefix"].push_back(std::exchange(parent, row));
    }
    json& samples = thread["samples"];
    for (const json& time : {task[1], task[2]}) {
      samples["stack"].push_back(parent);
      samples["time"].push_back(time);
      samples["weight"].push_back(time.get<double>() - task[1].get<double>());
    }
    samples.update({{"length", samples["time"].size()}, {"weightType", "tracing-ms"}});
    thread.update({{"name", task[0]}, {"isMainThread", task[0] == "M"}});
  }
  json trace = {
      {"meta",
       {{"preprocessedProfileVersion", 48}, {"interval", 0}, {"product", "lean"}, {"startTime", 5000}}}};
  for (const auto& [name, thread] : threads) trace["threads"].push_back(thread);
  return trace;
}

/// A thread with a sample in `function` in the middle of each millisecond from `from` to `to`.
json busy_thread(const std::string& tid, const std::string& function, int from, int to) {
  json thread = json::parse(R"({"name":"lean","pid":"1","stackTable":{"length":1,"frame":[0],"prefix":[null]},
    "frameTable":{"length":1,"func":[0]},"funcTable":{"length":1,"name":[0]}})");
  thread.update({{"tid", tid}, {"stringArray", {function}}, {"samples", {{"length", to - from}}}});
  for (int time = from; time < to; ++time) {
    thread["samples"]["stack"].push_back(0);
    thread["samples"]["time"].push_back(time + 0.5);
  }
  return thread;
}

json totals_of(const std::string& tasks, const std::vector<json>& threads) {
  const TempDir dir;
  const json recording = {{"meta", {{"preprocessedProfileVersion", 49}, {"interval", 1}}},
                          {"threads", threads}};
  json totals;
  for (const auto& [name, row] : theorems_in(dir.write("r.json", recording.dump()),
                                             {"--lean-trace", dir.write("t.json", trace_of(tasks).dump())}))
    totals[name] = row["total"];
  return totals;
}

TEST_CASE("each kind of declaration gets its name, its line and its costliest tactic") {
  auto rows = theorems_in(stored_recording(), joining() + Arguments{"--source-dir", testdata("theorems")});
  std::map<int, std::string> by_line;
  for (const auto& [name, row] : rows) {
    if (!row["line"].is_null()) by_line[row["line"]] = name.substr(0, 22);
  }
  CHECK(by_line == std::map<int, std::string>{{5, "Outer.by_simp"},
                                              {10, kOmega.substr(0, 22)},
                                              {15, "example : (List.range "},
                                              {17, "example : ∀ a b : Fi"},
                                              {19, "Outer.instInhabitedSub"},
                                              {21, "Outer.ack"},
                                              {26, "l_rooted"}});
  CHECK(rows.size() == by_line.size() + 3);
  CHECK(rows[kOmega]["tactic"] == "omega");
  CHECK(rows["Outer.by_simp"]["tactic"] == "simp [List.range, List.range.loop]");
  CHECK(rows["l_rooted"]["kernel"].get<double>() > 0.9 * rows["l_rooted"]["total"].get<double>());
  CHECK(rows["l_rooted"]["time_ms"] == 5 * rows["l_rooted"]["total"].get<double>());
}

TEST_CASE("the native stacks agree with the theorem that they are put under") {
  const auto with = [](const std::string& function) {
    return names_in(theorems_in(stored_recording(),
                                joining() + Arguments{"--focus", function, "--ignore", "^\\[tracing"}));
  };
  CHECK(with("withSimpDiagnostics").contains("Outer.by_simp"));
  CHECK_FALSE(with("withSimpDiagnostics").contains(kOmega));
  CHECK(with("Omega.omegaImpl").contains(kOmega));
  CHECK_FALSE(with("Omega.omegaImpl").contains("Outer.by_simp"));
  CHECK(with("Lean.Elab.WF.").count("Outer.ack") == 1);
  CHECK(with("postCallback|Firefox").empty());
  CHECK(with("processHeader") == std::set<std::string>{"[no theorem]"});
}

TEST_CASE("the join gives the prototype's figures") {
  NEEDS_CORPUS();
  auto rows = theorems_in(corpus("lean/theorems/recording.json.gz"),
                          {"--lean-trace", corpus("lean/theorems/trace.json")});
  auto alone = theorems_in(corpus("lean/theorems/trace.json"));
  for (const auto& [name, joined, traced] : {std::tuple("by_decide", 796, 2174),
                                             {"by_kernel", 379, 2406},
                                             {"by_simp", 342, 359},
                                             {"by_omega", 240, 266}}) {
    CHECK(std::abs(rows[name]["total"].get<double>() - joined) <= 1);
    CHECK(std::abs(alone[name]["total"].get<double>() - traced) <= 1);
  }
}

TEST_CASE("a joined file is an ordinary profile") {
  const Arguments edit =
      GENERATE(Arguments{}, Arguments{"--upgrade"}, Arguments{"--range", "1s..6s", "--merge-threads"});
  const Edited joined(parsed_file(stored_recording()), joining() + edit);
  const Arguments range = edit.size() > 1 ? Arguments{edit[0], edit[1]} : Arguments{};
  CHECK(theorems_in(joined.output) == theorems_in(stored_recording(), joining() + range));

  const auto self_weights = [](const json& top) {
    std::map<std::string, double> weights;
    for (const json& row : top["functions"]) {
      if (row["self"] != 0) weights[row["name"]] += row["self"].get<double>();
    }
    return std::pair(weights, top["cut_off"]);
  };
  CHECK(self_weights(top_of(joined.output)) == self_weights(top_of(stored_recording(), range)));
  if (edit.empty())
    CHECK(difference(joined.profile(), Edited(joined.profile(), joining()).profile()) == "[]");
}

TEST_CASE("stacks that are cut off stand below their theorem, whose total is exact") {
  const json tree = top_of(stored_recording(), joining() + Arguments{"--tree", "--min-share", "0"});
  double cut_off = 0;
  for (const json& row : tree["functions"]) {
    if (row["depth"] == 0) CHECK((row["lib"] == "(theorem)" && !row.contains("total_is_lower_bound")));
    if (row["name"] == "[cut off]" || row["name"] == "(200 frames elided)")
      cut_off += row["total"].get<double>();
  }
  CHECK(cut_off > 0);
  CHECK(tree["cut_off"] == cut_off);
}

TEST_CASE("the viewer shows a joined file with the same weights", "[viewer]") {
  NEEDS_VIEWER();
  // Two of the printer's functions read alike, which the viewer cannot tell apart.
  const Edited joined(parsed_file(stored_recording()),
                      joining() + Arguments{"--source-dir", testdata("theorems"), "--hide", "PrettyPrinter"});
  CHECK(viewer_top(joined.output) == as_in_viewer(top_of(joined.output)));
  CHECK(reference_faults(joined.output, true).empty());
  const Edited trace(parsed_file(stored_trace()), joining());
  CHECK(viewer_top(trace.output).size() == top_of(trace.output, {"--weight", "samples"})["functions"].size());
}

TEST_CASE("scrubbing leaves theorems their names, but not their source") {
  const Edited joined(parsed_file(stored_recording()), joining());
  const Edited scrubbed(joined.profile(), {"--scrub"});
  CHECK_THAT(joined.profile().dump(), Has("1124250") && Has("b % 11"));
  CHECK_THAT(scrubbed.profile().dump(), !Has("= 1124250") && !Has("b % 11"));
  CHECK(theorems_in(scrubbed.output)[kOmega]["total"] == theorems_in(joined.output)[kOmega]["total"]);
}

TEST_CASE("nor does Lean's trace keep its source, in any file that is scrubbed") {
  const TempDir dir;
  REQUIRE_THAT(read_unzipped(stored_trace()), Has("1124250") && Has("b % 11") && Has("Assuming fact"));
  for (const char* command : {"-o -", "--upgrade --max-size 1M -o -", "folded", "top --limit 0"}) {
    const Outcome outcome = run_shell(dir, "profilt " + (command + (" --scrub " + stored_trace())));
    CAPTURE(command, outcome.err);
    CHECK_THAT(outcome.err, Has("embedded sources"));
    CHECK_THAT(outcome.out, Has("Tactic.simp: simp") && Has("typechecking declarations [" + kOmega));
    CHECK_THAT(outcome.out, !Has("1124250") && !Has("b % 11") && !Has("Assuming fact") && !Has("foldl"));
  }
  const Edited scrubbed(parsed_file(stored_trace()), {"--scrub"});
  CHECK(theorems_in(scrubbed.output)[kOmega]["total"] == theorems_in(stored_trace())[kOmega]["total"]);
  CHECK(Edited(scrubbed.profile(), {"--scrub"}).profile() == scrubbed.profile());
  CHECK(read_span_text("Elab.step: Lean.Parser.Term.app: ").kind == SpanText::Kind::kOther);
}

TEST_CASE("a trace whose threads were merged names no theorem, unless it was joined first") {
  const Edited merged(parsed_file(stored_trace()), {"--merge-threads"});
  for (const Arguments& input :
       {Arguments{merged.output}, {stored_recording(), "--lean-trace", merged.output}}) {
    const Outcome refused = run_profilt(Arguments{"top", "--by", "theorem"} + input);
    CHECK(refused.status == 1);
    CHECK_THAT(refused.err, Has("its spans overlap"));
  }
  const Edited joined(parsed_file(stored_trace()), joining() + Arguments{"--merge-threads"});
  CHECK(theorems_in(joined.output)[kOmega]["total"] == theorems_in(stored_trace())[kOmega]["total"]);
}

TEST_CASE("a trace that does not fit is refused, with the cause and a command") {
  json recording = parsed_file(stored_recording());
  json trace = parsed_file(stored_trace());
  const auto shift = [&](double ms) {
    for (json& thread : trace["threads"]) {
      for (json& time : thread["samples"]["time"]) time = time.get<double>() + ms;
    }
  };
  const auto [change, cause] = GENERATE(table<int, std::string>({{0, "another run"},
                                                                 {1, "another run"},
                                                                 {2, "another run"},
                                                                 {3, "not on the clock"},
                                                                 {4, "output.pp"},
                                                                 {5, "not Lean's trace"}}));
  if (change == 0) shift(1000);
  if (change == 1) shift(-1000);
  for (json& thread : trace["threads"]) {
    if (change == 2) thread["name"] = '9' + thread["name"].get<std::string>();
    if (change == 4 && thread["isMainThread"]) thread["stringArray"][0] = "runFrontend";
  }
  if (change == 3) recording["meta"].erase("startTimeAsClockMonotonicNanosecondsSinceBoot");
  const TempDir dir;
  const Edited refused(recording,
                       {"--lean-trace", dir.write("t.json", (change == 5 ? recording : trace).dump())});
  CHECK(refused.outcome.status == 1);
  CHECK_THAT(refused.outcome.err, Has(cause) && Has("profilt record --theorems"));
  CHECK(refused.dir.files().size() == 1);
}

TEST_CASE("the trace is an input, which no output replaces") {
  const TempDir dir;
  const std::string trace = dir.write("t.json", read_unzipped(stored_trace()));
  CHECK(run_profilt({stored_recording(), "--lean-trace", trace, "-o", trace}).status != 0);
  CHECK(read_bytes(trace) == read_unzipped(stored_trace()));
}

TEST_CASE("a command's time is that of the one thread which ran it") {
  const std::string command = R"(["M",5010,5030,"Elab.command: K: def f := 1","Elab.definition.value: N.f"],
                                 ["2",5050,5060,"Elab.async: elaborating proof of t"])";
  const json proving = busy_thread("2", "deep", 5050, 5060);
  const json idle = {{"[no theorem]", 20}, {"t", 10}};
  CHECK(totals_of(command, {proving, busy_thread("3", "l_Lean_Elab_Command_elabCommandTopLevel", 5012, 5014),
                            busy_thread("4", "l_Lean_Core_wrapAsync", 5010, 5030)}) ==
        json{{"N.f", 2}, {"[no theorem]", 20}, {"t", 10}});
  CHECK(totals_of(command,
                  {proving, busy_thread("3", "deep", 5011, 5029), busy_thread("4", "deep", 5020, 5025)}) ==
        json{{"N.f", 18}, {"[no theorem]", 5}, {"t", 10}});
  json stranger = busy_thread("3", "l_Lean_Elab_Command_elabCommandTopLevel", 5010, 5030);
  stranger["pid"] = "7";
  CHECK(totals_of(command, {proving, stranger}) == idle);
}

TEST_CASE("a definition's own auxiliaries count for it, and its namespace's theorems do not") {
  CHECK(totals_of(
            R"(["M",5001,5002,"Elab.command: K: def f := go 1 where go n := n","Elab.definition.header: f"],
                     ["2",5010,5020,"Kernel: typechecking declarations [f.go._proof_1]"],
                     ["2",5030,5035,"Kernel: typechecking declarations [f.mono]"])",
            {busy_thread("2", "k", 5010, 5035)}) == json{{"f", 10}, {"f.mono", 5}, {"[no theorem]", 10}});
}

TEST_CASE("a task within another has its own time") {
  CHECK(
      totals_of(
          R"(["2",5010,5050,"Elab.async: elaborating proof of a"],["2",5020,5030,"Kernel: typechecking declarations [b._proof_1]"])",
          {busy_thread("2", "f", 5000, 5060)}) == json{{"a", 30}, {"b", 10}, {"[no theorem]", 20}});
}

TEST_CASE("helpers count for their declaration, and the user's names stay") {
  const auto [frame, declaration] = GENERATE(table<std::string, std::string>(
      {{"Kernel: typechecking declarations [A.b._proof_1_1, c]", "A.b"},
       {"Kernel: typechecking declarations [_private.M.N.0.A.b.match_2.eq_1]", "A.b"},
       {"Kernel: typechecking declarations [A.«x, _y.]»._simp_1]", "A.«x, _y.]»"},
       {"Kernel: typechecking declarations [A.eq_comm]", "A.eq_comm"},
       {"Compiler: compiling: [A._aux_M___macroRules_x_1]", ""},
       {"Elab.async: elaborating proof of A.eq_1", "A.eq_1"},
       {"Elab.definition.header: A._example", ""},
       {"Kernel: typechecking declarations [«a", "«a"}}));
  CHECK(read_span_text(frame).declaration == declaration);
}

TEST_CASE("declarations are found in their namespaces, and not in comments or strings") {
  const std::string source =
      "\xef\xbb\xbfnamespace A.B\r\n/- /- -/\ntheorem no -/ def s := \"\\\"\ntheorem no\"\nsection "
      "X\nmutual\n"
      "@[simp, foo [a]] private noncomputable def f.{u}(x) := '\"'\nend\nend X\nend B\n"
      "open C in theorem\n  «a b»: p -- theorem no\ninstance [X] : Y\ninstance named : Y\nend A\nlemma "
      "_root_.g : q";
  std::vector<std::pair<std::string, int>> found;
  for (const lean::WrittenDeclaration& each : lean::scan_declarations(source))
    found.emplace_back(each.name, each.line);
  CHECK(found ==
        decltype(found){{"A.B.s", 3}, {"A.B.f", 7}, {"A.«a b»", 11}, {"", 13}, {"A.named", 14}, {"g", 16}});
}

TEST_CASE("Lean's trace alone gives wall time, and says so; a recording alone names no theorem") {
  const Outcome alone = run_profilt({"top", stored_trace(), "--by", "theorem"});
  CHECK_THAT(alone.out, Has("ms of wall time") && Has(kOmega) && !Has("runFrontend"));
  CHECK(top_of(stored_trace(), {"--by", "theorem"})["is_wall_time"] == true);
  const Edited with_itself(parsed_file(stored_trace()), joining());
  CHECK(theorems_in(with_itself.output) == theorems_in(stored_trace()));
  const Outcome unjoined = run_profilt({"top", stored_recording(), "--by", "theorem"});
  CHECK(unjoined.status == 1);
  CHECK_THAT(unjoined.err, Has("--theorems") && Has("--lean-trace"));
}

TEST_CASE("theorems can be compared") {
  const Edited all(parsed_file(stored_recording()), joining());
  const Edited less(all.profile(), {"--ignore", "^l_rooted$"});
  const auto changes = theorems_in(all.output, {"--base", less.output});
  REQUIRE(names_in(changes) == std::set<std::string>{"l_rooted"});
  CHECK(changes.at("l_rooted")["total"] == theorems_in(all.output)["l_rooted"]["total"]);
}

TEST_CASE("the tree has one row for a function that calls itself, with its depth") {
  const TempDir dir;
  const std::string stacks = dir.write("a.folded", "m;f;f;f;g 3\nm;f;g 2\nm;f;f 1\nm;g;f 4\nm;f;f;f;f;x 9\n");
  json rows;
  const json tree = top_of(stacks, {"--tree", "--ignore", "x"});
  for (const json& row : tree["functions"])
    rows.push_back({row["depth"], row["name"], row["self"], row["total"], row.value("recursion", 1)});
  CHECK(rows == json::parse(R"([[0,"m",0,10,1],[1,"f",1,6,3],[2,"g",5,5,1],[1,"g",0,4,1],[2,"f",4,4,1]])"));

  const json trace =
      trace_of(R"(["2",5010,5020,"Elab.async: p","Meta.whnf: a","Meta.whnf: b","Meta.whnf: a"])");
  CHECK_THAT(run_profilt({"top", "-", "--tree"}, trace.dump()).out,
             Has("Meta.whnf: a ×3\n") && !Has("whnf: b"));
}

TEST_CASE("a process's row adds up its threads") {
  json other = busy_thread("9", "f", 0, 5);
  other.update({{"pid", "9"}, {"processName", "A.Slow"}});
  const json profile = {{"meta", {{"preprocessedProfileVersion", 49}, {"interval", 1}}},
                        {"threads", {busy_thread("1", "f", 0, 2), other, busy_thread("2", "f", 7, 9)}}};
  const TempDir dir;
  const json top = top_of(dir.write("p.json", profile.dump()), {"--by", "process"});
  json rows;
  for (const json& row : top["functions"])
    rows.push_back({row["name"], row["pid"], row["total"], row["to_ms"]});
  CHECK(rows == json::parse(R"([["A.Slow","9",5,4],["lean","1",4,8]])"));
}

}  // namespace
}  // namespace profilt::test
