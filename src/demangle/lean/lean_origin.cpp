#include "demangle/lean/lean_origin.h"

#include <algorithm>

#include "demangle/characters.h"
#include "demangle/lean/lean_print.h"
#include "demangle/lean/lean_symbol.h"

namespace profilt::lean {
namespace {

/// The elaborator makes these for one declaration, and they are private even if it is not.
bool is_private_helper(std::string_view text) {
  return is_numbered(text, "unsafe_") || is_numbered(text, "unsafe_impl_") || is_numbered(text, "_aux_") ||
         is_numbered(text, "_private_");
}

bool is_suffix(const Component& component) {
  const std::string_view text = component.text;
  return component.kind >= ComponentKind::reduced_arity || is_private_helper(text) ||
         is_numbered(text, "_boxed_const_") || text == "_unsafe_rec" || text == "_override" ||
         text == "_unary" || text == "_mutual" || text == "ctorIdx";
}

DeclaredName name_of(Components components) {
  const size_t hidden = private_prefix_size(components, true);
  DeclaredName name{.is_private = hidden > 0};
  size_t size = 0;
  for (const Component& component : components) size += component.text.size() + 1;
  name.exact.resize(size);
  auto next = name.exact.begin();
  for (size_t i = 0; i < components.size(); ++i) {
    if (i == hidden) size = static_cast<size_t>(name.exact.end() - next);
    next = std::copy(components[i].text.begin(), components[i].text.end(), next) + 1;
  }
  if (size > 0) name.plain.assign(name.exact, name.exact.size() - size, size - 1);
  std::replace(name.plain.begin(), name.plain.end(), '\0', '.');
  return name;
}

// Suffixes stand on both sides of a macro scope, which is part of the declaration's name.
std::vector<DeclaredName> declared_names(Components components) {
  const auto scope = std::ranges::find(components, ComponentKind::scope_start, &Component::kind);
  auto scope_end = std::ranges::find(scope, components.end(), ComponentKind::scope_end, &Component::kind);
  if (scope_end != components.end())
    scope_end = std::find_if(scope_end + 1, components.end(),
                             [](const Component& c) { return c.kind != ComponentKind::number; });
  std::vector<Component> name(components.begin(), scope);
  name.insert(name.end(), scope_end, components.end());
  bool was_helper = false;
  for (; name.size() > 1 && is_suffix(name.back()); name.pop_back())
    was_helper |= is_private_helper(name.back().text);
  name.insert(name.end(), scope, scope_end);

  std::vector<DeclaredName> names{name_of(name)};
  if (was_helper && names.front().is_private)
    names.push_back(name_of(Components(name).subspan(private_prefix_size(name, true))));
  return names;
}

Origin origin_of_symbol(Components components, std::string package) {
  const auto is_at = [](const Component& c) { return c.kind == ComponentKind::at; };
  const auto first_at = std::find_if(components.begin(), components.end(), is_at);
  Origin origin{declared_names({components.begin(), first_at}), {}, std::move(package)};
  if (first_at == components.end()) return origin;
  const auto site = std::find_if(components.rbegin(), components.rend(), is_at).base();
  const auto site_end = std::ranges::find(site, components.end(), ComponentKind::spec, &Component::kind);
  origin.site = declared_names({site, site_end});
  return origin;
}

/// "A.b [λ, private]" or "A.b[λ]". A site does not say whether it is private.
std::vector<DeclaredName> readable_names(std::string_view text, bool is_site) {
  const size_t flags = text.ends_with(']') ? text.rfind('[') : text.size();
  std::string_view name = text.substr(0, flags);
  consume_suffix(name, " ");
  if (!is_site) return {{std::string(name), "", text.ends_with("private]")}};
  return {{std::string(name), "", false}, {std::string(name), "", true}};
}

std::optional<Origin> origin_of_readable(std::string_view text) {
  constexpr std::string_view kSpec = " spec at ";
  const bool is_entry = text == "[lean] main";
  Origin origin;
  if (const size_t open = text.rfind(" ("); open != std::string_view::npos && text.ends_with(')')) {
    origin.package = text.substr(open + 2, text.size() - open - 3);
    text = text.substr(0, open);
  }
  if (!consume(text, "[init] ")) consume(text, "[lean] ");
  // A bare word is as likely to be C's.
  const bool is_bare =
      text.find_first_of(". ") == std::string_view::npos && origin.package.empty() && !is_entry;
  const bool is_mangled = starts_with_any(text, {"_", "ZN", "ZL"});
  const bool is_script = origin.package.find_first_of("./:") != std::string::npos;  // As in "run (app.py)".
  if (is_bare || is_mangled || is_script || text.starts_with('[') ||
      text.find_first_of("(:<") != std::string_view::npos)
    return std::nullopt;
  origin.function = readable_names(text.substr(0, text.find(kSpec)), false);
  if (const size_t last = text.rfind(kSpec); last != std::string_view::npos)
    origin.site = readable_names(text.substr(last + kSpec.size()), true);
  return origin;
}

}  // namespace

std::optional<Origin> origin_of(std::string_view name) {
  thread_local Name decoded;
  if (std::string package; decode_symbol(name, decoded, package))
    return origin_of_symbol(decoded.components, std::move(package));
  return origin_of_readable(name == "_lean_main" || name == "__lean_main" ? "[lean] main" : name);
}

DeclaredName parse_name(std::string_view printed) {
  constexpr std::string_view kClose = "»";
  thread_local std::vector<Component> components;
  components.clear();
  do {
    const bool quoted = consume(printed, "«");
    const std::string_view text = take(printed, printed.find(quoted ? kClose : "."));
    if (quoted) consume(printed, kClose);
    components.push_back(
        {text, !quoted && consists_of(text, is_digit) ? ComponentKind::number : kind_of(text)});
  } while (consume(printed, "."));
  return name_of(components);
}

}  // namespace profilt::lean
