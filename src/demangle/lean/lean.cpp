// A Lean symbol is a prefix that says what it is, perhaps a package, a mangled name and perhaps a linker
// suffix.

#include <algorithm>

#include "demangle/characters.h"
#include "demangle/languages.h"
#include "demangle/lean/lean_name.h"
#include "demangle/lean/lean_print.h"
#include "demangle/lean/lean_symbol.h"
#include "demangle/native/linker_suffix.h"

namespace profilt {
namespace lean {
namespace {

enum class Body { name, packaged_name, module, arity, none };

struct Prefix {
  std::string_view text;  ///< Less its leading underscores.
  size_t min_underscores;
  size_t max_underscores;  ///< Mach-O adds one, and samply strips one.
  std::string_view label;
  Body body;
};

constexpr std::array kPrefixes = {
    Prefix{"l_", 0, 1, "", Body::name},
    Prefix{"lp_", 0, 1, "", Body::packaged_name},
    Prefix{"init_l_", 0, 2, "[init] ", Body::name},
    Prefix{"init_lp_", 0, 2, "[init] ", Body::packaged_name},
    Prefix{"initialize_", 0, 1, "[module_init] ", Body::module},
    Prefix{"runtime_initialize_", 0, 1, "[runtime_init] ", Body::module},
    Prefix{"meta_initialize_", 0, 1, "[meta_init] ", Body::module},
    Prefix{"lean_apply_", 0, 1, "<apply/", Body::arity},
    Prefix{"lean_main", 1, 2, "[lean] main", Body::none},  // Without the underscore, it is the runtime's.
};

const Prefix* take_prefix(std::string_view& symbol) {
  const size_t underscores = take_while(symbol, is_underscore).size();
  const char first = peek(symbol);
  for (const Prefix& prefix : kPrefixes) {
    if (first != prefix.text.front() || !consume(symbol, prefix.text)) continue;
    return underscores >= prefix.min_underscores && underscores <= prefix.max_underscores ? &prefix : nullptr;
  }
  return nullptr;
}

bool append_package(std::string_view package, std::string& out) {
  while (true) {
    out += take_while(package, is_alnum);
    if (!consume(package, "_")) return true;
    if (consume(package, "_")) {
      out += '_';
      continue;
    }
    const auto escape = parse_escape(package);
    if (!escape || !escape->is_canonical()) return false;
    append_utf8(escape->code, out);
    take(package, escape->size);
  }
}

/// Packages are younger than the old scheme. `raw` keeps to today's wherever it can, so that it undoes
/// `mangle`.
bool decode_any_scheme(std::string_view body, bool has_package, bool raw, Name& name) {
  const bool exact = decode(body, name) == Fit::exact;
  if (has_package || (exact && raw)) return exact;

  const bool has_marker = has_legacy_marker(body, name);
  if (exact && !has_marker) return true;
  return decode_legacy(body, has_marker, name) || (exact && decode(body, name) == Fit::exact);
}

/// `package` is left as it is mangled.
bool decode_body(std::string_view body, Body kind, bool raw, Name& name, std::string_view& package) {
  bool has_package = kind == Body::packaged_name;
  if (kind == Body::module) {
    // Lean's own demanglers also accept a declaration's prefix here.
    if (!consume(body, "l_")) has_package = !is_upper(peek(body));
    if (has_package && !is_upper(peek(body, 3))) consume(body, "lp_");
  }

  if (has_package) {
    const size_t end = find_package_end(body);
    if (end == 0 || end == std::string_view::npos) return false;
    package = take(body, settle_package_end(body, end, name));
    body.remove_prefix(1);
  }
  if (kind == Body::module && !is_upper(peek(body))) return false;
  return decode_any_scheme(body, has_package, raw, name);
}

bool append_name(std::string_view body, Body kind, const DemangleOptions& options, std::string& out) {
  thread_local Name name;
  std::string_view package;
  if (!decode_body(body, kind, options.raw, name, package)) return false;
  if (options.raw) {
    append_joined(name.components, out);
  } else if (options.indices) {
    append_indexed(name.components, out);
  } else {
    append_folded(name.components, out);
  }
  if (package.empty()) return true;
  const bool is_valid = append_package(package, out += " (");
  out += ')';
  return is_valid;
}

/// Whether it has what people do not write in C: a component that starts with '_', as the compiler's suffixes
/// do, or an escape.
bool has_compilers_spelling(std::string_view body) {
  for (size_t at = 0; (at = body.find('_', at)) != std::string_view::npos;) {
    const std::string_view rest = body.substr(++at);
    if (rest.starts_with("__") || parse_escape(rest)) return true;
  }
  return false;
}

/// Whether its first component reads as one of Lean's namespaces, and another follows.
bool starts_with_namespace(std::string_view name) {
  const std::string_view first = name.substr(0, name.find('_'));
  const bool is_acronym = first.size() > 1 && std::none_of(first.begin(), first.end(), is_lower);
  return is_upper(peek(name)) && first.size() + 1 < name.size() && (!is_acronym || first == "IO");
}

bool is_in_runtime(std::string_view text) {
  take_while(text, is_underscore);
  if (!consume(text, "lean_"))
    return starts_with_any(text, {"lean::", "ZN4lean", "ZNK4lean", "libleanshared"});
  return starts_with_any(text, {"alloc", "array_", "copy_", "dec", "del_", "free", "inc", "initialize", "io_",
                                "main", "mark_", "mk_", "nat_", "run_main", "st_ref_", "string_", "task_"});
}

}  // namespace

bool could_be_c(std::string_view symbol) {
  const Prefix* const prefix = take_prefix(symbol);
  if (prefix == nullptr || prefix->body == Body::arity || prefix->body == Body::none) return false;
  take_linker_suffix(symbol);
  if (has_compilers_spelling(symbol)) return false;
  if (prefix->body == Body::module)
    return prefix->text == "initialize_" && !starts_with_any(symbol, {"Init_", "Lake_", "Lean_", "Std_"});
  if (prefix->body == Body::packaged_name) take(symbol, find_package_end(symbol) + 1);
  return !starts_with_namespace(symbol);
}

bool shows_lean(std::string_view text) {
  std::string ignored;
  return is_in_runtime(text) || (!could_be_c(text) && append_lean(text, {}, ignored));
}

bool decode_symbol(std::string_view symbol, Name& name, std::string& package) {
  const Prefix* const prefix = take_prefix(symbol);
  if (prefix == nullptr || (prefix->body != Body::name && prefix->body != Body::packaged_name)) return false;
  std::string suffix;
  std::string_view mangled;
  return append_linker_suffix(take_linker_suffix(symbol), suffix) &&
         decode_body(symbol, prefix->body, false, name, mangled) && append_package(mangled, package);
}

}  // namespace lean

bool append_lean(std::string_view symbol, const DemangleOptions& options, std::string& out) {
  const lean::Prefix* const prefix = lean::take_prefix(symbol);
  if (prefix == nullptr) return false;
  const std::string_view suffix = take_linker_suffix(symbol);

  out += prefix->label;
  if (prefix->body == lean::Body::none) {
    if (!symbol.empty()) return false;
  } else if (prefix->body == lean::Body::arity) {
    if (options.raw || !consists_of(symbol, is_digit)) return false;
    out.append(symbol).append(">");
  } else if (!lean::append_name(symbol, prefix->body, options, out)) {
    return false;
  }
  return append_linker_suffix(suffix, out);
}

}  // namespace profilt
