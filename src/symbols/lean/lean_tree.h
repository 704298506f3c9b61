#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "demangle/lean/lean_origin.h"
#include "os/thread_budget.h"
#include "symbols/lean/ilean.h"
#include "symbols/lean/lake.h"

namespace profilt::lean {

/// The modules of one built package or of a toolchain, and the names that they declare. Not thread-safe.
class Tree {
 public:
  struct Module {
    std::string path;        ///< "A/B"
    std::string unreadable;  ///< Why its .ilean file is.
    bool checked = false;
    std::string source;  ///< These are set by `check`.
    std::string fault;   ///< Why its lines cannot be trusted.
    std::string object;  ///< The hash of the code that was compiled from it, if known.
  };

  struct Found {
    Module* module;
    Range range;
    std::string name = {};  ///< Of an export's declaration.
  };

  /// Reads every module's declarations.
  Tree(Package package, ThreadBudget& threads);

  std::vector<Found> find(const DeclaredName& name);

  /// The declarations with the attribute `@[export symbol]`.
  std::vector<Found> find_export(const std::string& symbol);

  /// Finds the module's source, and compares it with what was built.
  const Module& check(Module& module) const;

  /// Why .ilean files were left out, with the first such file of each.
  [[nodiscard]] std::map<std::string, std::string> unreadable() const;

 private:
  struct Entry {
    std::size_t plain;  // Hashes of the name.
    std::size_t exact;
    std::uint32_t module;
    bool is_private;
    Range range;
  };

  using Entries = std::vector<Entry>;

  struct Index {
    Entries declarations;  // Sorted, as are the definitions of each module.
    std::multimap<std::string, Found> exports;
  };

  [[nodiscard]] std::string built(const Module& module, const char* extension) const;
  [[nodiscard]] std::string source_of(const Module& module) const;
  void read(std::uint32_t module, decltype(&read_declarations) reader, Entries& entries);
  void add_exports(Module& module, Index& index) const;
  void read_modules(std::size_t first, std::size_t step, Index& index);
  std::vector<Found> search(const Entries& entries, const DeclaredName& name);
  std::vector<Found> search_definitions(const DeclaredName& name);

  Package package_;
  std::vector<Module> modules_;
  Index index_;
  std::map<std::uint32_t, Entries> definitions_;
};

}  // namespace profilt::lean
