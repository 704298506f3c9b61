#include "passes/scrub/places.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "text/known_paths.h"

namespace profilt {
namespace {

constexpr std::size_t kNowhere = std::string::npos;
constexpr const char* kSeparators = "/\\";
constexpr std::array kLabels{"dir", "URL", "extension"};

/// How samply names a file that anyone can download.
constexpr const char* kPublishedFile = R"((?:cargo|git|hg):\w[\w./-]*:\w[^:\s]*:\w[^:\s]*)";

constexpr const char* kUrlStart =
    R"((?i:[a-z][a-z\d+.-]*:(?:\\?/){2}[^\s]|https?%3A|\bdata:[\w/+;=.-]*,|\b(?:mailto|javascript):[^:\s]|)"
    R"(\babout:[\w-]+[?#])|[\w.%~-]*/[\w.%~/-]*\?[\w%.-]+=)";

// A slash is also found in `operator/`, `kworker/0`, Java's and Go's packages and Firefox's `outer/inner<`.
// So an absolute path starts a word, and has a directory. A relative one ends in a known extension.
constexpr const char* kBeforePath = R"((?:^|[\s("'`\[{=,;:@|*!#~^]|->|(?:^|[^/])<|(?:^|\s)-[A-Za-z]))";
constexpr const char* kPathStart =
    R"(/+[^\s/<>*=(][^/]*/|~[\w.-]*[/\\]|\.\.?[/\\]|[A-Za-z]:[/\\]|\\\\[?.]\\(?:[A-Za-z]:\\)?|)"
    R"(\\\\[\w$.-]{2,}\\|\\(?i:Device|Users|\?\?)\\)";
constexpr const char* kFileUrlStart = R"((?i:file):/+(?:[A-Za-z]:/|[^\s/]))";
constexpr const char* kRelativePath =
    R"([\w.+@%~$\x80-\xff-]+[/\\](?:[^\s:]*[/\\])?[\w.+@%~$\x80-\xff-]+\.(?:[chm](?:pp|xx)?|cc|hh|mm|cu|S|rs|)"
    R"(go|py[cx]?|rb|[cm]?[jt]sx?|java|kt|scala|clj|swift|o?lean|php|lua|p[lm]|R|jl|ml|hs|exs?|erl|cs|zig|)"
    R"(dart|f90|sh|so[.\d]*|dll|dylib|exe|jar|wasm|html|css|json|xml|ya?ml|txt|csv|log|db|sql\w*|pdf))";

/// On bytes, since a text need not be UTF-8.
RE2 compiled(const std::string& expression) { return {expression, RE2::Latin1}; }

/// Where `regex` next matches, or where its first group does that took part.
struct Found {
  std::size_t begin = kNowhere;
  std::size_t end = kNowhere;
  std::size_t group = 0;

  Found(const RE2& regex, const std::string& text, std::size_t from) {
    std::array<re2::StringPiece, 6> groups;
    if (!regex.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(),
                     regex.NumberOfCapturingGroups() + 1))
      return;
    for (std::size_t i = groups.size(); --i > 0;) group = groups[i].data() != nullptr ? i : group;
    begin = static_cast<std::size_t>(groups[group].data() - text.data());
    end = begin + groups[group].size();
  }
};

/// `path` with the alias of its private part; nothing if it is public, or has no directory to speak of.
std::optional<std::string> alias_path(const std::string& path, const Alias& alias) {
  static const RE2 is_public =
      compiled(fmt::format(R"((?:/usr/lib/debug)?(?:/boot|{})(?:/[\w.+@-]+)*)", kPublicRoot));
  static const RE2 in_toolchain = compiled(fmt::format(R"(((?:{})(?:/[\w.+-]+)*)$)", kToolchain));
  static const RE2 mirrors_private =
      compiled("^/usr/lib/debug/(?:[^bul.]|b[^io]|u[^s]|l[^i]|usr/(?:home|local))");
  const std::size_t last = path.find_last_of(kSeparators);
  if (last == kNowhere || path.find_first_not_of("./\\") >= last) return std::nullopt;
  std::string directory = path.substr(0, last + 1);
  std::ranges::replace(directory, '\\', '/');
  const bool goes_up = directory.find("/../") != kNowhere;
  directory = std::filesystem::path(directory).lexically_normal();
  if (directory.size() > 1 && directory.ends_with('/')) directory.pop_back();
  const std::string name = '/' + path.substr(last + 1);
  if (RE2::FullMatch(directory, is_public) && !RE2::PartialMatch(directory, mirrors_private))
    return goes_up ? std::optional(directory + name) : std::nullopt;
  const std::size_t size = std::min(Found(in_toolchain, directory, 0).begin, directory.size());
  return alias(Place::kDirectory, directory.substr(0, size)) + directory.substr(size) + name;
}

/// Rewrites the places in one text, from left to right.
class Mentions {
 public:
  Mentions(const std::string& text, Medium medium, const Alias& alias)
      : text_(text), medium_(medium), alias_(alias) {}

  std::string aliased() && {
    static const RE2 any_start =
        compiled(fmt::format(R"({}|({})(?:$|[\s:)\]>,'"`]))", starts(), kRelativePath));
    for (Found start(any_start, text_, 0); start.begin != kNowhere; start = Found(any_start, text_, done_)) {
      out_.append(text_, done_, start.begin - done_);
      done_ = start.begin;
      if (start.group == kNumberedUrl) {
        out_ += medium_ == Medium::kName ? alias_(Place::kUrl, take(start.end)) : take(start.end);
      } else if (start.group == kUrl) {
        out_ += alias_(Place::kUrl, take(end_of_url()));
      } else if (start.group == kRelative) {
        out_ += medium_ == Medium::kCode ? take(start.end) : aliased_path(take(start.end), true);
      } else {
        replace_path(start);
      }
    }
    return std::move(out_.append(text_, done_));
  }

 private:
  enum Start : std::uint8_t { kNumberedUrl = 1, kRooted, kUrl, kAbsolute, kRelative };

  static std::string starts() {
    return fmt::format(R"((<URL \d+>)|(<dir \d+>|{})|({})|{}({}))", kFileUrlStart, kUrlStart, kBeforePath,
                       kPathStart);
  }

  std::string take(std::size_t end) {
    const std::size_t begin = std::exchange(done_, end);
    return text_.substr(begin, end - begin);
  }

  [[nodiscard]] std::size_t end_of_url() const {
    static const RE2 plain = compiled(R"(^([a-z]+://[^\s?#]*(?: [^\s?#/]*/[^\s?#]*)*)(?:$|\s))");
    const std::string rest = text_.substr(done_);
    std::size_t size =
        medium_ == Medium::kName ? rest.size() : std::min(Found(plain, rest, 0).end, rest.size());
    const std::size_t bracket = done_ > 0 ? std::string_view("([\"'").find(text_[done_ - 1]) : kNowhere;
    if (bracket != kNowhere && rest[size - 1] == std::string_view(")]\"'")[bracket]) --size;
    return done_ + size;
  }

  /// Directories may hold any character, so a path reaches as far as it can: to the last separator before a
  /// line number or the next place.
  void replace_path(const Found& start) {
    static const RE2 next_start = compiled(fmt::format(R"({}|\.\w+(:)\d|::)", starts()));
    static const RE2 last_part = compiled(R"(^(?:[^)\]>,:;"'`\n]|'\w)*)");
    static const RE2 file_name =
        compiled(R"([^\s?#]+\.(?:\w{1,4}|[io]lean|swift|scala|dylib|xhtml|ipynb)\.?)");
    const bool is_alias = text_[start.begin] == '<';
    if (is_alias && text_[start.end] != '/') {
      out_ += medium_ == Medium::kName ? alias_(Place::kDirectory, take(start.end)) : take(start.end);
      return;
    }
    const std::size_t limit = std::min(Found(next_start, text_, start.end).begin, text_.size());
    const std::size_t name = text_.find_last_of(kSeparators, limit - 1) + 1;
    const std::string rest = text_.substr(name, limit - name);
    const std::string part = rest.substr(0, Found(last_part, rest, 0).end);
    const std::string word = part.substr(0, part.find_first_of(" \t"));
    const std::string path = text_.substr(done_, name + word.size() - done_);
    // Without an extension, the last part may well be a home.
    const bool is_file = RE2::FullMatch(word, file_name) || !ends_in_private_directory(path);
    const std::size_t size =
        is_file || medium_ != Medium::kName ? word.size() : part.find_last_not_of(' ') + 1;
    out_ += aliased_path(take(name + size), is_file);
  }

  static bool ends_in_private_directory(const std::string& path) {
    const std::string aliased = alias_file(path, [](Place, const std::string&) { return "\n"; });
    return aliased.starts_with('\n') && std::ranges::count(aliased, '/') <= 1;
  }

  [[nodiscard]] std::string aliased_path(const std::string& path, bool is_file) const {
    if (medium_ == Medium::kName) return is_file ? alias_file(path, alias_) : alias_(Place::kDirectory, path);
    return alias_file(path, unnumbered) == path && !path.starts_with('<') ? path
                                                                          : alias_(Place::kDirectory, path);
  }

  const std::string& text_;
  Medium medium_;
  const Alias& alias_;
  std::string out_;
  std::size_t done_ = 0;
};

std::string spelled(Place kind, std::uint64_t number) {
  return fmt::format("<{} {}>", kLabels.at(static_cast<std::size_t>(kind)), number);
}

/// 0 unless `text` is an alias.
std::uint64_t number_in(Place kind, const std::string& text) {
  static const RE2 alias = compiled(R"(<\w+ (\d{1,9})>)");
  std::uint64_t number = 0;
  return RE2::FullMatch(text, alias, &number) && text == spelled(kind, number) ? number : 0;
}

}  // namespace

bool may_mention_place(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '/' || c == '\\' || c == '%') return true;
    if (c == ':' && !text.substr(at).starts_with("::")) return true;
    if (c == ':') ++at;
    if (c == '<' && (text.substr(at).starts_with("<URL ") || text.substr(at).starts_with("<dir ")))
      return true;
  }
  return false;
}

std::string alias_file(const std::string& file, const Alias& alias) {
  static const RE2 published = compiled(kPublishedFile);
  static const RE2 file_url =
      compiled(R"((?is)file:(?://(?:localhost)?)?([^?#]*/(?:[^?#%/]|%20)*)(?:[?#].*)?)");
  static const RE2 url =
      compiled(fmt::format(R"({}|^(?i:about|blob|data|file|urn):|^<URL \d+>$)", kUrlStart));
  if (!may_mention_place(file) || RE2::FullMatch(file, published)) return file;
  std::string path = file;
  const bool is_path = RE2::FullMatch(file, file_url, &path) && !path.starts_with("//");
  if (!is_path && RE2::PartialMatch(file, url)) return alias(Place::kUrl, file);
  return alias_path(path, alias).value_or(path);
}

std::string alias_places(const std::string& text, Medium medium, const Alias& alias) {
  return Mentions(text, medium, alias).aliased();
}

std::string unnumbered(Place kind, const std::string& /*text*/) {
  return kind == Place::kUrl ? "<URL>" : "<path>";
}

std::string PlaceNumbers::alias(Place kind, const std::string& text) {
  Numbers& numbers = by_kind_.at(static_cast<std::size_t>(kind));
  const auto [given, fresh] = numbers.given.try_emplace(text);
  if (fresh) given->second = number_in(kind, text);
  while (fresh && (given->second == 0 || !numbers.taken.insert(given->second).second))
    given->second = numbers.next++;
  return spelled(kind, given->second);
}

std::string PlaceNumbers::alias_in_marker(Place kind, const std::string& text) {
  constexpr std::uint64_t kFirst = 100'001;
  Numbers& numbers = by_kind_.at(static_cast<std::size_t>(kind));
  if (number_in(kind, text) != 0) return text;
  if (numbers.given.contains(text)) return alias(kind, text);
  return spelled(
      kind,
      numbers.given_in_markers.try_emplace(text, kFirst + numbers.given_in_markers.size()).first->second);
}

}  // namespace profilt
