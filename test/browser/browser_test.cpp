#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {
namespace {

/// Runs report_tests.cjs in the first of `programs` that is installed.
void use_report_in(const std::vector<std::string>& programs) {
  const auto browser = std::find_if(programs.begin(), programs.end(), installed);
  SKIP_UNLESS(browser != programs.end(), programs.front() + " is not installed");
  SKIP_UNLESS(installed("node") && run({"node", "-e", "require.resolve('puppeteer-core')"}).status == 0,
              "node or puppeteer-core is not installed");
  const Outcome outcome =
      run({"node", testdata("../test/browser/report_tests.cjs"), *browser, profilt_binary()});
  INFO(outcome.out << outcome.err);
  CHECK(outcome.status == 0);
}

TEST_CASE("the report works in Chromium", "[browser]") { use_report_in({"chromium", "chromium-browser"}); }

TEST_CASE("the report works in Firefox", "[browser]") { use_report_in({"firefox-esr", "firefox"}); }

}  // namespace
}  // namespace profilt::test
