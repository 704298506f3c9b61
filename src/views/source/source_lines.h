#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/call_tree.h"

namespace profilt {

struct SourceFile {
  struct Line {
    std::uint32_t number = 0;
    Cost cost;
    Model::Index function = 0;    ///< One of those with code on the line.
    Model::Lines declaration;     ///< If the weight is a whole Lean declaration's.
    bool is_lower_bound = false;  ///< Its total may be too low.
  };

  std::string path;  ///< As recorded, less any `dir/..`.
  Cost cost;
  std::vector<Line> lines;  ///< Those that the profile mentions, ascending.
  bool is_lower_bound = false;

  /// Whether its lines were just read from a Lean build, which was checked against it.
  [[nodiscard]] bool is_verified() const { return lines.front().declaration.last != 0; }

  /// The lines with self weight, the heaviest first.
  [[nodiscard]] std::vector<Line> hot_lines() const;
};

/// The files in which the profile has lines, the costliest first.
[[nodiscard]] std::vector<SourceFile> count_lines(const Model& model);

}  // namespace profilt
