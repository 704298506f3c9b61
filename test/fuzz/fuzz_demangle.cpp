// The first byte picks the options, and the rest is both one symbol and a text.

#include <cstdint>
#include <cstdlib>

#include "demangle/characters.h"
#include "demangle/demangler.h"
#include "demangle/lean/lean_name.h"
#include "demangle/text_filter.h"
#include "json/spelling.h"
#include "support/lean_mangle.h"

namespace profilt {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void check_symbol(std::string_view symbol, const DemangleOptions& options) {
  const Demangler demangler(options);
  std::string out = "#";
  if (!demangler.append(symbol, out)) return require(out == "#");

  const std::string_view readable = std::string_view(out).substr(1);
  require(out.front() == '#' && readable != symbol && json::is_utf8(readable));
  require(readable.size() <= Demangler::kMaxSymbolSize + 10 * symbol.size());

  std::string of_script;
  require(demangler.append(symbol, of_script, true) ? of_script == readable || demangler.reads_as_lean(symbol)
                                                    : demangler.reads_as_lean(symbol));

  // A name may itself spell a symbol, but our notation must never make one.
  std::string again;
  if (!options.compat &&
      (contains(readable, " [") || contains(readable, " (") || readable.starts_with('['))) {
    require(!demangler.append(readable, again) || contains(readable, ";"));
  }
}

/// Random bytes would seldom get past these languages' prefixes, or end in a hash.
void check_within_affixes(const std::string& body) {
  for (const std::string& symbol : {"camlA" + body, "camlA__" + body + "_1", "_SM" + body,
                                    "_SM1aD1b" + body + "EO", body + "::h0123456789abcdef"}) {
    const DemangleOptions options{.languages = {"rust", "ocaml", "scala"}};
    check_symbol(symbol, options);
    const std::string readable = demangle(symbol, options);
    require(readable == symbol || demangle(readable, options) == readable);
  }
  check_symbol("___Z" + body + "_block_invoke", {});
}

void check_lean_spelling(std::string_view body) {
  lean::Name name;
  const lean::Fit fit = lean::decode(body, name);
  if (fit == lean::Fit::exact) return require(lean::mangle(name.components) == body);
  const auto is_text = [](const lean::Component& component) { return json::is_utf8(component.text); };
  if (!body.empty() && std::all_of(name.components.begin(), name.components.end(), is_text)) {
    require(lean::mangle(name.components) != body);
  }
}

std::string filtered(std::string_view text, size_t piece, const DemangleOptions& options) {
  TextFilter filter(options);
  std::string out;
  while (!text.empty()) filter.feed(take(text, piece), out);
  filter.finish(out);
  return out;
}

void check_text(std::string_view text, size_t piece, const DemangleOptions& options) {
  const std::string whole = filtered(text, text.size(), options);
  require(filtered(text, piece, options) == whole);
  if (json::is_utf8(text)) require(json::is_utf8(whole));
  if (text.find_first_of("_/();:ZRDSc") == std::string_view::npos && !options.compat) require(whole == text);
}

}  // namespace
}  // namespace profilt

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const profilt::DemangleOptions options{
      .raw = (data[0] & 1) != 0, .compat = (data[0] & 6) == 6, .return_types = (data[0] & 8) != 0};
  const std::string_view text(reinterpret_cast<const char*>(data + 1), size - 1);
  profilt::check_symbol(text, options);
  profilt::check_within_affixes(std::string(text));
  profilt::check_lean_spelling(text);
  profilt::check_text(text, 1U + (data[0] >> 4U), options);
  return 0;
}
