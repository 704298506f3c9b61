#pragma once

// Reads chosen parts of a JSON stream into a small tree, and remembers where each part lies so that it can be
// edited on a later pass. The rest of the stream is checked but costs no memory.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json/scanner.h"
#include "json/values.h"
#include "stream/source.h"

namespace profilt::json {

/// An array of numbers, or of rows of numbers. Booleans are 0 and 1; all else, null included, is kNull.
struct Numbers {
  Values values;
  std::vector<std::size_t> row_ends;  ///< Empty unless the elements are arrays.
  bool boolean = false;
};

struct Node {
  Kind kind = Kind::kOther;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::string key;
  std::vector<Node> children;

  std::string text;  ///< Of a string, decoded; of another scalar, as written.
  Numbers numbers;
  std::vector<std::string> strings;

  /// The member `name`, or a node that does not exist. If a key repeats the last one counts, as in
  /// JavaScript.
  [[nodiscard]] const Node& operator[](std::string_view name) const;

  [[nodiscard]] bool exists() const { return end != 0; }
  [[nodiscard]] std::optional<double> number() const;

  /// Empty unless this is a string.
  [[nodiscard]] std::string string() const { return kind == Kind::kString ? text : ""; }
};

/// What to do with a value. One of another kind than its choice expects is kept with its place only.
enum class Take {
  kNothing,
  kPlace,     ///< Only its kind and where it lies.
  kScalar,    ///< Into `text`.
  kNumbers,   ///< An array, into `numbers`.
  kStrings,   ///< An array, into `strings`, where other entries are empty.
  kChildren,  ///< Each child is asked about in turn.
  kStop,      ///< Nothing more is wanted: reading ends here.
};

/// Longer strings are cut short. No name is that long.
inline constexpr std::size_t kMaxString = 64 << 10;

struct Extraction {
  /// Paths are as for Visitor::begin.
  std::function<Take(std::string_view path, Kind kind)> choose;

  /// Optional. Sees each node as it ends, and returns whether the tree should keep it.
  std::function<bool(std::string_view path, const Node& node)> finished;
};

/// Throws BadInput if the stream is not JSON.
Node extract(Source& source, const Extraction& extraction);

}  // namespace profilt::json
