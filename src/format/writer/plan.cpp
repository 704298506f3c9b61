#include "format/writer/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "format/tables/columns.h"
#include "json/spelling.h"

namespace profilt {

void ThreadMap::add(const Thread& thread) {
  for (const Row number : thread.numbers) {
    if (number >= places_.size()) places_.resize(number + 1, kNone);
    places_[number] = size_;
  }
  joined_pids_.push_back(thread.numbers.size() > 1 ? thread.object["pid"].json() : "");
  processes_.try_emplace(thread.pid, size_++);
}

Row ThreadMap::first_of_process(const std::string& pid) const {
  const auto found = processes_.find(pid);
  return found != processes_.end() ? found->second : kNone;
}

void Plan::follow_threads(const Document& document) {
  const auto thread_at = [&](std::string_view cell, const std::string& place) {
    const Row number = json::to_index(cell);
    if (number >= document.thread_count()) refuse_index(place, cell, document.thread_count());
    return number;
  };
  for (const char* key : {"counters", "profilerOverhead"}) {
    for (const json::Value object : root[key].children()) {
      const std::string place = fmt::format("{}[{}].mainThreadIndex", key, tracks[key].size());
      Track& track = tracks[key].emplace_back(Track{.object = object,
                                                    .pid = object["pid"].label(),
                                                    .sample_groups = object["sampleGroups"].children()});
      if (object["mainThreadIndex"].exists())
        track.thread = thread_at(object["mainThreadIndex"].json(), place);
      for (const json::Value owner :
           track.sample_groups.empty() ? std::vector{object} : track.sample_groups) {
        track.samples.emplace_back(TableId::kCounterSamples, document.summary().version,
                                   StoredTable(owner["samples"]), Limits());
      }
    }
  }
  std::vector<json::Child> cells;
  for (const char* key : {"initialVisibleThreads", "initialSelectedThreads"}) {
    const std::string list = document.meta()[key].json();
    json::split(list, cells);
    for (const json::Child& cell : cells) {
      selections[key].push_back(thread_at(cell.value, fmt::format("meta.{}[{}]", key, &cell - cells.data())));
    }
  }
}

void Plan::mark_symbolicated() {
  if (root["meta"]["symbolicated"].exists()) meta["symbolicated"] = json::fixed_text("true");
}

void Plan::rename_product(const std::string& name) {
  if (root["meta"]["product"].exists()) meta["product"] = json::fixed_text(json::quoted(name));
}

void Plan::drop_unused_shared() {
  if (!is_one_group) changes["shared"] = nullptr;
}

bool Plan::drop_extensions() {
  const json::Value extensions = root["meta"]["extensions"];
  if (!extensions.exists() || extensions["length"].number() == 0) return false;
  meta["extensions"] = nullptr;
  return true;
}

bool Plan::needs_threads_early() const {
  if (is_one_group || !root["threads"].exists()) return false;
  const auto is_early = [&](std::string_view key) { return root[key].begin() < root["threads"].begin(); };
  return (!selections.empty() && is_early("meta")) ||
         std::any_of(tracks.begin(), tracks.end(), [&](const auto& list) { return is_early(list.first); });
}

}  // namespace profilt
