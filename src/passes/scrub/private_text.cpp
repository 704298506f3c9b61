#include "passes/scrub/private_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "format/pointers.h"
#include "json/string_filter.h"
#include "os/process.h"

namespace profilt {
namespace {

using Names = std::set<std::string>;

// A Windows name may hold spaces, where another separator shows its end. Some sites sort homes by initial.
const std::string kBelowRoot =
    R"([/\\]+(?:home[s\d]?|Users|Documents and Settings|(?:run/)?media)[/\\]+(?:[a-z]/)?)"
    R"((?:([^/\\:"<>\n]{1,64})([/\\])|([^/\\:"<>\s,;)']{1,64})))";
const std::string kPathStart = R"((^|[^\w./\\~-]|\s-[A-Za-z]|\.\.|\\\\\?\\))";

/// Deeper in a path, "home" and "Users" are as likely to be a project's folders.
const std::string kHome =
    kPathStart +
    R"((?:[A-Za-z]:|/(?:mnt|cygdrive)/[a-z]|/var|/usr|/export|/nfs|/net|/mnt|/data|/System/Volumes/Data)?)" +
    kBelowRoot;

/// A library is in no project's sources, so its path is trusted further.
const std::string kHomeOfLibrary =
    R"((?:[/\\](?i:home[s\d]?|users?)|^/u)[/\\]+(?:[a-z]/)?([^/\\]{1,64})[/\\])";

constexpr const char* kHost = R"( on (?:([^\s<]+) \(perf |([a-z][a-z\d.-]*)$))";
constexpr const char* kUrl = R"((?s)^data:[\w/+;=.-]*,.*|\b[a-zA-Z][a-zA-Z0-9+.-]*://[^\s<>"]*[^\s<>")]|)"
                             R"(\bdata:[a-z]+/\S*[^\s)]|\bmailto:[^\s:]\S*|\babout:[\w-]+[?#]\S*)";
constexpr const char* kWholePath = R"((?s)(?:~?/[^/\s]|//[^/\s]+/|[A-Za-z]:[/\\]|~\\|\\\\\w).*)";

/// It goes on over spaces for as long as more folders follow.
constexpr const char* kPathInText =
    R"((^|[\s"'`=(\[,:]|\s-[A-Za-z])(?:~[/\\]|/[^/\s<>]+/|[A-Za-z]:[/\\]|\\\\\w)[^\s"'`)\],]*)"
    R"((?:(?: [\w.][\w.-]*){1,3}[/\\][^\s"'`)\],]*)*)";

/// samply's name for a thread that a CPU ran.
constexpr const char* kCpuLabel = R"((?s)(.*)( \(pid: [\d.]+, tid: [\d.]+\)))";

const RE2& home_expression() {
  static const RE2 expression(kHome);
  return expression;
}

/// These identify nobody, and are common words in any profile.
bool is_generic(std::string_view name) {
  return name.size() < 2 || name.find_first_not_of("0123456789-") == std::string_view::npos ||
         is_one_of(name, {"root", "user", "admin", "Shared", "Public", "Default", "localhost", "host", "path",
                          "URL"});
}

/// A short name counts only as a word, lest "ann" be found in "channel".
std::string any_of_names(const Names& names) {
  std::vector<std::string> choices;
  for (auto name = names.rbegin(); name != names.rend(); ++name) {  // A longer one before its own start.
    if (is_generic(*name)) continue;
    const std::string quoted = fmt::format("(?i:{})", RE2::QuoteMeta(*name));
    choices.push_back(name->size() >= 5 ? quoted : fmt::format(R"((^|\PL){}($|\PL))", quoted));
  }
  return choices.empty() ? R"([^\x00-\x{10ffff}])" : fmt::format("{}", fmt::join(choices, "|"));
}

/// Replaces each match, but for what its groups hold: the characters around a word.
bool replace_names(std::string& text, const RE2& names, std::string_view replacement) {
  std::vector<re2::StringPiece> groups(static_cast<std::size_t>(names.NumberOfCapturingGroups()) + 1);
  std::string out;
  std::size_t done = 0;
  while (
      names.Match(text, done, text.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size()))) {
    const auto before = std::find_if(groups.begin() + 1, groups.end(),
                                     [](const auto& group) { return group.data() != nullptr; });
    const bool word = before != groups.end();
    const auto start = static_cast<std::size_t>(groups.front().data() - text.data());
    out.append(text, done, start + (word ? before[0].size() : 0) - done).append(replacement);
    done = start + groups.front().size() - (word ? before[1].size() : 0);
  }
  if (done > 0) text = out.append(text, done);
  return done > 0;
}

}  // namespace

struct PrivateText::Rules {
  RE2 url{kUrl};
  RE2 whole_path{kWholePath};
  RE2 path_in_text{kPathInText};
  RE2 path_in_function{R"((?:^|[\s('"])/[^\s]*)"};
  RE2 cpu_label{kCpuLabel};
  std::optional<RE2> own_home;
  std::optional<RE2> users;
  std::optional<RE2> hosts;
};

Clues::Clues() : users{environment("USER"), environment("LOGNAME")} {
  std::array<char, 256> own_host{};
  gethostname(own_host.data(), own_host.size() - 1);
  hosts.insert(own_host.data());
}

void Clues::read_homes(std::string_view text) {
  if (text.find_first_of("/\\") == std::string::npos) return;
  std::string first;
  std::string second;
  for (re2::StringPiece rest(text.data(), text.size());
       RE2::FindAndConsume(&rest, home_expression(), nullptr, &first, nullptr, &second);)
    users.insert(first + second);
}

void Clues::read(const Document& document) {
  const RE2 host(kHost);
  json::StringFilter finder([&](std::string_view key, std::string& text) {
    std::string first;
    std::string second;
    // A merge keeps its inputs' products as values in `meta.extra`.
    if ((key == "product" || key == "value") && RE2::PartialMatch(text, host, &first, &second) &&
        (key == "product" || !first.empty()))
      hosts.insert(first + second);
    read_homes(text);
    return false;
  });
  const SourcePtr json = document.without_stacks();
  const Buffer buffer(1 << 16);
  std::string unused;
  for (std::string_view bytes; !(bytes = json->fill(buffer.span())).empty(); unused.clear())
    finder.feed(bytes, unused);

  const RE2 home_of_library(kHomeOfLibrary);
  for (const json::Value lib : document.root()["libs"].children()) {
    for (const char* key : {"path", "debugPath"}) {
      if (std::string user; RE2::PartialMatch(lib[key].string(), home_of_library, &user)) users.insert(user);
    }
  }
  commands.read(document);
}

PrivateText::~PrivateText() = default;

PrivateText::PrivateText(Clues clues)
    : rules_(std::make_unique<Rules>()), commands_(std::move(clues.commands)) {
  for (const std::string& host : Names(clues.hosts)) clues.hosts.insert(host.substr(0, host.find('.')));
  rules_->users.emplace(any_of_names(clues.users), RE2::Quiet);
  rules_->hosts.emplace(any_of_names(clues.hosts), RE2::Quiet);
  if (!rules_->users->ok())
    throw BadInput("it names too many home directories to scrub; drop its markers first");

  const std::string home = environment("HOME");
  rules_->own_home.emplace(
      R"((^|[^\w./~-])(?:/root)" + (home.size() > 1 ? '|' + RE2::QuoteMeta(home) : "") + R"()(/|$))",
      RE2::Quiet);
}

std::string PrivateText::numbered(const std::string& text) {
  note(Private::kUrl);
  return fmt::format("<URL {}>", numbers_.try_emplace(text, numbers_.size() + 1).first->second);
}

void PrivateText::scrub_urls(std::string& text, bool keep_apart) {
  re2::StringPiece match;
  std::string scrubbed;
  std::size_t done = 0;
  while (rules_->url.Match(text, done, text.size(), RE2::UNANCHORED, &match, 1)) {
    const std::string url(match.data(), match.size());
    const auto start = static_cast<std::size_t>(match.data() - text.data());
    const bool is_firefox = (url.starts_with("chrome://") || url.starts_with("resource://")) &&
                            url.find('?') == std::string::npos;
    if (!is_firefox) note(Private::kUrl);
    scrubbed.append(text, done, start - done).append(is_firefox ? url : keep_apart ? numbered(url) : "<URL>");
    done = start + url.size();
  }
  if (done > 0) text = scrubbed.append(text, done);
}

void PrivateText::cut_arguments(std::string& name) {
  if (commands_.cut_name(name)) note(Private::kArguments);
}

void PrivateText::scrub_paths(std::string& text, Role role) {
  const int homes = RE2::GlobalReplace(&text, home_expression(), R"(\1~\3)") +
                    RE2::GlobalReplace(&text, *rules_->own_home, R"(\1~\2)");
  if (homes > 0) note(Private::kHome);
  if (role != Role::kMarker) return;
  const bool whole = RE2::FullMatch(text, rules_->whole_path);
  if (whole) text = "<path>";
  if (whole || RE2::GlobalReplace(&text, rules_->path_in_text, R"(\1<path>)") > 0) note(Private::kPath);
}

void PrivateText::scrub_names(std::string& text) {
  if (replace_names(text, *rules_->hosts, "<host>")) note(Private::kHost);
  if (replace_names(text, *rules_->users, "<user>")) note(Private::kUser);
}

void PrivateText::scrub(std::string& text, Role role) {
  if (std::string name, ids; text.ends_with(')') && RE2::FullMatch(text, rules_->cpu_label, &name, &ids)) {
    cut_arguments(name);
    text = name + ids;
    role = Role::kPlain;
  }
  if (role != Role::kFunction && commands_.cut_known(text)) note(Private::kArguments);
  if (text.find(':') != std::string::npos) scrub_urls(text, role == Role::kPlace || role == Role::kFunction);
  const bool has_path = text.find_first_of("/\\") != std::string::npos;
  if (has_path) scrub_paths(text, role);
  if (role != Role::kFunction) return scrub_names(text);

  // As in "{lambda at /scratch/ann/a.cpp:3}".
  re2::StringPiece match;
  if (!has_path || !rules_->path_in_function.Match(text, 0, text.size(), RE2::UNANCHORED, &match, 1)) return;
  std::string path(match.data(), match.size());
  scrub_names(path);
  text.replace(static_cast<std::size_t>(match.data() - text.data()), match.size(), path);
}

}  // namespace profilt
