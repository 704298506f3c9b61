#include "model/runtime_costs.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "passes/hide.h"
#include "passes/runtime.h"

namespace profilt {
namespace {

/// Parts of names, in the order of kCostKinds; "$" is a name's end. A shared string is copied by whatever
/// changes it.
const std::vector<std::vector<std::string_view>> kSigns{
    {"lean_copy_", "_copy_slice", "memcpy", "memmove"},
    {"gmp", "mpz", "mpn", "_big_", "lean_nat_pow", "lean_nat_gcd", "lean_nat_shiftl", "lean_nat_log2",
     "lean_nat_overflow"},
    {"free$", "free@", "mi_free", "int_free", "lean_free", "free_sized", "lean_del_", "lean_dec$",
     "lean_dec_ref", "lean_inc$", "lean_inc_ref", "lean_inc_n", "lean_mark_", "dealloc", "operator delete",
     "Zdl", "Zda"},
    {"alloc", "memalign", "operator new", "Znw", "Zna", "mi_page", "mi_segment", "mi_heap", "lean_mk_array"},
    {"<apply/", "lean_apply_"},
    {"task", "promise", "thread"}};

/// Such as inlined arithmetic.
constexpr std::size_t kOwnCode = kCostKinds.size();

std::size_t kind_of(const FunctionText& function) {
  const std::string name = std::string(function.name) + '$';
  const auto shows = [&](const std::vector<std::string_view>& signs) {
    return std::any_of(signs.begin(), signs.end(), [&](std::string_view sign) {
      return name.find(sign) != std::string_view::npos ||
             (sign == "gmp" && function.lib.starts_with("libgmp"));
    });
  };
  const auto kind =
      static_cast<std::size_t>(std::find_if(kSigns.begin(), kSigns.end(), shows) - kSigns.begin());
  return kind == kSigns.size() && is_leans_header(function.file) ? kOwnCode : kind;
}

constexpr std::uint8_t kCopy = 0;
static_assert(kCostKinds[kCopy] == "copy");

/// Each stack in the runtime with its kind and its caller outside, found once however deep the run is.
class RuntimeRuns {
 public:
  RuntimeRuns(StackTables& tables, const std::vector<FunctionText>& functions, const RowMask& hidden)
      : functions_(functions),
        funcs_(tables.frames.indexes(column::kFunc)),
        frames_(tables.stacks.indexes(column::kFrame)),
        kinds_(frames_.size(), kOwnCode),
        callers_(frames_.size()) {
    const RowMask in_runtime = runtime_stacks(tables, functions);
    const std::vector<Row>& parents = tables.stacks.indexes(column::kPrefix);
    std::vector<std::size_t> kinds(functions.size());
    std::ranges::transform(functions, kinds.begin(), kind_of);
    for (Row row = 0; row < frames_.size(); ++row) {
      const Row parent = parents[row];
      const bool goes_on = parent != kNone && in_runtime[parent];
      callers_[row] = goes_on || (parent != kNone && hidden[func_of(parent)]) ? callers_[parent] : parent;
      const auto own = static_cast<std::uint8_t>(kinds[func_of(row)]);
      if (in_runtime[row]) kinds_[row] = goes_on ? std::min(own, kinds_[parent]) : own;
    }
  }

  [[nodiscard]] FrameCosts costs_of(const std::vector<Model::Sample>& samples) const {
    std::map<Row, RuntimeCosts> costs;
    ByFunction of_copies = releases_of_copies(samples);
    for (const auto& [stack, weight] : samples) {
      if (!counts(stack)) continue;
      const Row caller = callers_[stack];
      const bool is_of_copy = is_release(stack) && of_copies[func_of(caller)] > weight / 2;
      if (is_of_copy) of_copies[func_of(caller)] -= weight;
      costs[frames_[caller]][is_of_copy ? kCopy : kinds_[stack]] += weight;
    }
    return {costs.begin(), costs.end()};
  }

 private:
  using ByFunction = std::unordered_map<Row, double>;

  [[nodiscard]] Row func_of(Row stack) const { return funcs_[frames_[stack]]; }
  [[nodiscard]] bool counts(Row stack) const { return kinds_[stack] != kOwnCode && callers_[stack] != kNone; }

  /// In the loop over what a dead object held, rather than in the allocator.
  [[nodiscard]] bool is_release(Row stack) const {
    const std::string_view name = functions_[func_of(stack)].name;
    return kCostKinds[kinds_[stack]] == "free" &&
           (name.starts_with("lean_de") || name.starts_with("lean::dec"));
  }

  // Copying an array of objects counts a reference to each, and releasing it undoes that at about the same
  // cost. No stack says what was released. But the other holder is the function that copied, or a near
  // caller.
  [[nodiscard]] ByFunction releases_of_copies(const std::vector<Model::Sample>& samples) const {
    constexpr double kMostPerCopy = 3;
    constexpr int kNear = 4;
    ByFunction left;
    for (const auto& [stack, weight] : samples) {
      if (counts(stack) && is_release(stack)) left[func_of(callers_[stack])] += weight;
    }
    ByFunction of_copies;
    for (const auto& [stack, weight] : samples) {
      if (!counts(stack) || kinds_[stack] != kCopy) continue;
      const std::string_view name = functions_[func_of(stack)].name;
      if (!name.starts_with("lean_copy_expand_array") && !name.starts_with("lean_inc")) continue;
      double room = kMostPerCopy * weight;
      Row holder = callers_[stack];
      for (int step = 0; step < kNear && holder != kNone; ++step, holder = callers_[holder]) {
        const double taken = std::min(room, left[func_of(holder)]);
        room -= taken;
        left[func_of(holder)] -= taken;
        of_copies[func_of(holder)] += taken;
      }
    }
    return of_copies;
  }

  const std::vector<FunctionText>& functions_;
  const std::vector<Row>& funcs_;
  const std::vector<Row>& frames_;
  std::vector<std::uint8_t> kinds_;  // kOwnCode outside the runtime.
  std::vector<Row> callers_;         // The nearest that is neither in the runtime nor hidden.
};

}  // namespace

std::vector<FrameCosts> runtime_costs(StackTables& tables, const std::vector<FunctionText>& functions,
                                      const RowMask& hidden,
                                      const std::vector<std::vector<Model::Sample>>& threads) {
  const RuntimeRuns runs(tables, functions, hidden);
  std::vector<FrameCosts> costs;
  costs.reserve(threads.size());
  for (const std::vector<Model::Sample>& samples : threads) costs.push_back(runs.costs_of(samples));
  return costs;
}

}  // namespace profilt
