#include "text/unprintable.h"

#include <nlohmann/json.hpp>
#include <set>

#include "demangle/characters.h"
#include "support/catch.h"

namespace profilt::test {

TEST_CASE("exactly the controls and line separators are unprintable") {
  // Unicode's property Bidi_Control, and its categories Zl, Zp and Cc.
  std::set<char32_t> expected{0x61c,  0x200e, 0x200f, 0x202a, 0x202b, 0x202c, 0x202d, 0x202e,
                              0x2066, 0x2067, 0x2068, 0x2069, 0x2028, 0x2029, 0x7f};
  for (char32_t code = 0; code < 0x20; ++code) expected.insert({code, code + 0x80});

  std::set<char32_t> found;
  std::string all;
  for (char32_t code = 0; code < 0x10100; ++code) {
    std::string text;
    if (is_scalar_value(code)) append_utf8(code, text);
    all += text;
    if (json::printable(text) == text && json::unprintable_size(text) == 0) continue;
    found.insert(code);
    CHECK(json::unprintable_size(text + "a") == text.size());
    CHECK(json::printable(text).size() == 4 * text.size());
  }
  CHECK(found == expected);

  const std::string safe = json::printable_json(nlohmann::json(all).dump());
  CHECK((json::printable(safe) == safe));
  CHECK((nlohmann::json::parse(safe) == all));
}

TEST_CASE("printable text shows invalid bytes, and printable JSON keeps its spacing") {
  CHECK(json::printable("a\xff\xe2\x80 é") == R"(a\xff\xe2\x80 é)");
  CHECK(json::printable_json("[\n\t\"\xc2\x9bé\"]\n") == "[\n\t\"\\u009bé\"]\n");
}

}  // namespace profilt::test
