#include "cli/options/view_flags.h"

#include <fmt/core.h>

#include "cli/terminal.h"
#include "model/load.h"
#include "views/figures.h"

namespace profilt::cli {

std::vector<Option> ViewFlags::options() {
  return join({{{"", "INPUT", "A Firefox profile, gprof's output or llvmprof.out; - is stdin", &path_, true}},
               select_flags_.options(),
               name_flags_.options(),
               symbol_flags_.options(),
               source_flags_.options()});
}

Input ViewFlags::open() {
  reading_ = {name_flags_.resolve(), symbol_flags_.resolve(), Selection(select_flags_.resolve()),
              source_flags_.resolve()};
  return Input(path_);
}

Loaded ViewFlags::load(Input& input, Need need) const {
  Loaded loaded = load_model(input, reading_, need);
  for (const std::string& note : loaded.notes) say(note);
  const std::string& unit = loaded.model.unit;
  if (denoised(loaded.weight_after) != denoised(loaded.weight_before)) {
    say(fmt::format("{}: the filters keep {} of {} {} ({})", input.name(), rounded(loaded.weight_after, unit),
                    rounded(loaded.weight_before, unit), unit,
                    percent(loaded.weight_after, loaded.weight_before)));
  }
  return loaded;
}

}  // namespace profilt::cli
