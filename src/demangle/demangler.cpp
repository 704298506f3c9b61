#include "demangle/demangler.h"

#include <algorithm>
#include <array>
#include <bit>

#include "demangle/characters.h"
#include "demangle/languages.h"
#include "demangle/lean/lean_symbol.h"
#include "profilt/error.h"

namespace profilt {
namespace {

struct Language {
  std::string_view name;
  bool (*can_start)(char);
  decltype(&append_lean) append;
  decltype(&append_lean) append_compat = nullptr;
  decltype(&append_leading_jvm) append_leading = nullptr;
  bool may_spell_symbols = false;  ///< What it prints may be any text.
};

constexpr std::array kLanguages = {
    Language{"lean", [](char c) { return is_one_of(c, "_lirm"); }, append_lean, append_lean_compat},
    Language{"jvm", [](char c) { return is_upper(c) || is_lower(c) || is_one_of(c, "_$") || !is_ascii(c); },
             append_jvm, nullptr, append_leading_jvm},
    Language{"cpp", [](char c) { return is_one_of(c, "_Z"); }, append_cpp},
    Language{"rust", [](char c) { return is_upper(c) || is_lower(c) || is_one_of(c, "_$<"); }, append_rust,
             nullptr, append_leading_rust},
    Language{"d", [](char c) { return is_one_of(c, "_D"); }, append_d},
    Language{"ocaml", [](char c) { return is_one_of(c, "_c"); }, append_ocaml, nullptr, nullptr, true},
    Language{"scala", [](char c) { return is_one_of(c, "_S"); }, append_scala, nullptr, nullptr, true},
};
constexpr unsigned kLean = 1;
constexpr unsigned kJvm = 2;
static_assert(kLanguages[0].name == "lean" && kLanguages[1].name == "jvm", "for their bits");
static_assert(kLanguages.size() <= 8, "Demangler keeps a set of languages in a byte");

const Language& first_of(unsigned rows) { return kLanguages[static_cast<size_t>(std::countr_zero(rows))]; }

void check_language(const std::string& name) {
  std::string known;
  for (const Language& language : kLanguages) {
    if (language.name == name) return;
    known.append(known.empty() ? "" : ", ").append(language.name);
  }
  throw Error("unknown language '" + name + "'; choose from " + known);
}

}  // namespace

Demangler::Demangler(const DemangleOptions& options) : options_(options) {
  const std::vector<std::string>& chosen = options.languages;
  for (const std::string& name : chosen) check_language(name);

  for (size_t row = 0; row < kLanguages.size(); ++row) {
    const Language& language = kLanguages[row];
    if (!chosen.empty() && std::find(chosen.begin(), chosen.end(), language.name) == chosen.end()) continue;
    if (options.compat && language.append_compat == nullptr) continue;
    for (size_t byte = 0; byte < candidates_.size(); ++byte) {
      if (language.can_start(static_cast<char>(byte))) candidates_[byte] |= static_cast<uint8_t>(1U << row);
    }
  }
}

Demangled Demangler::print(std::string_view symbol, std::string& out, bool is_script) const {
  Demangled result = print_unmarked(symbol, out, is_script);
  // The FlameGraph scripts mark kernel, inlined and compiled frames with "_[k]" and the like.
  constexpr size_t kMark = sizeof "_[k]" - 1;
  if (result != Demangled::kNo || !symbol.ends_with(']') || symbol.size() <= kMark || options_.compat)
    return result;
  const std::string_view mark = symbol.substr(symbol.size() - kMark);
  if (mark.starts_with("_["))
    result = print_unmarked(symbol.substr(0, symbol.size() - kMark), out, is_script);
  if (result != Demangled::kNo) out += mark;
  return result;
}

Demangled Demangler::print_unmarked(std::string_view symbol, std::string& out, bool is_script) const {
  const size_t start = out.size();
  const unsigned excluded = is_script && !options_.compat ? kLean : 0;
  const unsigned row = append_first(candidates(symbol) & ~excluded, symbol, out);
  if (row == 0) return Demangled::kNo;
  if ((row & (kLean | kJvm)) != 0) return Demangled::kOneWayOfSeveral;
  if (!first_of(row).may_spell_symbols) return Demangled::kYes;
  // A second run must change nothing.
  const std::string_view readable = std::string_view(out).substr(start);
  if (std::string again; append_first(candidates(readable), readable, again) == 0) return Demangled::kYes;
  out.resize(start);
  return Demangled::kNo;
}

bool Demangler::has_been_told() const { return has_lean_ || options_.compat || !options_.languages.empty(); }

Demangler Demangler::for_profile(std::function<bool()> has_lean) const {
  Demangler copy = *this;
  if (!has_been_told()) copy.has_lean_ = std::move(has_lean);
  return copy;
}

bool Demangler::may_be_leans(std::string_view symbol) const {
  return !has_lean_ || !lean::could_be_c(symbol) || has_lean_();
}

bool Demangler::reads_as_lean(std::string_view symbol) const {
  std::string ignored;
  return !options_.compat && (candidates(symbol) & kLean) != 0 && symbol.size() <= kMaxSymbolSize &&
         append_lean(symbol, options_, ignored);
}

unsigned Demangler::append_first(unsigned rows, std::string_view symbol, std::string& out) const {
  if (symbol.size() > kMaxSymbolSize) return 0;

  const size_t start = out.size();
  for (; rows != 0; rows &= rows - 1) {
    const Language& language = first_of(rows);
    const auto append_language = options_.compat ? language.append_compat : language.append;
    if (append_language(symbol, options_, out) && std::string_view(out).substr(start) != symbol &&
        ((rows & kLean) == 0 || may_be_leans(symbol)))
      return rows & -rows;
    if (out.size() != start) out.resize(start);
  }
  return 0;
}

size_t Demangler::append_leading(std::string_view text, std::string& out) const {
  const size_t start = out.size();
  for (unsigned rows = candidates(text); rows != 0; rows &= rows - 1) {
    const auto append_language = first_of(rows).append_leading;
    if (append_language == nullptr) continue;
    if (const size_t size = append_language(text.substr(0, kMaxSymbolSize), options_, out)) return size;
    out.resize(start);
  }
  return 0;
}

std::string demangle(std::string_view symbol, const DemangleOptions& options) {
  std::string readable;
  if (!Demangler(options).append(symbol, readable)) readable = symbol;
  return readable;
}

}  // namespace profilt
