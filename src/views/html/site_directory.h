#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "stream/output_guard.h"

namespace profilt {

inline constexpr const char* kIndexPage = "index.html";
inline constexpr const char* kOriginalText = "original.txt";

/// Of the page for a source file. It needs no escaping in a file name, a URL or an attribute.
[[nodiscard]] std::string page_name(std::size_t rank, const std::string& path);

/// The directory of a report, which may also hold its user's files. A file there is a report's only if it
/// says so itself, under the name that it has: a renamed copy is its user's.
class SiteDirectory {
 public:
  /// Makes way for the files in `names`, and removes the rest of any earlier report. Throws Error, with
  /// nothing changed, if that would touch an input or a file of someone else's.
  SiteDirectory(std::filesystem::path path, const std::set<std::string>& names, const OutputGuard& guard,
                const Audience& audience);

  /// Throws Error.
  void write(const std::string& name, std::string contents, const Audience& audience) const;

  /// What else the directory holds.
  [[nodiscard]] const std::set<std::string>& other_files() const { return others_; }

 private:
  [[nodiscard]] Destination destination(const std::string& name, const Audience& audience = {}) const;

  std::filesystem::path path_;
  const OutputGuard& guard_;
  std::set<std::string> own_;
  std::set<std::string> others_;
};

}  // namespace profilt
