// A program written against the headers of 0.1.0 and 0.2.0. Every later release must compile it as it is, and
// run it alike.

#include <profilt/demangle.h>
#include <profilt/error.h>
#include <profilt/rewrite.h>

#include <fstream>
#include <iostream>
#include <type_traits>

namespace {

static_assert(std::is_base_of_v<std::runtime_error, profilt::Error>);

template <typename Action>
void expect_error(const std::string& mentioned, Action action) {
  try {
    action();
    std::cout << "no error\n";
  } catch (const profilt::Error& error) {
    std::cout << (std::string(error.what()).find(mentioned) == std::string::npos ? error.what() : mentioned)
              << '\n';
  }
}

void show(const profilt::DemangleOptions& options) {
  std::cout << options.raw << options.compat << options.return_types << options.languages.size();
  for (const std::string_view symbol : {"l_A_b___boxed", "La/B;c(I)V", "main"}) {
    std::cout << " | " << profilt::demangle(symbol, options);
  }
  std::cout << '\n';
}

void show(const profilt::RewriteOptions& options) {
  show(options.names);
  std::cout << options.symbols.enabled << ' ' << options.symbols.directories.size() << " '"
            << options.symbols.server << "' " << options.level << ' ' << options.threads << '\n';
}

void show(const profilt::RewriteResult& result) {
  const std::uint64_t& names = result.names;
  const std::uint64_t& addresses = result.addresses;
  std::cout << names << " names, " << addresses << " addresses\n";
}

void initialise_by_position() {
  show(profilt::DemangleOptions{});
  show(profilt::DemangleOptions{true});
  show(profilt::DemangleOptions{false, true});
  show(profilt::DemangleOptions{false, false, true, {"jvm"}});
  show(profilt::RewriteOptions{});
  show(profilt::RewriteOptions{{true, false, true, {"lean"}}, {false, {"a", "b"}, "url"}, 9, 3});
  const profilt::RewriteResult result{1, 2, {"note"}};
  show(result);
  const std::vector<std::string>& notes = result.notes;
  std::cout << notes.at(0) << '\n';
}

void initialise_by_name() {
  show(profilt::RewriteOptions{
      .names = {.raw = true, .compat = false, .return_types = true, .languages = {"lean"}},
      .symbols = {.enabled = false, .directories = {"a"}, .server = "url"},
      .level = 2,
      .threads = 4});
  show(profilt::RewriteResult{.names = 3, .addresses = 4, .notes = {}});
}

void call() {
  // Taken without a type, the addresses stop compiling if either function gains an overload.
  const auto demangle = &profilt::demangle;
  const auto rewrite = &profilt::rewrite;
  std::cout << profilt::demangle("l_A_b") << ' ' << demangle(std::string("l_C_d"), {}) << '\n';
  show(profilt::rewrite("small.json", "out.json.gz"));
  show(rewrite("out.json.gz", "out.json", {}));
  std::cout << std::ifstream("out.json").rdbuf();
  show(profilt::rewrite("small.json", "small.json", {{true}, {false}, 1, 1}));
  std::cout << std::ifstream("small.json").rdbuf();
  show(profilt::rewrite("raw.json", "out.json"));
  show(profilt::rewrite("raw.json", "out.json", {{}, {false}}));

  expect_error("absent.json", [] { profilt::rewrite("absent.json", "out.json"); });
  expect_error("bad.json", [] { profilt::rewrite("bad.json", "out.json"); });
  expect_error("ada", [] { std::cout << profilt::demangle("x", {false, false, false, {"ada"}}); });
  expect_error("own", [] { throw profilt::Error("own"); });
}

void edit() {
  const profilt::SelectOptions select{{"demo"}, {}, {}, 100, 300, {"mix"}, {"absent"}, {"rotate"}, true};
  const profilt::EditOptions edit{true, true, true, {"x"}, 1, true, true, {"Hasher"}, 1'000'000};
  const profilt::RewriteOptions options{{false, false, false, {}, true},         {}, 1, 1, select, edit,
                                        profilt::SourceOptions{false, {}, false}};
  const profilt::RewriteResult result = profilt::rewrite("raw.json", "out.json.gz", options);
  std::cout << result.unresolved << ' ' << result.bytes_before << ' ' << (result.bytes_after > 0) << '\n';
  expect_error("(", [] { profilt::rewrite("raw.json", "out.json", {.select = {.focus = {"("}}}); });
}

}  // namespace

int main() {
  try {
    initialise_by_position();
    initialise_by_name();
    call();
    edit();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
