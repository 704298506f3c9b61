#include "passes/theorems/quotations.h"

#include <string>
#include <utility>
#include <vector>

#include "format/functions.h"
#include "passes/theorems/labels.h"
#include "passes/theorems/lean_trace.h"
#include "passes/theorems/span_text.h"

namespace profilt {
namespace {

std::string_view first_word(std::string_view source) {
  return source.substr(0, source.find_first_of(" \t\r\n\""));
}

std::string_view cut_label(std::string_view name) {
  const bool is_name = label::is_fixed(name) || name.find("«") <= first_word(name).size();
  return is_name ? name : first_word(name);
}

/// A frame is its class, for syntax its kind, and then any message, each after ": ".
std::string_view cut_frame(std::string_view frame) {
  constexpr std::string_view kColon = ": ";
  const SpanText::Kind kind = read_span_text(frame).kind;
  const bool quotes = kind == SpanText::Kind::kCommand || kind == SpanText::Kind::kTactic;
  if (kind != SpanText::Kind::kOther && !quotes) return frame;
  std::size_t end = frame.find(kColon);
  if (frame.starts_with("Elab.command: ") || frame.starts_with("Elab.step: "))
    end = frame.find(kColon, end + kColon.size());
  if (end == std::string_view::npos) return frame;
  // The colon stays, since a trace without any has been written without names.
  end += kColon.size();
  return frame.substr(0, end + (quotes ? first_word(frame.substr(end)).size() : 0));
}

}  // namespace

bool cut_quotations(StackTables& tables, const Document& document) {
  const bool is_trace = is_lean_trace(document);
  std::vector<std::pair<Row, std::string>> cut;
  Row func = 0;
  for (const FunctionText& function : describe_functions(tables)) {
    const std::string_view kept = label::is_lib(function.lib) ? cut_label(function.name)
                                  : is_trace                  ? cut_frame(function.name)
                                                              : function.name;
    if (kept.size() < function.name.size()) cut.emplace_back(func, kept);
    ++func;
  }
  for (const auto& [row, name] : cut)
    tables.funcs.edit_indexes(column::kName)[row] = tables.strings().add(name);
  return !cut.empty();
}

}  // namespace profilt
