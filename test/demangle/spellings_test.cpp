// OCaml, Scala Native, and the spellings that linkers and other tools give to symbols.

#include "demangle/native/libiberty.h"
#include "demangle/text_filter.h"
#include "profilt/demangle.h"
#include "support/catch.h"
#include "support/files.h"

namespace profilt::test {
namespace {

std::string filtered(const std::string& text) {
  TextFilter filter({});
  std::string out;
  filter.feed(text, out);
  filter.finish(out);
  return out;
}

void check_readings(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [symbol, readable] : cases) {
    CHECK(demangle(symbol) == readable);
    CHECK(demangle(readable) == readable);
  }
}

void check_kept(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) CHECK(demangle(text) == text);
}

TEST_CASE("Spellings: other tools' readings, alone and in text") {
  SKIP_UNLESS(have_libiberty(), "built without libiberty");
  for (const auto& row : read_tsv(testdata("cases/names.tsv"))) {
    check_readings({{row[0], row[1]}});
    CHECK(filtered("9% " + row[0] + "+0x1") == "9% " + row[1] + "+0x1");
    CHECK(filtered(row[1]) == row[1]);
  }
}

TEST_CASE("Spellings: suffixes and blocks") {
  SKIP_UNLESS(have_libiberty(), "built without libiberty");
  check_readings({{"RNvCs5Xk2mQ9aBcD_1a1B$tlv$init", "a::B"},
                  {"_RNvCs5Xk2mQ9aBcD_1a1B$other", "a::B"},
                  {"__ZN1a1B17h5fb14420558efaf9E$tlv$init", "a::B"},
                  {"__ZN1a1bE$tlv$init", "a::b"},
                  {"ZN1a1bEi$f48139f3d9bfdab0b5374212e06f3994", "a::b(int)"},
                  {"__ZN1a1bEi_block_invoke12", "invocation function for block in a::b(int)"},
                  {"___ZN1a1bEi_block_invoke_3.7", "invocation function for block in a::b(int)"},
                  {"__Z14a_block_invokev", "a_block_invoke()"}});
  check_kept({"counter$tlv$init", "post$f48139f3d9bfdab0b5374212e06f3994", "_ZN1a1bEi$f48139f3",
              "__main_block_invoke", "___ZN1a1bEi_block_invoke_", "___ZN1a_block_invoke", "___ZN1a1bEi"});
}

TEST_CASE("Spellings: Rust that another tool has begun on") {
  const std::string hash = "::h5fb14420558efaf9";
  check_readings({{"$LT$a..B$GT$::c" + hash, "<a::B>::c"},
                  {"<a::B as c::D>::e::{{closure}}" + hash, "<a::B as c::D>::e::{{closure}}"},
                  {"Zone::b" + hash + ".llvm.123", "Zone::b"},
                  {"a::b" + hash + " (.llvm.123)", "a::b"},
                  {"a::b" + hash + " [clone .cold]", "a::b.cold"},
                  {"a::b" + hash + "@plt", "a::b@plt"}});
  check_kept({"l_a" + hash, "a::b" + hash + hash, "a::b" + hash + "0", "a::b" + hash + "(int)",
              "a::$XX$" + hash, "a::$u1b$" + hash, "a:::b" + hash, "a::b::h0000000000000000",
              "a::B$LT$T$GT$::c"});
  CHECK(demangle("a::b" + hash, {.languages = {"cpp"}}) == "a::b" + hash);
}

TEST_CASE("Spellings: JVM methods that look like files") {
  check_readings({{"java/util/logging/Logger.log", "java.util.logging.Logger.log"},
                  {"org/slf4j/Logger.log", "org.slf4j.Logger.log"},
                  {"scala/collection/Iterator.zip", "scala.collection.Iterator.zip"},
                  {"java/lang/invoke/LambdaForm$DMH.1740000325.invokeStatic",
                   "java.lang.invoke.LambdaForm$DMH.1740000325.invokeStatic"},
                  {"demo/Work$$Lambda.0x00007f70cc001000.run", "demo.Work$$Lambda.0x00007f70cc001000.run"}});
  check_kept({"com/acme/Server.log", "logs/Math.log", "java/lang/Math.html", "org/x/Data.20240101.old",
              "java/lang/invoke/LambdaForm$MH.0x00007f3a10004400.class"});
}

TEST_CASE("Spellings: each of OCaml's schemes") {
  check_readings({{"_camlStdlib__List__map_12", "Stdlib.List.map_12"},
                  {"camlStdlib__List.map_12@plt", "Stdlib.List.map_12@plt"},
                  {"_camlStdlib__List$add_12", "Stdlib.List.add_12"},
                  {"camlA$$$2b$$21_3", "A.+!_3"},
                  {"camlA$go$$27_3", "A.go'_3"},
                  {"camlA.go$27_3", "A.go'_3"},
                  {"camlA$27__go_3", "A'.go_3"},
                  {"camlA___opt_1", "A._opt_1"},
                  {"camlA.b__c_1", "A.b__c_1"},
                  {"camlA____entry", "A__.entry"},
                  {"camlA__.entry", "A__.entry"},
                  {"camlA.caf$c3$a9_1", "A.café_1"},
                  {"camlA__caf$e9_1", "A.café_1"}});
  check_kept({"caml", "camlA", "camlA_1", "caml_system__code_begin", "camlidl__free_1", "camlQuery.execute",
              "camlLedger.cmx", "camlA__b.o", "camlQuery$1", "camlA__B$27", "camlA__b$1b_1", "camlA__b$41_1",
              "camlA__b$2", "camlA__b c"});
  CHECK(demangle("camlA__b_1", {.languages = {"ocaml"}}) == "A.b_1");
  CHECK(demangle("camlA__b_1", {.languages = {"scala"}}) == "camlA__b_1");
}

TEST_CASE("Spellings: Scala Native's grammar") {
  // As samply 0.13.1 prints them.
  check_readings(
      {{"__ST3a.B", "a.B"},
       {"__SM3a.BD4sizeiEo", "a.B.size: Int"},
       {"__SM3a.BF5countO", "a.B.count"},
       {"__SM3a.BG4load", "a.B.load"},
       {"__SM3a.BIE", "a.B.<clinit>"},
       {"__SM3a.BD2-1xuEO", "a.B.1x: Unit"},
       {"__SM3a.BD1fR_vzcbsfdlnEPT3a.B",
        "a.B.<private[a.B]>f(<c pointer>,<c vararg>,Boolean,Char,Byte,Short,Float,Double,Null): Nothing"},
       {"__SM3a.BD1fL31scala.collection.immutable.ListX16java.lang.ObjectEO",
        "a.B.f(List): java.lang.Object"}});
  // It misses these, or leaves a part out.
  check_readings({{"SM3a.BD1fiuEO.cold", "a.B.f(Int): Unit .cold"},
                  {"_SM3a.BRE", "a.B.<init>()"},
                  {"_SM3a.BRijE", "a.B.<init>(Int,Long)"},
                  {"_SM3a.BP1fijuE", "a.B.f(Int,Long): Unit"},
                  {"_SM3a.BKD1fL1CuEOX1DuE", "a.B.f(C): Unit <for D,Unit>"},
                  {"_SM3a.BD1fAi_Ab4_SiwERiuELX1CEO",
                   "a.B.f(Array[Int],CArray[Byte],CStruct[Int,Size],(Int) => Unit): C"},
                  {"_SM3a.BD3é𝒳uEO", "a.B.é𝒳: Unit"}});
  check_kept({"ST7735_init", "ST4_foo", "SM3_abI", "_SM4_encrypt", "_SM3a.BD1fiuE", "_SM3a.BD1fEO",
              "_SM3a.BD1fuEOx", "_ST99999999999999999999a", "_ST0", "_ST03a.B", "_ST5l_A_b", "_ST1𝒳"});
}

TEST_CASE("Spellings: nesting and growth are bounded") {
  std::string scopes = "_S";
  std::string path;
  for (int i = 0; i < 5000; ++i) scopes += "M1aF1bP";
  for (int i = 0; i < 100'000; ++i) path += "a::";
  check_kept({scopes + "T1a", "_SM1aD1b" + std::string(30'000, 'A') + "i" + std::string(30'000, '_') + "EO",
              "_SM1a" + std::string(60'000, 'K'), "_SM1aD1b" + std::string(60'000, 'v') + "EO"});
  CHECK((filtered(path) == path));
}

}  // namespace
}  // namespace profilt::test
