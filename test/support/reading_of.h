#pragma once

#include "model/import/select_imported.h"
#include "views/top.h"

namespace profilt {

/// For a model that is in memory, and outlives the result.
inline Read reading_of(const Model& model) {
  return [&model](const Counter& count) {
    count_whole(model, count);
    return select_from(model, {});
  };
}

}  // namespace profilt
