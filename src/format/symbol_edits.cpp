#include "format/symbol_edits.h"

#include <tuple>
#include <unordered_map>

#include "format/addresses.h"
#include "format/inline_stacks.h"
#include "format/location.h"
#include "format/table_editor.h"
#include "json/spelling.h"

namespace profilt {
namespace {

/// Adds to a string table and to the list of source files, which several scopes may share.
class Names {
 public:
  explicit Names(const Scope& scope)
      : end_(scope.strings.end),
        old_size_(static_cast<Row>(scope.strings.strings.size())),
        sources_(Table(scope.shared, "sources")) {}

  Row string(const std::string& text) {
    const auto [found, fresh] = strings_.try_emplace(text, old_size_ + strings_.size());
    if (fresh) json::append_quoted(added_ += added_.empty() ? "" : ",", text);
    return found->second;
  }

  std::optional<Row> source(const std::string& file) {
    if (!sources_.has("filename")) return std::nullopt;
    const auto [found, fresh] = source_rows_.try_emplace(file, 0);
    if (fresh) {
      found->second = sources_.add_row();
      sources_.set("filename", found->second, string(file));
      sources_.set("startLine", found->second, 1);
      sources_.set("startColumn", found->second, 1);
    }
    return found->second;
  }

  void write(json::Edits& edits) const {
    if (!added_.empty()) edits.push_back(append_to(end_, old_size_ == 0, added_));
    sources_.write(edits);
  }

 private:
  std::uint64_t end_;
  Row old_size_;
  std::unordered_map<std::string, Row> strings_;
  std::string added_;
  TableEditor sources_;
  std::unordered_map<std::string, Row> source_rows_;
};

class ScopeEditor {
 public:
  ScopeEditor(const Scope& scope, const Summary& summary, Names& names)
      : scope_(scope),
        unknown_size_(summary.version >= 74 ? -1 : json::kNull),
        names_(names),
        frames_(Table(scope.tables, "frameTable")),
        funcs_(Table(scope.tables, "funcTable")),
        natives_(Table(scope.tables, "nativeSymbols")) {
    remember_earlier_symbols();
  }

  void resolve(const UnnamedFrame& frame, const Symbol& symbol) {
    Known& known = known_[{frame.library, symbol.start}];
    if (!known.native && natives_.has("name") && natives_.has("address") && natives_.has("libIndex"))
      known.native = add_native(frame.library, symbol);
    frames_.set_optional("nativeSymbol", frame.frame, known.native, frame_flag::kNativeSymbol);
    if (known.earlier_func) return frames_.set("func", frame.frame, *known.earlier_func);

    place(frame.frame, frame, symbol, symbol.calls.front());
    for (Row depth = 1; depth < symbol.calls.size(); ++depth) {
      const Row row = frames_.add_row(frame.frame);
      place(row, frame, symbol, symbol.calls[depth]);
      frames_.set("inlineDepth", row, depth);
      frames_.set_flag(row, frame_flag::kInlined, true);
      if (inlined_.empty()) inlined_.resize(row);
      inlined_[frame.frame] = {row + 1 - depth, depth};
    }
  }

  void write(json::Edits& edits) const {
    frames_.write(edits);
    funcs_.write(edits);
    natives_.write(edits);
    if (!inlined_.empty()) expand_stacks(scope_, inlined_, edits);
  }

 private:
  struct Known {
    std::optional<Row> native;
    std::optional<Row> earlier_func;
  };

  /// An earlier run may have named other addresses of a symbol, and demangled the name since.
  void remember_earlier_symbols() {
    const Table natives(scope_.tables, "nativeSymbols");
    const Table frames(scope_.tables, "frameTable");
    const Column library = natives.column("libIndex");
    const Column start = natives.column("address");
    const Column func = frames.column("func");
    const Column depth = frames.column("inlineDepth");
    const Column flags = frames.column("flags");
    const OptionalColumn native(frames, "nativeSymbol", frame_flag::kNativeSymbol);
    const std::vector<std::string>& strings = scope_.strings.strings;
    const Table funcs(scope_.tables, "funcTable");
    const Column name = funcs.column("name");
    for (Row row = 0; row < frames.size(); ++row) {
      const auto index = native.index(row, natives.size());
      if (!index || depth.or_zero(row) > 0 || (flags.or_zero(row) & frame_flag::kInlined) != 0) continue;
      const Row function = func.index(row, funcs.size());
      if (is_address(strings[name.index(function, strings.size())])) continue;
      known_[{library.or_zero(*index), start.or_zero(*index)}] = {index, function};
    }
  }

  Row add_native(Row library, const Symbol& symbol) {
    const Row row = natives_.add_row();
    natives_.set("libIndex", row, library);
    natives_.set("address", row, symbol.start);
    natives_.set("name", row, names_.string(symbol.calls.front().function));
    natives_.set("functionSize", row, symbol.size ? *symbol.size : unknown_size_);
    return row;
  }

  void place(Row row, const UnnamedFrame& frame, const Symbol& symbol, const Symbol::Call& call) {
    frames_.set("func", row, function(frame, symbol, call));
    frames_.set_optional("line", row, call.line == 0 ? std::nullopt : std::optional(call.line),
                         frame_flag::kLine);
  }

  /// A mangled name in a file is one function, inlined or not. With no file, only the address tells two
  /// apart.
  Row function(const UnnamedFrame& frame, const Symbol& symbol, const Symbol::Call& call) {
    const Row name = names_.string(call.function);
    const bool has_file = !call.file.empty();
    const auto [found, fresh] = functions_.try_emplace(
        {frame.library, name, has_file, has_file ? names_.string(call.file) : symbol.start}, 0);
    if (!fresh) return found->second;
    const Row row = found->second = funcs_.add_row(frame.func);
    funcs_.set("name", row, name);
    if (has_file) {
      funcs_.set("fileName", row, names_.string(call.file));
      funcs_.set_optional("source", row, names_.source(call.file), func_flag::kSource);
    }
    return row;
  }

  const Scope& scope_;
  double unknown_size_;
  Names& names_;
  TableEditor frames_;
  TableEditor funcs_;
  TableEditor natives_;
  std::map<std::pair<Row, Address>, Known> known_;
  std::map<std::tuple<Row, Row, bool, std::uint32_t>, Row> functions_;
  std::vector<InlinedFrames> inlined_;
};

bool has_inlines(const Lookups& lookups) {
  for (const auto& [index, lookup] : lookups) {
    for (const auto& [address, symbol] : lookup.symbols) {
      if (symbol.calls.size() > 1) return true;
    }
  }
  return false;
}

}  // namespace

json::Edits symbol_edits(Source& json, const Summary& summary, const Lookups& lookups) {
  const auto choose = [inlines = has_inlines(lookups)](std::string_view path, json::Kind kind) {
    const json::Take take = take_columns(
        path, kind, {"/frameTable/*", "/funcTable/*", "/nativeSymbols/*", "/resourceTable/*", "/sources/*"});
    return take == json::Take::kNothing && inlines ? take_stacks(path, kind) : take;
  };

  json::Edits edits;
  std::optional<Names> shared_names;
  const json::Node root = for_each_scope(json, choose, [&](const Scope& scope) {
    std::optional<Names> own_names;
    std::optional<Names>& names = scope.shares_strings() ? shared_names : own_names;
    if (!names) names.emplace(scope);
    ScopeEditor editor(scope, summary, *names);
    for (const UnnamedFrame& frame : unnamed_frames(scope)) {
      const auto lookup = lookups.find(frame.library);
      if (lookup == lookups.end()) continue;
      const auto symbol = lookup->second.symbols.find(frame.address);
      if (symbol != lookup->second.symbols.end()) editor.resolve(frame, symbol->second);
    }
    editor.write(edits);
    if (own_names) own_names->write(edits);
  });
  if (shared_names) shared_names->write(edits);

  // Otherwise the viewer would look every address up again, and put the mangled names back.
  if (const json::Node& flag = root["meta"]["symbolicated"]; flag.exists())
    edits.push_back({flag.begin, flag.end, "true"});
  return edits;
}

}  // namespace profilt
