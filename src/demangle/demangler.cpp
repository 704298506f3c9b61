#include "demangle/demangler.h"

#include <algorithm>
#include <array>

#include "demangle/languages.h"
#include "profilt/error.h"

namespace profilt {
namespace {

struct Language {
  std::string_view name;
  decltype(&append_lean) append;
  decltype(&append_lean) append_compat = nullptr;
  decltype(&append_leading_jvm) append_leading = nullptr;
};

constexpr std::array kLanguages = {
    Language{"lean", append_lean, append_lean_compat},
    Language{"jvm", append_jvm, nullptr, append_leading_jvm},
    Language{"cpp", append_cpp},
    Language{"rust", append_rust},
    Language{"d", append_d},
};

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

  for (const Language& language : kLanguages) {
    if (!chosen.empty() && std::find(chosen.begin(), chosen.end(), language.name) == chosen.end()) continue;
    const auto function = options.compat ? language.append_compat : language.append;
    if (function == nullptr) continue;
    languages_.push_back(function);
    if (language.append_leading != nullptr) punctuated_languages_.push_back(language.append_leading);
  }
}

bool Demangler::append(std::string_view symbol, std::string& out) const {
  if (symbol.empty() || symbol.size() > kMaxSymbolSize) return false;

  const size_t start = out.size();
  for (const auto append_language : languages_) {
    if (append_language(symbol, options_, out) && std::string_view(out).substr(start) != symbol) return true;
    if (out.size() != start) out.resize(start);
  }
  return false;
}

size_t Demangler::append_leading(std::string_view text, std::string& out) const {
  const size_t start = out.size();
  for (const auto append_language : punctuated_languages_) {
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
