#include <filesystem>
#include <map>

#include "passes/theorems/lean_trace.h"
#include "passes/theorems/span_text.h"
#include "symbols/lean/declaration_scan.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

std::string source_of(const std::string& module, const std::vector<std::string>& places) {
  std::string relative;
  for (std::string_view part : lean::components_of(module)) {
    if (part.starts_with("«") && part.ends_with("»")) part = part.substr(2, part.size() - 4);
    if (part.empty() || part == ".." || part.find('/') != std::string_view::npos) return "";
    relative.append(relative.empty() ? "" : "/").append(part);
  }
  std::error_code missing;
  for (const fs::path place : places) {
    for (const fs::path& file : {place, place / (relative + ".lean")}) {
      if (fs::is_regular_file(file, missing)) return fs::absolute(file).lexically_normal();
    }
  }
  return "";
}

/// A key that is added twice has no line.
class UniqueLines {
 public:
  void add(const std::string& key, std::uint32_t line) {
    if (const auto [entry, added] = lines_.try_emplace(key, line); !added) entry->second = 0;
  }

  [[nodiscard]] std::uint32_t of(const std::string& key) const {
    const auto found = lines_.find(key);
    return found == lines_.end() ? 0 : found->second;
  }

  /// Of the only key that starts so.
  [[nodiscard]] std::uint32_t of_start(const std::string& start) const {
    const auto fits = [&](auto entry) { return entry != lines_.end() && entry->first.starts_with(start); };
    const auto first = lines_.lower_bound(start);
    return !start.empty() && fits(first) && !fits(std::next(first)) ? first->second : 0;
  }

 private:
  std::map<std::string, std::uint32_t> lines_;
};

}  // namespace

void place_theorems(LeanTrace& trace, const std::vector<std::string>& places) {
  constexpr std::size_t kTelling = 100;  // Further on, a comment or another spelling is ever more likely.
  trace.file = source_of(trace.module, places);
  if (trace.file.empty()) return;
  const std::string source = Input(trace.file).contents();
  UniqueLines by_name;
  UniqueLines by_text;
  for (const lean::WrittenDeclaration& written : lean::scan_declarations(source)) {
    if (!written.name.empty()) by_name.add(written.name, written.line);
    by_text.add(without_spaces(written.text, kTelling), written.line);
  }
  for (LeanTrace::Label& label : trace.labels) {
    if (label.parent != kNone) continue;
    label.line = by_name.of(label.name);
    if (label.line == 0) label.line = by_text.of_start(without_spaces(label.source, kTelling));
  }
}

}  // namespace profilt
