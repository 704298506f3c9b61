#include "format/merge/merge_profiles.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "format/compaction.h"
#include "format/join.h"
#include "format/merge/common_units.h"
#include "format/merge/relocation.h"
#include "format/timeline.h"
#include "json/spelling.h"

namespace profilt {
namespace {

/// The viewer shows `meta.extra` with a profile's details.
void list_products(std::span<const MergedInput> inputs, Plan& plan) {
  SmallJson entries = SmallJson::array();
  std::set<std::string> products;
  for (const auto& [label, document] : inputs) {
    const std::string product = document->meta()["product"].string();
    if (products.insert(product).second)
      entries.push_back({{"label", label}, {"format", "string"}, {"value", product}});
  }
  if (products.size() == 1) return;
  SmallJson extra = small_list(plan.root["meta"]["extra"]);
  extra.push_back({{"label", "Merged from"}, {"entries", entries}});
  plan.meta["extra"] = json::fixed_text(extra.dump(-1, ' ', false, SmallJson::error_handler_t::replace));
}

void merge_meta(std::span<const MergedInput> inputs, Plan& plan) {
  double end = 0;
  bool has_range = false;
  double earliest = HUGE_VAL;
  for (const auto& [label, document] : inputs) {
    const json::Value meta = document->meta();
    const TimeSpan timeline = timeline_of(*document);
    end = std::max(end, timeline.end - timeline.start);
    has_range |= meta["profilingStartTime"].exists();
    // A binary or a source that is newer than any recording may not be what all of them ran.
    if (const double start = document->summary().start_time_ms; start > 0 && start < earliest) {
      earliest = start;
      plan.meta["startTime"] = json::fixed_text(meta["startTime"].json());
    }
    // The viewer would otherwise look up every input's names again.
    if (document->summary().symbolicated) plan.meta["symbolicated"] = json::fixed_text("true");
  }
  plan.meta[std::string(kProcessesHaveLabels)] = json::fixed_text("true");
  if (has_range) {
    set_timeline(plan, {0, end});
  }
  for (const char* key : {"endTime", "startTimeAsClockMonotonicNanosecondsSinceBoot",
                          "startTimeAsMachAbsoluteTimeNanoseconds", "startTimeAsQueryPerformanceCounterValue",
                          "visualMetrics", "initialVisibleThreads", "initialSelectedThreads"}) {
    plan.meta[key] = nullptr;
  }
  plan.changes["profilingLog"] = plan.changes["profileGatheringLog"] = nullptr;
}

class Merger {
 public:
  Merger(Plan& plan, const CommonUnits& units) : plan_(plan), units_(units) {}

  void add(const MergedInput& input) {
    const Document& document = *input.document;
    ThreadGroup group = document.open(0);
    StackTables& tables = group.stack_tables.front();
    Plan own(document);
    own.follow_threads(document);

    std::set<std::string> pids;
    std::set<std::string> tids;
    for (Thread& thread : tables.threads) {
      pids.insert(thread.pid);
      tids.insert(thread.tid);
      const json::Value process = thread.object["processName"];
      thread.changes["processName"] = json::fixed_text(
          json::quoted(input.label + ": " + (process.exists() ? process.string() : thread.name)));
      thread.numbers.front() += threads_;
      units_.convert(document, thread.samples);
    }
    relocate(
        document,
        {timeline_of(document).start, pids_.claim(pids), tids_.claim(tids), lists_.add(document, tables)},
        tables, own);
    add_tracks(own, document.thread_count());
    threads_ += document.thread_count();

    func_counts_.push_back(tables.funcs.size());
    if (joined_) {
      join_texts(*joined_, std::move(group));
    } else {
      joined_ = std::move(group);
    }
    join_stack_tables(*joined_);
  }

  void finish() {
    lists_.write(plan_);
    if (!any_selection_) plan_.selections.clear();
    merge_equal_rows(*joined_);
    merge_functions_of_profiles(*joined_, func_counts_);
    plan_.next_group = [group = std::make_shared<std::optional<ThreadGroup>>(std::move(joined_))] {
      return std::exchange(*group, std::nullopt);
    };
  }

 private:
  /// An input that does not say which threads are visible shows them all.
  void add_tracks(Plan& own, Row thread_count) {
    for (auto& [key, tracks] : own.tracks) {
      for (Track& track : tracks) {
        if (track.thread != kNone) track.thread += threads_;
        plan_.tracks[key].push_back(std::move(track));
      }
    }
    const auto [visible, unsaid] = own.selections.try_emplace("initialVisibleThreads");
    any_selection_ |= !unsaid;
    for (Row number = 0; unsaid && number < thread_count; ++number) visible->second.push_back(number);
    for (const Row number : visible->second) plan_.selections[visible->first].push_back(threads_ + number);
  }

  Plan& plan_;
  const CommonUnits& units_;
  MergedLists lists_;
  IdRegistry pids_;
  IdRegistry tids_;
  Row threads_ = 0;
  bool any_selection_ = false;
  std::vector<Row> func_counts_;
  std::optional<ThreadGroup> joined_;
};

}  // namespace

Plan merge_profiles(std::span<const MergedInput> inputs, std::vector<std::string>& notes) {
  const CommonUnits units(inputs);
  Plan plan(*inputs.front().document);
  merge_meta(inputs, plan);
  units.describe(plan, notes);
  list_products(inputs, plan);
  Merger merger(plan, units);
  for (const MergedInput& input : inputs) {
    try {
      merger.add(input);
    } catch (const BadInput& fault) {
      throw Error(input.label + ": " + fault.what());
    }
  }
  merger.finish();
  return plan;
}

}  // namespace profilt
