#pragma once

#include "format/profile_file.h"
#include "model/model.h"
#include "stream/source.h"

namespace profilt {

/// Reads a profile of any layout, joining functions as the viewer does. Names stay as the profile has them.
/// Adds a line to `notes` for whatever is left out. Throws BadInput.
Model read_model(Source& json, const Summary& summary, std::vector<std::string>& notes);

}  // namespace profilt
