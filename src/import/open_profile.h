// The one way in, for every format.

#pragma once

#include <memory>
#include <string_view>

#include "format/profile_file.h"
#include "import/recognition.h"

namespace profilt {

inline constexpr std::string_view kNeverReplaced =
    "it is in another tool's format, which profilt does not write; write elsewhere";

struct Opening {
  Evidence evidence = Evidence::kAny;
  bool is_to_be_replaced = false;  ///< Another tool's file is then the wrong kind of input.
};

/// An input in another tool's format is imported first. Throws as ProfileFile's constructor does.
[[nodiscard]] std::unique_ptr<ProfileFile> open_profile(Input& input, const Opening& opening = {});

}  // namespace profilt
