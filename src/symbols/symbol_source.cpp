#include "symbols/symbol_source.h"

#include <strings.h>

#include "io/file.h"

namespace profilt {

bool same_id(const std::string& a, const std::string& b) { return strcasecmp(a.c_str(), b.c_str()) == 0; }

bool newer_than(const std::string& path, const Recording& recording) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return false;
  const timespec time = modified(status);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6 >
         recording.start_time_ms;
}

}  // namespace profilt
