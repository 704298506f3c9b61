#include <algorithm>
#include <map>

#include "views/figures.h"
#include "views/top.h"

namespace profilt {
namespace {

/// Each process as one thread, which is named for it.
std::vector<Model::Thread> processes_of(const std::vector<Model::Thread>& threads) {
  std::vector<Model::Thread> processes;
  std::map<std::string, Model::Index> by_pid;
  for (const Model::Thread& thread : threads) {
    const auto [entry, added] = by_pid.try_emplace(thread.pid, processes.size());
    if (added) {
      processes.push_back({thread.process.empty() ? thread.name : thread.process,
                           {{entry->second, 0}},
                           thread.pid,
                           "",
                           thread.process,
                           thread.activity});
    }
    Model::Thread& process = processes[entry->second];
    process.samples.front().weight += thread.samples.front().weight;
    if (added || !process.activity || !thread.activity) continue;
    Model::Activity& sum = *process.activity;
    sum.samples += thread.activity->samples;
    if (thread.activity->cpu_ms) sum.cpu_ms = sum.cpu_ms.value_or(0) + *thread.activity->cpu_ms;
    sum.from_ms = std::min(sum.from_ms, thread.activity->from_ms);
    sum.to_ms = std::max(sum.to_ms, thread.activity->to_ms);
  }
  return processes;
}

ViewData read_runners(const Read& read, Runner runner) {
  std::vector<Model::Thread> threads;
  ViewData loaded = read([&](const SampleBatch& batch) {
    for (Model::Thread thread : batch.threads) {
      if (thread.samples.empty()) continue;
      Model::Sample sum{static_cast<Model::Index>(threads.size()), 0};
      for (const Model::Sample& sample : thread.samples) sum.weight += sample.weight;
      thread.samples = std::vector{sum};
      threads.push_back(std::move(thread));
    }
  });
  if (runner == Runner::kProcess) threads = processes_of(threads);
  Model& summed = loaded.model;
  summed.functions.clear();
  summed.frames.clear();
  summed.stacks.clear();
  summed.cut_off = 0;
  for (Model::Index index = 0; index < threads.size(); ++index) {
    summed.functions.push_back({threads[index].name});
    summed.frames.push_back({index});
    summed.stacks.push_back({Model::kNone, index});
  }
  summed.threads = std::move(threads);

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
