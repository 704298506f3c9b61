#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/portion.h"

namespace profilt {

/// Recorders do not mark a stack that was too deep. But nothing calls a true root, such as `_start`, so a
/// stack that starts in a library's function which is elsewhere seen called has lost its callers.
class LostRoots {
 public:
  void add(const Portion& portion);

  /// A line for the user, if they are many.
  [[nodiscard]] std::optional<std::string> note(const Model& model, double whole) const;

 private:
  struct Seen {
    double as_root = 0;
    bool called = false;
  };

  std::vector<Seen> frames_;
};

}  // namespace profilt
