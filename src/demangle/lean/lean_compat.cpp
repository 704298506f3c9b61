// What Lean's `lean_demangle.py` prints. It shares the decoder and the notation with the default mode, but
// checks nothing, knows fewer prefixes and suffixes, and takes specialisations and macro scopes apart
// differently.

#include "demangle/characters.h"
#include "demangle/languages.h"
#include "demangle/lean/lean_name.h"
#include "demangle/lean/lean_print.h"
#include "json/spelling.h"

namespace profilt {
namespace lean {
namespace {

bool ends_in_empty_component(const Name& name) {
  return !name.components.empty() && name.components.back().text.empty();
}

/// The script loses an empty last component.
Fit decode_like_script(std::string_view body, Name& name) {
  const Fit fit = decode(body, name);
  if (!ends_in_empty_component(name)) return fit;
  name.components.pop_back();
  return std::max(fit, Fit::loose);
}

/// Moves to `contexts` each `_at_` and what follows it, up to a component that starts with "_spec".
void extract_contexts(std::vector<Component>& components, std::vector<Component>& contexts) {
  contexts.clear();
  size_t kept = 0;
  bool in_context = false;
  for (size_t i = 0; i < components.size(); ++i) {
    const Component component = components[i];
    if (!contexts.empty() && component.text.starts_with("_spec")) {
      in_context = false;
      if (component.text == "_spec") ++i;
    } else if (in_context || component.kind == ComponentKind::at) {
      in_context = true;
      contexts.push_back(component);
    } else {
      components[kept++] = component;
    }
  }
  components.resize(kept);
}

void append_folded_like_script(std::vector<Component>& components, std::string& out) {
  for (Component& component : components) {
    if (component.kind == ComponentKind::old_reduced_arity ||
        component.kind == ComponentKind::old_eager_lambda) {
      component.kind = ComponentKind::plain;
    }
  }
  const auto hidden = static_cast<ptrdiff_t>(private_prefix_size(components, false));
  components.erase(components.begin(), components.begin() + hidden);
  const auto starts_scope = [](const Component& c) { return c.text.starts_with("_@"); };
  components.erase(std::find_if(components.begin(), components.end(), starts_scope), components.end());

  thread_local std::vector<Component> contexts;
  extract_contexts(components, contexts);
  append_function(components, hidden > 0, out);
  for (auto at = contexts.begin(); at != contexts.end();) {
    const auto next = std::ranges::find(at + 1, contexts.end(), ComponentKind::at, &Component::kind);
    const Components declaration(at + 1, next);
    append_context(declaration.subspan(private_prefix_size(declaration, false)), out);
    at = next;
  }
}

struct Declaration {
  std::string_view package;
  std::string_view body;
};

std::optional<Declaration> parse_declaration(std::string_view text, Name& scratch) {
  if (consume(text, "l_")) return Declaration{"", text};
  if (!consume(text, "lp_")) return std::nullopt;

  size_t end = find_package_end(text);
  if (end == std::string_view::npos) return Declaration{"?", text};
  decode(text.substr(end + 1), scratch);
  if (!ends_in_empty_component(scratch)) end = settle_package_end(text, end, scratch);
  return Declaration{text.substr(0, end), text.substr(end + 1)};
}

bool append_declaration(const Declaration& declaration, bool raw, Name& name, std::string& out) {
  if (decode_like_script(declaration.body, name) == Fit::none || name.components.empty()) return false;
  if (raw) {
    append_joined(name.components, out);
  } else {
    append_folded_like_script(name.components, out);
  }
  if (declaration.package.empty()) return true;

  // The package is decoded as if it were a name, and stays mangled unless that gives one string.
  if (decode_like_script(declaration.package, name) == Fit::none) return false;
  const bool is_string = name.components.size() == 1 && name.components.front().kind != ComponentKind::number;
  out.append(" (").append(is_string ? name.components.front().text : declaration.package).append(")");
  return true;
}

bool append_symbol(std::string_view symbol, bool raw, std::string& out) {
  thread_local Name name;
  const bool is_module = consume(symbol, "initialize_");
  if (is_module) {
    out += "[module_init] ";
  } else if (consume(symbol, "_init_")) {
    out += "[init] ";
  }

  auto declaration = parse_declaration(symbol, name);
  if (declaration && is_module) decode_like_script(declaration->body, name);
  if (is_module && (!declaration || name.components.empty())) declaration = Declaration{"", symbol};
  return declaration && append_declaration(*declaration, raw, name, out);
}

}  // namespace
}  // namespace lean

bool append_lean_compat(std::string_view symbol, const DemangleOptions& options, std::string& out) {
  if (symbol == "_lean_main") {
    out += "[lean] main";
    return true;
  }
  if (consume(symbol, "lean_apply_")) {
    out.append("<apply/").append(symbol).append(">");
    return !options.raw && consists_of(symbol, is_digit);
  }

  size_t cold = symbol.find(".cold.");
  if (cold == std::string_view::npos && symbol.ends_with(".cold")) cold = symbol.rfind('.');

  const size_t start = out.size();
  if (!lean::append_symbol(take(symbol, cold), options.raw, out)) return false;
  if (!symbol.empty()) out.append(" ").append(symbol);
  return json::is_utf8(std::string_view(out).substr(start));
}

}  // namespace profilt
