#include "views/html/site.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "json/spelling.h"
#include "stream/input.h"
#include "text/plain_text.h"
#include "views/html/pages.h"
#include "views/html/site_directory.h"
#include "views/source/source_finder.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

SitePlan plan_site(const Model& model, const SiteOptions& options, TextScrubber& scrubber) {
  SitePlan site{.model = model,
                .options = options,
                .texts = ShownTexts(scrubber, options.source_directories),
                .frame_costs = count_frames(model),
                .files = count_lines(model)};
  site.pages.resize(site.files.size());
  for (const SourceFile& file : site.files) {
    for (const SourceFile::Line& line : file.lines)
      site.hottest_line = std::max(site.hottest_line, std::abs(line.cost.self));
  }
  return site;
}

/// The path of each file's source, or "".
std::vector<std::string> place_sources(SitePlan& site) {
  FunctionsByFile functions = functions_by_file(site.model);
  for (const SourceFile& file : site.files) functions.try_emplace(file.path);
  const std::map<std::string, std::string> sources = find_sources(functions, site.options.source_directories);
  std::vector<std::string> recorded;
  std::vector<std::string> found;
  for (const SourceFile& file : site.files) {
    recorded.push_back(file.path);
    found.push_back(file.is_verified() ? file.path : sources.at(file.path));
  }
  site.texts.place(recorded, found);
  return found;
}

std::optional<SourceText> read_source(const std::string& path, double recorded_ms, const Audience& audience,
                                      std::vector<std::string>& notes) {
  if (path.empty()) return std::nullopt;
  try {
    Input input(path);
    const bool is_newer = was_changed_since(recorded_ms, input);
    if (is_newer) {
      notes.push_back(fs::proximate(path).string() +
                      " was changed after the recording, so its lines may have moved");
    }
    return SourceText{input.contents(), is_newer, audience.with(input)};
  } catch (const Error& error) {
    notes.emplace_back(error.what());
    return std::nullopt;
  }
}

/// Decides which files get a page, and returns the source of each.
std::vector<std::optional<SourceText>> plan_source_pages(SitePlan& site, std::vector<std::string>& notes) {
  const SiteOptions& options = site.options;
  const std::vector<std::string> found = place_sources(site);
  std::vector<std::optional<SourceText>> sources(site.files.size());
  std::vector<std::string> missing;
  std::size_t sought = 0;
  std::size_t written = 0;
  for (std::size_t i = 0; i < site.files.size() && written < options.max_pages; ++i) {
    const SourceFile& file = site.files[i];
    const bool is_named = any_found_in(options.files, file.path);
    if (!is_named && !options.files.empty()) continue;
    ++sought;
    if (found[i].empty()) missing.push_back(file.path);
    sources[i] =
        read_source(found[i], file.is_verified() ? 0 : site.model.start_time_ms, options.audience, notes);
    const auto is_outdated = [&](const SourceFile::Line& line) {
      return site.model.functions[line.function].is_outdated;
    };
    if (sources[i] && sources[i]->is_newer && std::ranges::any_of(file.lines, is_outdated)) {
      notes.back() += ", and it is not shown";  // Its build has changed too.
      sources[i].reset();
    }
    if (!sources[i] && !is_named) continue;
    site.pages[i] = page_name(i + 1, site.texts.path(file.path));
    ++written;
  }
  if (sought == 0 && !options.files.empty()) notes.emplace_back("No source file matches --files");
  if (!missing.empty()) {
    notes.push_back(
        fmt::format("{} of {} sources not found, such as {}; give their directory with --source-dir",
                    missing.size(), sought, missing.front()));
  }
  return sources;
}

/// A text file has only a byte-order mark to tell a browser that it is UTF-8.
std::string readable_copy(std::string_view text) {
  const bool is_ascii = std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; });
  if (is_ascii) return std::string(text);
  return std::string(json::kByteOrderMark) + valid_utf8(json::without_byte_order_mark(text));
}

}  // namespace

Costs count_frames(const Model& model) {
  std::vector<Key> frames(model.frames.size());
  std::iota(frames.begin(), frames.end(), 0);
  return count_keys(model, frames, frames.size());
}

void write_site(const Model& model, const SiteOptions& options, TextScrubber& scrubber,
                std::vector<std::string>& notes) {
  SitePlan site = plan_site(model, options, scrubber);
  const std::vector<std::optional<SourceText>> sources = plan_source_pages(site, notes);
  site.has_original = options.original && !scrubber.options().any();
  if (options.original && !site.has_original)
    notes.emplace_back("The report has no copy of the input, which may hold any text");

  std::vector<ReportFile> files;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (site.pages[i].empty()) continue;
    files.push_back({site.pages[i], sources[i] ? sources[i]->audience : options.audience,
                     [&, i] { return source_page(site, site.files[i], sources[i]); }});
  }
  // After the pages that it links to, but before the copy, which nothing else marks as a report's.
  files.push_back({kIndexPage, options.audience, [&] { return index_page(site); }});
  if (site.has_original)
    files.push_back({kOriginalText, options.audience, [&] { return readable_copy(*options.original); }});
  const std::set<std::string> others =
      replace_report(options.directory, files, *options.guard, options.audience);
  if (scrubber.options().scrub &&
      std::ranges::any_of(sources, [](const auto& source) { return source.has_value(); }))
    notes.emplace_back("The report holds source files, less their paths and URLs; --files 0 leaves them out");
  if (scrubber.options().any() && !others.empty()) {
    notes.push_back(fmt::format("{} holds other files, such as {}, which are not scrubbed", options.directory,
                                *others.begin()));
  }
}

}  // namespace profilt
