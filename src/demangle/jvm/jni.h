#pragma once

#include <string>
#include <string_view>

namespace profilt::jvm {

/// Appends the method that a native library exports as "Java_" and then `body`.
/// On failure, leaves junk at the end of `out`.
bool append_jni(std::string_view body, std::string& out);

}  // namespace profilt::jvm
