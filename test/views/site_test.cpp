#include "support/catch.h"
#include "support/run.h"
#include "views/html/source_finder.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

TEST_CASE("sources are found only inside the source directories") {
  const TempDir dir;
  const std::string secret = dir.write("src2/secret.c", "");
  const std::string util = fs::canonical(dir.write("src/a/util.c", ""));
  dir.write("src/a/twice.c", "");
  dir.write("src/b/twice.c", "");
  fs::create_symlink(secret, dir / "src/link.c");
  const Paths roots = {dir / "src"};
  CHECK(find_sources({secret, "../src2/secret.c", "link.c", "twice.c", "a"}, roots) == Paths(5));
  CHECK(find_sources({"util.c"}, roots) == Paths{util});
  CHECK(find_sources({"/old/b/util.c", "/old/a/util.c"}, {dir / "src/a"}) == Paths{"", util});
}

TEST_CASE("a report has a page for each file, with or without its source") {
  const TempDir dir;
  const std::string profile = testdata("gprof/l-b-L.txt");
  const std::string outside = dir.write("outside", "mine");
  fs::create_directory(dir / "out");
  fs::create_symlink(outside, dir / "out/index.html");
  REQUIRE(
      run_profilt({"report", profile, "-o", dir / "out", "--source-dir", testdata("gprof/src/b")}).status ==
      0);
  CHECK(read_bytes(outside) == "mine");
  CHECK(read_bytes(dir / "out/original.txt") == read_bytes(profile));
  CHECK_THAT(read_bytes(dir / "out/2-util.c.html"),
             Has("Read from") && Has(R"("L7" style="background-color:#ff0000")"));
  CHECK_THAT(read_bytes(dir / "out/3-util.c.html"), Has("not found") && Has(">6</a><td>0.10<"));

  for (const char* choice : {"sieve", "1"}) {
    const TempDir few;
    run_profilt({"report", profile, "-o", few.path(), "--files", choice});
    CHECK(few.files() == Paths{"1-sieve.c.html", "index.html", "original.txt"});
  }
}

/// Shows the report in a frame, and collects what its pages say they hold.
constexpr std::string_view kHost = R"html(<!doctype html><meta charset="utf-8">
<script>onmessage = (event) => document.querySelector("p").append(event.data + " ");</script>
<p></p><iframe src="out/index.html" width="1000" height="700"></iframe>)html";

/// Appended to each page: uses it as a reader would.
constexpr std::string_view kReader = R"html(<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const initials = (selector) => all(selector).map((element) => element.textContent[0]).join("");
const click = (selector, text) => all(selector).find((element) => element.textContent === text).click();
const tell = (text) => parent.postMessage(text, "*");
onload = () => {
  tell("markup=" + all("img").length);
  if (location.hash) return tell("line=" + all("tr:target .code")[0].textContent);
  tell("rows=" + initials("#functions td.text"));
  click("th button", "Function");
  tell("sorted=" + initials("#functions td.text"));
  click("#flame div", "beta");
  tell("zoomed=" + initials("#flame div"));
  click("#reset", "Reset zoom");
  all("#search")[0].value = "IMG";
  all("#search")[0].dispatchEvent(new Event("input"));
  tell("found=" + initials("#functions td.text") + initials("#flame .match"));
  all("#functions a")[0].click();
};
</script>)html";

TEST_CASE("the report works in a browser, and markup stays text") {
  SKIP_UNLESS(installed("chromium"), "chromium is not installed");
  const TempDir dir;
  dir.write("<img>.c", "\n<img src=x> &amp; \xff\n");
  const std::string profile = dir.write("<img>.txt",
                                        "% cumulative\n"
                                        "50.00 0.50 0.50 zeta</script><!--<img src=x> (<img>.c:2 @ 1)\n"
                                        "30.00 0.80 0.30 alpha\n"
                                        "20.00 1.00 0.20 beta\n");
  REQUIRE(run_profilt({"report", profile, "-o", dir / "out", "--source-dir", dir.path()}).status == 0);

  for (const char* page : {"out/index.html", "out/1-_img_.c.html"}) {
    dir.write(page, read_bytes(dir / page).append(kReader));
  }
  CHECK_THAT(dom_after_scripts("file://" + dir.write("host.html", kHost)),
             Has("markup=0 rows=zab sorted=abz zoomed=ab found=zz markup=0 "
                 "line=&lt;img src=x&gt; &amp;amp; \uFFFD"));
}

}  // namespace
}  // namespace profilt::test
