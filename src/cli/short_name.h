#pragma once

// Fitting printable text into a terminal's columns.

#include <string>
#include <string_view>

namespace profilt::cli {

[[nodiscard]] std::size_t width_of(std::string_view text);

/// Cuts out the middle: names that start alike often differ at the end.
[[nodiscard]] std::string without_middle(std::string_view text, std::size_t width);

/// A C++ or Rust name gives up its template arguments, its parameters, its return type and then its scopes,
/// and so keeps its method longest. Any other loses its middle.
[[nodiscard]] std::string short_name(const std::string& name, std::size_t width);

}  // namespace profilt::cli
