// A secret is planted at every kind of place that can hold text, in real profiles. None may survive.

#include <set>

#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// The places whose text stays, less paths and URLs. Lists have no step of their own.
const std::set<std::string> kNames{"/meta/counted",
                                   "/meta/categories/name",
                                   "/meta/categories/subcategories",
                                   "/meta/markerSchema/name",
                                   "/meta/markerSchema/colorField",
                                   "/meta/markerSchema/graphs/key",
                                   "/meta/markerSchema/data/key",
                                   "/meta/markerSchema/fields/key",
                                   "/counters/name",
                                   "/counters/category",
                                   "/counters/display/label",
                                   "/counters/display/unit",
                                   "/counters/display/tooltipRows/label",
                                   "/libs/name",
                                   "/libs/path",
                                   "/libs/debugName",
                                   "/libs/debugPath",
                                   "/shared/stringArray",
                                   "/threads/stringArray",
                                   "/shared/symbolsOfStrings",
                                   "/threads/symbolsOfStrings",
                                   "/threads/name",
                                   "/threads/markers/data/type"};

/// The names of Firefox's messages stay, and any identifier may be part of one.
const std::string kMessageName = "/threads/markers/data/messageType";

class Planter {
 public:
  explicit Planter(unsigned seed) : dice_(seed) {}

  void plant_in_profile(json& profile) {
    plant(profile, "");
    json& schemas = profile["meta"]["markerSchema"];
    const char* const fields = profile["meta"]["preprocessedProfileVersion"] < 55 ? "data" : "fields";
    schemas.push_back(
        {{"name", "Indexed"},
         {"display", json::array()},
         {"tableLabel", secret("label") + " {marker.data.text}"},
         {fields, json::parse(R"([{"key":"text","format":"unique-string"},{"key":"flow","format":"flow-id"},
                                                {"key":"rows","format":"list"}])")}});
    for (json& thread : profile["threads"])
      add_marker(thread["markers"],
                 (thread.contains("stringArray") ? thread : profile["shared"])["stringArray"]);
  }

  /// The place of the first that `bytes` holds, or "".
  [[nodiscard]] std::string survivor(const std::string& bytes) const {
    const std::size_t at = bytes.find(kStart);
    return at == std::string::npos
               ? ""
               : places_.at(std::stoul(bytes.substr(at + kStart.size(), 12))) + ": " + bytes.substr(at, 60);
  }

 private:
  static inline const std::string kStart = "zqv";

  std::string secret(const std::string& place) {
    places_.push_back(place);
    return kStart + std::to_string(places_.size() - 1) + 'x';
  }

  std::string in_a_place(const std::string& place) {
    std::string text =
        dice_.among({"/srv/@/a.c", "/home/ann @/b/a.c", R"(C:\@ x\a.c)", R"(\\@\share\a.c)", "~/@/a.c",
                     "../@/a.c", "@/lib/a.py", "/usr/lib/../../@/a.c", "file:///@/a.c",
                     "https://@.example/a.js", "wss://a.example/?q=a @", "data:,a @"});
    return text.replace(text.find('@'), 1, secret(place));
  }

  /// Always at a new kind of place, and then now and again.
  bool chooses(const std::string& place) { return seen_.insert(place).second || dice_.one_in(8); }

  void plant(json& value, const std::string& place) {
    if (value.is_string() && chooses(place)) {
      const std::string text = value.get<std::string>() + (place == kMessageName ? " " : "");
      value = kNames.contains(place)                                        ? text + ' ' + in_a_place(place)
              : place == "/meta/product" || place == "/threads/processName" ? "app " + secret(place)
              : dice_.one_in(2)                                             ? secret(place)
                                                                            : text + secret(place);
    } else if (value.is_array() && (value.size() < 100 || !value.front().is_number())) {
      for (json& element : value) plant(element, place);
    } else if (value.is_object()) {
      for (const auto& [key, member] : value.items()) plant(member, (place + '/').append(key));
      if (chooses(place + "/new")) add_members(value, place + "/new");
    }
  }

  void add_members(json& object, const std::string& place) {
    object["note"] = secret(place);
    object[secret(place)] = 7;
    object["more"] = {{"deep", {{secret(place), json::array({secret(place)})}}}};
    if (const json length = object.value("length", json()); length.is_number() && length < 5000)
      object["column"] = json(length.get<std::size_t>(), dice_.one_in(2) ? json(secret(place)) : json(0));
  }

  void add_marker(json& markers, json& strings) {
    const std::size_t first = strings.size();
    strings.insert(strings.end(),
                   {"Planted", secret("indexed text"), secret("a flow"), secret("an unused string")});
    const json payload{
        {"type", "Indexed"}, {"text", first + 1}, {"flow", first + 2}, {"rows", {1, secret("a list")}}};
    const json row{{"name", first}, {"category", 0}, {"phase", 0}, {"startTime", 1}, {"data", payload}};
    const std::size_t length = markers["length"];
    for (const auto& [key, column] : markers.items()) {
      if (column.is_array() && column.size() == length) column.push_back(row.value(key, json()));
    }
    markers["length"] = length + 1;
  }

  Dice dice_;
  std::vector<std::string> places_;
  std::set<std::string> seen_;
};

void check_planted(const json& original, unsigned seed) {
  json profile = original;
  Planter planter(seed);
  planter.plant_in_profile(profile);
  const Edited edited(profile, {"--scrub", "--no-symbolicate"});
  CAPTURE(seed, edited.outcome.err);
  REQUIRE(edited.outcome.status == 0);
  const std::string bytes = read_bytes(edited.output);
  CHECK_THAT(planter.survivor(bytes), Catch::Matchers::Equals(""));
  const Outcome again = run_profilt({edited.output, "--scrub", "--no-symbolicate"});
  CHECK(difference(json::parse(bytes), json::parse(again.out)) == "[]");
  const Outcome exported = run_profilt(
      {"export", edited.input, "--format", "callgrind", "-o", "-", "--scrub", "--no-symbolicate"});
  CHECK_THAT(planter.survivor(exported.out), Catch::Matchers::Equals(""));
}

/// Returns how many of the files can be edited.
int check_files_in(const std::string& directory) {
  int count = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    const std::string path = entry.path();
    if (!path.ends_with(".json") && !path.ends_with(".json.gz")) continue;
    const Outcome minified = run_profilt({path, "--minify", "--no-symbolicate"});
    if (minified.status != 0) continue;
    CAPTURE(path);
    for (const unsigned seed : seeds(1))
      check_planted(json::parse(minified.out), seed + static_cast<unsigned>(minified.out.size()));
    ++count;
  }
  return count;
}

TEST_CASE("scrub: no planted secret survives in any layout") {
  for (const int version : kLayouts) {
    CAPTURE(version);
    for (const unsigned seed : seeds(2))
      check_planted(generate_profile(seed, version), seed + static_cast<unsigned>(version));
  }
}

TEST_CASE("scrub: no planted secret survives in the test data") {
  CHECK(check_files_in(testdata("")) + check_files_in(testdata("cases")) >= 9);
}

TEST_CASE("scrub: no planted secret survives in the corpus") {
  NEEDS_CORPUS();
  for (const char* directory : {"profiles", "public/profiles", "jvm", "cases/profiles"})
    CHECK(check_files_in(corpus(directory)) > 0);
}

}  // namespace
}  // namespace profilt::test
