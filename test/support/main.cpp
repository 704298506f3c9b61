#define CATCH_CONFIG_RUNNER
#include <cstdlib>

#include "support/catch.h"

namespace {

constexpr int kSkippedStatus = 4;  // CTest's SKIP_RETURN_CODE, which Catch2 3 sets to this too.
bool skipped = false;

}  // namespace

void profilt::test::skip(const std::string& reason) {
  const char* allowed = std::getenv("PROFILT_ALLOWED_SKIPS");
  if (allowed != nullptr &&
      (';' + std::string(allowed) + ';').find(';' + reason + ';') == std::string::npos) {
    FAIL("PROFILT_ALLOWED_SKIPS does not allow a skip because: " << reason);
  }
  WARN("SKIPPED: " << reason);
  skipped = true;
}

// NOLINTNEXTLINE(bugprone-exception-escape): Catch2 catches what tests throw.
int main(int argc, char** argv) {
  if (Catch::Session().run(argc, argv) != 0) return EXIT_FAILURE;
  return skipped ? kSkippedStatus : EXIT_SUCCESS;
}
