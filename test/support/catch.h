#pragma once

#define CATCH_CONFIG_ENABLE_PAIR_STRINGMAKER

// Catch2 2 and 3 behind one name.
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_approx.hpp>
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
using Catch::Approx;
inline auto Has(const std::string& text) { return Catch::Matchers::ContainsSubstring(text); }
#else
#include <catch2/catch.hpp>
inline auto Has(const std::string& text) { return Catch::Matchers::Contains(text); }
#endif

namespace profilt::test {

/// Catch2 2 cannot skip, so the exit status tells CTest. If PROFILT_ALLOWED_SKIPS is set, the test fails
/// unless `reason` is in that list, which semicolons separate.
void skip(const std::string& reason);

}  // namespace profilt::test

/// Ends the test.
#define SKIP_UNLESS(condition, reason) \
  if (!(condition)) return profilt::test::skip(reason)

#define NEEDS_CORPUS() SKIP_UNLESS(!profilt::test::corpus().empty(), "PROFILT_CORPUS is not set")
