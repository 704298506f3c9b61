// What is kept of a gzipped profile saves inflating it again, and changes no result.

#include <fmt/format.h>

#include <atomic>

#include "model/read_profile.h"
#include "support/catch.h"
#include "support/generated_profile.h"
#include "support/run.h"

namespace profilt::test {
namespace {

/// Several megabytes of stacks in each table, so that they pass what is held in memory.
std::string with_long_stack_tables(int version) {
  constexpr int kMoreRows = 300'000;
  nlohmann::json profile = generate_profile(1, version);
  Dice dice(1);
  const auto lengthen = [&](nlohmann::json& owner) {
    if (!owner.contains("stackTable") || owner["stackTable"]["length"] == 0) return;
    nlohmann::json& stacks = owner["stackTable"];
    const int size = stacks["length"];
    for (auto column = stacks.begin(); column != stacks.end(); ++column) {
      for (int row = size; column->is_array() && !column->empty() && row < size + kMoreRows; ++row) {
        column->push_back(column.key() == "prefix" ? nlohmann::json(row - 1)
                          : column.key() == "prefixOffset"
                              ? nlohmann::json(1)
                              : column->at(static_cast<std::size_t>(dice.below(size))));
      }
    }
    stacks["length"] = size + kMoreRows;
  };
  if (profile.contains("shared")) lengthen(profile["shared"]);
  for (nlohmann::json& thread : profile["threads"]) {
    lengthen(thread);
    if (!thread["samples"]["stack"].empty())
      thread["samples"]["stack"][0] =
          (thread.contains("stackTable") ? thread : profile["shared"])["stackTable"]["length"].get<int>() - 1;
  }
  return profile.dump();
}

TEST_CASE("gzip changes no result, with or without room for temporary files") {
  const TempDir dir;
  const std::string text = with_long_stack_tables(GENERATE(49, 70));
  dir.write("p.json", text);
  dir.write("p.json.gz", gzipped(text));
  for (const char* job : {"top --json", "-q -o - --minify", "-q -o - --hide f1"}) {
    const auto result = [&](const char* setting, const char* input) {
      const Outcome outcome = run_shell(
          dir, fmt::format("({} profilt {} - < {}) | cksum; exit ${{PIPESTATUS[0]}}", setting, job, input));
      CAPTURE(job, setting, outcome.err);
      CHECK(outcome.status == 0);
      return outcome.out;
    };
    const std::string expected = result("", "p.json");
    CHECK(result("", "p.json.gz") == expected);
    CHECK(result("ulimit -f 100;", "p.json.gz") == expected);
  }
}

TEST_CASE("a view inflates its input once") {
  const TempDir dir;
  Input input(dir.write("p.json.gz", gzipped(with_long_stack_tables(49))));
  std::atomic<std::uint64_t> read = 0;
  input.on_progress([&](std::uint64_t bytes) { read += bytes; });
  const RewriteOptions options{.sources = {.enabled = false}};
  CHECK(read_profile(input, {std::make_shared<Driver>(options)}).weight_after > 0);
  CAPTURE(read.load(), input.size());
  CHECK(read < input.size() + input.size() / 4);
}

}  // namespace
}  // namespace profilt::test
