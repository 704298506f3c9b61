#pragma once

#include <stdexcept>

namespace profilt {

/// What the library throws when an input is bad or the system refuses. `what()` is one line for the user:
/// the file, the cause, the byte offset if there is one, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace profilt
