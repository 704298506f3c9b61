#include "passes/symbolicate/symbolicate.h"

#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "format/tables/references.h"
#include "json/spelling.h"

namespace profilt {
namespace {

using Entry = SymbolIndex::Entry;

/// What becomes of the stacks of one frame.
struct Inlining {
  Row first = 0;  ///< The consecutive new frames that stand for the calls inlined there.
  Row count = 0;
  bool superseded = false;  ///< It is itself an inlined call of an earlier run, which those replace.
};

/// Makes each stack a chain of its frame and that frame's inlined ones. `inlinings` has one for each old
/// frame.
void expand_stacks(StackTables& tables, const std::vector<Inlining>& inlinings) {
  Table& stacks = tables.stacks;
  std::vector<Row> origins;
  std::vector<Row> leaves(stacks.size());
  const std::vector<Row>& old_frames = stacks.indexes(column::kFrame);
  const std::vector<Row>& old_parents = stacks.indexes(column::kPrefix);
  for (Row row = 0; row < leaves.size(); ++row) {
    const Inlining& inlining = inlinings[old_frames[row]];
    if (inlining.superseded && old_parents[row] != kNone) {
      leaves[row] = leaves[old_parents[row]];
      continue;
    }
    for (Row depth = 0; depth <= inlining.count; ++depth) origins.push_back(row);
    leaves[row] = static_cast<Row>(origins.size() - 1);
  }
  renumber(TableId::kStacks, {&tables, 1}, leaves);
  stacks.select(origins);

  std::vector<Row>& frames = stacks.edit_indexes(column::kFrame);
  std::vector<Row>& parents = stacks.edit_indexes(column::kPrefix);
  for (Row row = 0; row < frames.size(); ++row) {
    const Inlining& inlining = inlinings[frames[row]];
    for (Row depth = 0; depth < inlining.count; ++depth, ++row) {
      frames[row + 1] = inlining.first + depth;
      parents[row + 1] = row;
    }
  }
}

/// What the stack tables of a group share.
struct Shared {
  const SymbolIndex& symbols;
  const Demangler& demangler;
  Strings& strings;
  SourceFiles files;
  std::unordered_map<Row, Row> string_rows;

  Row string_row(Row name) {
    const auto [found, fresh] = string_rows.try_emplace(name);
    if (fresh) found->second = strings.add_new(symbols.text(name));
    return found->second;
  }
};

class TableSymbolicator {
 public:
  TableSymbolicator(StackTables& tables, Shared& shared)
      : tables_(tables), shared_(shared), symbols_(shared.symbols) {}

  void run() {
    const std::vector<Site> sites = sites_of(tables_);
    std::vector<std::pair<Row, const Entry*>> better;
    for (Row row = 0; row < sites.size(); ++row) {
      const Site& site = sites[row];
      const Entry* const entry = site.inlined ? nullptr : symbols_.find(site);
      if (entry != nullptr && symbols_.improves(*entry, site.detail, site.function.name, shared_.demangler))
        better.emplace_back(row, entry);
    }
    if (better.empty()) return;
    remember_earlier_run(sites);

    const Row old_funcs = tables_.funcs.size();
    std::vector<Inlining> inlinings(sites.size());
    std::unordered_set<std::uint64_t> replaced;
    for (const auto& [row, entry] : better) {
      inlinings[row] = {tables_.frames.size() + static_cast<Row>(inlined_.size()), entry->call_count - 1};
      for (Row depth = 1; depth < entry->call_count; ++depth) inlined_.push_back(row);
      if (sites[row].detail.place > Detail::kLine) replaced.insert(sites[row].key());
    }
    for (Row row = 0; row < sites.size(); ++row)
      inlinings[row].superseded = sites[row].inlined && replaced.contains(sites[row].key());
    resolve(better, inlinings);
    if (!inlined_.empty() || !replaced.empty()) expand_stacks(tables_, inlinings);
    if (had_files_) disown_files(old_funcs);
  }

 private:
  /// The library, the start or 0 as in SymbolIndex::Function, the name and the file.
  using Earlier = std::tuple<Row, Address, std::string, std::string>;

  struct Native {
    Row row = kNone;
    bool current = false;
  };

  void remember_earlier_run(const std::vector<Site>& sites) {
    const std::vector<Row>& natives = tables_.frames.indexes(column::kNativeSymbol);
    const std::vector<Row>& funcs = tables_.frames.indexes(column::kFunc);
    const std::vector<double>& starts = tables_.natives.numbers(column::kAddress);
    for (Row row = 0; row < sites.size(); ++row) {
      const Site& site = sites[row];
      const FunctionText& function = site.function;
      had_files_ |= !function.file.empty();
      if (site.detail.name == Detail::kAddress || natives[row] == kNone) continue;
      const double start = starts[natives[row]];
      const Site symbol{site.library, start >= 0 && start <= UINT32_MAX ? static_cast<Address>(start) : 0};
      natives_.try_emplace(symbol.key(), Native{natives[row]});
      earlier_.try_emplace(
          Earlier(site.library, function.file.empty() ? symbol.address : 0, function.name, function.file),
          funcs[row]);
    }
  }

  void resolve(const std::vector<std::pair<Row, const Entry*>>& better,
               const std::vector<Inlining>& inlinings) {
    Table& frames = tables_.frames;
    for (const Row outer : inlined_) frames.add_row(outer);
    std::vector<Row>& funcs = frames.edit_indexes(column::kFunc);
    std::vector<Row>& natives = frames.edit_indexes(column::kNativeSymbol);
    const std::vector<double>& lines = frames.numbers(column::kLine);
    for (const auto& [frame, entry] : better) {
      const Row model = funcs[frame];
      const Row native = native_symbol(*entry);
      const std::span<const SymbolIndex::Call> calls = symbols_.calls(*entry);
      for (Row depth = 0; depth < calls.size(); ++depth) {
        const Row row = depth == 0 ? frame : inlinings[frame].first + depth - 1;
        const auto [function, line] = calls[depth];
        natives[row] = native;
        funcs[row] = func_of(function, model);
        if (line != 0 || lines[row] > 0)
          frames.edit_numbers(column::kLine)[row] = line != 0 ? line : json::kNull;
        if (depth > 0) frames.edit_numbers(column::kInlineDepth)[row] = depth;
      }
    }
  }

  Row native_symbol(const Entry& entry) {
    const SymbolIndex::Function& function = symbols_.function(symbols_.calls(entry).front().function);
    Table& natives = tables_.natives;
    Native& native = natives_[Site{function.library, entry.start}.key()];
    if (std::exchange(native.current, true)) return native.row;
    if (native.row == kNone) native.row = natives.add_row();
    if (native.row == kNone) return kNone;
    natives.edit_indexes(column::kLibIndex)[native.row] = function.library;
    natives.edit_numbers(column::kAddress)[native.row] = entry.start;
    natives.edit_indexes(column::kName)[native.row] = shared_.string_row(function.name);
    natives.edit_numbers(column::kFunctionSize)[native.row] = entry.size ? *entry.size : json::kNull;
    return native.row;
  }

  /// An earlier run may have named other addresses of it, and demangled the name since. Each such function is
  /// taken once, since two symbols that print alike are still two.
  Row take_earlier(const SymbolIndex::Function& function) {
    Earlier key(function.library, function.start, symbols_.text(function.name), symbols_.text(function.file));
    if (std::string readable; !earlier_.contains(key) && shared_.demangler.append(std::get<2>(key), readable))
      std::get<2>(key) = readable;
    const auto earlier = earlier_.extract(key);
    return earlier ? earlier.mapped() : kNone;
  }

  Row func_of(Row number, Row model) {
    const auto [found, fresh] = funcs_.try_emplace(number, kNone);
    Row& func = found->second;
    const SymbolIndex::Function& function = symbols_.function(number);
    if (fresh && !earlier_.empty()) func = take_earlier(function);
    if (func != kNone) return func;
    func = tables_.funcs.add_row(model);
    tables_.funcs.edit_indexes(column::kName)[func] = shared_.string_row(function.name);
    if (function.file != kNone || had_files_)
      shared_.files.set(tables_.funcs, func, symbols_.text(function.file));
    return func;
  }

  /// The viewer asks for a source through the first function that names the file, and gives up if that has no
  /// frame.
  void disown_files(Row old_funcs) {
    RowMask used(tables_.funcs.size());
    for (const Row func : tables_.frames.indexes(column::kFunc)) used[func] = true;
    for (Row func = 0; func < old_funcs; ++func) {
      if (!used[func]) shared_.files.set(tables_.funcs, func, "");
    }
  }

  StackTables& tables_;
  Shared& shared_;
  const SymbolIndex& symbols_;
  std::vector<Row> inlined_;  // For each new frame, the one that it is inlined at.
  std::unordered_map<std::uint64_t, Native> natives_;
  std::unordered_map<Row, Row> funcs_;
  std::map<Earlier, Row> earlier_;
  bool had_files_ = false;
};

}  // namespace

void symbolicate(ThreadGroup& group, const SymbolIndex& symbols, const Demangler& demangler) {
  Shared shared{symbols, demangler, group.texts->strings, SourceFiles(*group.texts)};
  for (StackTables& tables : group.stack_tables) TableSymbolicator(tables, shared).run();
}

}  // namespace profilt
