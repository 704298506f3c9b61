#pragma once

// libiberty's demanglers, with their output and their stack bounded. Some inputs make them work exponentially
// while printing nothing; each language's file turns those away first.

#include <cstddef>
#include <string>
#include <string_view>

namespace profilt {

/// Whether C++, Rust v0 and D symbols can be read.
bool have_libiberty();

namespace libiberty {

inline constexpr size_t kMaxSymbolSize = 16 * 1024;

enum class Scheme {
  itanium,
  itanium_measured,  ///< Slower: refuses a tree that is huge once its back-references are expanded.
  rust_v0,
  d,
};

/// `body` is the symbol less its leading underscore. On failure, leaves junk at the end of `out`.
bool append(Scheme scheme, std::string_view body, std::string& out);

}  // namespace libiberty
}  // namespace profilt
