#pragma once

#include <span>
#include <string>
#include <vector>

#include "demangle/lean/lean_name.h"

namespace profilt::lean {

using Components = std::span<const Component>;

/// Appends every component, joined by dots.
void append_joined(Components components, std::string& out);

/// The size of the leading `_private.Module.N`, or 0. Since 2020, N has been 0.
size_t private_prefix_size(Components components, bool any_number);

/// Appends "name [flags]", the flags standing for the compiler's suffixes, last first.
void append_function(Components components, bool is_private, std::string& out);

/// Appends " spec at name[flags]" for the declaration in which a function was specialised.
void append_context(Components components, std::string& out);

/// Appends the default notation, using `components` as scratch.
void append_folded(std::vector<Component>& components, std::string& out);

/// Appends the default notation with nothing left out, so that different names differ.
void append_indexed(Components components, std::string& out);

}  // namespace profilt::lean
