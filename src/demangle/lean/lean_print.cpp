#include "demangle/lean/lean_print.h"

#include <algorithm>
#include <array>
#include <utility>

namespace profilt::lean {
namespace {

constexpr bool is_flag(ComponentKind kind) { return kind >= ComponentKind::reduced_arity; }
constexpr auto is_at = [](const Component& c) {
  return c.kind == ComponentKind::at || c.kind == ComponentKind::old_at;
};
constexpr auto is_spec = [](const Component& c) {
  return c.kind == ComponentKind::spec || c.kind == ComponentKind::old_spec;
};

std::string_view flag_label(ComponentKind kind) {
  switch (kind) {
    case ComponentKind::reduced_arity:
    case ComponentKind::old_reduced_arity:
      return "arity↓";
    case ComponentKind::boxed:
      return "boxed";
    case ComponentKind::impl:
      return "impl";
    case ComponentKind::join_point:
      return "jp";
    case ComponentKind::closed:
      return "closed";
    default:
      return "λ";
  }
}

/// Appends the components that `keep` accepts, joined by dots. Returns whether there were any.
template <typename Predicate>
bool append_kept(Components components, Predicate keep, std::string& out) {
  const char* begin = nullptr;
  const char* end = nullptr;
  for (const Component& component : components) {
    if (!keep(component)) continue;
    if (begin == nullptr) {
      begin = component.text.data();
    } else if (component.text.data() != end + 1) {
      out.append(begin, static_cast<size_t>(end + 1 - begin));
      begin = component.text.data();
    }
    end = component.text.data() + component.text.size();
  }
  if (begin != nullptr) out.append(begin, static_cast<size_t>(end - begin));
  return begin != nullptr;
}

/// Removes what tells a reader nothing: macro scopes, `_main`, and the number after a bare `_spec`.
void remove_noise(std::vector<Component>& components) {
  size_t kept = 0;
  bool in_scope = false;
  bool drop_numbers = false;
  for (const Component& component : components) {
    const ComponentKind kind = component.kind;
    if (kind == ComponentKind::number && drop_numbers) continue;
    drop_numbers = (in_scope && kind == ComponentKind::scope_end) ||
                   (kind == ComponentKind::old_spec && component.text == "_spec");
    if (in_scope || kind == ComponentKind::scope_start) {
      in_scope = kind != ComponentKind::scope_end;
    } else if (kind != ComponentKind::old_main || kept == 0) {
      components[kept++] = component;
    }
  }
  components.resize(kept);
}

/// A name and its flags, which may be all there is. The flags keep their numbers, and "private" its module.
void append_indexed_part(Components components, std::string_view lead, std::string& out) {
  const size_t hidden = private_prefix_size(components, false);
  size_t size = components.size();
  while (size > hidden && is_flag(components[size - 1].kind)) --size;
  if (size > hidden) append_joined(components.first(size).subspan(hidden), out += lead);

  std::string_view separator = " [";
  for (size_t i = components.size(); i > size; --i) {
    const auto [text, kind] = components[i - 1];
    out.append(std::exchange(separator, ", "))
        .append(text.starts_with("_e") ? "e" : "")
        .append(flag_label(kind));
    out += text.substr(text.find_last_not_of("0123456789") + 1);
  }
  if (hidden > 0)
    append_joined(components.subspan(1, hidden - 2),
                  out.append(std::exchange(separator, ", ")).append("private in "));
  if (separator == ", ") out += ']';
}

}  // namespace

void append_joined(Components components, std::string& out) {
  append_kept(
      components, [](const Component&) { return true; }, out);
}

size_t private_prefix_size(Components components, bool any_number) {
  if (components.empty() || components.front().kind != ComponentKind::private_prefix) return 0;
  for (size_t i = 1; i + 1 < components.size(); ++i) {
    if (components[i].kind == ComponentKind::number && (any_number || components[i].text == "0"))
      return i + 1;
  }
  return 0;
}

void append_function(Components components, bool is_private, std::string& out) {
  size_t size = components.size();
  while (size > 0) {
    const size_t index = size > 1 && components[size - 1].kind == ComponentKind::number ? size - 2 : size - 1;
    if (!is_flag(components[index].kind)) break;
    size = index;
  }
  append_joined(components.first(size), out);
  if (size == 0) out += '?';

  std::string_view separator = " [";
  for (size_t i = components.size(); i > size; --i) {
    const ComponentKind kind = components[i - 1].kind;
    if (is_flag(kind)) out.append(std::exchange(separator, ", ")).append(flag_label(kind));
  }
  if (is_private) out.append(std::exchange(separator, ", ")).append("private");
  if (separator == ", ") out += ']';
}

void append_context(Components components, std::string& out) {
  if (std::all_of(components.begin(), components.end(), is_spec)) return;

  out += " spec at ";
  const auto is_name = [](const Component& c) { return !is_flag(c.kind) && !is_spec(c); };
  if (!append_kept(components, is_name, out)) out += '?';

  const size_t flags_start = out.size();
  for (const Component& component : components) {
    if (!is_flag(component.kind)) continue;
    const std::string_view label = flag_label(component.kind);
    if (out.find(label, flags_start) != std::string::npos) continue;
    out.append(out.size() == flags_start ? "[" : ", ").append(label);
  }
  if (out.size() != flags_start) out += ']';
}

void append_folded(std::vector<Component>& components, std::string& out) {
  remove_noise(components);
  const auto end = components.end();
  const auto after_last_spec = std::find_if(components.rbegin(), components.rend(), is_spec).base();

  // A user may call something `_at`, so that counts only if a `_spec_N` closes it.
  auto context = std::find_if(components.begin(), after_last_spec, is_at);
  if (context != after_last_spec) {
    context = std::rotate(context, after_last_spec, end);  // What follows belongs to the function.
  } else {
    context = std::find_if(context, end, [](const Component& c) { return c.kind == ComponentKind::at; });
  }

  const Components function(components.begin(), context);
  const size_t hidden = private_prefix_size(function, true);
  append_function(function.subspan(hidden), hidden > 0, out);

  while (context != end) {
    const auto next = std::find_if(context + 1, end, is_at);
    const Components declaration(context + 1, next);
    append_context(declaration.subspan(private_prefix_size(declaration, true)), out);
    context = next;
  }
}

void append_indexed(Components components, std::string& out) {
  std::string_view lead;
  for (auto start = components.begin();;) {
    const auto end = std::find_if(start, components.end(), [](const Component& c) {
      return c.kind == ComponentKind::at || c.kind == ComponentKind::spec;
    });
    append_indexed_part({start, end}, lead, out);
    if (end == components.end()) return;
    const bool opens_site = end->kind == ComponentKind::at;
    out.append(opens_site ? " spec at" : " #").append(opens_site ? "" : end->text.substr(sizeof "spec"));
    lead = opens_site ? " " : ".";
    start = end + 1;
  }
}

}  // namespace profilt::lean
