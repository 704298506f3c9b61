#include "passes/pattern.h"

#include "support/catch.h"

namespace profilt::test {
namespace {

struct Meaning {
  std::string expression;
  std::string matched;
  std::string missed;
};

void check(const std::vector<Meaning>& meanings) {
  for (const auto& [expression, matched, missed] : meanings) {
    CAPTURE(expression, matched, missed);
    const Pattern pattern(expression);
    CHECK(pattern.found_in(matched));
    CHECK_FALSE(pattern.found_in(missed));
  }
}

std::string replaced(const std::string& expression, std::string text, std::string_view replacement = "#") {
  const std::string before = text;
  const bool changed = Pattern(expression).replace_all(text, replacement);
  CHECK(changed == (text != before));
  return text;
}

TEST_CASE("patterns take RE2's syntax") {
  check({{"[α-ω]", "fun λ", "fun Λ"},
         {"whnf}?", "whnf", "whn"},
         {R"(\d+$)", "f 12", "12 f"},
         {"(?:x|Map)<.*?>", "Map<int>", "Map<"},
         {R"(\p{Greek}\x41\x{3bb}\n)", "αAλ\n", "aAλ\n"},
         {R"(^\Qa.(\E+$)", "a.((", "ab("},
         {"a(?i)b", "aB", "AB"},
         {"(?i:a)b", "Ab", "AB"},
         {"^(?P<twice>ab){2}$", "abab", "ab"},
         {R"(^[\W\d]+$)", "→1", "α"},
         {"[[:^alpha:]]", "α1", "αa"},
         {R"((?m)^b\b)", "a\nb", "a b"}});
}

TEST_CASE("classes and word boundaries know every script") {
  check({{R"(^\w+$)", "α_1", "x₁"},
         {R"(\W)", "a→b", "aλb"},
         {R"(^[\w\-\]]+$)", "λ-]", "λ."},
         {R"(a\sb)", "a\u2003b", "a\u00a0b"},
         {R"(^\s$)", "\v", "x"},
         {R"(\S)", " λ", " \u2003"},
         {R"(\d)", "1", "٣"},
         {"^[[:alpha:]]$", "λ", "1"},
         {"[[:upper:]]", "Λ", "λ"},
         {"[[:punct:]]", "→", "λ"},
         {"(?i)^[[:upper:]]$", "字", "1"},
         {"(?i)λmap", "ΛMAP", "lmap"},
         {R"(\bα\b)", "f.α.g", "fα"},
         {R"(\bmap)", "→map", "αmap"},
         {R"(map\B)", "mapα", "map→"},
         {R"(^.\b.{2}\b\b.$)", "α→→β", "αβ→γ"},
         {R"(\B)", "αβ", "α"}});
}

TEST_CASE("what POSIX allows and RE2 does not keeps its meaning") {
  check({{"a.b", "a\nb", "ab"},
         {"a$", "a", "a\n"},
         {"^a**$", "aa", "b"},
         {"^a++a$", "aa", "a"},
         {"^a+?\?$", "", "b"},
         {"^a{2}{3}$", "aaaaaa", "aaaaa"},
         {"^a{02,}$", "aaa", "a"},
         {"a{,3}", "a{,3}", "a"},
         {"a{2000}", std::string(2000, 'a'), std::string(1999, 'a')},
         {"^(a{40}b){1,40}$", std::string(40, 'a') + 'b', "ab"},
         {"{lambda", "{lambda()#1}", "lambda"},
         {"int)", "f(int)", "int"},
         {"a]", "a]", "a"},
         {"[]a]", "]", "b"},
         {"[^]a]", "b", "]a"},
         {"[a[.-.]z]", "-", "b"},
         {"[[=a=]]", "a", "="},
         {R"(\λ[\α])", "λα", "λ\\"},
         {R"(Map\<)", "Map<", "Map "},
         {R"(\Aa\z)", "a", "aa"}});
}

TEST_CASE("a pattern takes any length of name, and says what is wrong with itself") {
  CHECK(Pattern("^(a|b)*$").found_in(std::string(65536, 'a')));
  for (const char* expression : {"(", R"(\b()", "[a", "[]", "a\\", R"((a)\1)", "(?=a)", "*a", "a{2,1}",
                                 "a{99999}", "a{9999}{9999}", "[[:none:]]", "[z-a]", R"(\C)", "\xff"}) {
    CHECK_THROWS_WITH(Pattern(expression), Has(expression));
  }
}

TEST_CASE("replacing is literal, and passes over empty matches") {
  CHECK(replaced("al(ice)?", "/home/alice/al", R"(\1$0)") == R"(/home/\1$0/\1$0)");
  CHECK(replaced("a*", "λaaβa") == "λ#β#");
  CHECK(replaced("^a", "aaa") == "#aa");
  CHECK(replaced("<.*?>", "<a><b>") == "##");
  CHECK(replaced("a{1,2}", "aaa") == "##");
  CHECK(replaced("a{1,2}?", "aaa") == "###");
  CHECK(replaced(R"(\bα\b)", "α→αβ α") == "#→αβ #");
  CHECK(replaced(R"(\ba*)", "λ aa βa") == "λ # βa");
  CHECK(replaced("", "abc") == "abc");
  CHECK(replaced("#", "a#") == "a#");
  CHECK(replaced("b", "abc", "") == "ac");
}

}  // namespace
}  // namespace profilt::test
