// A report owns the pages that a report wrote, and no other file.

#include <map>

#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {
namespace {

/// `site` is where the reports go.
struct Folder {
  Folder() {
    dir.write("gprof.txt", read_bytes(testdata("gprof/l-b-L.txt")));
    dir.write("stacks.txt", "main;work 3\n");
    std::filesystem::copy(testdata("gprof/src"), dir / "src", std::filesystem::copy_options::recursive);
    std::filesystem::create_directory(dir / "site");
  }

  void run(const std::string& line) const {
    const Outcome outcome = run_shell(dir, line);
    CAPTURE(line, outcome.err);
    REQUIRE(outcome.status == 0);
  }

  [[nodiscard]] std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> files;
    for (const std::string& name : dir.files()) files[name] = read_bytes(dir / name);
    return files;
  }

  TempDir dir;
};

constexpr const char* kFullReport = "profilt report gprof.txt -o site --source-dir src";

TEST_CASE("report directory: stale pages go, and the user's files and copies stay") {
  const Folder folder;
  folder.run(GENERATE(std::string(kFullReport), "cp " + testdata("report-by-0.2.0") + "/* site",
                      "cp " + testdata("report-by-0.3.0") + "/* site"));
  folder.run(
      "cd site && cp 1-sieve.c.html 1-sieve.c.before.html && cp index.html before.html &&"
      "echo mine >7-notes.html && ln -s 2-util.c.html 8-link.html && mkdir old && cp 2-* old");
  folder.run("profilt report gprof.txt -o site --source-dir src --files 2");
  CHECK(run_shell(folder.dir, "LC_ALL=C ls site | xargs").out ==
        "1-sieve.c.before.html 1-sieve.c.html 2-util.c.html 7-notes.html 8-link.html before.html index.html "
        "old original.txt\n");
  folder.run("profilt report stacks.txt -o site");
  CHECK(run_shell(folder.dir, "LC_ALL=C ls site site/old | xargs").out ==
        "site: 1-sieve.c.before.html 7-notes.html 8-link.html before.html index.html old site/old: "
        "2-util.c.html\n");
}

TEST_CASE("report directory: an old report is replaced whole in one run") {
  const Folder folder;
  folder.run("cp " + testdata("report-by-0.2.0") + "/* site && profilt report stacks.txt -o site");
  CHECK(run_shell(folder.dir, "ls site").out == "index.html\n");
}

TEST_CASE("report directory: nothing changes if a foreign file or an input is in the way") {
  const auto [setup, line] = GENERATE(table<std::string, std::string>({
      {"echo '<title>Notes · profilt</title>' >site/index.html", kFullReport},
      {"echo mine >site/3-util.c.html", kFullReport},
      {"cp gprof.txt site/original.txt", kFullReport},
      {"mkdir site/2-util.c.html", kFullReport},
      {"ln -s ../stacks.txt site/index.html", kFullReport},
      {"profilt report stacks.txt -o site && echo mine >site/original.txt", kFullReport},
      {kFullReport + std::string(" && echo mine >site/index.html"), "profilt report stacks.txt -o site"},
      {kFullReport, "profilt report site/original.txt -o site --scrub"},
      {kFullReport, "profilt report - -o site --redact sieve <site/original.txt"},
      {kFullReport, "profilt report gprof.txt -o site --base site/original.txt"},
  }));
  CAPTURE(setup, line);
  const Folder folder;
  folder.run(setup);
  const auto before = folder.contents();
  const Outcome outcome = run_shell(folder.dir, line);
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Has("site/"));
  CHECK((folder.contents() == before));
}

}  // namespace
}  // namespace profilt::test
