#include "support/catch.h"
#include "support/editing.h"
#include "support/generated_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

/// A sample at each of the times 0 to 9, whose weight is 2 to that power, so that a total says which were
/// kept.
json thread_with(const json& markers) {
  json thread = json::parse(R"({"name":"main","pid":"1","stringArray":["f","load","paint"],
    "stackTable":{"length":1,"frame":[0],"prefix":[null]},"frameTable":{"length":1,"func":[0]},
    "funcTable":{"length":1,"name":[0]},"samples":{"length":10},"markers":{"name":[],"phase":[],"startTime":[],"endTime":[]}})");
  for (int time = 0; time < 10; ++time) {
    thread["samples"]["stack"].push_back(0);
    thread["samples"]["time"].push_back(time);
    thread["samples"]["weight"].push_back(1 << time);
  }
  thread["markers"]["length"] = markers.size();
  for (const json& marker : markers) {
    std::size_t place = 0;
    for (const char* column : {"name", "phase", "startTime", "endTime"})
      thread["markers"][column].push_back(marker[place++]);
  }
  return thread;
}

json profile_of(const std::string& markers) {
  return {{"meta", {{"preprocessedProfileVersion", 49}, {"interval", 1}}},
          {"threads", {thread_with(json::parse(markers)), thread_with(json::array())}}};
}

TEST_CASE("the option --during keeps the samples within matching intervals of their own thread") {
  const auto [markers, kept] =
      GENERATE(table<std::string, int>({{"[[1,1,2,4],[2,1,6,8]]", 0b1100},
                                        {"[[1,1,1,6],[1,1,2,3],[1,0,8,null]]", 0b111110},
                                        {"[[1,2,3,null],[2,3,null,4],[1,3,null,5]]", 0b11000},
                                        {"[[1,3,null,2],[1,2,8,null]]", 0b1100000011}}));
  CAPTURE(markers);
  const Edited edited(profile_of(markers), {"--during", "^lo", "--no-markers"});
  CHECK(top_of(edited.output)["total"] == kept);
  CHECK(top_of(edited.input, {"--during", "^lo"})["total"] == kept);
}

TEST_CASE("the option --during fails if it leaves no sample, or is no expression") {
  CHECK_THAT(Edited(profile_of("[[1,1,2,4]]"), {"--during", "absent"}).outcome.err, Has("leaves no sample"));
  CHECK(Edited(profile_of("[]"), {"--during", "("}).outcome.status == 2);
}

TEST_CASE("the option --during means the same in edits and views, in every layout") {
  for (const int version : kLayouts) {
    CAPTURE(version);
    const Edited edited(generate_profile(3, version), {"--during", "."});
    const json total = top_of(edited.input, {"--during", "."})["total"];
    CHECK(total == (edited.outcome.status == 0 ? top_of(edited.output)["total"] : json(0)));
  }
}

}  // namespace
}  // namespace profilt::test
