#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/model.h"
#include "passes/pattern.h"

namespace profilt {

struct SiteOptions {
  std::string directory;
  std::string title;
  std::string filters;  ///< As the user gave them, for readers of the report to see.
  std::vector<std::string> source_directories;
  std::vector<Pattern> files;  ///< If any, only files whose paths match get a page.
  std::size_t max_pages = SIZE_MAX;
  std::optional<std::string> original;  ///< Text to copy into the report and link to.
};

/// Writes index.html and the source pages into the directory, which it creates, and nowhere else.
/// Adds lines for the user to `notes`. Throws Error if a file cannot be written.
void write_site(const Model& model, const SiteOptions& options, std::vector<std::string>& notes);

}  // namespace profilt
