#pragma once

#include "model/pairing.h"
#include "views/top.h"

namespace profilt {

/// Counts the runs of a comparison one after the other, and keeps only a row of numbers for each group.
class Changes {
 public:
  explicit Changes(Grouping grouping) : grouping_(grouping), pairing_(grouping), counting_(grouping) {}

  /// Takes a batch of the current run.
  void count(const SampleBatch& batch);

  /// Rarely, `rank` reads the run a second time, with `again`.
  void end_run(Side side, const ViewData& loaded, Read again);

  /// Has every group that any sample has, changed or not. With `in_time`, samples count as the milliseconds
  /// that they stand for. Call it once, when each side has a run.
  [[nodiscard]] Ranking rank(bool in_time);

  /// After `rank`, it gives the rows' keys.
  [[nodiscard]] FunctionPairing& pairing() { return pairing_; }

 private:
  /// A run's weights, by the pairing's numbers or keys.
  struct Weights {
    std::vector<Cost> costs;
    std::vector<bool> sampled;
    std::vector<bool> is_lower_bound;
    std::vector<RuntimeCosts> runtime;
  };

  struct Counting {
    explicit Counting(Grouping grouping) : groups(grouping) {}

    void add(const SampleBatch& batch, const std::function<Key(const Model::Function&)>& key_of);
    [[nodiscard]] Weights finish(const Model& model);

    Groups groups;
    std::vector<Key> key_of_group;
    std::vector<Key> key_of_frame;
    Costs costs;
  };

  struct Run {
    Side side;
    Read again;
    Weights weights;
    double whole;
    double interval_ms;
    double sample_weight;
    double duration_ms;
    double cut_off;
    double scale = 1;
  };

  [[nodiscard]] Weights by_key(const Run& run);
  [[nodiscard]] Series series_of(const std::function<double(const Run&)>& figure) const;
  [[nodiscard]] Comparison compare_wholes() const;
  [[nodiscard]] std::vector<Ranking::Row> compare_groups(double sample_weight) const;
  [[nodiscard]] RuntimeCosts runtime_change(Key key) const;

  Grouping grouping_;
  FunctionPairing pairing_;
  Counting counting_;
  std::vector<Run> runs_;
  std::string unit_;
};

}  // namespace profilt
