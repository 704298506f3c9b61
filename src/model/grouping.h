#pragma once

#include <string>
#include <string_view>

#include "model/model.h"

namespace profilt {

enum class Grouping { kFunction, kDeclaration, kLine, kFile, kLibrary };

inline constexpr std::string_view kLeanHeatRemark =
    "Lean's weight is by declaration, not by line. A specialisation counts for its site, though other "
    "callers may "
    "share it.";

/// Where a frame's weight is shown. For a Lean specialisation that is its site, which holds the body of the
/// loop or the literal.
Model::Place place_of(const Model& model, const Model::Frame& frame);

/// With debug information, much of a Lean function's own code is seen as calls into lean.h.
bool has_leans_header(const Model& model);

/// Gives those calls the frame of the Lean function that makes them.
void fold_leans_header(Model& model);

/// A C++ or Rust name without its template arguments, and then without the types that depend on them.
std::string without_instantiation(std::string_view name);

/// Makes each group one function, which is named for it.
void regroup(Model& model, Grouping grouping);

}  // namespace profilt
