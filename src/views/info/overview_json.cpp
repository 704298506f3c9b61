#include <cmath>

#include "views/info/overview.h"
#include "views/json_output.h"

namespace profilt {
namespace {

Json thread_json(const Overview::Thread& thread, bool has_cpu) {
  return {{"name", thread.name},
          {"tid", or_null(thread.tid)},
          {"pid", or_null(thread.pid)},
          {"process", or_null(thread.process)},
          {"weight", thread.weight},
          {"cpu_ms", has_cpu ? Json(thread.cpu_ms) : Json()},
          {"busy", array_of(thread.busy, [](double part) { return std::round(part * 1e3) / 1e3; })}};
}

Json library_json(const Overview::Library& library) {
  return {{"name", or_null(library.name)},
          {"weight", library.weight},
          {"named", library.named},
          {"with_lines", library.with_lines},
          {"unresolved", library.unresolved}};
}

Json marker_json(const std::pair<std::string, MarkerUse>& marker) {
  const auto& [name, use] = marker;
  return {{"name", name},
          {"count", use.count},
          {"bytes", std::round(use.bytes)},
          {"is_estimate", use.is_estimate}};
}

Json timeline_json(const Overview& overview) {
  if (!overview.sampled) return nullptr;
  return {{"from_ms", overview.from_ms},
          {"step_ms", overview.step_ms},
          {"unit", overview.shows_cpu ? "ms" : overview.unit},
          {"first_sample_ms", overview.sampled->start},
          {"last_sample_ms", overview.sampled->end}};
}

}  // namespace

std::string to_json(const Overview& overview) {
  std::vector<std::string> notes = overview.library_notes;
  notes.insert(notes.end(), overview.notes.begin(), overview.notes.end());
  const auto thread = [&](const Overview::Thread& each) { return thread_json(each, overview.shows_cpu); };
  return json_line({{"input", overview.input},
                    {"format", overview.format},
                    {"version", or_null(overview.version)},
                    {"duration_ms", or_null(overview.duration_ms)},
                    {"threads", overview.thread_count},
                    {"samples", or_null(overview.samples)},
                    {"markers", overview.marker_count},
                    {"unresolved", overview.unresolved},
                    {"recorder", or_null(overview.provenance.recorder)},
                    {"start_time_ms", or_null(overview.start_time_ms)},
                    {"interval_ms", overview.interval_ms > 0 ? Json(overview.interval_ms) : Json()},
                    {"unit", overview.unit},
                    {"total", overview.whole},
                    {"cut_off", overview.cut_off},
                    {"bytes", overview.bytes},
                    {"parts", overview.parts},
                    {"timeline", timeline_json(overview)},
                    {"by_thread", array_of(overview.threads, thread)},
                    {"by_library", array_of(overview.libraries, library_json)},
                    {"by_marker", array_of(overview.markers, marker_json)},
                    {"notes", notes}});
}

}  // namespace profilt
