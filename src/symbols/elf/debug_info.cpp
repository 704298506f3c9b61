#include "symbols/elf/debug_info.h"

#include <dwarf.h>
#include <filesystem>

#include "profilt/error.h"
#include "symbols/symbol_source.h"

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

void add_inlined_calls(Dwarf_Die parent, int depth, std::vector<DebugInfo::Entry>& entries) {
  for_each_child(parent, [&](Dwarf_Die child) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_inlined_subroutine) add_ranges(child, entries);
    if (tag == DW_TAG_lexical_block && depth < kMaxNesting) add_inlined_calls(child, depth + 1, entries);
  });
}

/// The unit that holds the functions of `unit`: itself, or its part in a .dwo file. Nothing if that is
/// missing.
std::optional<Dwarf_Die> full_unit(Dwarf_Die unit) {
  std::uint8_t type = 0;
  Dwarf_Die split{};
  dwarf_cu_info(unit.cu, nullptr, &type, nullptr, &split, nullptr, nullptr, nullptr);
  if (type != DW_UT_skeleton) return unit;
  return split.addr != nullptr ? std::optional(split) : std::nullopt;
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

// libdw joins the unit's directory to some paths only. With -ffile-prefix-map that directory is relative too.
std::string full_path(Dwarf_Die unit, const char* path) {
  if (path == nullptr) return "";
  const std::string directory = text_attribute(unit, DW_AT_comp_dir);
  if (*path == '/' || directory.empty()) return portable_source_path(path);
  if (directory.starts_with('/')) return portable_source_path(directory + '/' + path);

  // A header that units in several directories include must keep one name.
  const std::filesystem::path start = std::string_view(path).starts_with(directory + '/') ? "" : directory;
  const std::string normal = (start / path).lexically_normal();
  const bool has_dot = (directory + '/').starts_with("./") && !normal.starts_with("../");
  return portable_source_path(has_dot ? "./" + normal : normal);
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

DebugInfo::DebugInfo(const ElfFile& file, const SymbolTable& symbols,
                     const std::vector<std::string>& directories)
    : symbols_(symbols), dwarf_(file, directories) {
  std::vector<Entry> units;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die die;
  int result = 0;
  while ((result = dwarf_get_units(dwarf_.handle(), unit, &unit, nullptr, nullptr, &die, nullptr)) == 0) {
    add_ranges(die, units);
  }
  if (result < 0 && units.empty()) throw Error("the DWARF of " + file.path() + " is damaged");
  units_ = ExtentIndex(std::move(units));
}

const ExtentIndex<DebugInfo::Entry>& DebugInfo::functions_of(Dwarf_Die unit) {
  const auto [found, fresh] = functions_.try_emplace(unit.addr);
  if (fresh) {
    std::vector<Entry> entries;
    add_functions(full_unit(unit).value_or(unit), 0,
                  entries);  // A skeleton may repeat those that inline others.
    for (const Entry& function : entries) remember_symbol(function);
    found->second = ExtentIndex(std::move(entries));
  }
  return found->second;
}

const ExtentIndex<DebugInfo::Entry>& DebugInfo::calls_inlined_in(Dwarf_Die function) {
  const auto [found, fresh] = inlined_.try_emplace(function.addr);
  if (fresh) {
    std::vector<Entry> entries;
    add_inlined_calls(function, 0, entries);
    found->second = ExtentIndex(std::move(entries));
  }
  return found->second;
}

// GCC gives a static C++ function no linkage name, and its plain name does not tell overloads apart. So its
// symbol stands in, for inlined copies too, unless the linker has folded the function into another.
void DebugInfo::remember_symbol(Entry function) {
  if (dwarf_hasattr_integrate(&function.die, DW_AT_linkage_name) != 0) return;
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

std::vector<Symbol::Call> DebugInfo::calls_at(std::uint64_t address, std::string& missing_split_file) {
  std::vector<Symbol::Call> calls(1);
  const Entry* in_unit = units_.find(address);
  if (in_unit == nullptr) return calls;
  Dwarf_Die unit = in_unit->die;

  if (const Entry* function = functions_of(unit).find(address)) {
    calls.back().function = name_of(function->die);
    for (int depth = 0; depth < kMaxNesting; ++depth) {
      function = calls_inlined_in(function->die).find(address);
      if (function == nullptr) break;
      set_call_site(calls.back(), unit, function->die);
      const std::string name = name_of(function->die);
      calls.push_back({name.empty() ? kUnknownFunction : name});
    }
  } else if (!full_unit(unit)) {
    // The line is known, but not whether it lies in the symbol's function or in one inlined there.
    missing_split_file =
        text_attribute(unit, dwarf_hasattr(&unit, DW_AT_dwo_name) != 0 ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
    return calls;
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
