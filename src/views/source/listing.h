#pragma once

// What `top --list` shows.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "passes/scrub/text_scrubber.h"
#include "views/top.h"

namespace profilt {

struct Listing {
  struct Line {
    Cost cost;
    std::optional<std::string> text;
    bool is_lower_bound = false;
  };

  struct Callee {
    std::string name;
    double weight = 0;
  };

  struct Function {
    std::string name;
    std::string lib;
    std::string file;
    Cost cost;
    bool is_lower_bound = false;
    bool has_source = false;
    std::map<std::uint32_t, Line> lines;  ///< With those around them. Line 0 has the weight that has no line.

    // A Lean declaration has one line with all its weight, and these.
    bool is_declaration = false;
    bool is_verified = false;  ///< Its lines were just read from a build, which was checked against the file.
    std::vector<Callee> callees;
    std::vector<std::string> remarks;
  };

  std::string unit;
  double whole = 0;
  std::size_t matches = 0;
  std::vector<Function> functions;  ///< The costliest first.
  std::vector<std::string> notes;
};

struct ListingOptions {
  std::vector<Pattern> patterns;
  std::vector<std::string> source_directories;
  std::size_t limit = SIZE_MAX;
  double Cost::*sorted_by = &Cost::self;
};

/// `read` must give runtime costs, and leave texts for `scrubber`.
[[nodiscard]] Listing list_functions(const Read& read, const ListingOptions& options, TextScrubber& scrubber);

[[nodiscard]] std::string to_json(const Listing& listing);

}  // namespace profilt
