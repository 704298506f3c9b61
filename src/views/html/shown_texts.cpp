#include "views/html/shown_texts.h"

#include <re2/re2.h>

#include <algorithm>

#include "text/plain_text.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

/// `ending` of `whole`, with one more of its folders; or `whole` if there is none.
std::string lengthened(const std::string& ending, const std::string& whole) {
  if (ending.size() + 2 > whole.size()) return whole;
  const std::size_t slash = whole.rfind('/', whole.size() - ending.size() - 2);
  return whole.substr(slash + 1);
}

}  // namespace

ShownTexts::ShownTexts(TextScrubber& scrubber, const std::vector<std::string>& source_directories)
    : scrubber_(scrubber) {
  for (const std::string& directory : source_directories) roots_.push_back(fs::canonical(directory));
}

fs::path ShownTexts::within_root(const fs::path& path) const {
  for (const fs::path& root : roots_) {
    const auto [in_root, in_path] = std::mismatch(root.begin(), root.end(), path.begin(), path.end());
    if (in_root == root.end() && in_path != path.end()) return path.lexically_relative(root);
  }
  return path;
}

void ShownTexts::place(const std::vector<std::string>& recorded, const std::vector<std::string>& found) {
  const auto whole = [&](std::size_t file) { return found[file].empty() ? recorded[file] : found[file]; };
  for (std::size_t file = 0; file < recorded.size(); ++file) {
    placed_[recorded[file]] = within_root(whole(file));
    std::error_code missing;
    if (!found[file].empty() && fs::path(recorded[file]) != placed_[recorded[file]] &&
        !fs::equivalent(recorded[file], found[file], missing))
      moved_.insert(recorded[file]);
  }

  // Namesakes from two source directories gain folders until they differ.
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    std::map<std::string, std::vector<std::size_t>> namesakes;
    for (std::size_t file = 0; file < recorded.size(); ++file)
      namesakes[placed_[recorded[file]]].push_back(file);
    for (const auto& [shown, files] : namesakes) {
      if (files.size() == 1) continue;
      for (const std::size_t file : files) {
        const bool is_read_twice = std::count(found.begin(), found.end(), whole(file)) > 1;
        const std::string longer = is_read_twice ? recorded[file] : lengthened(shown, whole(file));
        has_grown = has_grown || longer != shown;
        placed_[recorded[file]] = longer;
      }
    }
  }
}

std::string ShownTexts::path(const std::string& recorded) const {
  const std::string normal = normal_path(recorded);
  const auto placed = placed_.find(normal);
  std::string shown = placed != placed_.end() ? placed->second : within_root(normal).string();
  return scrubbed(std::move(shown), TextKind::kFile);
}

std::string ShownTexts::old_path(const std::string& recorded) const {
  return moved_.contains(recorded) ? scrubbed(recorded, TextKind::kFile) : "";
}

std::string ShownTexts::message(std::string text) const {
  // A thread's name may be a command line, which only its kind lets the scrubber see.
  static const RE2 names_thread(R"((?s)(thread |threads [^:]*: )(.*?)( is left out: .*| and \d+ more|))");
  if (std::string lead, name, rest; RE2::FullMatch(text, names_thread, &lead, &name, &rest))
    text = lead + scrubbed(name, TextKind::kThread) + rest;
  if (!scrubber_.options().scrub) {
    text = alias_places(text, Medium::kText, [this](Place kind, const std::string& place) {
      if (kind != Place::kDirectory) return unnumbered(kind, place);
      const fs::path shown = within_root(place);
      return shown.is_relative() ? shown.string() : "…/" + shown.filename().string();
    });
  }
  return scrubbed(std::move(text), TextKind::kFreeText);
}

std::string ShownTexts::scrubbed(std::string text, TextKind kind) const {
  scrubber_.scrub(text, kind);
  return text;
}

}  // namespace profilt
