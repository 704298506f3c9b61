#include "symbols/elf/debug_info.h"

#include <dwarf.h>

namespace profilt {
namespace {

constexpr int kMaxNesting = 256;

void add_ranges(Dwarf_Die die, std::vector<DebugInfo::Entry>& entries) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;) {
    // Linkers leave discarded code at address 0 or 1, where it would cover real code in a shared library.
    if (start > 1 && end > start) entries.push_back({{start, end - start}, die});
  }
}

template <typename Visit>
void for_each_child(Dwarf_Die parent, Visit visit) {
  Dwarf_Die child;
  if (dwarf_child(&parent, &child) != 0) return;
  do {
    visit(child);
  } while (dwarf_siblingof(&child, &child) == 0);
}

/// Functions may lie within namespaces, classes and other functions.
void add_functions(Dwarf_Die parent, int depth, std::vector<DebugInfo::Entry>& entries) {
  for_each_child(parent, [&](Dwarf_Die child) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_subprogram) add_ranges(child, entries);
    if (tag != DW_TAG_inlined_subroutine && depth < kMaxNesting) add_functions(child, depth + 1, entries);
  });
}

std::optional<Dwarf_Die> inner_scope(Dwarf_Die parent, std::uint64_t address) {
  std::optional<Dwarf_Die> found;
  for_each_child(parent, [&](Dwarf_Die child) {
    const int tag = dwarf_tag(&child);
    const bool scope = tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block;
    if (!found && scope && dwarf_haspc(&child, address) == 1) found = child;
  });
  return found;
}

std::string text_attribute(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
  return text != nullptr ? text : "";
}

std::optional<Dwarf_Word> number_attribute(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  return dwarf_formudata(dwarf_attr(&die, name, &attribute), &value) == 0 ? std::optional(value)
                                                                          : std::nullopt;
}

const void* origin_of(Dwarf_Die die) {
  Dwarf_Attribute attribute;
  for (int depth = 0; depth < kMaxNesting; ++depth) {
    if (dwarf_formref_die(dwarf_attr(&die, DW_AT_abstract_origin, &attribute), &die) == nullptr) break;
  }
  return die.addr;
}

std::string full_path(Dwarf_Die unit, const char* path) {
  if (path == nullptr) return "";
  const std::string directory = text_attribute(unit, DW_AT_comp_dir);
  return *path != '/' && directory.starts_with('/') ? directory + '/' + path : path;
}

/// Gives `caller` the place from which `inlined` was called.
void set_call_site(Symbol::Call& caller, Dwarf_Die unit, Dwarf_Die inlined) {
  Dwarf_Files* files = nullptr;
  const auto file = number_attribute(inlined, DW_AT_call_file);
  if (!file || dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return;
  caller.file = full_path(unit, dwarf_filesrc(files, *file, nullptr, nullptr));
  caller.line = static_cast<std::uint32_t>(number_attribute(inlined, DW_AT_call_line).value_or(0));
}

}  // namespace

DebugInfo::DebugInfo(const ElfFile& file, const SymbolTable& symbols)
    : symbols_(symbols), dwarf_(dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr), dwarf_end) {
  std::vector<Entry> units;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die die;
  while (dwarf_ && dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &die, nullptr) == 0)
    add_ranges(die, units);
  units_ = ExtentIndex(std::move(units));
}

const ExtentIndex<DebugInfo::Entry>& DebugInfo::functions_of(Dwarf_Die unit) {
  const auto [found, fresh] = functions_.try_emplace(unit.addr);
  if (fresh) {
    std::uint8_t type = 0;
    Dwarf_Die split{};
    dwarf_cu_info(unit.cu, nullptr, &type, nullptr, &split, nullptr, nullptr, nullptr);
    std::vector<Entry> entries;
    add_functions(type == DW_UT_skeleton && split.addr != nullptr ? split : unit, 0, entries);
    for (const Entry& function : entries) remember_symbol(function);
    found->second = ExtentIndex(std::move(entries));
  }
  return found->second;
}

// GCC gives a static C++ function no linkage name, and its plain name does not tell overloads apart. So its
// symbol stands in, for inlined copies too, unless the linker has folded the function into another.
void DebugInfo::remember_symbol(const Entry& function) {
  const auto symbol = symbols_.find(function.extent.start);
  if (!symbol || !symbol->name.starts_with("_Z")) return;
  const std::string plain = text_attribute(function.die, DW_AT_name);
  if (plain.starts_with("operator") ||
      symbol->name.find(plain.substr(0, plain.find('<'))) != std::string::npos) {
    symbol_names_.try_emplace(origin_of(function.die), symbol->name.substr(0, symbol->name.find('.')));
  }
}

std::string DebugInfo::name_of(Dwarf_Die function) const {
  for (const unsigned attribute : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
    if (std::string name = text_attribute(function, attribute); !name.empty()) return name;
  }
  const auto symbol = symbol_names_.find(origin_of(function));
  return symbol != symbol_names_.end() ? std::string(symbol->second) : text_attribute(function, DW_AT_name);
}

std::vector<Symbol::Call> DebugInfo::calls_at(std::uint64_t address) {
  std::vector<Symbol::Call> calls(1);
  const Entry* in_unit = units_.find(address);
  if (in_unit == nullptr) return calls;
  Dwarf_Die unit = in_unit->die;

  if (const Entry* function = functions_of(unit).find(address)) {
    calls.back().function = name_of(function->die);
    std::optional<Dwarf_Die> scope = inner_scope(function->die, address);
    for (int depth = 0; scope && depth < kMaxNesting; ++depth, scope = inner_scope(*scope, address)) {
      if (dwarf_tag(&*scope) != DW_TAG_inlined_subroutine) continue;
      set_call_site(calls.back(), unit, *scope);
      const std::string name = name_of(*scope);
      calls.push_back({name.empty() ? kUnknownFunction : name});
    }
  }
  if (Dwarf_Line* line = dwarf_getsrc_die(&unit, address)) {
    int number = 0;
    dwarf_lineno(line, &number);
    calls.back().file = full_path(unit, dwarf_linesrc(line, nullptr, nullptr));
    calls.back().line = static_cast<std::uint32_t>(number);
  }
  return calls;
}

}  // namespace profilt
