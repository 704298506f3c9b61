#include "demangle/text_filter.h"
#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {
namespace {

std::string filtered(std::string_view text, size_t piece, const DemangleOptions& options = {}) {
  TextFilter filter(options);
  std::string out;
  for (size_t at = 0; at < text.size(); at += piece) filter.feed(text.substr(at, piece), out);
  filter.finish(out);
  return out;
}

TEST_CASE("names: symbols in other tools' text") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"/lib/libleanshared.so(l_A_b+0x12) [0x7f]", "/lib/libleanshared.so(A.b+0x12) [0x7f]"},
      {"3  lean  0x0001 _l_A_b + 52", "3  lean  0x0001 A.b + 52"},
      {"  9.1%  lean  [.] l_A_b___boxed.cold", "  9.1%  lean  [.] A.b [boxed] .cold"},
      {"|--5.0%--l_A_b ---Lp/C;m(I)V", "|--5.0%--A.b ---p.C.m(int)"},
      {"call 10 <l_A_b@plt> <l_A_c@@Base+0x1> l_A_d-0x4", "call 10 <A.b @plt> <A.c@@Base+0x1> A.d-0x4"},
      {"It is in l_A_b. Or ‘l_A_c’...", "It is in A.b. Or ‘A.c’..."},
      {"4: a::B$LT$T$GT$::c::h6b143122a857d405+0x1f in x.rs:3:a::d::h6b143122a857d405.",
       "4: a::B<T>::c+0x1f in x.rs:3:a::d."},
      {"main;camlA.f_12;_SM3a.BD1fuEO 3", "main;A.f_12;a.B.f: Unit 3"},
      {"java;Lp/A;::a_[j];p/B.b(Lp/A;)V;l_A_b 7", "java;p.A.a_[j];p.B.b(p.A);A.b 7"},
      {std::string("\xff l_A_b\r\n\0l_A_c", 15), std::string("\xff A.b\r\n\0A.c", 11)}};
  for (const auto& [text, readable] : cases) {
    CHECK(filtered(text, text.size()) == readable);
    CHECK(filtered(text, 1) == readable);
  }
}

TEST_CASE("names: parts of paths and words stay") {
  const std::string text =
      "/tmp/l_a l_a/b l_a.c x.l_a C:\\l_a my-l_a l_a-1.2 él_a l_a@example.com https://h/p?q=l_a&l_b all_a\n";
  CHECK(filtered(text, text.size()) == text);
}

TEST_CASE("names: an endless line is passed on as it comes, however it is split") {
  const std::string word = "l_" + std::string(200'000, 'a');
  std::string text = word;
  std::string readable = word;
  for (int i = 0; i < 15'000; ++i) {
    text += " l_A_b Lp/C;m()V";
    readable += " A.b p.C.m()";
  }
  for (const size_t piece : {1000U, 65'537U, 1'000'000U}) CHECK((filtered(text, piece) == readable));
  CHECK((filtered(text + "\nl_A_b", 1000, {.compat = true}) == text + "\nA.b\n"));

  TextFilter filter({});
  std::string out;
  filter.feed(word, out);
  CHECK(out.size() > 100'000);
}

TEST_CASE("names: arguments, options and stdin") {
  CHECK(run_profilt({"names", "l_A_b___boxed", "l_a b", ""}).out == "A.b [boxed]\nl_a b\n\n");
  CHECK(run_profilt({"names", "--raw", "l_A_b___boxed"}).out == "A.b._boxed\n");
  CHECK(run_profilt({"names", "--lang", "jvm", "--return-types"}, "l_A_b Lp/C;m()V").out ==
        "l_A_b void p.C.m()");
  CHECK(run_profilt({"names", "--compat"}, "l_a b\nat l_a\n").out == "a b\nat l_a\n");
  CHECK(run_profilt({"names", "--lang", "ada"}).status == 2);
}

TEST_CASE("names: what a symbol encodes cannot command the terminal") {
  const std::string symbol = "l_a_x1b_x0a_x9b_u202e_u2028_u03bb";
  const std::string shown = R"(a\x1b\x0a\xc2\x9b\xe2\x80\xae\xe2\x80\xa8λ)";
  const std::string other = "\x1b[1m\t\xc2\x9b \xff ";
  CHECK(run_profilt({"names", symbol, other}).out == shown + '\n' + other + '\n');
  CHECK(run_profilt({"names"}, other + symbol).out == other + shown);
  CHECK(run_profilt({"names", "--compat", "l_a_x1b"}).out == "a\x1b\n");
  CHECK(run_profilt({"names", "--compat"}, "l_a_x1b\n").out == "a\x1b\n");
}

TEST_CASE("names: a line is answered while the pipe stays open") {
  const Running running({"sh", "-c", "(echo l_A_b; sleep 100) | \"$0\" names", profilt_binary()});
  CHECK_THAT(running.await_line("A.b"), !Has("l_"));
}

}  // namespace
}  // namespace profilt::test
