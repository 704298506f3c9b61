#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {
namespace {

TEST_CASE("probe: skips", "[.probe]") { SKIP_UNLESS(false, "a reason"); }

TEST_CASE("probe: fails and then skips", "[.probe]") {
  for (int i = 0; i < 4; ++i) FAIL_CHECK("as many failures as the status of a skip");
  SKIP_UNLESS(false, "a reason");
}

TEST_CASE("a skip hides no failure, and is one unless it is allowed") {
  const auto status = [](const std::string& setting, const std::string& probe) {
    return run({"env", setting, PROFILT_TESTS_BINARY, probe}).status;
  };
  CHECK(status("-uPROFILT_ALLOWED_SKIPS", "probe: skips") == 4);
  CHECK(status("-uPROFILT_ALLOWED_SKIPS", "probe: fails and then skips") == 1);
  CHECK(status("PROFILT_ALLOWED_SKIPS=another;a reason", "probe: skips") == 4);
  CHECK(status("PROFILT_ALLOWED_SKIPS=a reason too", "probe: skips") == 1);
  CHECK(status("PROFILT_ALLOWED_SKIPS=", "probe: skips") == 1);
}

}  // namespace
}  // namespace profilt::test
