// Random options on generated profiles of every layout.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "support/editing.h"
#include "support/generated_profile.h"
#include "support/old_layouts.h"
#include "support/raw_layouts.h"
#include "support/real_viewer.h"
#include "support/unfolded_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

/// Makes f1 and lean_alloc, which share a library and a file, two of Lean's that both print as "f1 [λ]". Also
/// puts f5, which has no file, in the standard library.
json with_alike_symbols(json value) {
  if (value == "f1" || value == "lean_alloc") return value == "f1" ? "l_f1___lam__0" : "l_f1___lam__1";
  if (value == "f5") return "core::ptr::f5";
  if (!value.is_structured()) return value;
  for (json& part : value) part = with_alike_symbols(std::move(part));
  return value;
}

/// A generated profile, and options for it both as the library and as the command take them.
struct Case {
  Case(unsigned seed, int version)
      : dice(seed * 100 + static_cast<unsigned>(version)),
        profile(with_alike_symbols(generate_profile(seed, version))) {
    const bool slabs = version >= 60 && dice.one_in(3);
    input = dir.write("in", slabs ? as_slabs(profile) : profile.dump(dice.one_in(3) ? 1 : -1));
    if (seed % 5 != 0) choose();
  }

  void choose() {
    const auto text = [&](Arguments& flags, const char* flag, Arguments& values, const json& choices) {
      while (dice.one_in(5)) flags = flags + Arguments{flag, values.emplace_back(dice.among(choices))};
    };
    const auto toggle = [&](Arguments& flags, const char* flag, bool& value) {
      value = dice.one_in(4);
      if (value) flags.emplace_back(flag);
    };
    text(select_flags, "--thread", select.threads, {"main", "worker", "[23]$"});
    text(select_flags, "--tid", select.tids, {"100", "101", "102", "10"});
    text(select_flags, "--pid", select.pids, {"1", "2"});
    // What a run focuses on must not be hidden, or a second run would find nothing.
    text(select_flags, "--focus", select.focus, {"f[03]", "A\\.b"});
    text(select_flags, "--ignore", select.ignore, {"f4", "s2\\.c"});
    text(select_flags, "--hide", select.hide, {"f[12]", "libwork", "f5"});
    toggle(select_flags, "--hide-runtime", select.hide_runtime);
    toggle(select_flags, "--hide-system", select.hide_system);
    if (dice.one_in(3)) {
      select.from_ms = dice.below(8);
      select.to_ms = *select.from_ms + 1 + dice.below(12);
      range_flags = {"--range", fmt::format("{}ms..{}ms", *select.from_ms, *select.to_ms)};
    }
    text(edit_flags, "--drop-markers", edit.drop_markers, {"^draw", "Note"});
    toggle(edit_flags, "--no-markers", edit.no_markers);
    toggle(edit_flags, "--merge-threads", edit.merge_threads);
    toggle(edit_flags, "--upgrade", edit.upgrade);
    if (dice.one_in(4))
      edit_flags = edit_flags + Arguments{"--min-marker", fmt::format("{}ms", edit.min_marker_ms = 1.5)};
  }

  [[nodiscard]] Arguments flags() const { return select_flags + range_flags + edit_flags; }
  [[nodiscard]] Outcome run() const { return run_profilt(Arguments{input, "-o", output} + flags()); }
  [[nodiscard]] std::string describe() const { return fmt::format("{}", fmt::join(flags(), " ")); }

  Dice dice;
  json profile;
  TempDir dir;
  std::string input;
  std::string output = dir / "out";
  SelectOptions select;
  EditOptions edit{.minify = true};
  Arguments select_flags;
  Arguments range_flags;
  Arguments edit_flags{"--minify"};
};

/// The timeline follows from the rest, and the oldest versions do not say which thread is main.
json comparable(json unfolded, bool any_order) {
  json& threads = unfolded["threads"];
  if (any_order)
    std::sort(threads.begin(), threads.end(),
              [](const json& a, const json& b) { return a["tid"] < b["tid"]; });
  unfolded.erase("zero");
  unfolded.erase("end");
  for (json& thread : threads) thread.erase("main");
  return unfolded;
}

/// A file does not say which roots were hidden, and which were lost.
json weights(json top) {
  top.erase("cut_off");
  for (json& row : top["functions"]) row.erase("total_is_lower_bound");
  return top;
}

void check_case(unsigned seed, int version) {
  const Case test(seed, version);
  CAPTURE(seed, version, test.describe());
  const json expected = plainly_edited(unfold(test.profile), test.select, test.edit);
  const Outcome outcome = test.run();
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == (expected.is_null() ? 1 : 0));
  if (expected.is_null()) {
    CHECK_THAT(outcome.err, Has("leaves no sample") && Has("main (tid 100, pid 1)") && Has("it lasts 0.0"));
    CHECK_FALSE(std::filesystem::exists(test.output));
    return;
  }
  const json written = read_any_container(test.output);
  CHECK(written["meta"]["preprocessedProfileVersion"] ==
        (test.edit.upgrade ? std::max(version, 70) : version));
  const bool merged = test.edit.merge_threads;
  CHECK(difference(comparable(expected, merged), comparable(unfold(written), merged)) == "[]");
  CHECK(weights(top_of(test.output)) == weights(top_of(test.input, test.select_flags + test.range_flags)));

  const std::string again = test.dir / "again";
  REQUIRE(run_profilt(Arguments{test.output, "-o", again} + test.select_flags + test.edit_flags).status == 0);
  CHECK(difference(written, read_any_container(again)) == "[]");
  CHECK((read_bytes(again) == read_bytes(test.output)));

  rewrite(test.input, again, {.threads = 1, .select = test.select, .edit = test.edit});
  CHECK((read_bytes(again) == read_bytes(test.output)));
}

TEST_CASE("an edit agrees with top and with a plain implementation, and a second one changes nothing") {
  for (const int version : kLayouts) {
    for (const unsigned seed : seeds(6)) check_case(seed, version);
  }
}

TEST_CASE("upgrading does not part a function with a file by thread") {
  const Edited upgraded(generate_profile(12, GENERATE(56, 57)), {"--upgrade"});
  CHECK(top_of(upgraded.output)["functions"].size() == top_of(upgraded.input)["functions"].size());
}

TEST_CASE("an edit of an old format agrees with top, and with the processed profile that it stands for") {
  const auto respell = GENERATE(as_gecko, as_version_40);
  for (const unsigned seed : seeds(12)) {
    Case test(seed, 41);
    CAPTURE(seed, test.describe(), respell == as_gecko);
    for (json& thread : test.profile["threads"]) {  // Gecko has no place for a native function's file.
      for (json& file : thread["funcTable"]["fileName"]) file = nullptr;
    }
    const std::string processed = test.dir.write("processed", test.profile.dump());
    test.input = test.dir.write("in", respell(test.profile).dump(seed % 2 == 0 ? 1 : -1));
    const Outcome outcome = test.run();
    CAPTURE(outcome.err);
    REQUIRE(outcome.status == run_profilt(Arguments{processed, "-o", "-"} + test.flags()).status);
    if (outcome.status != 0) continue;
    const json top = top_of(test.input, test.select_flags + test.range_flags);
    CHECK(weights(top_of(test.output)) == weights(top));
    CHECK(as_in_viewer(top) == as_in_viewer(top_of(processed, test.select_flags + test.range_flags)));
  }
}

TEST_CASE("an edit does not depend on the number of threads that plan and write it", "[threads]") {
  json profile = generate_profile(1, 49);
  const json threads = profile["threads"];
  for (int copy = 0; copy < 60; ++copy)
    profile["threads"].insert(profile["threads"].end(), threads.begin(), threads.end());
  const Arguments flags = GENERATE(Arguments{"--scrub", "--redact", "note"}, Arguments{"--upgrade"});
  const Edited alone(profile, flags + Arguments{"-j1"});
  const Edited together(profile, flags + Arguments{"-j4"});
  CHECK(together.outcome.status == 0);
  CHECK((read_bytes(alone.output) == read_bytes(together.output)));
}

TEST_CASE("an edit leaves every index right, and no row unused") {
  NEEDS_VIEWER();
  for (const int version : kLayouts) {
    for (const unsigned seed : seeds(6)) {
      const Case test(seed, version);
      CAPTURE(seed, version, test.describe());
      if (seed % 5 == 0) CHECK_THAT(reference_faults(test.input, true), Has("unused rows") && !Has(" is "));
      if (test.run().status == 0)
        CHECK_THAT(reference_faults(test.output, true), Catch::Matchers::Equals(""));
    }
  }
}

TEST_CASE("viewer: a generated profile has the weights that top promised, minified or edited") {
  NEEDS_VIEWER();
  for (const int version : kLayouts) {
    for (const unsigned step : seeds(1)) {
      const Case test(static_cast<unsigned>(version) % 5 + step, version);
      CAPTURE(version, step, test.describe());
      // Up to format 55 the viewer joins functions that print alike.
      const Arguments apart{"--indices"};
      if (run_profilt(Arguments{test.input, "-o", test.output} + test.flags() + apart).status != 0) continue;
      CHECK(viewer_top(test.output) ==
            as_in_viewer(top_of(test.input, test.select_flags + test.range_flags + apart)));
    }
  }
}

}  // namespace
}  // namespace profilt::test
