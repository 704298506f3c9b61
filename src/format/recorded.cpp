#include "format/recorded.h"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace profilt {

std::vector<Library> libraries_of(const Document& document) {
  std::vector<Library> libraries;
  for (const json::Value lib : document.root()["libs"].children()) {
    libraries.push_back({lib["name"].string(), lib["path"].string(), lib["debugName"].string(),
                         lib["debugPath"].string(), lib["breakpadId"].string(), lib["codeId"].string()});
  }
  return libraries;
}

std::string breakpad_id_of(std::string build_id, bool is_little_endian) {
  build_id.resize(32, '0');
  std::string id;
  if (is_little_endian) {  // The first three fields of a GUID are numbers.
    for (const unsigned byte : {3U, 2U, 1U, 0U, 5U, 4U, 7U, 6U})
      id += build_id.substr(std::size_t{2} * byte, 2);
  }
  id += build_id.substr(id.size()) + '0';
  std::ranges::transform(id, id.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
  return id;
}

std::string product_of(const Document& document) { return document.meta()["product"].string(); }

double monotonic_zero_of(const Document& document) {
  return document.meta()[kMonotonicZero].number().value_or(0) / 1e6;
}

static double stored_start_of(json::Value thread) {
  return thread["processStartupTime"].number().value_or(0);
}

double process_start_of(const Thread& thread) { return stored_start_of(thread.object); }

std::pair<double, double> process_starts(const Document& document) {
  std::pair starts(HUGE_VAL, -HUGE_VAL);
  for (const json::Value thread : document.root()["threads"].children()) {
    const double start = stored_start_of(thread);
    starts = {std::min(starts.first, start), std::max(starts.second, start)};
  }
  return starts;
}

// On Linux, samply counts from the boot rather than from `startTime`, which is when the first process starts.
double last_start_ms(const Document& document) {
  const auto [first, last] = process_starts(document);
  const double start = document.summary().start_time_ms;
  return start > 0 && first <= last ? start + last - first : HUGE_VAL;
}

}  // namespace profilt
