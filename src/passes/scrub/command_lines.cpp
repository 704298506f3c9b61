#include "passes/scrub/command_lines.h"

#include <re2/re2.h>

#include <algorithm>

#include "format/recorded.h"
#include "format/threads.h"

namespace profilt {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kBlanks(" \t\r\n\0", 5);
constexpr const char* kUnknownProgram = "<removed>";

/// What recorders call a process in place of its program.
constexpr const char* kTitles[] = {
    "Parent Process",  "Web Content",     "Isolated Web Content", "Isolated Service Worker",
    "Isolated Web Co", "file:// Content", "Privileged Content",   "Privileged Mozilla Content",
    "GPU Process",     "RDD Process",     "Socket Process",       "Utility Process",
    "Python Process",  "Ruby/Vernier"};

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(kBlanks)); }

std::string_view base_name(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

/// "run1: ", or nothing.
std::string label_at(std::string_view name) {
  static const RE2 label(R"(^((?:<dir \d+>)?\S*: ))", RE2::Latin1);
  std::string found;
  RE2::PartialMatch({name.data(), name.size()}, label, &found);
  return found;
}

/// Such as "run.py input.csv", but not "worker 3".
bool has_operands(std::string name) {
  static const RE2 placeholder(R"(<\w+ \d+>)", RE2::Latin1);
  RE2::GlobalReplace(&name, placeholder, "_");
  static const RE2 operand(R"(^\S+: |\s.*(?:[A-Za-z]\.[A-Za-z]|\S[=@]\S|[/\\]\S))", RE2::Latin1);
  return RE2::PartialMatch(name, operand);
}

}  // namespace

CommandLines::CommandLines() : names_(std::begin(kTitles), std::end(kTitles)) {}

void CommandLines::read(const Document& document) {
  for (const Library& library : libraries_of(document)) names_.emplace(base_name(library.name));
  std::set<std::string> threads;
  std::set<std::string> processes;
  for (Row number = 0; number < document.thread_count(); ++number) {
    const Thread thread = document.thread_alone(number);
    const std::string process = process_name_of(thread);
    threads.insert(thread.name);
    processes.insert(process.empty() && thread.is_main && has_operands(thread.name) ? thread.name : process);
    if (has_labels(document)) labels_.insert(label_at(process));
  }
  for (const std::string& name : threads) names_.insert(program_of(name));
  for (const std::string& name : processes) learn(name.substr(size_of_labels(name)));
  learn(product_of(document));
}

void CommandLines::learn(const std::string& name) {
  const std::string program = program_of(name);
  names_.insert(program);
  programs_.insert(program);
  if (program != name) lines_.emplace(name, program);
}

// "sshd: ann@pts/0" looks like a label too. So there must be a merge's word for it, or a known name after it.
std::size_t CommandLines::size_of_labels(const std::string& name) const {
  std::size_t size = 0;
  for (std::string label; !(label = label_at(std::string_view(name).substr(size))).empty();
       size += label.size()) {
    if (!labels_.contains(label) && !names_.contains(program_of(name.substr(size + label.size())))) break;
  }
  return size;
}

/// The longest, since a program's name may hold spaces.
std::string_view CommandLines::known_name_at(std::string_view text) const {
  constexpr std::size_t kLongestFileName = 255;
  for (std::size_t end = text.size(); end != kNowhere && end > 0;
       end = text.rfind(' ', std::min(end - 1, kLongestFileName))) {
    if (names_.contains(text.substr(0, end))) return text.substr(0, end);
  }
  return {};
}

std::string CommandLines::program_of(std::string line) const {
  static const RE2 settings(R"(^\s*(?:(?:env\s+)?\w+=(?:"[^"]*"|'[^']*'|\\.|\S)*(?:\s+|$))*)", RE2::Latin1);
  static const RE2 quoted(R"re(^(?:"([^"]*)"|'([^']*)'))re", RE2::Latin1);
  static const RE2 kernel_thread(R"(\[?\w+/[uR]?[\d-][\w:+-]*\]?)", RE2::Latin1);
  static const RE2 imported_title(R"(\w+(?:,? [\w-]+)? \((?:samples|counts|ms|seconds|bytes)\))",
                                  RE2::Latin1);
  if (line.empty() || RE2::FullMatch(line, imported_title)) return line;
  RE2::Replace(&line, settings, "");
  if (const std::string_view known = known_name_at(line); !known.empty()) return std::string(known);
  std::string word(first_word(line));
  if (std::string other; RE2::PartialMatch(line, quoted, &word, &other))
    return std::string(base_name(word + other));
  if (word.find("://") != kNowhere) return "<URL>";
  if (word.find_first_of("/\\") != kNowhere && !RE2::FullMatch(word, kernel_thread))
    return program_at_path(line);
  if (word.ends_with(':')) word.pop_back();
  return word.empty() ? kUnknownProgram : word;
}

// In "/Users/Ann Lee/run" the first word ends in no program, and in "/opt/python src/run.py" it does.
std::string CommandLines::program_at_path(const std::string& line) const {
  static const RE2 is_program(R"((?i)(?:^\.|bin|build|debug|release|libexec)[/\\][^/\\]+$|\.exe$)",
                              RE2::Latin1);
  static const RE2 before_options(R"(^(\S+(?: [^\s/\\-]\S*)*))", RE2::Latin1);
  std::string path;
  RE2::PartialMatch(line, before_options, &path);
  for (std::size_t end = 0; end < path.size(); ++end) {
    end = std::min(path.find_first_of(kBlanks, end), path.size());
    const std::size_t start = path.find_last_of("/\\", end) + 1;
    const std::string_view rest = std::string_view(path).substr(start);
    if (const std::string_view known = known_name_at(rest); !known.empty()) return std::string(known);
    const bool may_go_on = path.find_first_of("/\\", end) != kNowhere;
    if (RE2::PartialMatch(path.substr(0, end), is_program)) return std::string(first_word(rest));
    if (!may_go_on) return path.find(' ') > start ? std::string(first_word(rest)) : kUnknownProgram;
  }
  return kUnknownProgram;
}

std::string CommandLines::cut_process(const std::string& name) const {
  const std::size_t labels = size_of_labels(name);
  return name.substr(0, labels) + program_of(name.substr(labels));
}

std::string CommandLines::cut_thread(const std::string& name) const {
  static const RE2 is_command(R"(\s--?[A-Za-z]|^[A-Z_]+=\S*\s|^(?:/|[A-Za-z]:\\)\S*[/\\])", RE2::Latin1);
  constexpr std::size_t kLongestOnLinux = 15;
  const bool may_be_cut_short = name.size() >= kLongestOnLinux || name.find(' ') != kNowhere;
  const auto line = lines_.lower_bound(name);
  if (line != lines_.end() && (may_be_cut_short ? line->first.starts_with(name) : line->first == name))
    return line->second;
  std::string cut = name;
  cut_repeats(cut);
  const bool has_arguments = has_operands(cut) && programs_.contains(program_of(cut));
  return has_arguments || RE2::PartialMatch(cut, is_command) ? cut_process(cut) : cut;
}

bool CommandLines::cut_repeats(std::string& text) const {
  // py-spy makes each process a frame.
  static const RE2 process_frame(R"re((?s)([Pp]rocess \d+:)"(.*?)"?)re", RE2::Latin1);
  if (std::string lead, line;
      text.find(":\"") != kNowhere && RE2::FullMatch(text, process_frame, &lead, &line)) {
    lead += '"' + program_of(line) + '"';
    text.swap(lead);
    return text != lead;
  }
  bool any = false;
  for (std::size_t start = 0; !lines_.empty() && start < text.size();) {
    std::string_view rest = std::string_view(text).substr(start);
    const std::size_t space = rest.find(' ');
    if (space == kNowhere) break;
    // The longest line that `rest` starts with is the last one not after it, or else shorter than what they
    // share.
    for (auto line = lines_.upper_bound(rest); line != lines_.begin() && rest.size() > space;
         line = lines_.upper_bound(rest)) {
      const auto& [command, program] = *std::prev(line);
      if (rest.starts_with(command) && command.size() > space) {
        text.replace(start, command.size(), program);
        any = true;
        break;
      }
      rest = {rest.begin(),
              std::mismatch(rest.begin(), rest.end() - 1, command.begin(), command.end()).first};
    }
    start = std::min(text.find_first_of(" /\"'`([", start), text.size()) + 1;
  }
  return any;
}

}  // namespace profilt
