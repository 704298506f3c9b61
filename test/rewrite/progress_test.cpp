#include <algorithm>

#include "rewrite/rewriter.h"
#include "support/catch.h"
#include "support/files.h"

namespace profilt::test {

TEST_CASE("progress covers every pass of a job") {
  const std::string job = GENERATE("rename", "minify", "fit", "merge");
  const TempDir dir;
  const std::string text = read_unzipped(testdata("lean.json.gz"));
  const std::string input = dir.write("p.json", text);
  const OutputGuard guard;
  Rewriter rewriter(
      {.threads = 1, .edit = {.minify = job == "minify", .max_size = job == "fit" ? 900'000U : 0}}, guard);

  std::vector<double> shares;
  const auto note = [&](std::uint64_t done) {
    shares.push_back(static_cast<double>(done) / static_cast<double>(text.size()));
  };
  job == "merge" ? rewriter.merge({input}, {"", dir / "out.json"}, note)
                 : rewriter.run({input, dir / "out.json"}, note);

  CAPTURE(job);
  REQUIRE_FALSE(shares.empty());
  CHECK(std::is_sorted(shares.begin(), shares.end()));
  CHECK(shares[shares.size() / 2] < 0.85);
  CHECK(shares.back() > 0.7);
  CHECK(shares.back() < 1);
}

}  // namespace profilt::test
