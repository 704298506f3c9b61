#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "views/source/source_evidence.h"

namespace profilt::cli {

/// Answers what the Firefox Profiler asks its symbol server. Requests and replies are JSON; a failure is a
/// reply with an `error`, which the viewer shows. Thread-safe.
class ViewerApi {
 public:
  /// The profile is read when a source is first asked for.
  ViewerApi(std::string profile, std::vector<std::string> source_directories)
      : profile_(std::move(profile)), directories_(std::move(source_directories)) {}

  /// `endpoint` is a path such as "/source/v1". Nothing if the viewer has none of that name.
  std::optional<std::string> answer(const std::string& endpoint, const std::string& request);

 private:
  std::string read_source(const std::string& recorded);

  std::string profile_;
  std::vector<std::string> directories_;
  std::mutex mutex_;
  std::optional<FunctionsByFile> named_files_;
};

}  // namespace profilt::cli
