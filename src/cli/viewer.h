#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "os/http.h"

namespace profilt::cli {

struct ViewerFlags {
  int port = 0;  ///< 0 for any free one.
  bool no_open = false;

  [[nodiscard]] std::vector<Option> options();
};

/// Offers one profile and the sources that it names to the Firefox Profiler: on loopback only, and under a
/// path that cannot be guessed.
class Viewer {
 public:
  /// Takes the port at once, so that a busy one is reported before any long work. Throws Error.
  Viewer(const ViewerFlags& flags, std::vector<std::string> source_directories);

  /// Prints the viewer's link, opens it, and serves the file until Ctrl-C.
  void show(const std::string& path);

 private:
  std::vector<std::string> source_directories_;
  HttpServer server_;
  int port_;
  bool open_;
};

}  // namespace profilt::cli
