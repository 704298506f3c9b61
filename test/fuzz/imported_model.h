#pragma once

#include <cstdlib>
#include <string_view>

#include "import/importers.h"
#include "json/spelling.h"
#include "support/reading_of.h"
#include "views/source/source_lines.h"
#include "views/top.h"

namespace profilt {

/// Any bytes must be refused, or give a model that keeps Model's promises and that the views can count.
inline void fuzz_importer(bool (*recognises)(std::string_view), Imported (*import)(const Seekable&),
                          std::string_view bytes) {
  (void)recognises(bytes);
  try {
    const Model model = model_of_json(import(Spool(bytes)).json);
    for (const Model::Function& function : model.functions) {
      if (!json::is_utf8(function.name) || !json::is_utf8(function.file)) std::abort();
    }
    (void)to_json(rank_functions(reading_of(model)));
    (void)count_lines(model);
  } catch (const BadInput&) {
    return;
  } catch (const WrongKindOfInput&) {
    return;
  }
}

}  // namespace profilt
