#include <random>

#include "demangle/characters.h"
#include "demangle/lean/lean_name.h"
#include "profilt/demangle.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/lean_mangle.h"

namespace profilt::test {
namespace {

using Rows = std::vector<std::vector<std::string>>;

const DemangleOptions kRaw{.raw = true};
const DemangleOptions kCompat{.compat = true};
const DemangleOptions kCompatRaw{.raw = true, .compat = true};

void check_all(const Rows& rows, const DemangleOptions& options = {}) {
  for (const auto& row : rows) CHECK(demangle(row[0], options) == row[1]);
}

std::string erase_all(std::string text, std::string_view part) {
  for (size_t at = 0; (at = text.find(part, at)) != std::string::npos;) text.erase(at, part.size());
  return text;
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) { return contains(text, part); });
}

/// The toolchain's output where it has folded everything, else the script's, unless both are known to be
/// wrong.
std::optional<std::string> agreed_default(const std::vector<std::string>& row) {
  const std::string& symbol = row[0];
  const bool is_lean =
      symbol.starts_with("l_") || symbol.starts_with("_init_l_") || symbol.starts_with("initialize_");
  if (!is_lean || has_any(symbol, {".", "_x40"}) || symbol == "initialize_libuv") return std::nullopt;
  if (!has_any(row[3], {"._closed_", "._jp_", "._lam", "._elam", "._redArg", "._boxed", "._impl"}))
    return erase_all(erase_all(row[3], "«"), "»");
  if (contains(symbol, "___at___")) return std::nullopt;
  return row[2];
}

void check_corpus(const std::string& path) {
  size_t compared = 0;
  for (const auto& row : read_tsv(path)) {
    const auto expected = agreed_default(row);
    compared += expected ? 1U : 0U;
    if (demangle(row[0], kCompatRaw) != row[1] || demangle(row[0], kCompat) != row[2] ||
        (expected && demangle(row[0]) != *expected)) {
      FAIL(row[0]);
    }
  }
  CHECK(compared > 100);
}

void check_true_names(const std::string& path) {
  for (const auto& row : read_tsv(path)) {
    if ((row[6] != "T" && row[6] != "t") || row[4] == "export" || row[0] == "_lean_main") continue;
    std::string name = demangle(row[0], kRaw);
    if (row[4] != "decl") name.erase(0, name.find("init] ") + 6);
    CHECK(name == erase_all(erase_all(row[2], "«"), "»") + " (" + row[1] + ")");
  }
}

TEST_CASE("Lean: each rule's example") { check_all(read_tsv(testdata("names/lean-examples.tsv"))); }

TEST_CASE("Lean: a sample agrees with the script and the toolchain") {
  check_corpus(testdata("names/lean-corpus.tsv"));
}

TEST_CASE("Lean: raw gives the compiler's own names") { check_true_names(testdata("names/lean-demo.tsv")); }

TEST_CASE("Lean: the whole corpus") {
  NEEDS_CORPUS();
  check_corpus(corpus("lean/corpus.tsv.gz"));
  check_true_names(corpus("lean/demo-symbols.tsv"));
}

TEST_CASE("Lean: underscores, packages and linker suffixes") {
  check_all({{"__init_l_A_b", "[init] A.b"},
             {"init_lp_p_A", "[init] A (p)"},
             {"_meta_initialize_my_x2dpkg_A_B", "[meta_init] A.B (my-pkg)"},
             {"__lean_main", "[lean] main"},
             {"lp_p___private_M_0__f", "f [private] (p)"},
             {"lp_p___Foo", "Foo (p_)"},
             {"l_f.llvm.123.localalias.0@plt", "f .llvm.123@plt"},
             {"l_Foo___at_bar", "Foo._at.bar"}});
  for (const char* text :
       {"__l_a", "l_a_", "l_sha_256", "l_a_00b", "l_a_u0041", "l_a_U00110000", "l_a.cold.x", "l_a.",
        "l_a@plt.cold", "lp__a", "lp_p_", "initialize_ext2_error_table", "lean_apply_n", "l_é"}) {
    CHECK(demangle(text) == text);
  }
}

TEST_CASE("Lean: older compilers") {
  check_all({{"l_Lean_profileitIOUnsafe___rarg", "Lean.profileitIOUnsafe [arity↓]"},
             {"l_FreeM_map___elambda__1", "FreeM.map [λ]"},
             {"l_Lean_RBNode_ins___at_Lean_IR_addVarRename___spec__2",
              "Lean.RBNode.ins spec at Lean.IR.addVarRename"},
             {"l_Lean_addTrace___at___Omega_lookup_spec__2", "Lean.addTrace spec at Omega.lookup"},
             {"l_Lean_initFn____x40_Lean_ProjFns___hyg_69_", "Lean.initFn"},
             {"l___private_Init_Term_22__resolve___main", "resolve [private]"},
             {"l_f___at___private_M_0__g___spec__1___rarg", "f [arity↓] spec at g"},
             {"l_f___at_____private_M_0__g_spec__1___redArg", "f [arity↓] spec at g"},
             {"l_f___at____u03c6_spec__0", "f spec at φ"},
             {"l_f___at_g____x40_M___hyg_9____spec__1___boxed", "f [boxed] spec at g"},
             {"l_term___x2b_____closed__2", "term_+_ [closed]"},
             {"l_term___x2b______x40_M___hyg_6_", "term_+_"},
             {"l_term___x2b___formatter", "term_+_.formatter"},
             {"l_Cone__u03c0", "Cone.π"},
             {"l_Cpu_x64", "Cpu.x64"},
             {"l_Cpu_x86___rarg", "Cpu.x86 [arity↓]"}});
}

TEST_CASE("Lean: under 1% of real older symbols keep a marker") {
  NEEDS_CORPUS();
  const Rows rows = read_tsv(corpus("public/lean-legacy-symbols.txt"));
  const auto keeps_marker = [](const auto& row) {
    return has_any(demangle(row[0]), {"_rarg", "_redArg", "_lam", "_elam", "._at", "spec_", "_x40", "_hyg",
                                      "._closed", "._boxed", "._main", "_private"});
  };
  CHECK(static_cast<size_t>(std::count_if(rows.begin(), rows.end(), keeps_marker)) * 100 < rows.size());
}

TEST_CASE("Lean: compat keeps the script's faults, but not invalid UTF-8") {
  check_all({{"lp_double", "double (?)"},
             {"initialize_job_control", "[module_init] job.control"},
             {"l_f___rarg", "f._rarg"},
             {"l_f___at___00g_spec__0___boxed", "f spec at g[boxed]"},
             {"l_a b.cold.x", "a b .cold.x"},
             {"l_a_ud800", "l_a_ud800"},
             {"_ZN1a1bEv", "_ZN1a1bEv"}},
            kCompat);
}

TEST_CASE("Lean: random names round-trip, and the decoder accepts only what mangles back") {
  const std::vector<std::string> pieces = {"_",         "_", "a", "Z", "0", "00", "7",   "x41",  "u03b1",
                                           "U0001d53d", "α", "𝔽", "é", ".", "@",  "_at", "_hyg", ""};
  std::mt19937 random(1);
  lean::Name name;
  for (int round = 0; round < 3000; ++round) {
    std::vector<std::string> texts(1 + random() % 4);
    std::vector<lean::Component> components;
    std::string joined;
    for (std::string& text : texts) {
      const bool numeric = random() % 5 == 0;
      for (auto n = random() % 4; n > 0; --n) text += pieces[random() % pieces.size()];
      if (numeric) text = std::to_string(random() % 120);
      joined.append(components.empty() ? "" : ".").append(text);
      components.push_back({text, numeric ? lean::ComponentKind::number : lean::ComponentKind::plain});
    }
    std::string body = lean::mangle(components);
    if (!joined.empty()) REQUIRE(demangle("l_" + body, kRaw) == joined);

    body.erase(random() % body.size(), 1);
    const bool exact = lean::decode(body, name) == lean::Fit::exact;
    if (!body.empty()) REQUIRE(exact == (lean::mangle(name.components) == body));
  }
}

}  // namespace
}  // namespace profilt::test
