#include <pthread.h>

#include "demangle/native/libiberty.h"
#include "profilt/demangle.h"
#include "profilt/error.h"
#include "support/catch.h"
#include "support/files.h"

namespace profilt::test {
namespace {

#define NEEDS_LIBIBERTY() SKIP_UNLESS(have_libiberty(), "built without libiberty")

void check_jvm(const std::string& methods, const std::string& exports) {
  for (const auto& row : read_tsv(methods)) {
    CHECK(demangle(row[0], {.return_types = true}) == row[1]);
    CHECK(demangle(row[0]) == row[2]);
    CHECK(demangle(row[1]) == row[1]);
  }
  for (const auto& row : read_tsv(exports)) CHECK(demangle(row[0]) == row[1] + row[2]);
}

/// The c++filt program spells out what the library abbreviates, and libiberty escapes a Rust `char`.
std::string comparable(std::string name) {
  for (const auto& [from, to] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"std::basic_string<char, std::char_traits<char>, std::allocator<char> >", "std::string"},
           {"std::basic_istream<char, std::char_traits<char> >", "std::istream"},
           {"std::basic_ostream<char, std::char_traits<char> >", "std::ostream"},
           {"std::basic_iostream<char, std::char_traits<char> >", "std::iostream"},
           {" >", ">"},
           {R"(\u{e9})", "é"}}) {
    for (size_t at = name.find(from); at != std::string::npos; at = name.find(from, at)) {
      name.replace(at, from.size(), to);
    }
  }
  return name;
}

/// Other versions of libiberty than the tables' (binutils 2.40) may spell a few C++ names differently.
void check_native(const std::string& path) {
  const auto rows = read_tsv(path);
  std::vector<std::string> differing;
  for (const auto& row : rows) {
    const std::string readable = demangle(row[0]);
    if (row[4] != "itanium") CHECK(comparable(readable) == comparable(row[3]));
    if (row[4] == "itanium" && comparable(readable) != comparable(row[1])) differing.push_back(readable);
    if (readable == row[0]) continue;
    CHECK(demangle("_" + row[0]) == readable);
    CHECK(demangle(readable) == readable);
  }
  CAPTURE(differing);
  CHECK(differing.size() * 100 < rows.size());
}

std::string repeat(std::string_view text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

std::string demangle_on_small_stack(std::string text) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 512 << 10);
  const auto work = [](void* argument) -> void* {
    auto& symbol = *static_cast<std::string*>(argument);
    symbol = demangle(symbol);
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, work, &text) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return text;
}

/// Function types that each mention the one before twice.
std::string doubling_cpp_types() {
  std::string types = "FviE";
  for (const char index : std::string_view("_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    const std::string reference = index == '_' ? "S_" : std::string{'S', index, '_'};
    types.insert(0, "Fv").append(reference).append("E");
  }
  return types;
}

TEST_CASE("JVM: samples agree with reflection") {
  check_jvm(testdata("names/jvm.tsv"), testdata("names/jni.tsv"));
}

TEST_CASE("JVM: the whole corpus") {
  NEEDS_CORPUS();
  check_jvm(corpus("jvm/symbols.tsv"), corpus("jvm/jni.tsv"));
}

TEST_CASE("JVM: other profilers' forms") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Lp/C;::m", "p.C.m"},
      {"Lp.C;::m_[j]", "p.C.m_[j]"},
      {"p/C::m", "p.C.m"},
      {"Lp/C;::<init>(I)V(C.java:12)_[i]", "p.C<init>(int)(C.java:12)_[i]"},
      {"Lp/A;::a in Lp/B;::b", "p.A.a in p.B.b"},
      {"Lp/A;::a_[j]->Lp/B;::b()Lp/A;;Lp/C;::c", "p.A.a_[j]->p.B.b();p.C.c"},
      {"java/lang/String.charAt", "java.lang.String.charAt"},
      {"p/C.m_[0]", "p.C.m_[0]"},
      {"C.m([Lp/A|Z)Lp/B|_[1]", "C.m(p.A[], boolean)_[1]"},
      {"p.C.<init>()V", "p.C<init>()"},
      {"Lp/W$$Lambda$1.0x007f;run()V", "p.W$$Lambda$1.0x007f.run()"},
      {"Lp/Test;adds two-digit numbers()V", "p.Test.adds two-digit numbers()"},
      {"Lp/C;\xed\xa0\xb5\xed\xb2\xb3()V", "p.C.𝒳()"},
      {"_Java_p_C_m.cold", "p.C.m .cold"}};
  for (const auto& [symbol, readable] : cases) {
    CHECK(demangle(symbol) == readable);
    CHECK(demangle(readable) == readable);
  }
}

TEST_CASE("What is not certainly a symbol stays") {
  for (const char* text : {"",
                           "src/Main.java",
                           "java/lang/String.java",
                           "org/x/Logo.png",
                           "https://example.com/A.b",
                           "tests/a.py::test",
                           "Foo::bar",
                           "I2C/C2I adapters",
                           "StubRoutines (1)",
                           "void java.lang.Object.<init>()",
                           "sys_read_[k]",
                           "Lp/C;",
                           "Lp/C;m(V)V",
                           "Lp/C;m(Q)V",
                           "Lp/C;m(I)",
                           "Lp/C;m()[V",
                           "Lp/C;\xed\xa0\xb5()V",
                           "Java_main",
                           "Java_a_2b",
                           "f",
                           "Zorba",
                           "Z3_simplify",
                           "ZSTD_compress",
                           "RC4_set_key",
                           "D3DXv",
                           "Dmain",
                           "_DYNAMIC",
                           "_ZN1a1bEv/x",
                           "run (app.js:1:2)"}) {
    CHECK(demangle(text) == text);
  }
}

TEST_CASE("Native: a sample is read") {
  NEEDS_LIBIBERTY();
  check_native(testdata("names/native.tsv"));
  CHECK_THAT(demangle("ZN3foo3barEv"), Has("foo::bar("));
  CHECK_THAT(demangle("_ZN3foo3barEv@plt"), Has(")@plt"));
  CHECK(demangle("RNvCs1FGabc_4demo4main.llvm.12") == "demo::main");
  CHECK_THAT(demangle("_D3foo3barFiZv"), Has("foo.bar(int)"));
  CHECK(demangle("D3foo3barFiZv") == demangle("__D3foo3barFiZv"));
}

TEST_CASE("Native: the corpus reads as in c++filt and rustfilt") {
  NEEDS_CORPUS();
  NEEDS_LIBIBERTY();
  check_native(corpus("native/symbols.tsv"));
}

TEST_CASE("Only the chosen languages change") {
  const std::string rust = "_ZN4demo4main17h0b394d3149448681E";
  CHECK(demangle(rust, {.languages = {"rust"}}) == "demo::main");
  CHECK(demangle(rust, {.languages = {"cpp", "lean"}}) == rust);
  CHECK(demangle("l_A_b", {.languages = {"jvm"}}) == "l_A_b");
  CHECK_THROWS_AS(demangle("x", {.languages = {"ada"}}), Error);
}

TEST_CASE("Crafted symbols that would explode, hang or recurse are kept") {
  std::string d_doubling = "_D1a1bFHii" + std::string("HQeQg") + repeat("HQgQi", 50) + "Zv";
  for (const std::string& symbol :
       {"_Z1f" + doubling_cpp_types(), "_Z1fDp" + doubling_cpp_types(),
        "_ZN1Acv" + repeat("T_I", 60) + "i" + repeat("E", 61) + "v", "_Z1f" + repeat("P", 16000) + "i",
        "_Z1f" + repeat("P", 65000) + "i", std::string("_RNvMINvC1a1bFGzzzzzzzzz_EuEu1c"),
        std::string("_RINvC1a1bRRRB7_E"), std::string("_RNvB_1a"), std::string("_RIB_E"),
        "_RINvC1a1b" + repeat("R", 16000) + "uE", d_doubling, "_D1a" + repeat("FS1a", 60),
        "_D1a1bF" + repeat("P", 16000), "l_" + repeat("a", 70000)}) {
    CHECK(demangle_on_small_stack(symbol) == symbol);
  }
}

TEST_CASE("Long symbols are read on a small stack") {
  CHECK(demangle_on_small_stack("l_a" + repeat("___at___00b", 5000)) == "a" + repeat(" spec at b", 5000));
  CHECK(demangle_on_small_stack("La;f(" + repeat("Z", 60000) + ")V").size() > 60000);
  NEEDS_LIBIBERTY();
  for (const size_t depth : {250U, 900U}) {
    CHECK_THAT(demangle_on_small_stack("_Z1f" + repeat("P", depth) + "i"), Has(repeat("*", depth)));
  }
  CHECK_THAT(demangle_on_small_stack("_ZN" + repeat("9abcdefghi", 200) + "Ev"), Has("abcdefghi::abcdefghi("));
}

}  // namespace
}  // namespace profilt::test
