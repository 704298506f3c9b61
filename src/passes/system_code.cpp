#include "passes/system_code.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "demangle/lean/lean_origin.h"
#include "format/recorded.h"
#include "passes/runtime.h"
#include "passes/theorems/labels.h"
#include "text/known_paths.h"
#include "text/name_parts.h"

namespace profilt {
namespace {

/// Beside the known paths, those that tell whose code is, though not that it is public.
constexpr const char* kInstalled =
    R"(^/usr/(?:local/include|share/go[^/]*)(?:/|$)|^/opt/homebrew/|/sysroot/usr/|/lib/gcc/|/lib/clang/|)"
    R"(/VC/Tools/MSVC/|/lib/python\d[^/]*(?:/|$)|/\.conan2?/|/vcpkg(?:_|/)installed/|/subprojects/|^external/|)"
    R"((?:^|[/:])library/(?:core|alloc|std|stdarch|compiler-builtins)(?:/|$)|^cargo:|^[\w.-]+\.\w+/.*@v\d+\.\d|)"
    R"((?:^|/)sysdeps/)";

constexpr const char* kSystemLibraries =
    R"(lib(?:dl|rt|mvec|unwind|gomp|omp|objc|jvm|uv|lean(?:shared(?:_\d+)?)?|(?:Init|Lake)_shared|std-[[:xdigit:]]+)[.-]|)"
    R"(linux-(?:vdso|gate)|dyld$|(?i:ntdll|kernel32|kernelbase|ucrtbase|msvcp\d+|vcruntime\d+)\.dll)";

constexpr const char* kNativeNames =
    R"(_?_(?:GI_|IO_|dl_|Unwind_|libc_|cxa_|cxxabiv1::|gnu_cxx::|pthread_|rust_|rdl_|rustc::|mem|str|tls_)|_?start$|)"
    R"((?:start_thread|_*clone3?|mem(?:cpy|move|set|cmp|chr)|str(?:len|cmp|chr)|qsort(?:_r)?)$|pthread_|)"
    R"(.*(?:@plt|_\[k\])$|(?:std|hashbrown)::|alloc::(?:alloc|borrow|boxed|collections|fmt|raw_vec|rc|slice|str|)"
    R"(string|sync|vec)::|core::(?:array|cell|char|clone|cmp|convert|f32|f64|fmt|hash|hint|intrinsics|iter|mem|)"
    R"(num|ops|option|panic|ptr|result|slice|str|sync|time|unicode)::|(?:javax?|jdk|sun)[./]\w+[./])";

constexpr const char* kGoNames =
    R"((?:archive|bufio|bytes|cmp|compress|container|context|crypto|database|encoding|errors|fmt|hash|html|)"
    R"(internal|io|iter|log|maps|math|mime|net|os|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|)"
    R"(syscall|testing|text|time|unicode|vendor)(?:/[\w/.]+)?\.)";

constexpr const char* kLeanNames =
    R"((?:\[\w+\] )?(?:Init|Std|Lean|Lake|Array|BitVec|ByteArray|Char|Fin|Float|FloatArray|IO|Int|List|Nat|Option|)"
    R"(String|Subarray|Substring|System|Task|UInt\d+|USize|Vector)\.)";

/// On bytes, since a text need not be UTF-8.
RE2 at_start(std::string_view expression) { return {fmt::format("^(?:{})", expression), RE2::Latin1}; }

bool is_found(const RE2& regex, std::string_view text) {
  return RE2::PartialMatch({text.data(), text.size()}, regex);
}

bool is_system_path(std::string_view recorded) {
  static const RE2 directory(fmt::format("^(?:{})(?:/|$)|(?:{})(?:/|$)|(?:^|/)(?:{})(?:/|$)|{}", kPublicRoot,
                                         kToolchain, kPackages, kInstalled),
                             RE2::Latin1);
  static const RE2 file = at_start(R"(node:|<frozen )");
  std::string path(recorded.substr(recorded.starts_with("file://") ? sizeof "file://" - 1 : 0));
  std::ranges::replace(path, '\\', '/');
  const std::size_t name = path.rfind('/');
  return is_found(file, path) || (name != std::string::npos && is_found(directory, path.substr(0, name)));
}

/// An installed program is still what was profiled.
bool is_system_library(std::string_view path) {
  static const RE2 names = at_start(kSystemLibraries);
  static const RE2 program(R"(/s?bin/[^/]+$)", RE2::Latin1);
  const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
  return is_found(names, name) || code_kind_of({.lib = name}) != CodeKind::kProgram ||
         (is_system_path(path) && !is_found(program, path));
}

/// Rust's `<T as Trait>::f` is the user's if either is.
bool is_native_name(std::string_view name) {
  static const RE2 names = at_start(kNativeNames);
  static const RE2 implementation = at_start(R"(<[&*\[(]*(?:mut |const |dyn )?(\S+)(?:.* as (\S+))?>::)");
  if (std::string type, trait; RE2::PartialMatch({name.data(), name.size()}, implementation, &type, &trait)) {
    const bool is_builtin = type.find("::") == std::string::npos;
    return (is_builtin || is_found(names, type)) && (trait.empty() || is_found(names, trait));
  }
  return is_found(names, without_return_type(without_parameters(name)));
}

bool is_go_library(const FunctionText& function) {
  static const RE2 names = at_start(kGoNames);
  static const RE2 assembly(R"((?:^|/src/)(?:runtime|internal/\w+)/\w+\.s$)", RE2::Latin1);
  const std::string_view file = function.file;
  const bool may_be_go =
      file.empty() ? function.symbol.empty() : file.ends_with(".go") || file.ends_with(".s");
  return may_be_go && (is_found(names, function.name) || is_found(assembly, file));
}

/// Without a file. Lake puts its package's name in a symbol, and the toolchain has none.
bool is_lean_library(const std::optional<lean::Origin>& origin, std::string_view name) {
  static const RE2 names = at_start(kLeanNames);
  if (origin && !origin->package.empty()) return false;
  return is_found(names, origin && !origin->site.empty() ? origin->site.front().plain : name);
}

bool is_specialisation(const FunctionText& function) {
  return !function.is_script && function.symbol_or_name().find("spec") != std::string_view::npos;
}

}  // namespace

bool is_system_code(const FunctionText& function, std::string_view site_file) {
  if (label::is_lib(function.lib)) return false;
  if (function.is_script) return is_system_path(function.file);
  if (is_system_library(function.lib) || is_go_library(function)) return true;
  if (!site_file.empty()) return is_system_path(site_file);
  const std::optional<lean::Origin> origin = function.file.empty() || is_specialisation(function)
                                                 ? lean::origin_of(function.symbol_or_name())
                                                 : std::nullopt;
  if (origin && !origin->site.empty() && !function.file.ends_with(".c"))
    return is_lean_library(origin, function.name);
  if (!function.file.empty()) return is_system_path(function.file);
  return code_kind_of(function) == CodeKind::kRuntime || is_native_name(function.name) ||
         is_lean_library(origin, function.name);
}

RowMask system_functions(const Document& document, StackTables& tables,
                         const std::vector<FunctionText>& functions, lean::Sources* sources) {
  RowMask libraries;
  for (const Library& library : libraries_of(document)) libraries.push_back(is_system_library(library.path));
  RowMask marked(functions.size());
  const std::vector<Row>& funcs = tables.frames.indexes(column::kFunc);
  const std::vector<Row> libs = libraries_of_frames(tables);
  for (Row frame = 0; frame < funcs.size(); ++frame) {
    if (libs[frame] < libraries.size() && libraries[libs[frame]] && !functions[funcs[frame]].is_script)
      marked[funcs[frame]] = true;
  }
  const std::vector<Row>& sites = tables.funcs.indexes(column::kLeanSiteFile);
  for (Row func = 0; func < functions.size(); ++func) {
    if (marked[func]) continue;
    const FunctionText& function = functions[func];
    std::string_view site = tables.strings()[sites[func]];
    if (site.empty() && sources != nullptr && is_specialisation(function))
      site = sources->place(function.symbol_or_name()).site.file;
    marked[func] = is_system_code(function, site);
  }
  return marked;
}

}  // namespace profilt
