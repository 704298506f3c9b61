#include "demangle/lean/lean_exports.h"

#include <utility>

namespace profilt::lean {
namespace {

// As in Lean 4.33.
constexpr std::pair<std::string_view, std::string_view> kExports[] = {
    {"lean_checked_assign", "Lean.Meta.checkedAssignImpl"},
    {"lean_cutsat_eq_cnstr_to_proof", "Lean.Meta.Grind.Arith.Cutsat.EqCnstr.toExprProofImpl"},
    {"lean_cutsat_propagate_nonlinear", "Lean.Meta.Grind.Arith.Cutsat.propagateNonlinearTermImpl"},
    {"lean_dsimp", "Lean.Meta.Simp.dsimpImpl"},
    {"lean_eval_suggest_tactic", "Lean.Elab.Tactic.Try.evalSuggestImpl"},
    {"lean_get_congr_match_equations_for", "Lean.Meta.Match.genMatchCongrEqnsImpl"},
    {"lean_get_match_equations_for", "Lean.Meta.Match.getEquationsForImpl"},
    {"lean_grind_cutsat_assert_eq", "Lean.Meta.Grind.Arith.Cutsat.EqCnstr.assertImpl"},
    {"lean_grind_cutsat_assert_le", "Lean.Meta.Grind.Arith.Cutsat.LeCnstr.assertImpl"},
    {"lean_grind_cutsat_mk_var", "Lean.Meta.Grind.Arith.Cutsat.mkVarImpl"},
    {"lean_grind_internalize", "Lean.Meta.Grind.internalizeImpl"},
    {"lean_grind_mk_eq_proof", "Lean.Meta.Grind.mkEqProofImpl"},
    {"lean_grind_mk_heq_proof", "Lean.Meta.Grind.mkHEqProofImpl"},
    {"lean_grind_normalize", "Lean.Meta.Grind.normalizeImp"},
    {"lean_grind_preprocess", "Lean.Meta.Grind.preprocessImpl"},
    {"lean_grind_process_new_facts", "Lean.Meta.Grind.processNewFactsImpl"},
    {"lean_infer_type", "Lean.Meta.inferTypeImp"},
    {"lean_is_expr_def_eq", "Lean.Meta.isExprDefEqAuxImpl"},
    {"lean_is_level_def_eq", "Lean.Meta.isLevelDefEqAuxImpl"},
    {"lean_run_init_attrs", "Lean.runInitAttrs"},
    {"lean_simp", "Lean.Meta.Simp.simpImpl"},
    {"lean_sym_def_eq", "Lean.Meta.Sym.isDefEqMainImpl"},
    {"lean_sym_dsimp", "Lean.Meta.Sym.DSimp.dsimpImpl"},
    {"lean_sym_simp", "Lean.Meta.Sym.Simp.simpImpl"},
    {"lean_synth_pending", "Lean.Meta.synthPendingImp"},
    {"lean_whnf", "Lean.Meta.whnfImp"},
};

}  // namespace

std::string_view declaration_exported_as(std::string_view symbol) {
  for (const auto& [exported, declaration] : kExports) {
    if (exported == symbol) return declaration;
  }
  return {};
}

}  // namespace profilt::lean
