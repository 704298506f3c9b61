#include "model/sample_batch.h"

namespace profilt {

void count_whole(const Model& model, const Counter& count) {
  std::vector<Model::Index> parents(model.stacks.size());
  std::vector<Model::Index> frames(model.stacks.size());
  for (std::size_t row = 0; row < parents.size(); ++row) {
    parents[row] = model.stacks[row].parent;
    frames[row] = model.stacks[row].frame;
  }
  count({model, parents, frames, model.threads, Tally(parents, model.threads)});
}

}  // namespace profilt
