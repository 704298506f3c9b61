#include "passes/marker_spans.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace profilt {
namespace {

using Phase = Marker::Phase;

class Pairing {
 public:
  Pairing(Row count, const std::function<bool(const MarkerSpan&)>& keeps) : kept_(count), keeps_(keeps) {}

  void add(const Marker& marker, bool marked) {
    kept_[row_] = marked;
    const Waiting here{row_++, {marker.start, marker.end}};
    if (marker.type == "Network" && marker.phase == Phase::kInterval) {
      add_request(here, std::string(json::find_member(marker.payload, "id")));
    } else if (marker.type == "CompositorScreenshot") {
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
    const auto stretch = [&](const Waiting& last, bool interval) {
      decide({{last.time.start, HUGE_VAL}, interval}, last.row, last.row);
    };
    for (const auto& [name, open] : open_) {
      for (const Waiting& last : open) stretch(last, true);
    }
    for (const auto& [window, last] : screenshots_) stretch(last, false);
    for (const auto& [id, only] : requests_) decide({only.time, true}, only.row, only.row);
    return std::move(kept_);
  }

 private:
  struct Waiting {
    Row row;
    TimeSpan time;
  };

  void decide(MarkerSpan span, Row first, Row second) {
    span.is_marked = kept_[first] || kept_[second];
    kept_[first] = kept_[second] = keeps_(span);
  }

  void add_request(const Waiting& here, const std::string& id) {
    const auto [other, fresh] = requests_.try_emplace(id, here);
    if (fresh) return;
    const TimeSpan& time = other->second.time;
    decide({{std::min(time.start, here.time.start), std::max(time.end, here.time.end)}, true},
           other->second.row, here.row);
    requests_.erase(other);
  }

  /// One is shown until the next of its window.
  void add_screenshot(const Waiting& here, const std::string& window) {
    const auto [last, fresh] = screenshots_.try_emplace(window, here);
    if (!fresh)
      decide({{last->second.time.start, here.time.start}, false}, last->second.row, last->second.row);
    last->second = here;
  }

  RowMask kept_;  // Until a row is decided, whether it is marked.
  const std::function<bool(const MarkerSpan&)>& keeps_;
  Row row_ = 0;
  std::map<Row, std::vector<Waiting>> open_;  // By name.
  std::map<std::string, Waiting> requests_;
  std::map<std::string, Waiting> screenshots_;
};

}  // namespace

void keep_markers(Markers& markers, const std::function<bool(const MarkerSpan&)>& keeps,
                  const std::function<bool(const Marker&)>& marks) {
  Pairing pairing(markers.size(), keeps);
  markers.for_each(true, [&](const Marker& marker) { pairing.add(marker, marks && marks(marker)); });
  markers.keep(pairing.finish());
}

}  // namespace profilt
