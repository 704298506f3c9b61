#pragma once

// One function a language, listed in demangler.cpp. Each is given a string that is not empty, and either
// appends its readable form, as valid UTF-8, and returns true, or returns false. The caller then discards
// whatever was appended.

#include <string>
#include <string_view>

#include "profilt/demangle.h"

namespace profilt {

bool append_lean(std::string_view symbol, const DemangleOptions& options, std::string& out);
bool append_jvm(std::string_view symbol, const DemangleOptions& options, std::string& out);
bool append_cpp(std::string_view symbol, const DemangleOptions& options, std::string& out);
bool append_rust(std::string_view symbol, const DemangleOptions& options, std::string& out);
bool append_d(std::string_view symbol, const DemangleOptions& options, std::string& out);
bool append_ocaml(std::string_view symbol, const DemangleOptions& options, std::string& out);
bool append_scala(std::string_view symbol, const DemangleOptions& options, std::string& out);

/// The part of `append_jvm` for what follows "Java_".
bool append_jni(std::string_view body, std::string& out);

/// Stands in for every language under `compat`.
bool append_lean_compat(std::string_view symbol, const DemangleOptions& options, std::string& out);

/// These read one symbol with punctuation in it at the start of `text`, and return its size, or 0.
size_t append_leading_jvm(std::string_view text, const DemangleOptions& options, std::string& out);
size_t append_leading_rust(std::string_view text, const DemangleOptions& options, std::string& out);

}  // namespace profilt
