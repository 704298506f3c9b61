#include "views/top_threads.h"

#include "views/figures.h"

namespace profilt {
namespace {

ViewData read_threads(const Read& read) {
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

Read by_thread(Read read) {
  return [read = std::move(read)](const Counter& count) {
    ViewData loaded = read_threads(read);
    count_whole(loaded.model, count);
    return loaded;
  };
}

Ranking rank_threads(const Read& read) {
  const ViewData loaded = read_threads(read);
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
