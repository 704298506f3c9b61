#include "views/source/source_evidence.h"

#include <re2/re2.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "format/pointers.h"
#include "os/file.h"
#include "text/name_parts.h"
#include "text/plain_text.h"

namespace profilt {
namespace {

/// "feed" for `void demo::Hasher<int>::feed(double)::{lambda()#1} [clone .cold]`. Empty for an address.
std::string identifier_of(const std::string& function) {
  static const RE2 last_word(R"(^[^({\[]*\b([A-Za-z_]\w*))", RE2::Latin1);
  static const RE2 qualifier(
      R"(\(anonymous namespace\)|\{impl#\d+\}|\(\*\w+\)|\.(?:isra|part|constprop|cold).*)", RE2::Latin1);
  std::string name = replace_template_arguments(function, "");
  RE2::GlobalReplace(&name, qualifier, "");
  std::string word;
  RE2::PartialMatch(name, last_word, &word);
  return word.starts_with("fun_") ? "" : word;
}

bool has_word(std::string_view text, const std::string& word) {
  const auto is_letter_at = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  std::size_t at = text.find(word);
  while (at != std::string_view::npos && (is_letter_at(at - 1) || is_letter_at(at + word.size())))
    at = text.find(word, at + 1);
  return at != std::string_view::npos;
}

}  // namespace

FunctionsByFile functions_by_file(const Model& model) {
  std::vector<std::uint32_t> last_lines(model.functions.size());
  for (const Model::Frame& frame : model.frames)
    last_lines[frame.function] = std::max(last_lines[frame.function], frame.line);
  std::map<std::string, std::vector<std::size_t>>
      as_recorded;  // Normalising each function's path would be slow.
  for (std::size_t i = 0; i < model.functions.size(); ++i) as_recorded[model.functions[i].file].push_back(i);
  as_recorded.erase("");

  FunctionsByFile files;
  for (const auto& [path, functions] : as_recorded) {
    FileFunctions& names = files[normal_path(path)];
    for (const std::size_t i : functions) {
      std::uint32_t& line = names[identifier_of(model.functions[i].name)];
      line = std::max(line, last_lines[i]);
    }
    names.erase("");
  }
  return files;
}

Agreement compare_with_source(const FileFunctions& functions, const std::string& path) {
  constexpr std::uintmax_t kLargest = 64'000'000;
  std::error_code unreadable;
  if (functions.empty() || std::filesystem::file_size(path, unreadable) > kLargest ||
      access(path.c_str(), R_OK) != 0)
    return {};
  const std::string text = read_file(path);
  const std::size_t lines = split_lines(text).size();
  std::size_t found = 0;
  Agreement agreement;
  for (const auto& [name, last_line] : functions) {
    if (last_line > lines || !has_word(text, name)) continue;
    ++found;
    if (!is_one_of(name, {"main", "new", "init", "__init__", "run", "drop", "default", "fmt", "operator"}))
      ++agreement.telling_names;
  }
  agreement.has_most = 2 * found > functions.size();
  return agreement;
}

bool was_changed_since(double recorded_ms, const Input& source) {
  return recorded_ms > 0 && static_cast<double>(modified(source.status()).tv_sec) * 1e3 > recorded_ms;
}

}  // namespace profilt
