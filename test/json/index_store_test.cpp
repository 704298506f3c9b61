// Arrays that are kept as they stream past, against nlohmann_json.

#include "json/index_store.h"

#include "json/elements.h"
#include "support/catch.h"
#include "support/generated_profile.h"

namespace profilt::test {
namespace {

/// Stretches that repeat an index, count up, or jump about, with nulls among them.
nlohmann::json random_column(Dice& dice) {
  nlohmann::json column = nlohmann::json::array();
  for (int stretches = dice.below(12); stretches > 0; --stretches) {
    const int step = dice.below(3);
    const int limit = dice.among({3, 65'536, 65'537, INT32_MAX});
    const int rarity = dice.among({2, 50, 100'000});
    std::uint32_t index = dice.among({0, 65'530, json::kBadIndex - 5'001});
    for (int left = dice.among({1, 7, 4'095, 4'096, 5'000}); left > 0; --left) {
      index = step == 2 ? static_cast<std::uint32_t>(dice.below(limit))
                        : index + static_cast<std::uint32_t>(step);
      column.push_back(dice.one_in(rarity) ? nlohmann::json() : nlohmann::json(index));
    }
  }
  return column;
}

void feed(json::IndexStore& store, std::uint64_t offset, std::string_view array, std::size_t piece) {
  store.begin(offset);
  for (std::size_t at = 0; at < array.size(); at += piece) store.add(array.substr(at, piece));
}

TEST_CASE("kept indexes read as their text does, however that was split") {
  Dice dice(GENERATE(from_range(seeds(12))));
  json::IndexStore store;
  const std::vector<nlohmann::json> columns{random_column(dice), random_column(dice)};
  for (std::size_t number = 0; number < columns.size(); ++number)
    feed(store, number, columns[number].dump(dice.among({-1, 1})), dice.among({3, 1'000, 1 << 18}));

  for (std::size_t number = 0; number < columns.size(); ++number) {
    std::vector<std::uint32_t> expected;
    expected.reserve(columns[number].size());
    for (const nlohmann::json& cell : columns[number])
      expected.push_back(cell.is_null() ? json::kNoIndex : cell.get<std::uint32_t>());
    const auto kept = store.find(number);
    REQUIRE(kept);
    REQUIRE(kept->count == expected.size());
    CHECK((kept->print()->read_all() == columns[number].dump()));
    if (dice.one_in(2)) expected.resize(expected.size() / 3);  // A column may be longer than its table.
    std::vector<std::uint32_t> indexes(expected.size());
    kept->read(indexes);
    CHECK((indexes == expected));
  }
}

TEST_CASE("an array with anything but plain indexes is not kept") {
  const std::string array =
      GENERATE(as<std::string>(), "[1,2.0]", "[1e2]", "[1E2]", "[1,-1]", "[true]", "[1,4294967295]",
               R"([1,"2,3]",4])", "[[1],2]", "[[],2]", R"([{"a":1,"b":2}])");
  for (std::size_t piece = 1; piece <= array.size(); ++piece) {
    json::IndexStore store;
    feed(store, 0, array, piece);
    CAPTURE(array, piece);
    CHECK_FALSE(store.find(0));
  }
}

}  // namespace
}  // namespace profilt::test
