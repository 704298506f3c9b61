#pragma once

#include <string>

#include "stream/bad_input.h"

namespace profilt {

/// The JSON is sound, but the tables make no sense.
class DamagedProfile : public BadInput {
 public:
  explicit DamagedProfile(const std::string& cause)
      : BadInput("damaged profile: " + cause + "; record or save it again") {}
};

}  // namespace profilt
