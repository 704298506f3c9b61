#pragma once

#include "profilt/error.h"

namespace profilt {

/// Thrown by code that sees bytes but not where they came from. `Input::reading` adds the file's name.
class BadInput : public Error {
 public:
  using Error::Error;
};

}  // namespace profilt
