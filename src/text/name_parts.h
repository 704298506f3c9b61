#pragma once

// The parts of a demangled C++ or Rust name.

#include <string>
#include <string_view>

namespace profilt {

/// Where the parenthesis opens that `text` ends with. npos if there is none.
std::size_t start_of_last_group(std::string_view text);

/// Without its parameters and the qualifiers after them.
std::string_view without_parameters(std::string_view name);

/// With `stand_in` for each outermost list of template arguments. Unchanged if its brackets do not match.
std::string replace_template_arguments(std::string_view name, std::string_view stand_in);

/// Of a name without parameters. Only a template function's has one.
std::string_view without_return_type(std::string_view name);

/// Without its template arguments, and then without the types that depend on them.
std::string without_instantiation(std::string_view name);

}  // namespace profilt
