#pragma once

// What Firefox records of private windows.

#include <set>
#include <span>
#include <string>

#include "format/writer/plan.h"

namespace profilt {

class PrivateBrowsing {
 public:
  explicit PrivateBrowsing(const Document& document);

  [[nodiscard]] bool has_windows() const { return !windows_.empty(); }
  [[nodiscard]] static bool owns(const Thread& thread);
  [[nodiscard]] bool owns(std::span<const json::Child> payload) const;

  /// For each frame, whether it ran for a private window.
  [[nodiscard]] RowMask frames_in(StackTables& tables) const;

  void drop_pages(Plan& plan) const;

 private:
  void find_windows(json::Value process);

  std::set<double> windows_;
  std::set<std::string> flags_{"isPrivateBrowsing"};  // The keys by which a payload says so.
};

}  // namespace profilt
