#pragma once

#include <memory>

#include "stream/input.h"
#include "stream/source.h"

namespace profilt {

/// The contents of `input`, gunzipped, in constant memory and with no copy of the whole. They must first be
/// read through once. Threads may then share the result. `input` must outlive it.
std::unique_ptr<Seekable> seekable(Input& input);

}  // namespace profilt
