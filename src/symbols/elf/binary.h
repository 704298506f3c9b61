#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "symbols/elf/debug_info.h"
#include "symbols/elf/elf_file.h"
#include "symbols/elf/plt_stubs.h"
#include "symbols/elf/symbol_table.h"
#include "symbols/elf/unwind_table.h"
#include "symbols/symbol_source.h"

namespace profilt {

/// All that a binary and its debug file know of its code. Threads may share one. Its arguments must outlive
/// it.
class Binary {
 public:
  /// `debug_file` may be null. Reads nothing yet.
  Binary(const ElfFile& file, const ElfFile* debug_file, const std::vector<std::string>& directories);

  /// As a SymbolSource.
  SourceReport resolve(Lookup& lookup);

 private:
  void load();
  [[nodiscard]] std::optional<NamedExtent> function_at(std::uint64_t address);
  [[nodiscard]] std::optional<Symbol> symbol_at(std::uint64_t address, std::uint64_t origin,
                                                std::string& missing_split_file);

  const ElfFile& file_;
  const ElfFile* debug_file_;
  const std::vector<std::string>& directories_;

  std::mutex mutex_;  // Every table below fills caches as it is read.
  bool interrupted_ = false;
  std::unique_ptr<ElfFile> mini_debug_info_;
  std::unique_ptr<SymbolTable> symbols_;
  PltStubs stubs_;
  UnwindTable unwind_;
  std::unique_ptr<DebugInfo> debug_info_;
  std::vector<std::string> losses_;
};

}  // namespace profilt
