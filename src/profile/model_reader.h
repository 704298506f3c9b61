#pragma once

#include "io/source.h"
#include "profile/model.h"
#include "profile/profile_file.h"

namespace profilt {

/// Reads a profile of any layout, joining functions as the viewer does. Names stay as the profile has them.
/// Adds a line to `notes` for whatever is left out. Throws BadInput.
Model read_model(Source& json, const Summary& summary, std::vector<std::string>& notes);

}  // namespace profilt
