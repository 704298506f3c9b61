#pragma once

// The JVM's class names and type descriptors. On failure, the functions leave junk at the end of `out`.

#include <string>
#include <string_view>

namespace profilt::jvm {

/// The size of the name at the start of `text`: a method's, or a class's with its package.
size_t method_name_size(std::string_view text);
size_t class_name_size(std::string_view text);

/// Appends `name` with dots for slashes, and standard UTF-8 for the JVM's surrogate pairs.
bool append_name(std::string_view name, std::string& out);

/// Removes one type from `descriptor`, and appends it as Java spells it.
bool append_type(std::string_view& descriptor, std::string& out);

/// Removes types up to a ')' or the end, and appends them in parentheses.
bool append_parameters(std::string_view& descriptor, std::string& out);

}  // namespace profilt::jvm
