#pragma once

// From version 41 or later to 70 or later, keeping what the viewer's own upgrade keeps. Where only a column's
// spelling changes, the schema does it; this is the rest.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "format/document.h"
#include "format/writer/plan.h"

namespace profilt {

/// The newest version that every current viewer reads.
inline constexpr int kUpgradedVersion = 70;

/// Whether a profile is older than `version`.
inline bool needs_upgrade(const Summary& summary, int version) { return summary.version < version; }

/// The oldest version that neither `version` nor a profile is newer than.
inline int common_version(int version, const Summary& summary) { return std::max(version, summary.version); }

class Upgrade {
 public:
  /// Throws DamagedProfile.
  Upgrade(const Document& document, int version);

  /// Gives the group's tables the columns of the new version. They are not joined.
  void convert(ThreadGroup& group);

  /// Makes the tables of converted groups, once they are joined, the shared ones.
  static void share(ThreadGroup& group);

  /// Call it once every group has been converted.
  void convert(Plan& plan);

 private:
  [[nodiscard]] bool crosses(int version) const { return from_ < version && version <= to_; }

  void convert_frames(StackTables& tables);
  void convert_implementations(StackTables& tables);
  void convert_thread(Thread& thread);
  void convert_payloads(Thread& thread);

  int from_;
  int to_;
  nlohmann::ordered_json schemas_;
  nlohmann::ordered_json categories_;
  Row script_category_ = kNone;  // Set if JIT tiers are to become its subcategories.
  bool has_cc_schema_ = false;
  std::set<std::string> needed_schemas_;
};

}  // namespace profilt
