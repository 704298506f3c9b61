#include "model/lean_declarations.h"

#include <optional>
#include <set>
#include <vector>

#include "demangle/lean/lean_exports.h"
#include "format/functions.h"

namespace profilt {
namespace {

Model::Lines lines_of(const lean::Range& range) { return {range.line, range.first_line, range.last_line}; }

/// As Lean prints a name that a macro made.
std::string shown(std::string name) {
  if (const std::size_t tables = name.find("._@."); tables != std::string::npos)
    name.replace(tables, std::string::npos, "✝");
  return name;
}

bool may_be_same(const lean::DeclaredName& a, const lean::DeclaredName& b) {
  return a.exact.empty() || b.exact.empty() ? a.is_private == b.is_private : a.exact == b.exact;
}

}  // namespace

void LeanDeclarations::describe(Model::Function& function, std::string_view symbol) {
  const bool has_place = function.file.ends_with(".lean");
  static const lean::Placement unplaced;
  const lean::Placement& placement = sources_ != nullptr ? sources_->place(symbol) : unplaced;
  if (has_place && function.file == scrubbed(placement.function.file))
    function.lines = lines_of(placement.function.range);
  holds_places_ |= has_place && placement.function.file.empty();
  function.is_outdated = !placement.function.stale_file.empty();
  if (!placement.site.file.empty())
    function.site = {lines_of(placement.site.range), scrubbed(placement.site.file)};

  if (!names_all_ && symbol.find("spec") == std::string_view::npos) return;
  const std::optional<lean::Origin> origin = lean::origin_of(symbol);
  if (!origin) {
    function.declaration = exported_as(symbol);
    if (function.declaration.empty() && has_place) function.declaration = held_declaration(function);
    function.declaration = scrubbed(function.declaration, TextKind::kFunction);
    return;
  }
  function.is_specialisation = !origin->site.empty();
  function.declaration = shown((function.is_specialisation ? origin->site : origin->function).front().plain);
  if (!function.is_specialisation) return;
  function.is_outdated = !placement.site.stale_file.empty();
  if (!placement.site.file.empty()) return;
  if (function.site.file.empty() && (names_all_ || holds_places_)) function.site = held_site(*origin);
  if (sources_ != nullptr && !function.site.file.empty()) sources_->excuse(placement.site);
}

std::string LeanDeclarations::scrubbed(std::string text, TextKind kind) const {
  if (scrubber_ != nullptr) scrubber_->scrub(text, kind);
  return text;
}

std::string LeanDeclarations::exported_as(std::string_view symbol) const {
  const std::string found = sources_ != nullptr ? sources_->place(symbol).exported : "";
  return found.empty() ? std::string(lean::declaration_exported_as(symbol)) : shown(found);
}

// The function that tells may be in any thread, also one that is still to come or was not selected.
void LeanDeclarations::read_held_places() {
  if (std::exchange(has_read_, true) || document_.summary().raw) return;
  std::set<std::string, std::less<>> seen;
  for (Row number = 0; number < document_.group_count(); ++number) {
    for (ThreadGroup group = document_.open(number); StackTables & tables : group.stack_tables) {
      const std::vector<FunctionText> functions = describe_functions(tables);
      for (Row func = 0; func < functions.size(); ++func) {
        const FunctionText& text = functions[func];
        if (!text.file.ends_with(".lean")) continue;
        const Model::Place place{{line_of(tables.funcs.numbers(column::kLineNumber)[func])},
                                 scrubbed(std::string(text.file))};
        if (place.line != 0 && seen.insert(std::string(text.symbol_or_name()) + '\0' + place.file).second)
          hold(text.symbol_or_name(), place);
      }
    }
  }
}

void LeanDeclarations::hold(std::string_view symbol, const Model::Place& place) {
  const std::optional<lean::Origin> origin = lean::origin_of(symbol);
  if (origin && !origin->site.empty()) return;  // Its package is the site's.
  const lean::DeclaredName name = origin ? origin->function.front() : lean::DeclaredName{exported_as(symbol)};
  if (name.plain.empty()) return;
  held_by_name_.emplace(name.plain, Held{name, origin ? origin->package : "", place});
  held_by_place_.try_emplace({place.file, place.line}, shown(name.plain));
}

/// Nothing if namesakes leave it in doubt. `main` and exports do not say which package they are of.
Model::Place LeanDeclarations::held_site(const lean::Origin& origin) {
  read_held_places();
  for (const lean::DeclaredName& name : origin.site) {
    std::map<std::pair<std::string, std::uint32_t>, Model::Place> places;
    for (auto [next, end] = held_by_name_.equal_range(name.plain); next != end; ++next) {
      const Held& held = next->second;
      if (may_be_same(held.name, name) && (held.package.empty() || held.package == origin.package))
        places.try_emplace({held.place.file, held.place.line}, held.place);
    }
    if (!places.empty()) return places.size() == 1 ? places.begin()->second : Model::Place();
  }
  return {};
}

/// An export shares its place with its wrappers and literals, which bear the declaration's name.
std::string LeanDeclarations::held_declaration(const Model::Function& function) {
  read_held_places();
  const auto found = held_by_place_.find({function.file, function.lines.line});
  return found != held_by_place_.end() ? found->second : "";
}

}  // namespace profilt
