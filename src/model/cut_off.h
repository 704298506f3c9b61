#pragma once

// What the views make of the stacks that LostRoots found.

#include <vector>

#include "model/model.h"
#include "model/tally.h"

namespace profilt {

/// Puts the stacks that lost their roots under a function that it adds: at the root, or below their theorem.
void gather_cut_off(Model& model);

/// Whether it is that function.
[[nodiscard]] bool is_cut_off_root(const Model::Function& function);

/// By key, whether a total may be too low.
[[nodiscard]] std::vector<bool> lower_bounds(const Model& model, const std::vector<Key>& key_of_frame,
                                             std::size_t key_count);

}  // namespace profilt
