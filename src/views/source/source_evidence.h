#pragma once

// What a profile says of a file's contents, to tell the file from its namesakes.

#include <cstdint>
#include <map>
#include <string>

#include "model/model.h"
#include "stream/input.h"

namespace profilt {

/// The names of a file's functions as its source spells them, with the last line that is known of each.
using FileFunctions = std::map<std::string, std::uint32_t>;

/// By `normal_path`.
using FunctionsByFile = std::map<std::string, FileFunctions>;

[[nodiscard]] FunctionsByFile functions_by_file(const Model& model);

struct Agreement {
  bool has_most = false;
  std::size_t telling_names = 0;  ///< Those that it has, less such as `main`, which any file may have.
};

/// Which of `functions` the file at `path` has, as whole words and with enough lines.
[[nodiscard]] Agreement compare_with_source(const FileFunctions& functions, const std::string& path);

/// False if `recorded_ms` is 0, for unknown.
[[nodiscard]] bool was_changed_since(double recorded_ms, const Input& source);

}  // namespace profilt
