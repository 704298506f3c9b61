#include "model/runtime_costs.h"

#include <algorithm>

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

}  // namespace

std::vector<RuntimeCosts> runtime_costs(StackTables& tables, const std::vector<FunctionText>& functions,
                                        const std::vector<Model::Sample>& samples) {
  const RowMask in_runtime = runtime_stacks(tables, functions);
  const std::vector<Row>& funcs = tables.frames.indexes(column::kFunc);
  const std::vector<Row>& frames = tables.stacks.indexes(column::kFrame);
  const std::vector<Row>& parents = tables.stacks.indexes(column::kPrefix);
  std::vector<std::size_t> kinds(functions.size());
  std::transform(functions.begin(), functions.end(), kinds.begin(), kind_of);

  // Each stack in the runtime with its kind and its caller outside, found once however deep the run is.
  std::vector<std::uint8_t> kind_of_run(frames.size());
  std::vector<Row> callers(frames.size());
  for (Row row = 0; row < frames.size(); ++row) {
    if (!in_runtime[row]) continue;
    const Row parent = parents[row];
    const bool goes_on = parent != kNone && in_runtime[parent];
    const auto own = static_cast<std::uint8_t>(kinds[funcs[frames[row]]]);
    kind_of_run[row] = goes_on ? std::min(own, kind_of_run[parent]) : own;
    callers[row] = goes_on ? callers[parent] : parent;
  }
  std::vector<RuntimeCosts> costs(funcs.size());
  for (const auto& [stack, weight] : samples) {
    if (in_runtime[stack] && callers[stack] != kNone && kind_of_run[stack] != kOwnCode)
      costs[frames[callers[stack]]][kind_of_run[stack]] += weight;
  }
  return costs;
}

}  // namespace profilt
