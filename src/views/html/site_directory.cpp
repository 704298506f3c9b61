#include "views/html/site_directory.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "stream/pipeline.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

/// Ends each page. Escaping keeps a profile's text from spelling it.
std::string signature(const std::string& name) {
  return fmt::format("<!-- profilt report wrote {}, and replaces or removes it on its next run. -->", name);
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Pages had no signature up to version 0.2.0.
bool is_unsigned_page(const std::string& name, std::size_t rank, const std::string& html) {
  static const RE2 head(R"(^<!doctype html>\s+<html lang="en">\s+<head>\s+(?:<meta .*\s+){2})"
                        R"(<title>([^<]*?) · ([^<]*)</title>\s+<style>)");
  std::string file;
  std::string rest;
  if (!RE2::PartialMatch(html, head, &file, &rest)) return false;
  if (name == kIndexPage)
    return rest.ends_with("profilt") && has(html, R"(<script id="data" type="application/json">)");
  RE2::GlobalReplace(&file, R"(&\w+;)", "_");
  return name == page_name(rank, file) && has(html, R"(<p id="hottest">Hottest lines: )");
}

/// The text of the file at `path` if it is a page of a report, and otherwise nothing.
std::string read_own_page(const fs::path& path) {
  static const RE2 ranked(R"((\d+)-[\w.-]*\.html)");
  const std::string name = path.filename();
  std::size_t rank = 0;
  std::error_code ignored;
  if ((name != kIndexPage && !RE2::FullMatch(name, ranked, &rank)) ||
      !fs::is_regular_file(fs::symlink_status(path, ignored)) || access(path.c_str(), R_OK) != 0)
    return "";
  std::string html = read_file(path);
  return has(html, signature(name)) || is_unsigned_page(name, rank, html) ? html : "";
}

}  // namespace

std::string page_name(std::size_t rank, const std::string& path) {
  constexpr std::size_t kMaxLength = 80;
  std::string name = fs::path(path).filename().string().substr(0, kMaxLength);
  const auto is_special = [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; };
  std::replace_if(name.begin(), name.end(), is_special, '_');
  return fmt::format("{}-{}.html", rank, name);
}

std::set<std::string> replace_report(const fs::path& directory, const std::vector<ReportFile>& files,
                                     const OutputGuard& guard, const Audience& audience) {
  std::set<std::string> names;
  for (const ReportFile& file : files) names.insert(file.name);
  // The copy of the input cannot be signed, so the index speaks for it.
  const bool has_original =
      has(read_own_page(directory / kIndexPage), fmt::format(R"(href="{}")", kOriginalText));
  std::set<std::string> own;
  std::set<std::string> others;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, absent)) {
    const std::string name = entry.path().filename();
    const bool is_own = name == kOriginalText ? has_original && fs::is_regular_file(entry.symlink_status())
                                              : !read_own_page(entry).empty();
    if (is_own) own.insert(name);
    if (!is_own && !names.contains(name)) others.insert(name);
  }
  const auto destination = [&](const std::string& name, const Audience& readers) {
    return Destination{.path = directory / name,
                       .audience = readers,
                       .is_own_result = [is_own = own.contains(name)](const std::string&) { return is_own; }};
  };
  for (const std::string& name : own) guard.check(destination(name, {}));
  for (const std::string& name : names) guard.check(destination(name, {}));

  make_directories(directory, audience);
  for (const std::string& name : own) {
    if (!names.contains(name) && unlink((directory / name).c_str()) != 0)
      throw_system_error(directory / name, "remove");
  }
  for (const auto& [name, readers, contents] : files)
    write_file(guard, destination(name, readers),
               contents() + (name == kOriginalText ? "" : signature(name) + '\n'));
  return others;
}

}  // namespace profilt
