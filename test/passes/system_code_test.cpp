#include "passes/system_code.h"

#include "support/catch.h"
#include "support/editing.h"
#include "support/sampled_profile.h"

namespace profilt::test {
namespace {

using nlohmann::json;

TEST_CASE("a function's file tells whose it is") {
  for (const char* file :
       {"/usr/include/c++/12/bits/stl_algo.h", "/usr/bin/../lib/gcc/x86_64-linux-gnu/12/include/xmmintrin.h",
        "/opt/gcc/include/c++/14/vector", "/home/a/p/build/_deps/fmt-src/include/fmt/core.h",
        "/rustc/59807616e/library/core/src/slice/mod.rs", "library/std/src/rt.rs",
        "git:github.com/rust-lang/rust:library/alloc/src/vec/mod.rs:5980",
        "cargo:index.crates.io-6f:rand-0.8.5:src/lib.rs",
        "/home/a/.cargo/registry/src/index.crates.io-6f/rand-0.8.5/src/lib.rs",
        "/usr/local/go/src/sort/sort.go", "/home/a/go/pkg/mod/golang.org/x/text@v0.3.0/doc.go",
        "golang.org/x/text@v0.3.0/doc.go", "/home/a/.elan/toolchains/v4/src/lean/Init/Data/List/Basic.lean",
        "/p/.lake/packages/mix/Mix.lean", R"(C:\p\vcpkg_installed\x64\include\zlib.h)",
        "file:///p/node_modules/a/index.js", "node:fs"}) {
    CAPTURE(file);
    CHECK(is_system_code({"f", "app", file}));
  }
  for (const char* file : {"/usr/src/app/main.cpp", "/home/a/lib/util.c", "lib/util.c", "/home/a/include/a.h",
                           "/home/a/go/src/mine/main.go", "/home/a/vendors/a.c", "/home/a/src/vendor",
                           "/home/a/src/leaner/Main.lean", "https://example.org/app.js"}) {
    CAPTURE(file);
    CHECK_FALSE(is_system_code({"std::hash<Mine>::operator()", "app", file}));
  }
  CHECK(is_system_code({"qsort", "libc.so.6", "./stdlib/msort.c"}));
  CHECK(is_system_code({"sort.pdqsort", "app", "sort/zsortinterface.go"}));
  CHECK_FALSE(is_system_code({"app/sort.Fast", "app", "app/sort/fast.go"}));
}

TEST_CASE("without a file, a function's name tells whose it is") {
  for (const char* name :
       {"void std::__introsort_loop<int*, long>(int*, int*, long)",
        "std::vector<Mine>::push_back(Mine const&)", "operator new(unsigned long)",
        "__memmove_avx_unaligned_erms", "_start", "cos@plt", "do_syscall_64_[k]",
        "core::ptr::drop_in_place<app::Mine>", "<alloc::vec::Vec<T, A> as core::ops::drop::Drop>::drop",
        "<&T as core::fmt::Display>::fmt", "<[T]>::sort", "runtime.mallocgc", "net/http.(*conn).serve",
        "List.reverseAux [arity↓]", "List.foldl spec at Lean.Meta.whnf", "java.util.HashMap.get(Object)"}) {
    CAPTURE(name);
    CHECK(is_system_code({name, "app"}));
  }
  for (const char* name :
       {"main", "0x1f20", "std::vector<int, std::allocator<int> > parse<char>(char const*)",
        "sorted(std::string)", "core::Engine::run()", "string_length", "memory_pool", "starter", "__init__",
        "<app::Mine as core::fmt::Display>::fmt", "<alloc::vec::Vec<T> as app::Rank>::rank",
        "<u32 as app::Rank>::rank", "main.rank", "example.org/log.Print", "List.shuffle (mine)",
        "List.foldl spec at tally", "Listing.print"}) {
    CAPTURE(name);
    CHECK_FALSE(is_system_code({name, "app"}));
  }
}

TEST_CASE("a Lean specialisation belongs to its site") {
  const FunctionText loop{"List.foldl spec at tally (mine)", "app", "/t/src/lean/Init/Prelude.lean"};
  CHECK_FALSE(is_system_code(loop));
  CHECK_FALSE(is_system_code(loop, "/p/Main.lean"));
  CHECK(is_system_code(loop, "/p/.lake/packages/mine/Main.lean"));
}

TEST_CASE("hiding the system charges the user's callers, keeps callbacks, and drops no sample") {
  const TempDir dir;
  const std::string input = dir.write(
      "p.json", sampled_profile({{"_start;main@m.cpp;sort@/usr/include/c++/12/algo.h;less@m.cpp", 1},
                                 {"_start;main@m.cpp;sort@/usr/include/c++/12/algo.h;memcpy", 6},
                                 {"_start;malloc", 2}})
                    .dump());
  CHECK(run_profilt({"folded", input, "--hide-system"}).out == "main;less 1\nmain 6\nmalloc 2\n");
  CHECK_THAT(run_profilt({"top", input}).err, Has("--hide-system"));
  CHECK_THAT(run_profilt({"top", input, "--by", "line"}).err, Has("--hide-system"));
  CHECK_THAT(run_profilt({"top", input, "--hide-system"}).err, !Has("--hide-system"));
  CHECK_THAT(run_profilt({"top", input, "--focus", "less"}).err, !Has("--hide-system"));
  CHECK_THAT(run_profilt({"top", input, "--focus", "malloc"}).err, !Has("--hide-system"));
}

TEST_CASE("hiding the system knows a library by where it lay, but not an installed program") {
  const auto [path, stacks] = GENERATE(table<std::string, std::size_t>(
      {{"/usr/lib/x86_64-linux-gnu/program", 1}, {"/usr/bin/program", 2}, {"/home/a/lib/program", 2}}));
  json profile = sampled_profile({{"a;b", 1}});
  profile["libs"][0]["path"] = path;
  const TempDir dir;
  CHECK(top_of(dir.write("p.json", profile.dump()), {"--hide-system"})["functions"].size() == stacks);
}

json costs_by_name(const SampledStacks& stacks, const Arguments& flags = {}) {
  const TempDir dir;
  const json top = top_of(dir.write("p.json", sampled_profile(stacks).dump()), Arguments{"--costs"} + flags);
  json costs;
  for (const json& row : top["functions"]) {
    for (const auto& cost : row["costs"].items()) {
      if (cost.value() != 0) costs[row["name"].get<std::string>()][cost.key()] = cost.value();
    }
  }
  return costs;
}

TEST_CASE("releasing a copied array is part of the copy, as far as the copy can explain") {
  CHECK(costs_by_name({{"main;loop;update;lean_copy_expand_array", 4},
                       {"main;loop;lean_dec_ref_cold", 5},
                       {"main;loop;lean_dec_ref_cold;mi_free", 1},
                       {"main;churn;lean_del_core", 7}}) ==
        json::parse(R"({"update": {"copy": 4}, "loop": {"copy": 5, "free": 1}, "churn": {"free": 7}})"));
  CHECK(costs_by_name({{"f;lean_copy_expand_array", 1}, {"f;lean_del_core", 20}}) ==
        json::parse(R"({"f": {"copy": 4, "free": 17}})"));
  // Bytes hold no references.
  CHECK(costs_by_name({{"f;lean_copy_byte_array", 4}, {"f;lean_del_core", 4}}) ==
        json::parse(R"({"f": {"copy": 4, "free": 4}})"));
}

TEST_CASE("a hidden function's costs go to its caller") {
  const Arguments flags = GENERATE(Arguments{"--hide-system"}, Arguments{"--hide", "^List"});
  CHECK(costs_by_name({{"collect;l_List_appendTR;l_List_reverseAux;malloc", 3},
                       {"collect;lean_apply_1;l_List_reverseAux", 2}},
                      flags) == json::parse(R"({"collect": {"alloc": 3}})"));
}

}  // namespace
}  // namespace profilt::test
