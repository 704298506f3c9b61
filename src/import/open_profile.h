// The one way in, for every format.

#pragma once

#include <memory>
#include <string_view>

#include "format/profile_file.h"

namespace profilt {

/// The name of another tool's format, if the input's content is in one. Otherwise empty. Throws BadInput.
[[nodiscard]] std::string_view foreign_format_of(Input& input);

/// An input in another tool's format is imported first. Throws as ProfileFile's constructor does.
[[nodiscard]] std::unique_ptr<ProfileFile> open_profile(Input& input);

}  // namespace profilt
