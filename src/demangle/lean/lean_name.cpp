#include "demangle/lean/lean_name.h"

#include "demangle/characters.h"

namespace profilt::lean {
namespace {

ComponentKind kind_if(std::string_view text, std::string_view word, ComponentKind kind) {
  return text == word ? kind : ComponentKind::plain;
}

ComponentKind kind_if_stem(std::string_view text, std::string_view stem, ComponentKind kind) {
  return consume(text, stem) && (text.empty() || is_numbered(text, "_")) ? kind : ComponentKind::plain;
}

bool ends_in_underscore(const std::vector<Component>& components) {
  return !components.empty() && components.back().text.ends_with('_');
}

class Decoder {
 public:
  Decoder(std::string_view body, Name& name) : rest_(body), name_(name), out_(name.reset(body)) {}

  Fit run() {
    require(!rest_.empty());
    while (!rest_.empty()) {
      const bool marked = consume(rest_, "00");
      if (!marked && is_digit(rest_.front())) {
        read_number();
      } else {
        read_string(marked);
      }
      if (rest_.empty()) break;
      skip_underscore();
      require(!rest_.empty());
    }
    return fit_;
  }

 private:
  void require(bool condition) {
    if (!condition) fit_ = std::max(fit_, Fit::loose);
  }

  /// Skips one character, whichever it is.
  void skip_underscore() {
    if (consume(rest_, "_")) return;
    require(false);
    take(rest_, 1);
    take_while(rest_, is_utf8_continuation);
  }

  void read_number() {
    std::string_view digits = take_while(rest_, is_digit);
    if (digits.size() > 1) require(!consume(digits, "0"));
    out_ = name_.add_number(out_, std::copy(digits.begin(), digits.end(), out_));
    skip_underscore();
  }

  /// Stops at the end, or at the '_' that separates this component from the next.
  void read_string(bool marked) {
    const std::string_view start = rest_;
    const char* const begin = out_;
    do {
      copy_alnum();
    } while (!rest_.empty() && read_special());

    const std::string_view mangled = start.substr(0, start.size() - rest_.size());
    require(marked == (ends_in_underscore(name_.components) || could_be_misread(mangled)));
    out_ = name_.add_string(begin, out_);
  }

  void copy_alnum() {
    const char* in = rest_.data();
    const char* const end = in + rest_.size();
    char* out = out_;  // A local, or every store would reload the members.
    while (in != end && is_alnum(*in)) *out++ = *in++;
    out_ = out;
    rest_ = {in, static_cast<size_t>(end - in)};
  }

  /// Reads a run of underscores, with its escape, or a stray byte. Returns whether the component goes on.
  bool read_special() {
    const size_t run = count_leading(rest_, is_underscore);
    if (run == 0) {
      require(false);
      *out_++ = take(rest_, 1).front();
      return true;
    }
    const std::string_view after = rest_.substr(run);
    const auto escape = run % 2 == 1 ? parse_escape(after) : std::nullopt;
    // The pairs around a separator go to the next component, unless that starts with a digit.
    if (run % 2 == 1 && !escape && !after.empty() && !is_digit(after.front())) return false;

    for (size_t pairs = run / 2; pairs > 0; --pairs) *out_++ = '_';
    rest_.remove_prefix(run - run % 2);
    if (!escape) return run % 2 == 0;

    require(escape->is_canonical());
    if (escape->code > 0x10ffff) {
      fit_ = Fit::none;
    } else {
      out_ = write_utf8(escape->code, out_);
    }
    rest_.remove_prefix(1 + escape->size);
    return true;
  }

  std::string_view rest_;
  Name& name_;
  char* out_;
  Fit fit_ = Fit::exact;
};

}  // namespace

ComponentKind kind_of(std::string_view text) {
  if (peek(text) != '_') return is_numbered(text, "spec_") ? ComponentKind::spec : ComponentKind::plain;
  switch (peek(text, 1)) {
    case '@':
      return kind_if(text, "_@", ComponentKind::scope_start);
    case 'a':
      return text == "_at_" ? ComponentKind::at : kind_if(text, "_at", ComponentKind::old_at);
    case 'b':
      return kind_if(text, "_boxed", ComponentKind::boxed);
    case 'c':
      return kind_if_stem(text, "_closed", ComponentKind::closed);
    case 'e':
      return text.starts_with("_elamb") ? kind_if_stem(text, "_elambda", ComponentKind::old_eager_lambda)
                                        : kind_if_stem(text, "_elam", ComponentKind::lambda);
    case 'h':
      return kind_if(text, "_hyg", ComponentKind::scope_end);
    case 'i':
      return kind_if(text, "_impl", ComponentKind::impl);
    case 'j':
      return kind_if_stem(text, "_jp", ComponentKind::join_point);
    case 'l':
      return text.starts_with("_lamb") ? kind_if_stem(text, "_lambda", ComponentKind::old_lambda)
                                       : kind_if_stem(text, "_lam", ComponentKind::lambda);
    case 'm':
      return kind_if(text, "_main", ComponentKind::old_main);
    case 'p':
      return kind_if(text, "_private", ComponentKind::private_prefix);
    case 'r':
      return text == "_redArg" ? ComponentKind::reduced_arity
                               : kind_if(text, "_rarg", ComponentKind::old_reduced_arity);
    case 's':
      return kind_if_stem(text, "_spec", ComponentKind::old_spec);
    default:
      return ComponentKind::plain;
  }
}

char* Name::reset(std::string_view body) {
  components.clear();
  // No spelling is shorter than its character, and only the last '.' has no '_' to stand for.
  if (buffer.size() <= body.size()) buffer.resize(body.size() + 1);
  return buffer.data();
}

char* Name::add_string(const char* begin, char* end) {
  const std::string_view text(begin, static_cast<size_t>(end - begin));
  components.push_back({text, kind_of(text)});
  *end = '.';
  return end + 1;
}

char* Name::add_number(const char* begin, char* end) {
  char* const next = add_string(begin, end);
  components.back().kind = ComponentKind::number;
  return next;
}

bool Escape::is_canonical() const {
  if (code < 0x80 && is_identifier_char(static_cast<char>(code))) return false;
  return is_scalar_value(code) && size == (code < 0x100 ? 3U : code < 0x10000 ? 5U : 9U);
}

std::optional<Escape> parse_escape(std::string_view text) {
  const char letter = peek(text);
  const size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  if (digits == 0) return std::nullopt;
  const auto code = parse_hex(text.substr(1), digits);
  if (!code) return std::nullopt;
  return Escape{*code, 1 + digits};
}

bool could_be_misread(std::string_view mangled) {
  mangled.remove_prefix(count_leading(mangled, is_underscore));
  return mangled.empty() || is_digit(mangled.front()) || parse_escape(mangled).has_value();
}

Fit decode(std::string_view body, Name& name) { return Decoder(body, name).run(); }

size_t find_package_end(std::string_view text) {
  std::string_view rest = text;
  while (true) {
    take_while(rest, is_alnum);
    if (consume(rest, "__")) continue;
    if (!consume(rest, "_")) return std::string_view::npos;
    if (!parse_escape(rest)) return text.size() - rest.size() - 1;
  }
}

size_t settle_package_end(std::string_view text, size_t end, Name& scratch) {
  size_t earliest = end;
  while (earliest > 2 && text.substr(0, earliest).ends_with("__")) earliest -= 2;
  if (earliest == end || is_upper(peek(text, end + 1))) return end;
  return decode(text.substr(earliest + 1), scratch) == Fit::exact ? earliest : end;
}

}  // namespace profilt::lean
