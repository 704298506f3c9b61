#include <algorithm>
#include <cmath>

#include "format/convert/conversion.h"
#include "format/pointers.h"
#include "format/tables/columns.h"
#include "json/spelling.h"

namespace profilt {
namespace {

constexpr Row kInstant = 0;
constexpr Row kInterval = 1;
constexpr Row kOpens = 2;
constexpr Row kCloses = 3;

struct OldMarker {
  Row name;
  Row phase;
  Row category;
  bool is_allocation = false;
  double start = json::kNull;
  double end = json::kNull;
  std::string data = {};

  /// The viewer pairs starts with ends in this order.
  [[nodiscard]] double order() const {
    return end != 0 && !std::isnan(end) ? end : std::isnan(start) ? 0 : start;
  }
};

/// For markers from before they had one. `kind` is the payload's type, or failing that the name.
std::string_view implied_category(std::string_view kind) {
  if (is_one_of(kind, {"DOMEvent", "UserTiming", "Navigation::Start", "Navigation::DOMInteractive",
                       "Navigation::DOMComplete"}))
    return "DOM";
  if (is_one_of(kind, {"CC", "GCMajor", "GCMinor", "GCSlice"})) return "GC / CC";
  if (is_one_of(kind, {"Paint", "VsyncTimestamp", "CompositorScreenshot"})) return "Graphics";
  if (is_one_of(kind, {"Styles", "nsRefreshDriver::Tick waiting for paint"})) return "Layout";
  return is_one_of(kind, {"Navigation", "Network"}) ? "Network" : "Other";
}

/// Gecko gives the phases of a collection in milliseconds, and the viewer wants microseconds.
void convert_phase_times(Members& timings, std::string_view key) {
  const Members stored(timings[key]);
  Members phases;
  for (const auto& [phase, ms] : stored.all()) phases.set(phase, json::to_number(ms) * 1000);
  timings.set_if_missing("phase_times", phases.json());
  timings.erase({key});
}

void convert_collection(Members& payload, std::string_view type) {
  const std::string_view key = type == "GCMinor" ? "nursery" : "timings";
  if (!payload[key].starts_with('{')) return;
  Members details(payload[key]);
  if (type == "GCSlice") {
    convert_phase_times(details, "times");
  } else if (type == "GCMajor") {
    if (!details.has("status")) {
      details.set("status", R"("completed")");
      details.set("allocated_bytes", details.number("allocated") * (1 << 20));
    }
    if (details.text("status") == "completed") {
      convert_phase_times(details, "totals");
      for (const char* share : {"mmu_20ms", "mmu_50ms"}) details.set(share, details.number(share) / 100);
    }
  } else if (!details.has("status")) {
    details.set("status", R"("complete")");
    details.rename("nursery_bytes", "bytes_used");
    details.rename("new_nursery_bytes", "new_capacity");
    details.rename("timings", "phase_times");
  } else if (details.text("status") == "no collection") {
    details.set("status", R"("nursery empty")");
  }
  payload.set(key, details.json());
}

/// Gecko's backtrace is a thread with one sample, whose stack is in the tables of the marker's thread.
void convert_backtrace(Members& payload) {
  const Members thread(payload["stack"]);
  const Members samples(thread["samples"]);
  if (!samples.has("data")) return;
  const std::vector<std::string> rows = elements_of(samples["data"]);
  const std::vector<std::string> cells = elements_of(rows.empty() ? "" : rows.front());
  const auto cell = [&, schema = Members(samples["schema"])](std::string_view key) {
    const Row position = json::to_index(schema[key]);
    return position < cells.size() ? cells[position] : "null";
  };
  payload.erase({"stack"});
  if (cell("stack") == "null") return;
  Members cause;
  if (thread.has("tid")) cause.set("tid", thread["tid"]);
  cause.set("time", cell("time"));
  cause.set("stack", cell("stack"));
  payload.set("cause", cause.json());
}

/// Before markers had phases, their payloads told when they began and ended.
void imply_phase(OldMarker& marker, double time, const Members& payload) {
  const std::string interval = payload.text("interval");
  const bool is_tracing = payload.text("type") == "tracing";
  const double start = payload.number("startTime");
  const double end = payload.number("endTime");
  marker.phase = is_tracing ? (interval == "start" ? kOpens
                               : interval == "end" ? kCloses
                                                   : kInstant)
                            : (start < end || start > end ? kInterval : kInstant);
  marker.start = marker.phase == kCloses ? json::kNull : marker.phase == kInterval ? start : time;
  marker.end = marker.phase == kCloses ? time : marker.phase == kInterval ? end : json::kNull;
}

class MarkerConverter {
 public:
  explicit MarkerConverter(OldThread& thread)
      : thread_(thread),
        conversion_(thread.conversion),
        offset_ms_(thread.process.offset_ms),
        forgotten_ms_(conversion_.gecko ? 0 : thread.object["processStartupTime"].number().value_or(0)) {}

  void run() {
    std::vector<OldMarker> markers;
    for (RowReader rows = thread_.rows_of("markers"); rows.next();) markers.push_back(read(rows));
    if (conversion_.gecko || conversion_.is_before(0, 1))
      std::ranges::stable_sort(markers, {}, &OldMarker::order);
    ColumnWriter table({"name", "startTime", "endTime", "phase", "category", "data"});
    for (OldMarker& marker : markers) {
      const double start = shifted(marker.start, offset_ms_);
      if (marker.is_allocation) {
        add_allocation(start, Members(marker.data));
      } else {
        table.add_row({marker.name, start, shifted(marker.end, offset_ms_), marker.phase, marker.category,
                       std::move(marker.data)});
      }
    }
    thread_.changes["markers"] = std::move(table).print();
    natives_.drop_if_null({"memoryAddress", "threadId"});
    for (const auto& [key, allocations] :
         {std::pair("jsAllocations", &scripts_), {"nativeAllocations", &natives_}}) {
      allocations->set("weightType", R"("bytes")");
      if (allocations->size() > 0) thread_.changes[key] = std::move(*allocations).print();
    }
  }

 private:
  OldMarker read(RowReader& rows) {
    OldMarker marker{rows.index("name", thread_.strings.size()), json::to_index(rows["phase"]) % 4,
                     json::to_index(rows["category"])};
    const std::string_view data = rows["data"];
    Members payload(data);
    if (conversion_.is_before(15, 22) && data.starts_with('{')) name_type(marker, payload);
    const std::string type = payload.text("type");
    if (rows.has("phase")) {
      marker.start = rows.number("startTime");
      marker.end = rows.number("endTime");
      if (conversion_.is_before(0, 31) && type == "tracing" && marker.phase == kCloses)
        imply_phase(marker, marker.end, payload);  // Version 30 took instants for ends.
    } else {
      imply_phase(marker, rows.number("time"), payload);
      if (type != "IPC" && type != "Network") payload.erase({"startTime", "endTime"});
    }
    if (marker.category >= conversion_.categories.size()) {
      const std::string kind = type == "tracing" ? payload.text("category") : type;
      marker.category =
          conversion_.category(implied_category(type.empty() ? thread_.strings[marker.name] : kind));
    }
    marker.is_allocation = conversion_.gecko && is_one_of(type, {"JS allocation", "Native allocation"});
    if (conversion_.is_before(21, 32)) convert_event(marker, payload);
    convert_payload(payload, type);
    marker.data = data.starts_with('{') ? payload.json() : std::string(data);
    return marker;
  }

  /// The oldest payloads have no type, or another.
  void name_type(OldMarker& marker, Members& payload) {
    const std::string name = thread_.strings[marker.name];
    if (name == "DOMEvent" && conversion_.is_before(7, 6)) {
      payload.rename("type", "eventType");
      payload.set("type", json::quoted(name));
    } else if (is_one_of(name, {"VsyncTimestamp", "LayerTranslation", "CompositorScreenshot"})) {
      payload.set("type", json::quoted(name));
      payload.erase({"category"});
    } else if (payload.text("type") == "DiskIO") {
      payload.set("type", R"("FileIO")");
      marker.name = thread_.strings.add("FileIO");
    }
  }

  void convert_event(const OldMarker& marker, Members& payload) const {
    const std::string type = payload.text("type");
    if ((type == "tracing" ? payload.text("category") : type) != "DOMEvent") return;
    payload.set("type", R"("DOMEvent")");
    if (conversion_.is_before(0, 8)) payload.shift({"timeStamp"}, forgotten_ms_);
    if (const double latency = marker.start - payload.number("timeStamp"); !std::isnan(latency))
      payload.set("latency", latency);
    payload.erase({"timeStamp"});
  }

  void convert_payload(Members& payload, const std::string& type) {
    if ((conversion_.gecko || conversion_.is_before(0, 9)) &&
        is_one_of(type, {"GCMajor", "GCMinor", "GCSlice"}))
      convert_collection(payload, type);
    if (type == "IPC" && !std::isnan(payload.number("otherPid")))
      payload.set("otherPid", json::quoted(payload["otherPid"]));
    if (payload.has("docShellId")) {
      const auto& windows = thread_.process.windows;
      const auto window = windows.find(history_entry(payload["docShellId"], payload["docshellHistoryId"]));
      if (window != windows.end()) payload.set("innerWindowID", window->second);
      payload.erase({"docShellId", "docshellHistoryId"});
    }
    payload.shift({"startTime", "endTime"}, offset_ms_);
    if (type == "Network") {
      payload.shift({"domainLookupStart", "domainLookupEnd", "connectStart", "tcpConnectEnd",
                     "secureConnectionStart", "connectEnd", "requestStart", "responseStart", "responseEnd"},
                    conversion_.is_before(0, 19) ? forgotten_ms_ : offset_ms_);
    }
    const bool was_shifted =
        payload.has("cause") && (!conversion_.is_before(0, 34) || is_one_of(type, {"tracing", "Styles"}));
    convert_backtrace(payload);
    if (!payload["cause"].starts_with('{')) return;
    Members cause(payload["cause"]);
    cause.shift({"time"}, offset_ms_ + (was_shifted ? 0 : forgotten_ms_));
    const Row stack = cause.has("stack") ? json::to_index(cause["stack"]) : kNone;
    const auto limit = static_cast<Row>(thread_.parents.size());
    if (stack != kNone && stack >= limit) refuse_index("the stack of a marker", cause["stack"], limit);
    thread_.backtrace(stack);
    payload.set("cause", cause.json());
  }

  void add_allocation(double time, const Members& payload) {
    const auto cell = [&](std::string_view key) { return payload.has(key) ? payload[key] : "null"; };
    const double stack = Members(payload["cause"]).number("stack");
    if (payload.text("type") == "JS allocation") {
      scripts_.add_row({time, stack, cell("size"), cell("className"), cell("typeName"), cell("coarseType"),
                        cell("inNursery")});
    } else {
      natives_.add_row({time, stack, cell("size"), cell("memoryAddress"), cell("threadId")});
    }
  }

  OldThread& thread_;
  Conversion& conversion_;
  double offset_ms_;
  double forgotten_ms_;  // The process's offset, which old viewers did not add to every time in a payload.
  ColumnWriter scripts_{{"time", "stack", "weight", "className", "typeName", "coarseType", "inNursery"}};
  ColumnWriter natives_{{"time", "stack", "weight", "memoryAddress", "threadId"}};
};

}  // namespace

void convert_markers(OldThread& thread) { MarkerConverter(thread).run(); }

}  // namespace profilt
