#pragma once

#include <string>
#include <string_view>

#include "stream/output.h"

namespace profilt::test {

struct StringSink final : Sink {
  void write(std::string_view more) override { bytes += more; }

  std::string bytes;
};

}  // namespace profilt::test
