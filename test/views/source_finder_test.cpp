#include "views/source/source_finder.h"

#include "support/catch.h"
#include "support/run.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

/// A checkout, which is the current directory while it lives.
struct Checkout {
  Checkout() {
    for (const char* name :
         {"util.c", "src/lib.rs", "src/main.c", "src/net/socket.c", "src/twice.c", "src/net/twice.c"})
      dir.write(name, "int main() {\n  return parse_all();\n}\n");
    fs::current_path(dir.path());
  }
  ~Checkout() { fs::current_path(before); }

  /// What is found for each, relative to the checkout.
  [[nodiscard]] Paths find(const FunctionsByFile& recorded, const Paths& directories = {"."}) const {
    Paths found;
    for (const auto& [path, file] : find_sources(recorded, directories))
      found.push_back(file.empty() ? "" : fs::relative(file, dir.path()).string());
    return found;
  }

  fs::path before = fs::current_path();
  TempDir dir;
};

TEST_CASE("sources are found only inside the source directories") {
  const Checkout checkout;
  fs::create_symlink("../util.c", "src/link.c");
  for (const std::string& path : Paths{checkout.dir / "util.c", "../util.c", "link.c", "net"})
    CHECK(checkout.find({{path, {}}}, {"src"}) == Paths{""});
  CHECK(checkout.find({{"socket.c", {}}, {"twice.c", {}}}) == Paths{"src/net/socket.c", ""});
}

TEST_CASE("a namesake is not taken for the recorded file") {
  const Checkout checkout;
  const Paths directories{GENERATE(false, true) ? checkout.dir.path() : "."};
  for (const auto& file :
       FunctionsByFile{{"/opt/zlib/util.c", {{"inflate", 2}, {"main", 2}}},
                       {"/opt/gzip/util.c", {{"parse_all", 90}}},
                       {"/opt/vendor/zlib/util.c", {{"parse_all", 2}}},

                       {"/home/al/.cargo/registry/src/index-6f17/serde-1.0.1/src/lib.rs", {{"main", 1}}},
                       {"cargo:index-6f17:serde-1.0.1:src/net/socket.c", {}},
                       {"/build/zlib-1.3/util.c", {{"inflate", 2}}}}) {
    CAPTURE(file.first);
    CHECK(checkout.find({file}, directories) == Paths{""});
  }
  CHECK(checkout.find({{"/srv/other/src/main.c", {{"serve", 2}}}}) == Paths{""});
  CHECK(checkout.find({{"/srv/other/util.c", {{"main", 2}}}}) == Paths{""});
  CHECK(checkout.find({{"<dir 1>/util.c", {{"inflate", 2}}}}) == Paths{""});
  // The checkout was recorded where it is, or most of the other tree is not in it.
  CHECK(
      checkout.find({{"/other/src/lib.rs", {}}, {"/other/src/main.c", {}}, {checkout.dir / "util.c", {}}}) ==
      Paths{"", "", "util.c"});
  CHECK(checkout.find({{"/o/a.c", {}}, {"/o/b.c", {}}, {"/o/src/net/socket.c", {}}}) == Paths(3));
}

TEST_CASE("a checkout that has only moved is found") {
  const Checkout checkout;
  CHECK(checkout.find({{"/old/util.c", {{"parse_all", 2}}}}) == Paths{"util.c"});
  CHECK(checkout.find({{R"(C:\old\src\main.c)", {{"main", 2}}}}) == Paths{"src/main.c"});
  CHECK(checkout.find({{"/old/src/net/socket.c", {}}}) == Paths{"src/net/socket.c"});
  CHECK(checkout.find({{"/old/src/main.c", {}}}, {"src"}) == Paths{"src/main.c"});
  CHECK(checkout.find({{"<dir 2>/socket.c", {{"parse_all", 2}}}}) == Paths{"src/net/socket.c"});
  CHECK(checkout.find({{"cargo:index-6f17:net-1.0.1:socket.c", {}}}, {"src/net"}) ==
        Paths{"src/net/socket.c"});
  CHECK(checkout.find({{"/old/src/main.c", {}}, {"/old/util.c", {}}, {"/opt/x/src/lib.rs", {}}}) ==
        Paths{"src/main.c", "util.c", ""});
  CHECK(checkout.find({{"/old/net/socket.c", {}}, {"/old/web/socket.c", {}}}, {"src/net"}) ==
        Paths{"src/net/socket.c", ""});
}

TEST_CASE("a function is looked for in a source by its own name") {
  Model model;
  for (const char* name :
       {"void demo::Hasher<int>::feed(double)::{lambda()#1}", "(anonymous namespace)::mix(int) [clone .cold]",
        "sum.constprop.0", "<a::B as c::D>::draw::{closure#0}", "net/http.(*conn).serve", "Demo.step [boxed]",
        "0x1f00"})
    model.functions.push_back({.name = name, .file = "./a.c"});
  model.frames.push_back({0, 12});
  CHECK(functions_by_file(model) ==
        FunctionsByFile{
            {"a.c", {{"feed", 12}, {"mix", 0}, {"sum", 0}, {"draw", 0}, {"serve", 0}, {"step", 0}}}});
}

}  // namespace
}  // namespace profilt::test
