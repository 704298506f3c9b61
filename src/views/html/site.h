#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/model.h"
#include "passes/scrub/text_scrubber.h"
#include "stream/output_guard.h"
#include "text/pattern.h"
#include "views/changes.h"

namespace profilt {

/// The figures of repeated runs, for one grouping.
struct Medians {
  FunctionPairing pairing;
  Ranking ranking;
};

/// A line that the command printed about its input.
struct Warning {
  std::string side;  ///< In a comparison, which profile it is about; empty for both.
  std::string text;
};

struct SiteOptions {
  std::string directory;
  std::string title;
  std::string filters;  ///< As the user gave them, for readers of the report to see.
  std::vector<Warning> warnings;
  std::vector<std::string> source_directories;

  /// If any, only files whose paths match get a page, and do so even without their sources.
  std::vector<Pattern> files;
  std::size_t max_pages = SIZE_MAX;
  std::optional<std::string> original;  ///< Text to copy into the report and link to.
  std::optional<Model> base;            ///< To compare with. It has the same unit.
  std::string base_title;
  std::map<Grouping, Medians> medians;  ///< If set, the two models are only the median runs of their sides.
  Audience audience;
  const OutputGuard* guard = nullptr;
};

/// Writes index.html and the source pages into the directory, which it creates, in place of any earlier
/// report. Adds lines for the user to `notes`. Throws Error if a file is in the way or cannot be written.
void write_site(const Model& model, const SiteOptions& options, TextScrubber& scrubber,
                std::vector<std::string>& notes);

}  // namespace profilt
