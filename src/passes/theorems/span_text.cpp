#include "passes/theorems/span_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "demangle/characters.h"
#include "symbols/lean/declaration_scan.h"

namespace profilt {
namespace {

using Kind = SpanText::Kind;

bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

/// As `_proof_1_1`, `_unary`, `match_2` and `eq_def`.
bool names_helper(std::string_view part) {
  if (part.starts_with('_') || part == "eq_def" || part == "eq_unfold" || part == "congr_simp") return true;
  const bool is_counted = consume(part, "match_") || consume(part, "proof_") || consume(part, "eq_");
  return is_counted && consists_of(part, [](char c) { return is_digit(c) || c == '_'; });
}

SpanText of_declaration(Kind kind, std::string_view name) {
  const std::vector<std::string_view> all = lean::components_of(name);
  std::span<const std::string_view> parts = all;
  if (const auto zero = std::ranges::find(parts, "0"); parts.front() == "_private" && zero != parts.end())
    parts = {zero + 1, parts.end()};
  // What Lean elaborates under its own name is the user's, even if it reads like a helper.
  const auto helper = std::ranges::find_if(parts, [kind](std::string_view part) {
    return kind == Kind::kElaboration
               ? part.starts_with("_@") || part == "_example" || part == "_eval" || part.starts_with("_aux")
               : names_helper(part);
  });
  const std::string_view suffix = helper == parts.end() ? "" : *helper;
  if (suffix == "_example")
    return {.kind = kind, .is_of_example = true, .is_helper = helper + 1 != parts.end()};
  if (suffix == "_eval" || suffix.starts_with("_aux")) return {kind};
  return {.kind = kind,
          .text = fmt::to_string(fmt::join(parts, ".")),
          .declaration = fmt::to_string(fmt::join(parts.begin(), helper, ".")),
          .is_helper = helper != parts.end()};
}

std::string_view first_listed(std::string_view list) {
  std::size_t end = 0;
  while (end < list.size() && list[end] != ',' && list[end] != ']')
    end = list.substr(end).starts_with("«") ? list.find("»", end) : end + 1;
  return list.substr(0, end);
}

/// `tagged` is the kind of its syntax, and then its text.
SpanText of_syntax(Kind kind, std::string_view tagged) {
  const std::size_t colon = tagged.find(": ");
  if (colon == std::string_view::npos) return {};
  const std::string_view syntax = lean::components_of(tagged.substr(0, colon)).back();
  const std::string_view text = tagged.substr(colon + 2);
  const bool only_groups = syntax.starts_with("tacticSeq") || syntax == "paren" || syntax == "cdot";
  // `--scrub` leaves nothing of a term.
  const bool is_term = text.starts_with("expected type: ") || text.empty();
  return only_groups || is_term ? SpanText() : SpanText{kind, std::string(text)};
}

}  // namespace

SpanText read_span_text(std::string_view frame) {
  if (consume(frame, "Elab.command: ")) return of_syntax(Kind::kCommand, frame);
  if (consume(frame, "Elab.step: ")) return of_syntax(Kind::kTactic, frame);
  for (const std::string_view start :
       {"Elab.async: elaborating proof of ", "Elab.definition.header: ", "Elab.definition.value: "}) {
    if (consume(frame, start)) return of_declaration(Kind::kElaboration, frame);
  }
  for (const auto& [start, kind] : {std::pair("Kernel: typechecking declarations [", Kind::kKernel),
                                    {"addDecl: adding declarations [", Kind::kAddition},
                                    {"Compiler: compiling: [", Kind::kCompiler}}) {
    if (consume(frame, start)) return of_declaration(kind, first_listed(frame));
  }
  const bool lints =
      frame.starts_with("Elab.lint: ") || frame == "Elab.async: Lean.Elab.Command.runLintersAsync";
  return {lints ? Kind::kLinters : Kind::kOther};
}

std::string heading_of(std::string_view source) {
  constexpr std::size_t kLongest = 72;
  std::string heading;
  for (const char c : source) {
    if (is_blank(c) && (heading.empty() || heading.back() == ' ')) continue;
    if (heading.size() >= kLongest && !is_utf8_continuation(c)) return heading + "…";
    heading += is_blank(c) ? ' ' : c;
  }
  if (heading.ends_with(' ')) heading.pop_back();
  return heading;
}

std::string without_spaces(std::string_view source, std::size_t size) {
  std::string text;
  for (std::size_t at = 0; at < source.size() && text.size() < size; ++at) {
    if (!is_blank(source[at])) text += source[at];
  }
  return text;
}

}  // namespace profilt
