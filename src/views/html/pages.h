#pragma once

// The HTML of a report. Every page holds its own style and script, and links only to the others.

#include <optional>
#include <string>
#include <vector>

#include "model/call_tree.h"
#include "views/figures.h"
#include "views/html/shown_texts.h"
#include "views/html/site.h"
#include "views/source/source_lines.h"

namespace profilt {

/// What all pages of a report draw on.
struct SitePlan {
  const Model& model;
  const SiteOptions& options;
  ShownTexts texts;
  Costs frame_costs;
  std::vector<SourceFile> files;
  std::vector<std::string> pages;  ///< The name of each file's page; empty if it gets none.
  double hottest_line = 0;         ///< The self weight that is shown as full red.
  bool has_original = false;       ///< Whether the report holds a copy of the input.

  [[nodiscard]] double whole() const { return frame_costs.whole; }

  /// Null unless the models are the median runs of their sides.
  [[nodiscard]] const Comparison* repeated_runs() const {
    return options.medians.empty() ? nullptr : &*options.medians.begin()->second.ranking.comparison;
  }

  /// Of a file or a line.
  [[nodiscard]] std::string total_text(const auto& place) const {
    return (place.is_lower_bound && place.cost.total < whole() ? "≥" : "") +
           rounded(place.cost.total, model.unit);
  }
};

struct SourceText {
  std::string contents;
  bool is_newer = false;  ///< Than the recording, so that its lines may have moved.
  Audience audience;      ///< Of its page.
};

/// With each frame as its own key.
[[nodiscard]] Costs count_frames(const Model& model);

[[nodiscard]] std::string index_page(const SitePlan& site);

/// Without `source`, the page lists just the lines that the profile mentions.
[[nodiscard]] std::string source_page(const SitePlan& site, const SourceFile& file,
                                      const std::optional<SourceText>& source);

/// As JSON, the `Data` that assets/data.js declares.
[[nodiscard]] std::string page_data(const SitePlan& site);

/// What the command warned of, as HTML for those who have only the report. Empty if there was nothing.
[[nodiscard]] std::string warnings_section(const SitePlan& site);

}  // namespace profilt
