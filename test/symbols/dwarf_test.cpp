// The forms in which toolchains and distributions ship DWARF, and the places where they put it.

#include <fmt/format.h>

#include <filesystem>
#include <sstream>

#include "support/catch.h"
#include "support/elf_lookup.h"
#include "support/program.h"
#include "support/run.h"
#include "views/source/source_finder.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* kWhole = "l_Busy_work___boxed:11 > middle:9 > inner:7";
constexpr const char* kNameOnly = "l_Busy_work___boxed";

Answer look_up_call(const Program& program, const Words& directories = {}) {
  return look_up(library_at(program.path), {program.call}, directories);
}

void expect_whole(const Program& program, const Words& directories = {}) {
  const Answer answer = look_up_call(program, directories);
  CHECK(answer.at(program.call) == kWhole);
  CHECK(answer.finding.problem.empty());
}

void expect_loss(const Program& program, const std::string& cause) {
  const Answer answer = look_up_call(program);
  CHECK(answer.at(program.call) == kNameOnly);
  CHECK_THAT(answer.finding.problem, Has("lines and inlined calls are lost") && Has(cause));
}

/// For what only newer elfutils can read.
void expect_whole_or_loss(const Program& program, const std::string& cause) {
  if (look_up_call(program).at(program.call) == kWhole) return expect_whole(program);
  expect_loss(program, cause);
}

/// Compilers differ in what they call it.
std::string dwo_file(const Program& program) {
  for (const std::string& name : program.dir.files()) {
    if (name.ends_with(".dwo")) return name;
  }
  throw std::runtime_error("the compiler wrote no .dwo file");
}

}  // namespace

TEST_CASE("compressed DWARF is read, or its loss is explained") {
  NEEDS_ELF();
  const Program program;
  output_of({"objcopy", GENERATE("--compress-debug-sections=zlib", "--compress-debug-sections=zlib-gnu"),
             program.path});
  expect_whole(program);
  output_of({"objcopy", "--decompress-debug-sections", program.path});
  SKIP_UNLESS(run({"objcopy", "--compress-debug-sections=zstd", program.path}).status == 0,
              "needs objcopy with zstd");
  expect_whole_or_loss(program, "zstd");
}

TEST_CASE("damaged DWARF costs only the lines") {
  NEEDS_ELF();
  const Program program;
  output_of({"objcopy", "--update-section",
             ".debug_info=" + program.dir.write("junk", std::string(64, '\xff')), program.path});
  expect_loss(program, "damaged");
}

TEST_CASE("without its split unit a function gets no line, which might be a callee's") {
  NEEDS_ELF();
  const Program program({"-g", "-gsplit-dwarf", GENERATE("-gdwarf-4", "-gdwarf-5")});
  expect_whole(program);
  const std::string name = dwo_file(program);
  fs::remove(program.dir / name);
  expect_loss(program, name);
}

TEST_CASE("a .dwp file is read, or its loss is explained") {
  NEEDS_ELF();
  SKIP_UNLESS(installed("llvm-dwp"), "needs llvm-dwp");
  const Program program({"-g", "-gsplit-dwarf", "-gdwarf-4"});
  const std::string dwo = program.dir / dwo_file(program);
  output_of({"objcopy", "--decompress-debug-sections", dwo});
  output_of({"llvm-dwp", dwo, "-o", program.path + ".dwp"});
  fs::remove(dwo);
  expect_whole_or_loss(program, ".dwp");
}

TEST_CASE(".dwo files are found beside a binary that has moved") {
  NEEDS_ELF();
  const Program program;
  const TempDir moved;
  output_of(
      {"sh", "-c",
       R"(cd "$0" && c++ -O1 -g -gsplit-dwarf -c "$1" && c++ "$2" busy.o -o busy && mv busy busy.dwo "$3")",
       program.dir.path(), testdata("busy.cpp"), kBuildIdFlag, moved.path()});
  expect_whole(program, {moved.path()});
}

TEST_CASE("a dwz file is found by its link or in a symbol directory, and only the right one is used") {
  NEEDS_ELF();
  SKIP_UNLESS(installed("dwz"), "needs dwz");
  const auto share_entries = [](const Program& program) {
    fs::copy(program.path, program.dir / "twin");
    output_of({"dwz", "-m", program.dir / "common.debug", "-M", "common.debug", program.path,
               program.dir / "twin"});
  };
  const Program program;
  share_entries(program);
  expect_whole(program);

  const TempDir symbols;
  fs::rename(program.dir / "common.debug", symbols / "common.debug");
  expect_whole(program, {symbols.path()});
  expect_loss(program, "common.debug");

  const Program other({"-g", "-Dinner=wrong"});
  share_entries(other);
  fs::copy(other.dir / "common.debug", program.dir / "common.debug");
  expect_loss(program, "common.debug");
}

TEST_CASE("the richest file of a build is used, wherever each lies") {
  NEEDS_ELF();
  const Program program;
  const TempDir symbols;
  output_of({"strip", program.path, "-o", symbols / "busy"});
  expect_whole(program, {symbols.path()});
  fs::remove(symbols / "busy");

  const std::string place = GENERATE(true, false) ? program.path.substr(1) + ".debug" : "busy.debug";
  output_of({"objcopy", "--only-keep-debug", program.path, symbols.write(place, "")});
  output_of({"strip", program.path});
  expect_whole(program, {symbols.path()});
  CHECK(look_up_call(program, {symbols.path()}).finding.origin == program.path + " and its debug file");
  fs::remove(program.path);
  expect_whole(program, {symbols.path()});
}

TEST_CASE("each of many inlined calls in nested blocks has llvm-symbolizer's lines") {
  NEEDS_ELF();
  SKIP_UNLESS(installed("llvm-symbolizer"), "needs llvm-symbolizer");
  std::string source = R"(volatile int sink;
      static inline __attribute__((always_inline)) void inner(int x) { sink += x; }
      static inline __attribute__((always_inline)) void outer(int x) { int y = sink; inner(x); sink = y; }
      int main(void) {)";
  for (int i = 0; i < 1200; ++i)
    source += i % 7 != 0 ? "\nouter(1);" : "\n{ int z = sink; if (z) { int w = sink; outer(w); } }";
  const TempDir dir;
  output_of({"cc", "-g", GENERATE("-O0", "-O1"), kBuildIdFlag, dir.write("big.c", source + "}"), "-o",
             dir / "big"});
  const Address start = address_of("main", dir / "big");
  std::vector<Address> addresses;
  std::string question;
  for (Address address = start; address < start + 20'000; address += 23) {
    addresses.push_back(address);
    question += fmt::format("{:#x}\n", address);
  }
  const Answer answer = look_up(library_at(dir / "big"), addresses);
  std::istringstream oracle(
      run({"llvm-symbolizer", "--output-style=JSON", "--obj", dir / "big"}, question).out);
  for (const Address address : addresses) {
    nlohmann::json reply;
    oracle >> reply;
    std::string expected;
    for (const nlohmann::json& call : reply["Symbol"]) {
      expected.insert(0, fmt::format("{}:{}{}", call["FunctionName"].get<std::string>(),
                                     call["Line"].get<int>(), expected.empty() ? "" : " > "));
    }
    REQUIRE(answer.at(address) == expected);
  }
}

TEST_CASE("files of Rust's own library get samply's names, and are still found in a source directory") {
  NEEDS_ELF();
  const Program program({"-g", "-fdebug-prefix-map=" + fs::path(testdata("busy.cpp")).parent_path().string() +
                                   "=/rustc/c79419af/library"});
  const std::string file = look_up_call(program).symbols.at(program.call).calls.back().file;
  CHECK(file == "git:github.com/rust-lang/rust:library/busy.cpp:c79419af");
  const std::string copy = program.dir.write("library/busy.cpp", "");
  CHECK(find_sources({{file, {}}}, {program.dir.path()}).at(file) == fs::canonical(copy));

  CHECK(portable_source_path(R"(/rustc/ab\/library\std\rt.rs)") ==
        "git:github.com/rust-lang/rust:library/std/rt.rs:ab");
  for (const char* other : {"/rustc/ab", "/rustc/ab/", "/rustc//a.rs", "/home/rustc/ab/a.rs"}) {
    CHECK(portable_source_path(other) == other);
  }
}

TEST_CASE("a crate's files get samply's names, and are not taken for another crate's") {
  const std::string file = "cargo:index.crates.io-6f17:dep-x-1.2.3:src/lib.rs";
  CHECK(portable_source_path("/home/al/.cargo/registry/src/index.crates.io-6f17/dep-x-1.2.3/src/lib.rs") ==
        file);
  CHECK(portable_source_path(R"(C:\al\.cargo\registry\src\index.crates.io-6f17\dep-x-1.2.3\src\lib.rs)") ==
        file);
  for (const char* other :
       {"/al/.cargo/git/checkouts/dep-1/src/lib.rs", "/al/.cargo/registry/src/r/dep/a.rs"})
    CHECK(portable_source_path(other) == other);

  const TempDir dir;
  const fs::path copy =
      fs::canonical(dir.write(".cargo/registry/src/index.crates.io-6f17/dep-x-1.2.3/src/lib.rs", ""));
  for (const fs::path& root : {fs::path(dir.path()), copy.parent_path().parent_path()})
    CHECK(find_sources({{file, {}}}, {root}).at(file) == copy);
}

TEST_CASE("a relative compilation directory is joined once, as by llvm-symbolizer") {
  NEEDS_ELF();
  SKIP_UNLESS(installed("llvm-symbolizer"), "needs llvm-symbolizer");
  const TempDir dir;
  for (const std::string part : {"a/src/util", "b/src/util", "b/main"}) {
    const std::string name = part.ends_with("main") ? "main" : "in_" + part.substr(0, 1);
    dir.write(part + ".c", "int " + name + "(void) { return 0; }\n");
  }
  const std::string compile = fmt::format("cc -c -g{} -ffile-prefix-map={}=.", GENERATE("dwarf-4", "dwarf-5"),
                                          fs::canonical(dir.path()).string());
  REQUIRE(
      run_shell(dir, fmt::format("cd -P a && {0} src/util.c && cd ../b && {0} src/util.c main.c && cd .. && "
                                 "cc */*.o -o app {1}",
                                 compile, kBuildIdFlag))
          .status == 0);
  const auto file_of = [&](const char* function) {
    const Address address = address_of(function, dir / "app");
    return look_up(library_at(dir / "app"), {address}).symbols.at(address).calls.front().file;
  };
  for (const char* function : {"in_a", "in_b"}) {
    CHECK_THAT(
        output_of({"llvm-symbolizer", "-e", dir / "app", std::to_string(address_of(function, dir / "app"))}),
        Has('\n' + file_of(function) + ":1:"));
  }
  CHECK(file_of("main") == "./b/main.c");
}

}  // namespace profilt::test
