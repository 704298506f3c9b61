#pragma once

#include <string>

namespace profilt {

/// A binary, as the profile records it. Unknown parts are empty.
struct Library {
  std::string name;
  std::string path;
  std::string debug_name;
  std::string debug_path;
  std::string breakpad_id;
  std::string code_id;
};

}  // namespace profilt
