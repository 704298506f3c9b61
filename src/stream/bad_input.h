#pragma once

#include "profilt/error.h"

namespace profilt {

/// Thrown by code that sees bytes but not where they came from. `Input::reading` adds the file's name.
class BadInput : public Error {
 public:
  using Error::Error;
};

class ChangedInput : public BadInput {
 public:
  ChangedInput() : BadInput("another program changed it meanwhile; run again when that has finished") {}
};

/// The input is intact but is something else, so a search for inputs passes over it.
class WrongKindOfInput : public Error {
 public:
  using Error::Error;
};

}  // namespace profilt
