// What becomes of one text.

#include "passes/scrub/text_scrubber.h"
#include "support/catch.h"

namespace profilt::test {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

TextScrubber fresh_scrubber() { return TextScrubber(ScrubOptions({.scrub = true})); }

/// An empty result stands for no change. A second run must make none.
void check(TextKind kind, const Rows& rows) {
  for (const auto& [text, expected] : rows) {
    std::string result = text;
    fresh_scrubber().scrub(result, kind);
    CHECK(result == (expected.empty() ? text : expected));
    CAPTURE(result);
    CHECK_FALSE(fresh_scrubber().scrub(result, kind));
  }
}

TEST_CASE("scrub: a file keeps its name, and its directory only if that is public") {
  check(TextKind::kFile, {{"/home/ann/app/util.c", "<dir 1>/util.c"},
                          {R"(c:\users\Ann Lee\util.c)", "<dir 1>/util.c"},
                          {"payroll/util.c", "<dir 1>/util.c"},
                          {"~/payroll/util.c", "<dir 1>/util.c"},
                          {"/usr/src/app/index.js", "<dir 1>/index.js"},
                          {"/usr/local/lib/payroll/libp.so", "<dir 1>/libp.so"},
                          {"/usr/lib/../../home/ann/a.c", "<dir 1>/a.c"},
                          {"/usr/lib/debug/home/ann/app.debug", "<dir 1>/app.debug"},
                          {R"(C:\Windows\Temp\ann\a.dll)", "<dir 1>/a.dll"},
                          {"/usr/lib/ann/../libc.so.6", "/usr/lib/libc.so.6"},
                          {"/home/ann/.elan/toolchains/v4/src/lean/Init/Data/List.lean",
                           "<dir 1>/src/lean/Init/Data/List.lean"},
                          {"/home/ann/lean4/include/lean/lean.h", "<dir 1>/include/lean/lean.h"},
                          {"file:///C:/Users/Ann%20Lee/a.html?token=1/2#top", "<dir 1>/a.html"},
                          {"file:///home%2Fann%2Fa.html", "<URL 1>"},
                          {"https://intranet.example/app.js", "<URL 1>"},
                          {"resource://gre/modules/Timer.sys.mjs", "<URL 1>"},
                          {"file://<URL>", "<URL 1>"},
                          {"about:reader", "<URL 1>"},
                          {"git:/home/ann/repo:a.c:1", "<dir 1>/repo:a.c:1"},
                          {"util.c", ""},
                          {"./util.c", ""},
                          {"[vdso]", ""},
                          {"<dir 7>/util.c", ""},
                          {"/usr/include/c++/12/vector", ""},
                          {"/lib/x86_64-linux-gnu/libc.so.6", ""},
                          {"/usr/lib/debug/.build-id/ab/cd.debug", ""},
                          {R"(C:\Windows\System32\ntdll.dll)", ""},
                          {"/rustc/90b35a62/library/core/src/ptr/mod.rs", ""},
                          {"cargo:index.crates.io-6f17:serde-1.0.1:src/de/mod.rs", ""},
                          {"git:github.com/rust-lang/rust:library/std/src/rt.rs:90b35a62", ""},
                          {"hg:hg.mozilla.org/mozilla-central:xpcom/threads/nsThread.cpp:7a3e", ""}});
}

TEST_CASE("scrub: a name loses the places in it, and keeps any other slash") {
  check(
      TextKind::kFunction,
      {{"py::run:/scratch/ann/job.py", "py::run:<dir 1>/job.py"},
       {"f<(lambda at /a/b.h:1), (lambda at /usr/include/c.h:2), (lambda at /d e/f.h:3)>::operator/",
        "f<(lambda at <dir 1>/b.h:1), (lambda at /usr/include/c.h:2), (lambda at <dir 2>/f.h:3)>::operator/"},
       {R"(run (C:\Program Files (x86)\Ann's\job.py:3))", "run (<dir 1>/job.py:3)"},
       {"run (payroll/[id]/job.py:12)", "run (<dir 1>/job.py:12)"},
       {"JS:*run file:///home/ann/a.mjs:1:2", "JS:*run <dir 1>/a.mjs:1:2"},
       {"cd /home/ann.smith", "cd <dir 1>"},
       {"scan (/Users/Ann O'Neil)", "scan (<dir 1>)"},
       {"run (https://a.example/x.js?q=a b:1:2)", "run (<URL 1>)"},
       {"GET /search?q=ann", "GET <URL 1>"},
       {"next=https%3A%2F%2Fa.example", "next=<URL 1>"},
       {"eval data:text/html,<h1>Dear Ann</h1>", "eval <URL 1>"},
       {"std::operator/(a::data::x const&, b)", ""},
       {"-[Cache data:forKey:]", ""},
       {"java/util/HashMap.put", ""},
       {"Ldemo/Work;run(Ljava/lang/String;)V", ""},
       {"github.com/lib/pq.(*conn).query", ""},
       {R"(App\Http\Kernel::handle)", ""},
       {"outer/</inner/deep<", ""},
       {"lists:map/2", ""},
       {"«term_/_»", ""},
       {"GC / CC", ""}});
}

TEST_CASE("scrub: text that is vouched for loses only paths and URLs") {
  check(TextKind::kFreeText, {{"opened /srv/ann/tax.pdf in 3 ms", "opened <path> in 3 ms"},
                              {R"(read "C:\Users\Ann Lee\notes" twice)", R"(read "<path>" twice)"},
                              {"GET https://a.example/ann took long", "GET <URL> took long"},
                              {"GET https://a.example/?q=Ann Lee", "GET <URL>"},
                              {R"({"u":"https:\/\/a.example"})", R"({"u":"<URL>)"},
                              {"loaded /usr/lib/libz.so", ""},
                              {"select 1/2 from t", ""}});
  check(TextKind::kSourceLine,
        {{R"(#include "util/list.h"  // From /home/ann/old.c)", R"(#include "util/list.h"  // From <path>)"},
         {R"(puts("a\\n\\t"); x = a / b / c; /* why */)", ""}});
}

TEST_CASE("scrub: places stay apart, however they are spelled and whichever were numbered before") {
  TextScrubber scrubber = fresh_scrubber();
  for (auto [text, expected] : Rows{{"/a/util.c", "<dir 1>/util.c"},
                                    {"/b/util.c", "<dir 2>/util.c"},
                                    {"/b/../a/./main.c", "<dir 1>/main.c"},
                                    {"file:///b/main.c", "<dir 2>/main.c"},
                                    {"<dir 3>/util.c", "<dir 3>/util.c"},
                                    {"<dir 2>/util.c", "<dir 4>/util.c"},
                                    {"/c/util.c", "<dir 5>/util.c"}}) {
    scrubber.scrub(text, TextKind::kFile);
    CHECK(text == expected);
  }
}

}  // namespace
}  // namespace profilt::test
