#include <algorithm>
#include <map>

#include "views/figures.h"
#include "views/top.h"

namespace profilt {
namespace {

void add_activity(Model::Activity& sum, const Model::Activity& more) {
  sum.samples += more.samples;
  if (more.cpu_ms) sum.cpu_ms = sum.cpu_ms.value_or(0) + *more.cpu_ms;
  sum.from_ms = std::min(sum.from_ms, more.from_ms);
  sum.to_ms = std::max(sum.to_ms, more.to_ms);
}

/// A process becomes one thread, which is named for it.
ViewData read_runners(const Read& read, Runner runner) {
  const bool by_process = runner == Runner::kProcess;
  std::vector<Model::Thread> runners;
  std::map<std::string, Model::Index> by_pid;
  ViewData loaded = read([&](const SampleBatch& batch) {
    for (const Model::Thread& thread : batch.threads) {
      if (thread.samples.empty()) continue;
      const auto fresh = static_cast<Model::Index>(runners.size());
      const Model::Index index = by_process ? by_pid.try_emplace(thread.pid, fresh).first->second : fresh;
      if (index == fresh) {
        runners.push_back({by_process && !thread.process.empty() ? thread.process : thread.name,
                           {{index, 0}},
                           thread.pid,
                           by_process ? "" : thread.tid,
                           thread.process,
                           thread.activity});
      } else if (runners[index].activity && thread.activity) {
        add_activity(*runners[index].activity, *thread.activity);
      }
      for (const Model::Sample& sample : thread.samples)
        runners[index].samples.front().weight += sample.weight;
    }
  });
  Model& summed = loaded.model;
  summed.functions.clear();
  summed.frames.clear();
  summed.stacks.clear();
  summed.cut_off = 0;
  for (Model::Index index = 0; index < runners.size(); ++index) {
    summed.functions.push_back({runners[index].name});
    summed.frames.push_back({index});
    summed.stacks.push_back({Model::kNone, index});
  }
  summed.threads = std::move(runners);
  return loaded;
}

}  // namespace

ViewData count_runners(const Read& read, Runner runner, const Counter& count) {
  ViewData loaded = read_runners(read, runner);
  count_whole(loaded.model, count);
  return loaded;
}

Ranking rank_runners(const Read& read, Runner runner) {
  const ViewData loaded = read_runners(read, runner);
  Ranking ranking{.unit = loaded.model.unit, .whole = loaded.whole};
  for (const Model::Thread& thread : loaded.model.threads) {
    const double weight = denoised(thread.samples.front().weight);
    ranking.rows.push_back({.function = {thread.name},
                            .cost = {weight, weight},
                            .key = thread.samples.front().stack,
                            .thread = std::make_shared<Model::Thread>(thread)});
  }
  sort_rows(ranking);
  return ranking;
}

}  // namespace profilt
