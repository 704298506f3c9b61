#include "symbols/elf/binary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "profilt/error.h"
#include "symbols/elf/address_shift.h"

namespace profilt {

Binary::Binary(const ElfFile& file, const ElfFile* debug_file, const std::vector<std::string>& directories)
    : file_(file), debug_file_(debug_file), directories_(directories), stubs_(file), unwind_(file) {}

void Binary::load() {
  std::vector<const ElfFile*> files{&file_};
  if (debug_file_ != nullptr) files.insert(files.begin(), debug_file_);
  try {
    if (files.front()->section(".symtab") == nullptr) mini_debug_info_ = read_mini_debug_info(file_);
    if (mini_debug_info_) files.push_back(mini_debug_info_.get());
  } catch (const Error& error) {
    losses_.push_back(fmt::format("names are lost, since {}", error.what()));
  }
  symbols_ = std::make_unique<SymbolTable>(files);

  const ElfFile& described = *files.front();
  if (!described.has_dwarf()) return;
  try {
    if (described.is_relocatable()) throw Error("the DWARF of a kernel module is not read");
    debug_info_ =
        with_enough_memory([&] { return std::make_unique<DebugInfo>(described, *symbols_, directories_); });
  } catch (const Error& error) {
    losses_.push_back(fmt::format("lines and inlined calls are lost, since {}", error.what()));
  }
}

SourceReport Binary::resolve(Lookup& lookup) {
  const std::lock_guard lock(mutex_);
  // What libdw has cached while it lacked memory is incomplete.
  if (std::exchange(interrupted_, true)) throw std::bad_alloc();
  if (!symbols_) load();
  const std::uint64_t shift = address_shift(file_, lookup.addresses, [this](std::uint64_t address) {
    return symbols_->covers(address) || unwind_.find(address);
  });
  const std::uint64_t origin = file_.base() + shift;
  std::vector<std::uint64_t> addresses;
  addresses.reserve(lookup.addresses.size());
  for (const Address address : lookup.addresses) addresses.push_back(origin + address);
  symbols_->fetch_names(addresses);

  std::string missing_split_file;
  for (const Address address : lookup.addresses) {
    std::optional<Symbol> symbol =
        with_enough_memory([&] { return symbol_at(origin + address, origin, missing_split_file); });
    if (!symbol) continue;
    symbol->corrected = shift != 0 || file_.is_relocatable();
    lookup.symbols.insert_or_assign(lookup.symbols.end(), address, std::move(*symbol));
  }

  interrupted_ = false;

  std::vector<std::string> losses = losses_;
  if (!missing_split_file.empty()) {
    losses.push_back(
        fmt::format("lines and inlined calls are lost, since split DWARF such as {} is missing; put the .dwo "
                    "files beside the binary (a .dwp file needs elfutils 0.191)",
                    missing_split_file));
  }
  if (shift != 0) {
    losses.push_back(
        fmt::format("its addresses were recorded {:#x} too low, as samply does with lld's layout, so callers "
                    "may be missing or false; link with -Wl,-z,separate-code",
                    shift));
  }
  return {file_.path() + (debug_file_ != nullptr ? " and its debug file" : ""),
          fmt::to_string(fmt::join(losses, "; "))};
}

std::optional<NamedExtent> Binary::function_at(std::uint64_t address) {
  if (const PltStubs::Stub* stub = stubs_.find(address)) return NamedExtent{stub->extent, stub->name};
  if (auto symbol = symbols_->find(address)) return symbol;
  const std::optional<Extent> extent = unwind_.find(address);
  std::optional<NamedExtent> unsized = symbols_->find_unsized(address);
  if (extent && (!unsized || unsized->extent.start <= extent->start))
    return NamedExtent{*extent, symbols_->label_at(extent->start)};
  // One that starts an entry of the unwind table ends with it.
  const std::optional<Extent> own = unsized ? unwind_.find(unsized->extent.start) : std::nullopt;
  return own && !extent ? std::nullopt : unsized;
}

/// The symbol's start counts from `origin`, as the recorded address does.
std::optional<Symbol> Binary::symbol_at(std::uint64_t address, std::uint64_t origin,
                                        std::string& missing_split_file) {
  const std::optional<NamedExtent> found = function_at(address);
  if (!found || found->extent.start < origin) return std::nullopt;
  Symbol symbol{
      static_cast<Address>(found->extent.start - origin), static_cast<std::uint32_t>(found->extent.size),
      debug_info_ ? debug_info_->calls_at(address, missing_split_file) : std::vector<Symbol::Call>(1)};
  std::string& name = symbol.calls.front().function;
  if (name.empty()) name = found->name;
  if (name.empty()) name = fmt::format("fun_{:x}", symbol.start);
  return symbol;
}

}  // namespace profilt
