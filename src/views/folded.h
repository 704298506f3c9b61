#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"

namespace profilt {

/// Passes `write` a line "root;...;leaf WEIGHT" for each distinct stack, in pieces of many lines. Weights are
/// whole, which speedscope demands; if that takes another unit, a line in `notes` says so.
void write_folded(const Model& model, const std::function<void(std::string_view)>& write,
                  std::vector<std::string>& notes);

/// Likewise "root;...;leaf OLD NEW", which differential flame graphs take. Stacks are paired by their names.
void write_folded_changes(const Model& base, Model model, const std::function<void(std::string_view)>& write,
                          std::vector<std::string>& notes);

}  // namespace profilt
