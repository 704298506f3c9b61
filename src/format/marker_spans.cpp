#include "format/marker_spans.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <utility>

#include "json/spelling.h"

namespace profilt {
namespace {

using Phase = Marker::Phase;

class MarkerPairing {
 public:
  MarkerPairing(Row count, const std::function<bool(const MarkerSpan&)>& keeps)
      : kept_(count), keeps_(keeps) {}

  void add(const Marker& marker, bool marked) {
    kept_[row_] = marked;
    Waiting here{row_++, {marker.start, marker.end}};
    if (marker.type == kMessageType) {
      const double number = json::to_number(json::find_member(marker.payload, "messageSeqno"));
      decide({.time = here.time, .message = number}, here.row, here.row);
    } else if (marker.type == kRequestType && marker.phase == Phase::kInterval) {
      add_request(here, std::string(json::find_member(marker.payload, "id")),
                  json::find_member(marker.payload, "status") == R"("STATUS_START")");
    } else if (marker.type == kScreenshotType) {
      here.has_image = !json::find_member(marker.payload, "url").empty();
      add_screenshot(here, std::string(json::find_member(marker.payload, "windowID")));
    } else if (marker.phase == Phase::kOpens) {
      open_[marker.name].push_back(here);
    } else if (marker.phase != Phase::kCloses) {
      decide({here.time, marker.phase == Phase::kInterval}, here.row, here.row);
    } else if (std::vector<Waiting>& open = open_[marker.name]; open.empty()) {
      decide({{-HUGE_VAL, marker.end}, true}, here.row, here.row);
    } else {
      decide({{open.back().time.start, marker.end}, true}, open.back().row, here.row);
      open.pop_back();
    }
  }

  RowMask finish() {
    for (const auto& [name, open] : open_) {
      for (const Waiting& last : open) leave_open(last);
    }
    for (const auto& [window, last] : screenshots_) show_until(last, HUGE_VAL);
    for (const auto& [id, open] : requests_) leave_open(open);
    return std::move(kept_);
  }

 private:
  struct Waiting {
    Row row;
    TimeSpan time;
    bool has_image = false;
  };

  void decide(MarkerSpan span, Row first, Row second) {
    span.is_marked = kept_[first] || kept_[second];
    kept_[first] = kept_[second] = keeps_(span);
  }

  void leave_open(const Waiting& open) { decide({{open.time.start, HUGE_VAL}, true}, open.row, open.row); }

  void add_request(const Waiting& here, const std::string& id, bool starts) {
    const auto open = requests_.extract(id);
    if (starts) {
      if (open) leave_open(open.mapped());
      requests_[id] = here;
    } else if (open) {
      decide({{open.mapped().time.start, here.time.end}, true}, open.mapped().row, here.row);
    } else {
      decide({{-HUGE_VAL, here.time.end}, true}, here.row, here.row);
    }
  }

  /// One is shown until the next of its window.
  void add_screenshot(const Waiting& here, const std::string& window) {
    const auto [last, fresh] = screenshots_.try_emplace(window, here);
    if (!fresh) show_until(std::exchange(last->second, here), here.time.start);
  }

  void show_until(const Waiting& screenshot, double end) {
    decide({.time = {screenshot.time.start, end}, .has_image = screenshot.has_image}, screenshot.row,
           screenshot.row);
  }

  RowMask kept_;  // Until a row is decided, whether it is marked.
  const std::function<bool(const MarkerSpan&)>& keeps_;
  Row row_ = 0;
  std::map<Row, std::vector<Waiting>> open_;  // By name.
  std::map<std::string, Waiting> requests_;
  std::map<std::string, Waiting> screenshots_;
};

RowMask rows_of_spans(const Markers& markers, const std::function<bool(const MarkerSpan&)>& keeps,
                      const std::function<bool(const Marker&)>& marks) {
  MarkerPairing pairing(markers.size(), keeps);
  markers.for_each(true, [&](const Marker& marker) { pairing.add(marker, marks && marks(marker)); });
  return pairing.finish();
}

}  // namespace

void keep_markers(Markers& markers, const std::function<bool(const MarkerSpan&)>& keeps,
                  const std::function<bool(const Marker&)>& marks) {
  markers.keep(rows_of_spans(markers, keeps, marks));
}

Markers take_unopened(Markers& markers) {
  RowMask rows = rows_of_spans(
      markers, [](const MarkerSpan& span) { return span.time.start == -HUGE_VAL; }, nullptr);
  Markers unopened = markers;
  unopened.keep(rows);
  rows.flip();
  markers.keep(rows);
  return unopened;
}

std::size_t message_of(const Marker& marker, const std::string& pid) {
  return std::hash<std::string>()(fmt::format("{},{},{}", channel_of(marker.payload, pid),
                                              json::find_member(marker.payload, "messageSeqno"),
                                              json::find_member(marker.payload, "messageType")));
}

std::string other_process_of(std::span<const json::Child> payload) {
  const std::string_view pid = json::find_member(payload, "otherPid");
  return pid.starts_with('"') ? json::unquote_lossy(pid) : std::string(pid);
}

std::string channel_of(std::span<const json::Child> payload, const std::string& pid) {
  const std::string other = other_process_of(payload);
  return json::find_member(payload, "direction") == R"("sending")" ? pid + ',' + other : other + ',' + pid;
}

}  // namespace profilt
