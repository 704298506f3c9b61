#pragma once

#include "model/call_tree.h"
#include "views/top.h"

namespace profilt {

/// For a model that is in memory, and outlives the result.
inline Read reading_of(const Model& model) {
  return [&model](const Counter& count) {
    count_whole(model, count);
    const double weight = magnitude_of(model.threads);
    return ViewData{model, whole_of(model), weight, weight};
  };
}

/// Of the JSON that an importer or a ProfileBuilder made.
inline Model model_of_json(Spool json, const SelectOptions& filters = {}) {
  Input none("/dev/null");
  ProfileFile profile(none, "test", std::move(json));
  const RewriteOptions options{.threads = 1, .sources = {.enabled = false}};
  return read_opened(profile, {std::make_shared<Driver>(options), PassOptions(filters, {})}).model;
}

}  // namespace profilt
