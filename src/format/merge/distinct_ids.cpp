#include "format/merge/distinct_ids.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "format/marker_spans.h"
#include "format/tables/events.h"
#include "json/spelling.h"

namespace profilt {
namespace {

/// An id stays with the first owner that uses it. Each later one gets an unused number for it.
class DistinctIds {
 public:
  double claim(const std::string& owner, double id) {
    const auto [given, fresh] = given_[owner].try_emplace(id, id);
    while (fresh && !taken_.insert(given->second).second) given->second = ++last_;
    return given->second;
  }

  [[nodiscard]] double claimed(const std::string& owner, double id) const { return given_.at(owner).at(id); }
  [[nodiscard]] bool changes_any() const { return last_ > 0; }

 private:
  std::map<std::string, std::unordered_map<double, double>> given_;
  std::unordered_set<double> taken_;
  double last_ = 0;
};

/// The id by which a marker finds its other rows, and those who agree on its meaning.
struct PairingId {
  std::string owner;
  std::string_view key;
  std::string_view cell;  ///< Empty if it has none.

  /// Older windows are named by a string.
  [[nodiscard]] double number() const {
    const double value = json::to_number(cell);
    return std::isnan(value) ? static_cast<std::uint32_t>(std::hash<std::string_view>()(cell)) : value;
  }
};

/// Edits the payloads of threads that are about to be one.
class MarkerIds {
 public:
  explicit MarkerIds(std::span<Thread> threads) : joined_pid_(threads.front().pid) {
    for (const Thread& thread : threads) pids_.insert(thread.pid);
  }

  /// Returns whether the payload has an id.
  bool claim(std::span<const json::Child> payload, const std::string& pid, std::size_t thread) {
    const std::string type(type_of(payload));
    const PairingId id = id_of(type, payload, pid, thread);
    if (!id.cell.empty()) ids_[type].claim(id.owner, id.number());
    return !id.cell.empty();
  }

  void edit(std::string& payload, const std::string& pid, std::size_t thread) const {
    const std::vector<json::Child> members = json::split(payload);
    const std::string type(type_of(members));
    const PairingId id = id_of(type, members, pid, thread);
    if (id.cell.empty()) return;
    const bool stays_within = type == kMessageType && pids_.contains(other_process_of(members));
    if (const double own = ids_.at(type).claimed(id.owner, id.number()); own != id.number())
      json::replace_member(payload, id.key, json::number_text(own));
    if (stays_within) json::replace_member(payload, "otherPid", json::quoted(joined_pid_));
  }

 private:
  [[nodiscard]] PairingId id_of(std::string_view type, std::span<const json::Child> payload,
                                const std::string& pid, std::size_t thread) const {
    if (type == kMessageType && pids_.size() > 1 && !other_process_of(payload).empty())
      return {channel_of(payload, pid), "messageSeqno", json::find_member(payload, "messageSeqno")};
    if (type == kRequestType) return {std::to_string(thread), "id", json::find_member(payload, "id")};
    if (type == kScreenshotType)
      return {std::to_string(thread), "windowID", json::find_member(payload, "windowID")};
    return {};
  }

  std::string joined_pid_;
  std::set<std::string> pids_;
  std::map<std::string, DistinctIds> ids_;  // By the type of payload.
};

}  // namespace

void separate_addresses(std::span<Thread> threads) {
  const auto is_elsewhere = [&](const Thread& thread) { return thread.pid != threads.front().pid; };
  if (std::none_of(threads.begin(), threads.end(), is_elsewhere)) return;
  DistinctIds ids;
  for (Thread& thread : threads) {
    std::vector<double> addresses = memory_addresses_of(thread.native_allocations);
    for (double& address : addresses) address = ids.claim(thread.pid, address);
    if (!addresses.empty() && ids.changes_any())
      thread.native_allocations.put(column::kMemoryAddress, std::move(addresses));
  }
}

void separate_marker_ids(std::span<Thread> threads) {
  const auto ids = std::make_shared<MarkerIds>(threads);
  for (std::size_t number = 0; number < threads.size(); ++number) {
    Thread& thread = threads[number];
    bool any = false;
    thread.markers.for_each_payload(
        [&](std::span<const json::Child> payload) { any |= ids->claim(payload, thread.pid, number); });
    if (!any) continue;
    thread.markers.edit(
        "data", [ids, pid = thread.pid, number](std::string& payload) { ids->edit(payload, pid, number); });
  }
}

}  // namespace profilt
