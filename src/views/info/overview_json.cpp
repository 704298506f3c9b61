#include <cmath>

#include "json/spelling.h"
#include "views/figures.h"
#include "views/info/overview.h"
#include "views/json_text.h"

namespace profilt {
namespace {

template <typename Number>
std::string or_null(const std::optional<Number>& number) {
  return number && std::isfinite(static_cast<double>(*number)) ? exact(*number) : "null";
}

std::string unless_zero(double number) { return number > 0 ? exact(number) : "null"; }

template <typename Item, typename Spell>
std::string list_of(const std::vector<Item>& items, Spell spell) {
  std::vector<std::string> spelled;
  spelled.reserve(items.size());
  for (const Item& item : items) spelled.push_back(spell(item));
  return json_array(spelled);
}

std::string thread_json(const Overview::Thread& thread, bool has_cpu) {
  return json_object(
      {{"name", json::quoted(thread.name)},
       {"tid", text_or_null(thread.tid)},
       {"pid", text_or_null(thread.pid)},
       {"process", text_or_null(thread.process)},
       {"weight", exact(thread.weight)},
       {"cpu_ms", has_cpu ? exact(thread.cpu_ms) : "null"},
       {"busy", list_of(thread.busy, [](double part) { return exact(std::round(part * 1e3) / 1e3); })}});
}

std::string library_json(const Overview::Library& library) {
  return json_object({{"name", text_or_null(library.name)},
                      {"weight", exact(library.weight)},
                      {"named", exact(library.named)},
                      {"with_lines", exact(library.with_lines)},
                      {"unresolved", std::to_string(library.unresolved)}});
}

std::string marker_json(const std::pair<std::string, MarkerUse>& marker) {
  return json_object({{"name", json::quoted(marker.first)},
                      {"count", std::to_string(marker.second.count)},
                      {"bytes", exact(std::round(marker.second.bytes))},
                      {"is_estimate", marker.second.is_estimate ? "true" : "false"}});
}

std::string timeline_json(const Overview& overview) {
  if (!overview.sampled) return "null";
  return json_object({{"from_ms", exact(overview.from_ms)},
                      {"step_ms", exact(overview.step_ms)},
                      {"unit", json::quoted(overview.shows_cpu ? "ms" : overview.unit)},
                      {"first_sample_ms", exact(overview.sampled->start)},
                      {"last_sample_ms", exact(overview.sampled->end)}});
}

}  // namespace

std::string to_json(const Overview& overview) {
  std::vector<std::pair<std::string_view, std::string>> parts;
  parts.reserve(overview.parts.size());
  for (const auto& [part, bytes] : overview.parts) parts.emplace_back(part, std::to_string(bytes));
  std::vector<std::string> notes = overview.library_notes;
  notes.insert(notes.end(), overview.notes.begin(), overview.notes.end());
  const auto thread = [&](const Overview::Thread& each) { return thread_json(each, overview.shows_cpu); };
  return json_object({{"input", json::quoted(overview.input)},
                      {"format", json::quoted(overview.format)},
                      {"version", or_null(overview.version)},
                      {"duration_ms", or_null(overview.duration_ms)},
                      {"threads", std::to_string(overview.thread_count)},
                      {"samples", or_null(overview.samples)},
                      {"markers", std::to_string(overview.marker_count)},
                      {"unresolved", std::to_string(overview.unresolved)},
                      {"recorder", text_or_null(overview.provenance.recorder)},
                      {"start_time_ms", unless_zero(overview.start_time_ms)},
                      {"interval_ms", unless_zero(overview.interval_ms)},
                      {"unit", json::quoted(overview.unit)},
                      {"total", exact(overview.whole)},
                      {"cut_off", exact(overview.cut_off)},
                      {"bytes", std::to_string(overview.bytes)},
                      {"parts", json_object(parts)},
                      {"timeline", timeline_json(overview)},
                      {"by_thread", list_of(overview.threads, thread)},
                      {"by_library", list_of(overview.libraries, library_json)},
                      {"by_marker", list_of(overview.markers, marker_json)},
                      {"notes", list_of(notes, [](const std::string& note) { return json::quoted(note); })}});
}

}  // namespace profilt
