#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "stream/output_guard.h"

namespace profilt {

inline constexpr const char* kIndexPage = "index.html";
inline constexpr const char* kOriginalText = "original.txt";

/// Of the page for a source file. It needs no escaping in a file name, a URL or an attribute.
[[nodiscard]] std::string page_name(std::size_t rank, const std::string& path);

struct ReportFile {
  std::string name;
  Audience audience;
  std::function<std::string()> contents;
};

/// Writes `files` in their order, and removes the rest of any earlier report. Returns what else the directory
/// holds. Throws Error; with nothing changed, if that would touch an input or a file of someone else's.
///
/// A file there is a report's only if it says so itself, under the name that it has: a renamed copy is its
/// user's.
std::set<std::string> replace_report(const std::filesystem::path& directory,
                                     const std::vector<ReportFile>& files, const OutputGuard& guard,
                                     const Audience& audience);

}  // namespace profilt
