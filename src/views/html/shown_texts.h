#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "passes/scrub/text_scrubber.h"

namespace profilt {

/// Every name, path and source that a report shows passes through here, and only as it is written.
/// So scrubbing changes no figure, and sources are still found.
class ShownTexts {
 public:
  ShownTexts(TextScrubber& scrubber, const std::vector<std::string>& source_directories);

  /// Says which file each recorded path stands for, or "" for none. No two are then shown alike.
  void place(const std::vector<std::string>& recorded, const std::vector<std::string>& found);

  /// Relative to the source directory that holds it, if one does.
  [[nodiscard]] std::string path(const std::string& recorded) const;

  /// The recorded path if its source was found somewhere else, and otherwise nothing.
  [[nodiscard]] std::string old_path(const std::string& recorded) const;

  [[nodiscard]] std::string scrubbed(std::string text, TextKind kind) const;
  [[nodiscard]] std::string function(std::string name) const {
    return scrubbed(std::move(name), TextKind::kFunction);
  }
  [[nodiscard]] std::string library(std::string name) const {
    return scrubbed(std::move(name), TextKind::kFile);
  }
  [[nodiscard]] std::string plain(std::string text) const { return function(std::move(text)); }

  /// A line that was meant for the terminal, less the directories and URLs of that machine.
  [[nodiscard]] std::string message(std::string text) const;

 private:
  [[nodiscard]] std::filesystem::path within_root(const std::filesystem::path& path) const;

  TextScrubber& scrubber_;
  std::vector<std::filesystem::path> roots_;
  std::map<std::string, std::string> placed_;
  std::set<std::string> moved_;
};

}  // namespace profilt
