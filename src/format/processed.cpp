#include "format/processed.h"

#include "format/pointers.h"

namespace profilt {
namespace {

using json::Kind;
using json::Node;
using json::Take;

const Node& strings_of(const Node& owner) {
  return owner["stringArray"].exists() ? owner["stringArray"] : owner["stringTable"]["_array"];
}

Take choose_outside_scopes(std::string_view path) {
  if (is_one_of(path, {"", "/meta", "/libs", "/libs/*", "/shared", "/threads", "/threads/*"}))
    return Take::kChildren;
  return path == "/meta/symbolicated" || parent_of(path) == "/libs/*" ? Take::kScalar : Take::kNothing;
}

}  // namespace

Node for_each_scope(Source& source, const ChooseInScope& choose,
                    const std::function<void(const Scope&)>& visit) {
  const auto choose_anywhere = [&](std::string_view path, Kind kind) {
    if (string_table_at(path, kind) == StringTable::kNames) return Take::kStrings;
    if (path == "/threads/*/stringTable" && kind == Kind::kObject) return Take::kChildren;
    for (const std::string_view owner : {"/threads/*/", "/shared/"}) {
      if (path.starts_with(owner)) return choose(path.substr(owner.size() - 1), kind);
    }
    return choose_outside_scopes(path);
  };
  const Node absent;
  const auto finished = [&](std::string_view path, const Node& node) {
    // There is a marker for nearly every sample, and few of them hold anything that was chosen.
    if (path.ends_with("/data/*")) return !node.children.empty();
    if (path != "/threads/*" || !strings_of(node).exists() || !node["funcTable"].exists()) return true;
    visit({node, strings_of(node), absent, {&node}});
    return false;
  };
  Node root = json::extract(source, {choose_anywhere, finished});

  const Node& shared = root["shared"];
  Scope whole{shared, strings_of(shared), shared, {}};
  for (const Node& thread : root["threads"].children) {
    if (thread["funcTable"].exists()) {
      visit({thread, whole.strings, shared, {&thread}});
    } else {
      whole.threads.push_back(&thread);
    }
  }
  if (!whole.threads.empty()) visit(whole);
  return root;
}

Take take_columns(std::string_view path, Kind kind, std::initializer_list<std::string_view> columns) {
  for (const std::string_view column : columns) {
    const std::string_view table = parent_of(column);
    if (!path.starts_with(table)) continue;
    if (path == table) return kind == Kind::kObject ? Take::kChildren : Take::kNothing;
    if (parent_of(path) != table) continue;
    if (path.ends_with("/length")) return Take::kScalar;
    if (path == column || column.ends_with('*')) return Take::kNumbers;
  }
  return Take::kNothing;
}

Parents::Parents(const Table& stacks)
    : prefix_(stacks.column("prefix")), offset_(stacks.column("prefixOffset")) {
  if (stacks.size() > 0 && !prefix_.exists() && !offset_.exists())
    damaged_profile("stackTable.prefix is missing");
}

void Parents::out_of_order(Row row) {
  damaged_profile("the parent of stack " + std::to_string(row) +
                  " does not precede it: it is cyclic or out of range");
}

}  // namespace profilt
