#pragma once

#include <string>
#include <string_view>

#include "model/model.h"

namespace profilt {

/// `model` as the JSON of a Firefox profile called `title`, in a layout that both the viewer and samply load.
/// Meant for imported models, which have no libraries. Seconds become the viewer's milliseconds. A model has
/// no times, so the samples are laid end to end.
[[nodiscard]] std::string write_profile(const Model& model, std::string_view title);

}  // namespace profilt
