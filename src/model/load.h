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
  bool is_for_people;
  bool (*recognises)(std::string_view head);
  Model (*import)(Source& contents, const Demangler& demangler);
};

/// The importer that recognises the input's content, or null.
[[nodiscard]] const Importer* find_importer(Input& input);

/// Whether the input is for `import_perf_data`.
[[nodiscard]] bool holds_perf_data(Input& input);

/// As `read_profile`, for an input of any format.
[[nodiscard]] Loaded load_model(Input& input, const Reading& reading, Need need = Need::kDeclarations,
                                const Counter& count = {});

/// All of the input, gunzipped. Throws Error, which names it.
[[nodiscard]] std::string read_contents(Input& input);

}  // namespace profilt
