#include "format/inline_stacks.h"

#include "format/pointers.h"
#include "format/table_editor.h"

namespace profilt {
namespace {

using json::Node;
using json::Take;

void repoint(const Node& thread, const std::vector<Row>& leaf_of, json::Edits& edits) {
  for (const std::string_view name : {"samples", "jsAllocations", "nativeAllocations"}) {
    const Table table(thread, name);
    const Column stack = table.column("stack");
    TableEditor editor(table);
    for (Row row = 0; row < table.size(); ++row) {
      if (const auto old = stack.optional_index(row, leaf_of.size())) editor.set("stack", row, leaf_of[*old]);
    }
    editor.write(edits);
  }
  for (const Node& payload : thread["markers"]["data"].children) {
    const Node& stack = payload["cause"]["stack"];
    const auto old = stack.number();
    if (!old) continue;
    if (*old != whole_or_zero(*old) || whole_or_zero(*old) >= leaf_of.size()) {
      damaged_profile("a marker's stack is " + stack.text + ", which is out of range");
    }
    edits.push_back({stack.begin, stack.end, std::to_string(leaf_of[whole_or_zero(*old)])});
  }
}

}  // namespace

Take take_stacks(std::string_view path, json::Kind kind) {
  if (is_one_of(path, {"/markers", "/markers/data", "/markers/data/*", "/markers/data/*/cause"}))
    return Take::kChildren;
  if (path == "/markers/data/*/cause/stack") return Take::kScalar;
  return take_columns(
      path, kind, {"/stackTable/*", "/samples/stack", "/jsAllocations/stack", "/nativeAllocations/stack"});
}

void expand_stacks(const Scope& scope, const std::vector<InlinedFrames>& inlined, json::Edits& edits) {
  const Table stacks(scope.tables, "stackTable");
  const Column frame = stacks.column("frame");
  const Parents parents(stacks);

  const bool relative = stacks.column("prefixOffset").exists();

  std::vector<Row> origin;
  std::vector<Row> leaf_of(stacks.size());
  json::Values new_frames;
  json::Values new_parents;
  for (Row old = 0; old < stacks.size(); ++old) {
    const Row outer = frame.index(old, inlined.size());
    Row parent = parents.of(old);
    if (parent != Parents::kRoot) parent = leaf_of[parent];
    for (Row depth = 0; depth <= inlined[outer].count; ++depth) {
      const auto row = static_cast<Row>(origin.size());
      origin.push_back(old);
      new_frames.push_back(depth == 0 ? outer : inlined[outer].first + depth - 1);
      if (parent == Parents::kRoot) {
        new_parents.push_back(relative ? 0 : json::kNull);
      } else {
        new_parents.push_back(relative ? row - parent : parent);
      }
      parent = leaf_of[old] = row;
    }
  }

  TableEditor editor(stacks);
  editor.select(origin);
  if (stacks.size() > 0) {
    editor.replace("frame", std::move(new_frames));
    editor.replace(relative ? "prefixOffset" : "prefix", std::move(new_parents));
  }
  editor.write(edits);
  for (const Node* thread : scope.threads) repoint(*thread, leaf_of, edits);
}

}  // namespace profilt
