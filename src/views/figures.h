#pragma once

// How the views spell numbers, JSON and HTML.

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace profilt {

/// `weight` without the noise that adding fractions leaves, so that equal sums compare equal.
[[nodiscard]] double denoised(double weight);

/// For programs: every digit that means something.
[[nodiscard]] std::string exact(double weight);

/// For people: whole numbers in full, and times with the two decimals that gprof gives them.
[[nodiscard]] std::string rounded(double weight, std::string_view unit);

/// "12.3%", and "0.0%" of nothing.
[[nodiscard]] std::string percent(double part, double whole);

/// The items and values are JSON already.
[[nodiscard]] std::string json_array(const std::vector<std::string>& items);
[[nodiscard]] std::string json_object(const std::vector<std::pair<std::string_view, std::string>>& members);

/// `text`, safe in an element or a quoted attribute.
[[nodiscard]] std::string escape_html(std::string_view text);

/// Replaces each `{{name}}` in `page`. Values are HTML already, and are not searched for names in turn.
[[nodiscard]] std::string fill(std::string_view page,
                               std::initializer_list<std::pair<std::string_view, std::string_view>> values);

}  // namespace profilt
