#include "views/html/site.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "json/spelling.h"
#include "model/lines.h"
#include "model/load.h"
#include "stream/pipeline.h"
#include "views/html/pages.h"
#include "views/html/source_finder.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIndex = "index.html";

/// The rank keeps namesakes apart, and the rest needs no escaping in a file name, a URL or an attribute.
std::string page_name(std::size_t rank, const std::string& path) {
  constexpr std::size_t kMaxLength = 80;
  std::string name = fs::path(path).filename().string().substr(0, kMaxLength);
  const auto is_special = [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; };
  std::replace_if(name.begin(), name.end(), is_special, '_');
  return fmt::format("{}-{}.html", rank, name);
}

SitePlan plan_site(const Model& model, const SiteOptions& options, TextScrubber& scrubber) {
  const CallTree tree(model);
  std::vector<Key> frames(model.frames.size());
  std::iota(frames.begin(), frames.end(), 0);
  SitePlan site{.model = model,
                .options = options,
                .texts = ShownTexts(scrubber, options.source_directories),
                .frame_costs = tree.count(frames, frames.size()),
                .files = count_lines(tree)};
  site.pages.resize(site.files.size());
  for (const SourceFile& file : site.files) {
    for (const SourceFile::Line& line : file.lines)
      site.hottest_line = std::max(site.hottest_line, std::abs(line.cost.self));
  }
  return site;
}

void write_page(const SitePlan& site, const std::string& name, std::string_view contents,
                const Audience& audience) {
  const fs::path path = fs::path(site.options.directory) / name;
  std::error_code missing;
  if (fs::is_symlink(path, missing)) fs::remove(path);  // It could lead out of the directory.
  write_file(*site.options.guard, {path, audience}, contents);
}

/// The path of each file's source, or "".
std::vector<std::string> place_sources(SitePlan& site) {
  std::vector<std::string> recorded;
  recorded.reserve(site.files.size());
  for (const SourceFile& file : site.files) recorded.push_back(file.path);
  std::vector<std::string> found = find_sources(recorded, site.options.source_directories);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (site.files[i].is_verified()) found[i] = recorded[i];
  }
  site.texts.place(recorded, found);
  return found;
}

std::optional<SourceText> read_source(const std::string& path, double recorded_ms, const Audience& audience,
                                      std::vector<std::string>& notes) {
  if (path.empty()) return std::nullopt;
  try {
    Input input(path);
    const bool is_newer =
        recorded_ms > 0 && static_cast<double>(modified(input.status()).tv_sec) * 1e3 > recorded_ms;
    if (is_newer) {
      notes.push_back(fs::proximate(path).string() +
                      " was changed after the recording, so its lines may have moved");
    }
    return SourceText{read_contents(input), is_newer, audience.with(input)};
  } catch (const Error& error) {
    notes.emplace_back(error.what());
    return std::nullopt;
  }
}

void write_source_pages(SitePlan& site, std::vector<std::string>& notes) {
  const SiteOptions& options = site.options;
  const std::vector<std::string> found = place_sources(site);
  std::vector<std::string> missing;
  std::size_t sought = 0;
  std::size_t written = 0;
  for (std::size_t i = 0; i < site.files.size() && written < options.max_pages; ++i) {
    const SourceFile& file = site.files[i];
    const bool is_named = any_found_in(options.files, file.path);
    if (!is_named && !options.files.empty()) continue;
    ++sought;
    if (found[i].empty()) missing.push_back(file.path);
    const std::optional<SourceText> source =
        read_source(found[i], file.is_verified() ? 0 : site.model.start_time_ms, options.audience, notes);
    if (!source && !is_named) continue;
    site.pages[i] = page_name(i + 1, site.texts.path(file.path));
    write_page(site, site.pages[i], source_page(site, file, source),
               source ? source->audience : options.audience);
    ++written;
  }
  if (sought == 0 && !options.files.empty()) notes.emplace_back("No source file matches --files");
  if (!missing.empty()) {
    notes.push_back(
        fmt::format("{} of {} sources not found, such as {}; give their directory with --source-dir",
                    missing.size(), sought, missing.front()));
  }
}

/// A text file has only a byte-order mark to tell a browser that it is UTF-8.
std::string readable_copy(std::string_view text) {
  const bool is_ascii = std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; });
  if (is_ascii) return std::string(text);
  return std::string(json::kByteOrderMark) + valid_utf8(json::without_byte_order_mark(text));
}

void write_original(SitePlan& site, const TextScrubber& scrubber, std::vector<std::string>& notes) {
  if (!site.options.original) return;
  if (scrubber.redacts()) {
    notes.emplace_back(
        "The report has no copy of the input, which may spell names in ways that --redact misses");
    return;
  }
  std::string scrubbed;
  if (scrubber.is_active()) {
    for (const std::string_view line : split_lines(*site.options.original))
      scrubbed += site.texts.plain(valid_utf8(line)) + '\n';
  }
  site.original = "original.txt";
  write_page(site, site.original, readable_copy(scrubber.is_active() ? scrubbed : *site.options.original),
             site.options.audience);
}

/// They would be published with the report.
void warn_of_other_files(const SitePlan& site, std::vector<std::string>& notes) {
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(site.options.directory, unreadable)) {
    const std::string name = entry.path().filename();
    if (name == kIndex || name == site.original || std::count(site.pages.begin(), site.pages.end(), name) > 0)
      continue;
    notes.push_back(fmt::format("{} holds other files, such as {}, which are not scrubbed",
                                site.options.directory, name));
    return;
  }
}

}  // namespace

void write_site(const Model& model, const SiteOptions& options, TextScrubber& scrubber,
                std::vector<std::string>& notes) {
  make_directories(options.directory, options.audience);
  SitePlan site = plan_site(model, options, scrubber);
  write_source_pages(site, notes);
  write_original(site, scrubber, notes);
  write_page(site, kIndex, index_page(site), options.audience);  // Last, so that its links all work.
  if (scrubber.is_active()) warn_of_other_files(site, notes);
}

}  // namespace profilt
