#include "views/html/site.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>

#include "model/load.h"
#include "stream/pipeline.h"
#include "views/html/pages.h"
#include "views/html/source_finder.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

/// The rank keeps namesakes apart, and the rest needs no escaping in a file name, a URL or an attribute.
std::string page_name(std::size_t rank, const std::string& path) {
  constexpr std::size_t kMaxLength = 80;
  std::string name = fs::path(path).filename().string().substr(0, kMaxLength);
  const auto is_special = [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; };
  std::replace_if(name.begin(), name.end(), is_special, '_');
  return fmt::format("{}-{}.html", rank, name);
}

Site plan_site(const CallTree& tree, const SiteOptions& options) {
  Site site{.tree = tree,
            .title = options.title,
            .filters = options.filters,
            .original = options.original ? "original.txt" : "",
            .ranking = rank_functions(reading_of(tree.model())),
            .files = count_lines(tree)};
  std::size_t pages = 0;
  for (const SourceFile& file : site.files) {
    const bool wanted =
        pages < options.max_pages && (options.files.empty() || any_found_in(options.files, file.path));
    site.pages.push_back(wanted ? page_name(site.pages.size() + 1, file.path) : "");
    pages += wanted ? 1 : 0;
    for (const SourceFile::Line& line : file.lines) {
      site.hottest_line = std::max(site.hottest_line, std::abs(line.cost.self));
    }
  }
  return site;
}

void write_page(const std::string& directory, const std::string& name, std::string_view contents) {
  const fs::path path = fs::path(directory) / name;
  std::error_code missing;
  if (fs::is_symlink(path, missing)) fs::remove(path);  // It could lead out of the directory.
  write_file(path, contents);
}

std::optional<SourceText> read_source(const std::string& path, double recorded_ms,
                                      std::vector<std::string>& notes) {
  if (path.empty()) return std::nullopt;
  try {
    Input input(path);
    return SourceText{fs::proximate(path), read_contents(input),
                      static_cast<double>(modified(input.status()).tv_sec) * 1e3 > recorded_ms};
  } catch (const Error& error) {
    notes.emplace_back(error.what());
    return std::nullopt;
  }
}

void write_source_pages(const Site& site, const SiteOptions& options, std::vector<std::string>& notes) {
  std::vector<std::string> recorded;
  recorded.reserve(site.files.size());
  for (const SourceFile& file : site.files) recorded.push_back(file.path);
  std::vector<std::string> found = find_sources(recorded, options.source_directories);
  const double start = site.tree.model().start_time_ms;

  std::vector<std::string> missing;
  std::size_t pages = 0;
  for (std::size_t i = 0; i < site.files.size(); ++i) {
    if (site.pages[i].empty()) continue;
    ++pages;
    const bool is_verified = site.files[i].is_verified();
    if (is_verified) found[i] = recorded[i];
    if (found[i].empty()) missing.push_back(recorded[i]);
    const std::optional<SourceText> source =
        read_source(found[i], is_verified || start <= 0 ? HUGE_VAL : start, notes);
    if (source && source->is_newer)
      notes.push_back(source->path + " was changed after the recording, so its lines may have moved");
    write_page(options.directory, site.pages[i], source_page(site, site.files[i], source));
  }
  if (pages == 0 && !options.files.empty()) notes.emplace_back("No source file matches --files");
  if (!missing.empty()) {
    notes.push_back(
        fmt::format("{} of {} sources not found, such as {}; give their directory with --source-dir",
                    missing.size(), pages, missing.front()));
  }
}

}  // namespace

void write_site(const Model& model, const SiteOptions& options, std::vector<std::string>& notes) {
  std::error_code error;
  fs::create_directories(options.directory, error);
  if (error)
    throw Error(options.directory + ": cannot create the directory: " + error.message() +
                "; give another -o");

  const CallTree tree(model);
  const Site site = plan_site(tree, options);
  write_source_pages(site, options, notes);
  if (options.original) write_page(options.directory, site.original, *options.original);
  write_page(options.directory, "index.html", index_page(site));  // Last, so that its links all work.
}

}  // namespace profilt
