// Lean before 4.25 wrote no "00", so a run of underscores may belong to either neighbour. Nearly all of its
// symbols are also valid today, some with another meaning: only the compiler's markers tell them apart.

#include "demangle/characters.h"
#include "demangle/lean/lean_name.h"

namespace profilt::lean {
namespace {

bool starts_with_compilers_word(std::string_view text) {
  return starts_with_any(text, {"closed__", "boxed", "rarg", "redArg", "lambda__", "elambda__", "lam__",
                                "elam__", "spec__", "at_", "jp__", "main"});
}

/// The letters beyond ASCII that can start an identifier. Nobody spells out "_u03b1" in a name.
bool is_letter_like(char32_t code) {
  return (code >= 0x391 && code <= 0x3ff) || (code >= 0x2100 && code <= 0x214f) ||
         (code >= 0x1d49c && code <= 0x1d59f);
}

bool starts_with_letter_like_escape(std::string_view text) {
  const auto escape = parse_escape(text);
  return escape && is_letter_like(escape->code);
}

/// Whether `next` is something that Lean derives from a notation such as `term_+_`.
bool is_derived_from_notation(std::string_view notation, std::string_view next) {
  return (next.starts_with("formatter") || next.starts_with("parenthesizer")) &&
         count_leading(notation, is_alnum) < notation.size();
}

/// Whether today's reading of a component has taken an underscore that ended the one before.
bool took_underscore(std::string_view previous, std::string_view text) {
  const size_t underscores = text.find_first_not_of('_');
  if (underscores == 0 || underscores == std::string_view::npos) return false;
  return (underscores > 1 && kind_of(text.substr(underscores - 1)) != ComponentKind::plain) ||
         is_derived_from_notation(previous, text.substr(underscores));
}

/// Whether `body` has an even run of underscores before a letter's escape: a separator and the escape's own.
bool has_component_starting_with_escape(std::string_view body) {
  for (const char letter : {'u', 'U'}) {
    for (size_t at = body.find(letter, 2); at != std::string_view::npos; at = body.find(letter, at + 1)) {
      if (body[at - 1] != '_' || !starts_with_letter_like_escape(body.substr(at))) continue;
      if ((at - 1 - body.find_last_not_of('_', at - 1)) % 2 == 0) return true;
    }
  }
  return false;
}

class LegacyDecoder {
 public:
  LegacyDecoder(std::string_view body, bool has_marker, Name& name)
      : rest_(body),
        has_marker_(has_marker),
        at_ends_in_underscore_(!contains(body, "___spec__") && contains(body, "_spec__")),
        name_(name),
        begin_(name.reset(body)),
        out_(begin_) {}

  bool run() {
    while (!rest_.empty()) {
      if (current().empty() && is_digit(rest_.front())) {
        if (read_number()) continue;
        if (!has_marker_) return false;
      }
      const std::string_view letters = take_while(rest_, is_alnum);
      out_ = std::copy(letters.begin(), letters.end(), out_);
      if (!rest_.empty() && !read_underscores()) return false;
    }
    if (!current().empty()) end_component();
    return !name_.components.empty();
  }

 private:
  [[nodiscard]] std::string_view current() const { return {begin_, static_cast<size_t>(out_ - begin_)}; }
  void end_component() { begin_ = out_ = name_.add_string(begin_, out_); }
  void write_underscores(size_t count) { out_ = std::fill_n(out_, count, '_'); }

  bool read_number() {
    const std::string_view digits = rest_.substr(0, count_leading(rest_, is_digit));
    const std::string_view after = rest_.substr(digits.size());
    if (digits.size() > 1 && digits.front() == '0') return false;
    if (after != "_" && (after.size() < 3 || !after.starts_with("__"))) return false;
    begin_ = out_ = name_.add_number(begin_, std::copy(digits.begin(), digits.end(), out_));
    take(rest_, digits.size() + 2);
    return true;
  }

  bool read_underscores() {
    size_t run = take(rest_, rest_.find_first_not_of('_')).size();
    if (run == 0) return false;

    const auto escape = escape_after(run);
    if (escape && !escape->is_canonical()) return false;
    if (escape) --run;

    size_t pairs = run / 2;
    if (run % 2 == 1) {
      if (current().empty() || rest_.empty()) return false;
      const size_t trailing = trailing_underscores(pairs, escape.has_value());
      write_underscores(trailing);
      end_component();
      pairs -= trailing;
    }
    write_underscores(pairs);
    if (escape) {
      out_ = write_utf8(escape->code, out_);
      take(rest_, escape->size);
    }
    return true;
  }

  /// The escape that the last of `run` underscores begins, unless a name such as `x64` is likelier.
  [[nodiscard]] std::optional<Escape> escape_after(size_t run) const {
    const auto escape = parse_escape(rest_);
    if (!escape) return std::nullopt;
    if (run % 2 == 0) {
      const bool is_scope = run >= 4 && rest_.starts_with("x40_");
      return !current().empty() && (is_scope || is_letter_like(escape->code)) ? escape : std::nullopt;
    }
    return escape->size == 3 && (!escape->is_canonical() || is_control(escape->code)) ? std::nullopt : escape;
  }

  /// How many of the `count` underscores beside a separator end the current component.
  [[nodiscard]] size_t trailing_underscores(size_t count, bool before_escape) const {
    if (count == 0) return 0;
    if (current() == "_at") return at_ends_in_underscore_ ? 1 : 0;
    if (before_escape) return rest_.starts_with("x40") ? count - 1 : 0;
    if (is_digit(rest_.front()) || is_derived_from_notation(current(), rest_)) return count;
    return starts_with_compilers_word(rest_) ? count - 1 : 0;
  }

  std::string_view rest_;
  bool has_marker_;
  bool at_ends_in_underscore_;  ///< Lean 4.22 to 4.24, which close `_at_` with `spec_N`.
  Name& name_;
  char* begin_;
  char* out_;
};

}  // namespace

bool has_legacy_marker(std::string_view body, const Name& name) {
  std::string_view previous;
  bool marked = false;
  for (const auto& [text, kind] : name.components) {
    switch (kind) {
      case ComponentKind::at:
      case ComponentKind::scope_start:
        return false;  // Both need a "00" to be read as they are.
      case ComponentKind::scope_end:
      case ComponentKind::old_at:
      case ComponentKind::old_spec:
      case ComponentKind::old_main:
      case ComponentKind::old_reduced_arity:
      case ComponentKind::old_lambda:
      case ComponentKind::old_eager_lambda:
        marked = true;
        break;
      case ComponentKind::plain:
        marked = marked || (text.starts_with('_') && took_underscore(previous, text));
        break;
      default:
        break;
    }
    previous = text;
  }
  return (marked || has_component_starting_with_escape(body)) && !body.starts_with("00") &&
         !contains(body, "_00");
}

bool decode_legacy(std::string_view body, bool has_marker, Name& name) {
  return LegacyDecoder(body, has_marker, name).run();
}

}  // namespace profilt::lean
