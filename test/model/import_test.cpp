#include <map>

#include "import/importers.h"
#include "import/llvmprof.h"
#include "support/catch.h"
#include "support/reading_of.h"
#include "support/run.h"
#include "views/source/source_lines.h"
#include "views/top.h"

namespace profilt::test {
namespace {

const std::string kHeading = "  %   cumulative   self\n time   seconds   seconds    calls  name\n";

Model gprof(const std::string& text) {
  REQUIRE(is_gprof(text));
  return model_of_json(import_gprof(Spool(text)).json);
}

std::string ranked(const Model& model) { return to_json(rank_functions(reading_of(model))); }

std::string replaced(const std::string& text, char from, const std::string& to) {
  std::string result;
  for (const char c : text) result += c == from ? to : std::string(1, c);
  return result;
}

void check_lines(const std::string& profile, const std::string& table) {
  using Times = std::map<std::string, double>;
  const Model model = gprof(read_bytes(profile));
  Times actual;
  for (const SourceFile& file : count_lines(model)) {
    for (const auto& line : file.lines)
      actual[file.path + ':' + std::to_string(line.number)] = line.cost.self;
  }
  Times expected;
  for (const auto& row : read_tsv(table)) expected[row[0] + ':' + row[1]] = std::stod(row[2]);
  CHECK(actual == expected);
}

TEST_CASE("gprof line times are the sums of their rows") {
  check_lines(testdata("gprof/l-b-L.txt"), testdata("gprof/lines.tsv"));
}

TEST_CASE("every gprof sample is read, or refused with its cause") {
  NEEDS_CORPUS();
  for (const std::string program : {"gprof/c/", "gprof/cxx/"}) {
    check_lines(corpus(program + "out/l-b-L.txt"), corpus(program + "lines.tsv"));
    for (const auto& file : std::filesystem::directory_iterator(corpus(program + "out"))) {
      const Outcome top = run_profilt({"top", file.path()});
      CAPTURE(file.path());
      const bool is_utf16 = file.path().filename() == "made-utf16-crlf.txt";
      CHECK_THAT(is_utf16 ? top.err : top.out, Has(is_utf16 ? "UTF-16" : "calls"));
    }
  }
}

TEST_CASE("gprof's layouts and the ways of saving them read alike") {
  const std::string plain = read_bytes(testdata("gprof/plain-b.txt"));
  const std::string expected = ranked(gprof(plain));
  CHECK(ranked(gprof(read_bytes(testdata("gprof/traditional-b.txt")))) == expected);
  CHECK(ranked(gprof(plain.substr(plain.find('\f')))) == expected);
  CHECK(ranked(gprof(replaced(plain, '\n', "\r\n"))) == expected);
  CHECK(ranked(gprof(replaced(plain, '\n', "\n\n"))) == expected);
  CHECK(ranked(gprof(replaced(plain, '.', ","))) == expected);
  CHECK(ranked(gprof("\xEF\xBB\xBF" + plain)) == expected);
  CHECK(ranked(gprof("Run of 3 May\n\n" + plain)) == expected);
  CHECK(ranked(gprof("Flaches Profil:\n  %  kumulativ  Selbst\n" + plain.substr(plain.find(" time")))) ==
        expected);
}

TEST_CASE("a gprof location is matched from the right") {
  const Model model = gprof(kHeading + "100.00 1.50 1.50 5000000000 f(int (&) [3]) (C:/x (86)/a.c:7 @ 1f)\n");
  CHECK(model.functions.at(0).name == "f(int (&) [3])");
  CHECK(model.functions.at(0).file == "C:/x (86)/a.c");
  CHECK(model.functions.at(0).calls == 5'000'000'000);
  CHECK(model.frames.at(0).line == 7);
}

TEST_CASE("a damaged gprof table is refused with its line") {
  const std::string table = kHeading + "50.00 1.00 1.00 f\n";
  CHECK_THROWS_WITH(gprof(table + "50.00 2.0"), Has("line 4"));
  CHECK_THROWS_WITH(gprof(table + table), Has("more rows follow at line 6"));
  CHECK_THROWS_WITH(gprof("Flat profile:\n"), Has("no rows"));
  CHECK(gprof(kHeading).functions.empty());
}

TEST_CASE("paths prints llvmprof-reader's listing, and can add the runs") {
  const std::string file = testdata("llvmprof/path-two-runs.out");
  CHECK(run_profilt({"paths", file}).out == read_bytes(testdata("llvmprof/path-two-runs.listing.txt")));
  CHECK_THAT(run_profilt({"paths", file, "--commands"}).out, Has("Command line: ./example 2"));
  CHECK_THAT(run_profilt({"paths", file, "--sum"}).out, Has("Path number (count): 6 (8)\n"));
  CHECK_THAT(run_profilt({"paths", testdata("llvmprof/optedge-two-runs.out"), "--sum", "--json"}).out,
             Has("[2,null,8,null,0,null]"));
  CHECK_THAT(run_profilt({"top", file, "--json"}).out, Has(R"("unit":"counts","total":28)"));
}

TEST_CASE("llvmprof sums pass 32 bits, in either byte order") {
  const std::string little("\4\0\0\0\1\0\0\0\xfe\xff\xff\xff", 12);
  const std::string big("\0\0\0\4\0\0\0\1\xff\xff\xff\xfe", 12);
  CHECK(llvmprof::sum_runs(llvmprof::parse(little + big).packets).at(0).values.at(0) == 2 * 0xfffffffeULL);
  CHECK_THAT(llvmprof::parse(little + big.substr(0, 4) + "\xff\xff\xff\xff").error,
             Has("truncated packet at offset 12"));
}

TEST_CASE("an imported profile keeps its functions and their weights") {
  const TempDir dir;
  REQUIRE(run_profilt({"import", testdata("gprof/plain-b.txt"), "-o", dir / "p.json.gz"}).status == 0);
  const std::string top = run_profilt({"top", dir / "p.json.gz", "--json"}).out;
  CHECK_THAT(top, Has(R"("unit":"seconds","total":0.96)"));
  CHECK_THAT(top, Has(R"("churn","lib":null,"self":0.25)") && Has(R"("churn","lib":null,"self":0.22)"));
  CHECK_THAT(run_profilt({"import", dir / "p.json.gz", "-o", dir / "q"}).err, Has("needs no import"));
}

}  // namespace
}  // namespace profilt::test
