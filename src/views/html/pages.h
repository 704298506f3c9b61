#pragma once

// The HTML of a report. Every page holds its own style and script, and links only to the others.

#include <optional>
#include <string>
#include <vector>

#include "model/call_tree.h"
#include "views/html/source_lines.h"
#include "views/top.h"

namespace profilt {

/// What all pages of a report draw on.
struct Site {
  const CallTree& tree;
  std::string title;
  std::string filters;   ///< As the user gave them; empty if none.
  std::string original;  ///< The name of the copy of the input; empty if none.
  Ranking ranking;
  std::vector<SourceFile> files;
  std::vector<std::string> pages;  ///< The name of each file's page; empty if it gets none.
  double hottest_line = 0;         ///< The self weight that is shown as full red.
};

struct SourceText {
  std::string path;
  std::string contents;
  bool is_newer = false;  ///< Than the recording, so that its lines may have moved.
};

[[nodiscard]] std::string index_page(const Site& site);

/// Without `source`, the page lists just the lines that the profile mentions.
[[nodiscard]] std::string source_page(const Site& site, const SourceFile& file,
                                      const std::optional<SourceText>& source);

}  // namespace profilt
