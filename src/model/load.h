#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "demangle/demangler.h"
#include "model/model.h"
#include "model/read_profile.h"
#include "stream/input.h"

namespace profilt {

/// Reads a format that the Firefox Profiler does not.
struct Importer {
  std::string_view name;
  bool is_text;  ///< Whether a person can read the file as it is.
  bool (*recognises)(std::string_view head);
  Model (*import)(std::string_view contents, const Demangler& demangler);
};

/// The importer that recognises the input's content, or null.
[[nodiscard]] const Importer* find_importer(Input& input);

/// Reads an input of any format. Throws Error, which names the input.
[[nodiscard]] Loaded load_model(Input& input, const Reading& reading, Need need = Need::kCallTree);

/// All of the input, gunzipped. Throws Error, which names it.
[[nodiscard]] std::string read_contents(Input& input);

}  // namespace profilt
