#include "symbols/lean/declaration_scan.h"

#include <algorithm>

#include "format/pointers.h"

namespace profilt::lean {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

struct Word {
  std::string_view text;
  std::uint32_t line = 0;
};

std::size_t after(std::string_view text, std::string_view end, std::size_t from = 0) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

std::size_t nested_size(std::string_view text, std::string_view open, std::string_view close) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with(open)) {
      ++depth;
      at += open.size() - 1;
    } else if (text.substr(at).starts_with(close) && --depth == 0) {
      return at + close.size();
    }
  }
  return text.size();
}

/// Of the space, comment, literal or attributes that `text` starts with; 0 if it starts with none.
std::size_t skipped_size(std::string_view text) {
  if (kSpaces.find(text.front()) != std::string_view::npos) return 1;
  if (text.starts_with("\xef\xbb\xbf") || text.starts_with("'\"'")) return 3;
  if (text.starts_with("'\\\"'")) return 4;
  if (text.starts_with("--")) return after(text, "\n");
  if (text.starts_with("/-")) return nested_size(text, "/-", "-/");
  if (text.starts_with("@[")) return nested_size(text, "[", "]");
  if (text.starts_with("r#\"")) return after(text, "\"#", 3);
  if (text.front() != '"') return 0;
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
  return std::min(at + 1, text.size());
}

std::vector<Word> words_of(std::string_view source) {
  std::vector<Word> words;
  for (std::uint32_t line = 1; !source.empty();) {
    std::size_t size = skipped_size(source);
    if (size == 0) {
      while (size < source.size() && skipped_size(source.substr(size)) == 0)
        size = source.substr(size).starts_with("«") ? after(source, "»", size) : size + 1;
      words.push_back({source.substr(0, size), line});
    }
    line += static_cast<std::uint32_t>(std::ranges::count(source.substr(0, size), '\n'));
    source.remove_prefix(size);
  }
  return words;
}

/// A binder, a type or universe levels may follow a name without a space.
std::string_view name_in(std::string_view word) {
  const std::size_t quoted = word.rfind("»") == std::string_view::npos ? 0 : word.rfind("»");
  word = word.substr(0, std::min(word.find_first_of("({[:", quoted), word.find("⦃", quoted)));
  return word.ends_with('.') ? word.substr(0, word.size() - 1) : word;
}

/// The sections and namespaces that are open.
class Scopes {
 public:
  void follow(std::string_view keyword, std::string_view name) {
    for (const std::string_view part : components_of(keyword == "mutual" ? "" : name)) {
      if (keyword != "end") {
        prefixes_.push_back(prefixes_.back() + (keyword == "namespace" ? std::string(part) + '.' : ""));
      } else if (prefixes_.size() > 1 && prefixes_.size() < kDeepest) {
        prefixes_.pop_back();
      }
      if (prefixes_.size() > kDeepest) prefixes_.pop_back();
    }
  }

  [[nodiscard]] std::string qualified(std::string_view name) const {
    constexpr std::string_view kRoot = "_root_.";
    if (name.starts_with(kRoot)) return std::string(name.substr(kRoot.size()));
    return name.empty() ? "" : prefixes_.back() + std::string(name);
  }

 private:
  static constexpr std::size_t kDeepest = 100;  // Beyond it, names are wrong and so match nothing.
  std::vector<std::string> prefixes_{""};
};

}  // namespace

std::vector<std::string_view> components_of(std::string_view name) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t dot = name.find('.', name.starts_with("«") ? after(name, "»") : 0);
    parts.push_back(name.substr(0, dot));
    if (dot == std::string_view::npos) return parts;
    name.remove_prefix(dot + 1);
  }
}

std::vector<WrittenDeclaration> scan_declarations(std::string_view source) {
  const std::vector<Word> words = words_of(source);
  std::vector<WrittenDeclaration> found;
  Scopes scopes;
  bool follows_modifier = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const auto [word, line] = words[at];
    const bool may_start = follows_modifier || at == 0 || words[at - 1].line != line;
    follows_modifier =
        word == "in" ||
        (may_start && is_one_of(word, {"private", "protected", "public", "meta", "noncomputable", "unsafe",
                                       "partial", "nonrec", "scoped", "local"}));
    if (!may_start) continue;
    const Word next = at + 1 < words.size() ? words[at + 1] : Word();
    if (is_one_of(word, {"namespace", "section", "mutual", "end"}))
      scopes.follow(word, next.line == line ? next.text : "");
    const std::string_view text = source.substr(static_cast<std::size_t>(word.data() - source.data()));
    if (name_in(word) == "example" || word == "instance:") {
      found.push_back({"", text, line});
    } else if (is_one_of(word, {"theorem", "lemma", "def", "abbrev", "instance", "opaque", "axiom",
                                "inductive", "structure", "class"})) {
      found.push_back({scopes.qualified(name_in(next.text)), text, line});
    }
  }
  return found;
}

}  // namespace profilt::lean
