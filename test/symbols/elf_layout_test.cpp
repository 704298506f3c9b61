// What an address means in each kind of ELF file, and the names that no ordinary symbol table holds.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <fstream>
#include <regex>

#include "support/catch.h"
#include "support/elf_lookup.h"
#include "support/program.h"
#include "support/run.h"

namespace profilt::test {
namespace {

using Words = std::vector<std::string>;

constexpr Address kPage = 4096;

std::string build(const TempDir& dir, const std::string& source, Words command) {
  command.insert(command.end(), {kBuildIdFlag, dir.write("source.c", source), "-o", dir / "program"});
  output_of(command);
  return dir / "program";
}

/// Functions f0, f1... of uneven sizes with padding between them, after `constants` bytes of data.
std::string many_functions(int count, int constants) {
  std::string source = fmt::format("const char constants[{}] = {{1}};\nint main(void) {{}}\n", constants);
  for (int i = 0; i < count; ++i) {
    source += fmt::format("__attribute__((aligned(16))) void f{}(void) {{ __asm__(\".fill {}\"); }}\n", i,
                          16 + i * i % 61 * 4);
  }
  return source;
}

}  // namespace

TEST_CASE("addresses that samply recorded too low in an lld program are corrected, and no others") {
  NEEDS_ELF();
  SKIP_UNLESS(installed("ld.lld"), "needs lld");
  const TempDir dir;
  const int constants = GENERATE(1, 3 * kPage);
  const std::string path =
      build(dir, many_functions(200, constants), {"cc", "-fuse-ld=lld", GENERATE("-pie", "-no-pie")});
  const Address base = address_of("f0", path) > 0x200000 ? 0x200000 : 0;
  const Address lacking = GENERATE(Address{0}, Address{kPage});
  // In the middle of the code, either reading lies within the segment.
  std::map<Address, std::string> expected;
  std::vector<Address> addresses;
  for (int i = 80; i < 120; ++i) {
    const std::string name = fmt::format("f{}", i);
    expected[addresses.emplace_back(address_of(name, path) - base - lacking + 15)] = name;
  }

  output_of({"objcopy", "--only-keep-debug", path, dir / "debug-only"});
  for (const std::string& file : {path, dir / "debug-only"}) {
    INFO(file << " with " << constants << " bytes of constants, lacking " << lacking);
    const Answer answer = look_up(library_at(file), addresses);
    for (const auto& [address, name] : expected) {
      REQUIRE(answer.at(address) == name);
      CHECK(covers(answer.symbols.at(address), address));
      CHECK(answer.symbols.at(address).corrected == (lacking != 0));
    }
    CHECK(answer.finding.problem.empty() == (lacking == 0));
  }
}

TEST_CASE("where both readings of an address fit, lld's layout decides") {
  NEEDS_ELF();
  SKIP_UNLESS(installed("ld.lld"), "needs lld");
  const TempDir dir;
  const auto name_recorded_at = [&](int constants, const char* layout, Address lacking) {
    const std::string source = fmt::format(R"(const char constants[{}] = {{1}};
        void idle(void) {{ __asm__(".fill 8192"); }} void busy(void) {{ __asm__(".fill 8192"); }} int main(void) {{}})",
                                           constants);
    const std::string path = build(dir, source, {"cc", "-fuse-ld=lld", layout});
    const Address address = address_of("busy", path) + (lacking != 0 ? 8 : 8000) - lacking;
    return look_up(library_at(path), {address}).at(address);
  };
  CHECK(name_recorded_at(1, "-Wl,-z,noseparate-code", kPage) == "busy");
  CHECK(name_recorded_at(2 * kPage, "-Wl,-z,noseparate-code", 0) == "busy");
  CHECK(name_recorded_at(1, "-Wl,-z,separate-code", 0) == "busy");
}

TEST_CASE("a kernel module's addresses count from its first code that stays loaded") {
  NEEDS_ELF();
  const TempDir dir;
  const std::string path = build(dir, R"(
      #define IN(name) __attribute__((section(name), aligned(64)))
      IN(".init.text") void setup(void) { __asm__(".fill 400"); }
      IN(".text") void work(void) { __asm__(".fill 100"); }
      IN(".noinstr.text") void quiet(void) { __asm__(".fill 20"); }
      IN(".exit.text") void leave(void) { __asm__(".fill 400"); })",
                                 {"cc", "-g", "-r", "-nostdlib"});
  const Answer answer = look_up(library_at(path), {4, 132, 200});
  CHECK(answer.at(4) == "work");
  CHECK(answer.at(132) == "quiet");
  CHECK(answer.at(200).empty());
  CHECK(answer.symbols.at(4).corrected);
  CHECK_THAT(answer.finding.problem, Has("kernel module"));
}

TEST_CASE("PLT stubs get the names that objdump gives them") {
  NEEDS_ELF();
  const Words command =
      GENERATE(Words{"cc"}, Words{"cc", "-Wl,-z,now"}, Words{"cc", "-fuse-ld=lld", "-Wl,-z,separate-code"},
               Words{"x86_64-linux-gnu-gcc", "-fcf-protection", "-Wl,-z,ibtplt"},
               Words{"aarch64-linux-gnu-gcc"}, Words{"aarch64-linux-gnu-gcc", "-Wl,-z,pac-plt"});
  const std::string objdump =
      command[0] == "cc" ? "objdump" : command[0].substr(0, command[0].size() - 3) + "objdump";
  SKIP_UNLESS(installed(command[0]) && installed("ld.lld"), "needs lld and " + command[0]);
  const TempDir dir;
  const std::string path =
      build(dir, "#include <unistd.h>\nint main(void) { return getpid() + getuid() + getgid(); }", command);
  const std::string listing = output_of({objdump, "-d", path});
  output_of({objdump.substr(0, objdump.size() - 4) + "copy", "--strip-all", path});
  const std::regex label(R"((\w+) <(\w+@plt)>:)");
  int stubs = 0;
  for (std::sregex_iterator stub(listing.begin(), listing.end(), label), end; stub != end; ++stub, ++stubs) {
    const auto start = static_cast<Address>(std::stoul((*stub)[1], nullptr, 16));
    const Answer answer = look_up(library_at(path), {start, start + 4});
    CHECK(answer.at(start) == (*stub)[2]);
    CHECK(answer.at(start + 4) == (*stub)[2]);
  }
  CHECK(stubs >= 3);
}

TEST_CASE("the stub of a library's own indirect function has that function's name") {
  NEEDS_ELF();
  const TempDir dir;
  const std::string path = build(dir, R"(
      static void variant(void) {}
      static void* choose(void) { return variant; }
      __attribute__((ifunc("choose"), visibility("hidden"))) void fastest(void);
      void caller(void) { fastest(); })",
                                 {"cc", "-shared", "-fPIC"});
  const std::string listing = output_of({"objdump", "-d", path});
  std::smatch stub;
  REQUIRE(std::regex_search(listing, stub, std::regex(R"((\w+) <\*ABS\*\S+@plt>:)")));
  const auto start = static_cast<Address>(std::stoul(stub[1], nullptr, 16));
  CHECK(look_up(library_at(path), {start}).at(start) == "fastest@plt");
}

TEST_CASE("a stripped binary's MiniDebugInfo gives its names") {
  NEEDS_ELF();
  SKIP_UNLESS(installed("xz"), "needs xz");
  const Program program({"-g0"});
  const std::string mini = program.dir / "mini";
  output_of({"objcopy", "--only-keep-debug", program.path, mini});
  output_of({"xz", mini});
  output_of({"strip", program.path});
  output_of({"objcopy", "--add-section", ".gnu_debugdata=" + mini + ".xz", program.path});
  CHECK(look_up(library_at(program.path), {program.call}).at(program.call) == "l_Busy_work___boxed");

  const std::string half = program.dir.write("half", read_bytes(mini + ".xz").substr(0, 300));
  output_of({"objcopy", "--update-section", ".gnu_debugdata=" + half, program.path});
  const Answer answer = look_up(library_at(program.path), {program.call});
  CHECK(answer.at(program.call).starts_with("fun_"));
  CHECK_THAT(answer.finding.problem, Has("MiniDebugInfo") && Has("damaged"));
}

TEST_CASE("unwind tables give the same functions with and without their index") {
  NEEDS_ELF();
  const TempDir dir;
  const std::string path =
      build(dir, many_functions(1500, 1), {"cc", GENERATE("-Wl,--eh-frame-hdr", "-Wl,--no-eh-frame-hdr")});
  std::map<Address, std::string> starts;
  std::vector<Address> addresses;
  for (const char* name : {"main", "f0", "f700", "f1499"}) {
    starts[address_of(name, path)] = name;
    addresses.push_back(address_of(name, path));
    addresses.push_back(address_of(name, path) + 4);
  }
  const Address padding = address_of("f1", path) - 1;
  addresses.push_back(padding);
  const Answer named = look_up(library_at(path), addresses);
  output_of({"strip", path});
  const Answer stripped = look_up(library_at(path), addresses);
  for (const auto& [start, name] : starts) {
    CHECK(named.at(start + 4) == name);
    CHECK(stripped.at(start) == fmt::format("fun_{:x}", start));
    CHECK(stripped.at(start + 4) == stripped.at(start));
  }
  CHECK(named.at(padding).empty());
  CHECK(stripped.at(padding).empty());
}

TEST_CASE("a function without a size reaches to the next symbol, unless that may have been stripped") {
  NEEDS_ELF();
  const TempDir dir;
  dir.write("code.s", R"(.text
.globl typed, untyped, sized
.type typed, %function
typed: .skip 16
loop: .skip 16
untyped: .skip 16
.type hidden, %function
hidden: .skip 16
.type sized, %function
sized: .skip 16
.size sized, 8
.section .note.GNU-stack, "", %progbits
)");
  dir.write("main.c", "int main(void) { return 0; }\n");
  const std::string app = dir / "app";
  output_of({"cc", dir / "main.c", dir / "code.s", "-o", app, "-rdynamic", kBuildIdFlag});
  const Address first = address_of("typed", app);
  const auto names = [&] {
    const std::vector<Address> addresses{first + 4,  first + 20, first + 36,
                                         first + 52, first + 68, first + 76};
    const Answer answer = look_up(library_at(app), addresses);
    std::string text;
    for (const Address address : addresses) text += answer.at(address) + ',';
    return text;
  };
  CHECK(names() == "typed,typed,untyped,hidden,sized,,");
  output_of({"strip", GENERATE("--discard-all", "--strip-all"), app});
  CHECK(names() == ",,,,sized,,");
}

TEST_CASE("a code id counts only where the file has a build id") {
  NEEDS_ELF();
  const TempDir dir;
  const std::string source = dir.write("main.c", "int main(void) { return 0; }\n");
  const std::string app = dir / "app";
  output_of({"cc", source, "-o", app, kBuildIdFlag});
  const Address main = address_of("main", app);
  Library library = library_at(app);
  library.code_id.back() = 'f';
  CHECK_THAT(look_up(library, {main}).finding.problem, Has("6b03, not ") && Has("6b0f"));

  // Firefox's is the first page of code, XORed in pieces of 16 bytes.
  output_of({"objcopy", "--remove-section=.note.gnu.build-id", app});
  output_of({"objcopy", "-O", "binary", "-j", ".text", app, dir / "text"});
  std::array<unsigned char, 16> id{};
  for (std::size_t at = 0; const char byte : read_bytes(dir / "text").substr(0, 4096))
    id[at++ % id.size()] ^= static_cast<unsigned char>(byte);
  library.code_id = fmt::format("{:02x}", fmt::join(id, ""));
  library.breakpad_id.clear();
  for (const std::size_t at : {3U, 2U, 1U, 0U, 5U, 4U, 7U, 6U})
    library.breakpad_id += library.code_id.substr(2 * at, 2);
  library.breakpad_id += library.code_id.substr(16) + '0';
  CHECK(look_up(library, {main}, {dir.path()}).at(main) == "main");
}

TEST_CASE("the vDSO is read from this process, if the recording has the same one") {
  NEEDS_ELF();
  const std::string maps = output_of({"sh", "-c", "grep -F '[vdso]' /proc/$PPID/maps || true"});
  SKIP_UNLESS(!maps.empty(), "needs a vDSO");
  const std::uint64_t start = std::stoull(maps, nullptr, 16);
  std::string image(std::stoull(maps.substr(maps.find('-') + 1), nullptr, 16) - start, '\0');
  std::ifstream("/proc/self/mem")
      .seekg(static_cast<std::streamoff>(start))
      .read(image.data(), std::ssize(image));
  const TempDir dir;
  const std::string facts = output_of({"readelf", "-W", "--notes", "--dyn-syms", dir.write("copy", image)});
  std::smatch id;
  std::smatch function;
  REQUIRE(
      std::regex_search(facts, id, std::regex(R"(Build ID: ((..)(..)(..)(..)(..)(..)(..)(..)(.{16})\w*))")));
  REQUIRE(std::regex_search(facts, function, std::regex(R"(: (\w+) .* __\w+_gettimeofday)")));
  const auto address = static_cast<Address>(std::stoul(function[1], nullptr, 16));

  Library vdso = library_at("[vdso]");
  CHECK_THAT(look_up(vdso, {address}).finding.problem, Has("different build"));
  vdso.code_id = id[1];
  vdso.breakpad_id = id.format("$5$4$3$2$7$6$9$8$10") + '0';
  CHECK(look_up(vdso, {address}).at(address).ends_with("gettimeofday"));
}

}  // namespace profilt::test
