#include "model/read_profile.h"

#include <algorithm>

#include "demangle/demangler.h"
#include "format/location.h"
#include "model/model_reader.h"
#include "stream/read_ahead.h"
#include "symbols/symbolizer.h"

namespace profilt {

Model read_profile(Input& input, const DemangleOptions& names, const SymbolOptions& symbols,
                   std::vector<std::string>& notes) {
  return input.reading([&] {
    ProfileFile profile(input);
    Symbolizer symbolizer(symbols, names);
    Symbolication found = symbolizer.run(profile, input.path());
    notes.insert(notes.end(), found.notes.begin(), found.notes.end());
    if (!found.warning.empty()) notes.push_back(found.warning);
    const SourcePtr json = read_ahead(json::patch(profile.json(Input::Pass::kLast), std::move(found.edits)));
    Model model = read_model(*json, profile.summary(), notes);

    const auto unnamed = [](const Model::Function& function) { return is_address(function.name); };
    const auto count =
        static_cast<std::size_t>(std::count_if(model.functions.begin(), model.functions.end(), unnamed));
    if (!profile.summary().symbolicated && found.addresses == 0 && count > 0) {
      notes.push_back(symbolizer.advice(profile.summary(), count == model.functions.size()));
    }

    const Demangler demangler(names);
    for (Model::Function& function : model.functions) {
      if (std::string readable; demangler.append(function.name, readable))
        function.name = std::move(readable);
    }
    return model;
  });
}

}  // namespace profilt
