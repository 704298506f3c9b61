#include "passes/scrub/private_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "format/pointers.h"
#include "json/string_filter.h"

namespace profilt {
namespace {

using Names = std::set<std::string>;

// A Windows name may hold spaces, where another separator shows its end.
constexpr const char* kHome =
    R"((?:[A-Za-z]:)?(?:/var|/usr|/export|/mnt/[a-z])?[/\\]+(?:home|Users|Documents and Settings)[/\\]+)"
    R"((?:([^/\\:"<>\n]{1,64})([/\\])|([^/\\:"<>\s,;)']{1,64})))";
constexpr const char* kUrl =
    R"(\b[a-zA-Z][a-zA-Z0-9+.-]*://[^\s<>"]*[^\s<>")]|\bdata:[a-z]+/\S*[^\s)]|\bmailto:[^\s:]\S*|\babout:[\w-]+[?#]\S*)";
constexpr const char* kWholePath = R"((?s)(?:~?/[^/\s]|[A-Za-z]:[/\\]|\\\\\w).*)";
constexpr const char* kPathInText = R"((^|[\s"'=(\[,:])(?:~/|/[^/\s<>]+/|[A-Za-z]:\\)[^\s"')\],]*)";

/// samply's name for a thread that a CPU ran.
constexpr const char* kCpuLabel = R"((?s)(.*)( \(pid: [\d.]+, tid: [\d.]+\)))";

/// These identify nobody, and are common words in any profile.
bool is_generic(std::string_view name) {
  return name.size() < 3 || is_one_of(name, {"root", "user", "admin", "Shared", "Public", "Default",
                                             "localhost", "host", "path", "URL"});
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// A short name counts only as a word, lest "ann" be found in "channel".
std::string any_of_names(const Names& names, bool any_case) {
  std::vector<std::string> choices;
  for (auto name = names.rbegin(); name != names.rend(); ++name) {  // A longer one before its own start.
    if (is_generic(*name)) continue;
    const std::string quoted = fmt::format("(?{}:{})", any_case ? "i" : "", RE2::QuoteMeta(*name));
    choices.push_back(name->size() >= 5 ? quoted : fmt::format(R"((^|[^\pL\pN]){}($|[^\pL\pN]))", quoted));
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
  RE2 home{kHome};
  RE2 url{kUrl};
  RE2 whole_path{kWholePath};
  RE2 path_in_text{kPathInText};
  RE2 cpu_label{kCpuLabel};
  std::optional<RE2> own_home;
  std::optional<RE2> users;
  std::optional<RE2> hosts;
};

PrivateText::PrivateText(const Document& document) : rules_(std::make_unique<Rules>()) { learn(document); }

PrivateText::~PrivateText() = default;

// Most profiles are scrubbed where they were recorded, so this machine's names count too.
void PrivateText::learn(const Document& document) {
  Names users{environment("USER"), environment("LOGNAME")};
  json::StringFilter finder([&](std::string_view, std::string& text) {
    if (text.find_first_of("/\\") == std::string::npos) return false;
    re2::StringPiece rest = text;
    for (std::string inner, last; RE2::FindAndConsume(&rest, rules_->home, &inner, nullptr, &last);)
      users.insert(inner + last);
    return false;
  });
  const SourcePtr json = document.without_stacks();
  const Buffer buffer(1 << 16);
  std::string unused;
  for (std::string_view bytes; !(bytes = json->fill(buffer.span())).empty(); unused.clear())
    finder.feed(bytes, unused);

  std::array<char, 256> own_host{};
  gethostname(own_host.data(), own_host.size() - 1);
  std::string recorded_host;
  RE2::PartialMatch(document.meta()["product"].string(), R"( on ([^\s<]+) \(perf )", &recorded_host);
  Names hosts{own_host.data(), recorded_host};
  for (const std::string& host : Names(hosts)) hosts.insert(host.substr(0, host.find('.')));
  rules_->users.emplace(any_of_names(users, false), RE2::Quiet);
  rules_->hosts.emplace(any_of_names(hosts, true), RE2::Quiet);
  if (!rules_->users->ok())
    throw BadInput("it names too many home directories to scrub; drop its markers first");

  const std::string home = environment("HOME");
  rules_->own_home.emplace(
      R"((^|[^\w./~-])(?:/root)" + (home.size() > 1 ? '|' + RE2::QuoteMeta(home) : "") + R"()(/|$))",
      RE2::Quiet);

  // Firefox gives its processes names with spaces, and no arguments.
  if (document.meta()["appBuildID"].exists() || document.meta()["toolkit"].exists()) return;
  for (Row number = 0; number < document.thread_count(); ++number) {
    const std::string name = document.thread_alone(number).object["processName"].string();
    programs_.insert(name.substr(0, name.find(' ')));
  }
}

std::string PrivateText::numbered(const std::string& text) {
  note(Private::kUrl);
  return fmt::format("<URL {}>", numbers_.try_emplace(text, numbers_.size() + 1).first->second);
}

void PrivateText::scrub_urls(std::string& text, bool keep_apart) {
  re2::StringPiece match;
  for (std::size_t from = 0; rules_->url.Match(text, from, text.size(), RE2::UNANCHORED, &match, 1);) {
    const std::string url(match.data(), match.size());
    from = static_cast<std::size_t>(match.data() - text.data());
    const bool is_firefox = url.starts_with("chrome://") || url.starts_with("resource://");
    const std::string replacement = is_firefox ? url : keep_apart ? numbered(url) : "<URL>";
    if (!is_firefox) note(Private::kUrl);
    text.replace(from, url.size(), replacement);
    from += replacement.size();
  }
}

void PrivateText::cut_arguments(std::string& name) {
  const std::size_t space = name.find(' ');
  if (space == std::string::npos) return;
  const bool has_options = name.find(" -") != std::string::npos && name.find(" - ") == std::string::npos;
  if (!programs_.contains(name.substr(0, space)) && !has_options && name.find(" /") == std::string::npos)
    return;
  name.erase(space);
  note(Private::kArguments);
}

void PrivateText::scrub(std::string& text, Role role) {
  if (std::string name, ids; text.ends_with(')') && RE2::FullMatch(text, rules_->cpu_label, &name, &ids)) {
    cut_arguments(name);
    text = name + ids;
    role = Role::kPlain;
  }
  if (text.find(':') != std::string::npos) scrub_urls(text, role == Role::kPlace || role == Role::kFunction);
  if (text.find_first_of("/\\") != std::string::npos) {
    if (role == Role::kMarker && RE2::FullMatch(text, rules_->whole_path)) {
      text = "<path>";
      note(Private::kPath);
    }
    if (role == Role::kMarker && RE2::GlobalReplace(&text, rules_->path_in_text, R"(\1<path>)") > 0)
      note(Private::kPath);
    if (RE2::GlobalReplace(&text, rules_->home, R"(~\2)") +
            RE2::GlobalReplace(&text, *rules_->own_home, R"(\1~\2)") >
        0)
      note(Private::kHome);
  }
  if (role == Role::kFunction) return;
  if (replace_names(text, *rules_->hosts, "<host>")) note(Private::kHost);
  if (replace_names(text, *rules_->users, "<user>")) note(Private::kUser);
}

}  // namespace profilt
