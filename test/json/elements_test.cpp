// Reading and composing checked JSON, against nlohmann_json.

#include "json/elements.h"

#include <nlohmann/json.hpp>
#include <random>

#include "format/tables/string_table.h"
#include "json/compose.h"
#include "json/spelling.h"
#include "stream/spool.h"
#include "support/catch.h"

namespace profilt::test {
namespace {

using Json = nlohmann::ordered_json;

/// A text with an outline of its top level, which was fed `piece` bytes at a time.
struct Outlined {
  explicit Outlined(const std::string& json, std::size_t piece = 4096) {
    text.append(json);
    for (std::size_t at = 0; at < json.size(); at += piece) outline.scanner().feed(json.substr(at, piece));
    outline.scanner().finish();
  }

  Spool text;
  json::Outline outline{[](std::string_view pointer, json::Kind) {
                          return pointer.empty() ? json::Outline::Take::kChildren
                                                 : json::Outline::Take::kPlace;
                        },
                        &text};
};

/// Mostly indexes, and long enough to be read in several pieces.
Json random_array(std::mt19937& random) {
  const Json others =
      Json::parse(R"([null,-1,2.5,true,4294967296,"a,b","\\","\" ]",[1,[2]],{"a":"}, \\","b":[]}])");
  Json array = Json::array();
  const auto rarity = 1 + random() % 200;
  for (auto left = random() % 12'000; left > 0; --left) {
    array.push_back(random() % rarity == 0 ? others[random() % others.size()]
                                           : Json(random() >> random() % 32));
  }
  return array;
}

std::uint32_t as_index(const Json& value) {
  if (value.is_null() || value == -1) return json::kNoIndex;
  return value.is_number_unsigned() && value < json::kBadIndex ? value.get<std::uint32_t>() : json::kBadIndex;
}

TEST_CASE("elements are read, counted and printed as nlohmann_json has them") {
  std::mt19937 random(GENERATE(1U, 2U, 3U, 4U, 5U, 6U));
  const Json array = random_array(random);
  const std::string text = array.dump(GENERATE(-1, 1));
  CHECK(json::Elements(string_source(text)).count() == array.size());
  CHECK((json::without_spacing(string_source(text))->read_all() == array.dump()));

  json::Elements elements(string_source(text));
  Json read = Json::array();
  for (std::string_view cell; !(cell = elements.next()).empty();) read.push_back(Json::parse(cell));
  CHECK((read == array));

  std::vector<std::uint32_t> expected;
  std::string printed;
  for (const Json& value : array) {
    expected.push_back(as_index(value));
    printed += (expected.back() == json::kNoIndex ? "null" : std::to_string(expected.back())) + ',';
  }
  for (const json::Kernel& kernel : json::kernels()) {
    std::vector<std::uint32_t> indexes(array.size() + 3);
    indexes.resize(json::Elements(string_source(text)).read_indexes(indexes, kernel));
    CHECK((indexes == expected));
    std::string out;
    json::append_indexes(out, indexes, "null", kernel);
    CHECK((out == printed));
  }
}

TEST_CASE("an outline keeps short scalars, for any split") {
  const Outlined outlined(
      "\xef\xbb\xbf"
      R"({"a":1,"b":"é\u00e9","c":[1],"a":-2.5e1,"d":true})",
      GENERATE(1U, 2U, 7U));
  const json::Value root = outlined.outline.root();
  CHECK(root["a"].number() == -25);
  CHECK(root["b"].string() == "éé");
  CHECK(root["c"].json() == "[1]");
  CHECK_FALSE(root["d"].number());
  CHECK_FALSE(root["e"]["f"].exists());
}

TEST_CASE("a changed object keeps every other byte") {
  const Outlined outlined(R"({ "a" : 1.0, "b,\u0063" : [ 2 ] ,"d":3, "d":4 })");
  const auto with = [&](const json::Changes& changes) {
    return json::changed(outlined.outline.root(), changes)->read_all();
  };
  CHECK(with({{"a", nullptr}, {"z", nullptr}}) == R"({ "b,\u0063" : [ 2 ] ,"d":3, "d":4 })");
  CHECK(with({{"d", json::fixed_text("5")}, {"e", json::fixed_text("6")}}) ==
        R"({ "a" : 1.0, "b,\u0063" : [ 2 ], "d":5,"e":6 })");
  CHECK(with({{"a", nullptr}, {"b,c", nullptr}, {"d", nullptr}}) == "{ }");
}

TEST_CASE("a very long string is cut between characters, and written whole") {
  const std::string unit = GENERATE("€", "\\u20ac", "\\\\", "\\\"");
  std::string literal = "\"";
  while (literal.size() < 300'000) literal += unit;
  const Outlined outlined(R"({"stringArray":["dropped",)" + literal + R"(",7,"\ud800\u0041"]})");
  Strings strings(outlined.outline.root());
  CHECK(strings[1].size() > 10'000);
  CHECK(strings[1].size() <= json::kMaxString + 3);
  CHECK(json::is_utf8(strings[1]));
  CHECK((Json(strings.whole(1)) == Json::parse(literal + '"')));
  CHECK(strings[3] == "\uFFFDA");
  strings.keep({false, true, true, true});
  CHECK((strings.print()->read_all() == '[' + literal + R"(",7,"\ud800\u0041"])"));
}

TEST_CASE("tokens are copied and skipped whole, wherever a read ends") {
  const std::string middle = R"("x\\\"]", {"}":["\\",{}]} ,[1,"[",2],true,"y"])";
  for (std::size_t size = 0; size <= middle.size(); ++size) {
    const std::string numbers = std::string((1 << 16) - size - 2, '1') + ',';
    json::Tokens tokens(string_source(('[' + numbers).append(middle)));
    std::string out(1, tokens.take());
    while (!tokens.copy_scalars(out)) continue;
    out += tokens.value();
    out += tokens.take();
    do out += tokens.part_of_value();
    while (tokens.is_within_value());
    tokens.take();
    CHECK(tokens.value(0).empty());
    out += tokens.take();
    out += tokens.value();
    tokens.take();
    CHECK(tokens.value(0).empty());
    out += tokens.take();
    CHECK((out == '[' + numbers + R"("x\\\"]",{"}":["\\",{}]},true])"));
    CHECK(tokens.peek() == 0);
  }
}

}  // namespace
}  // namespace profilt::test
