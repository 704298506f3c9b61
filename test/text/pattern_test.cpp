#include "text/pattern.h"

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
         {R"(^[\W\d]+$)", "→1", "a"},
         {"[[:^alpha:]]", "a1", "ab"},
         {R"((?m)^b\b)", "a\nb", "a b"}});
}

TEST_CASE("classes and word boundaries are ASCII's, as in pprof") {
  check({{R"(^\w+$)", "a_1", "α"},
         {R"(^[\pL\pN_]+$)", "α_1", "α→"},
         {"(?i)λmap", "ΛMAP", "lmap"},
         {R"(\bmap)", "αmap", "amap"},
         {R"(\w{1000})", std::string(1000, 'a'), std::string(999, 'a')}});
}

TEST_CASE("a pattern takes any length of name, and says what is wrong with itself") {
  CHECK(Pattern("^(a|b)*$").found_in(std::string(65536, 'a')));
  for (const char* expression : {"(", R"(\b()", "[a", "[]", "a\\", R"((a)\1)", "(?=a)", "*a", "a{2,1}",
                                 "a{99999}", "a{9999}{9999}", "[[:none:]]", "[z-a]", "a**", "int)", "\xff"}) {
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
  CHECK(replaced("", "abc") == "abc");
  CHECK(replaced("#", "a#") == "a#");
  CHECK(replaced("b", "abc", "") == "ac");
}

}  // namespace
}  // namespace profilt::test
