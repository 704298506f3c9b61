#include "symbols/local_samply.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "json/spelling.h"
#include "os/file.h"
#include "os/process.h"
#include "stream/pipeline.h"
#include "symbols/server.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

/// The value of `symbolServer` in the viewer's URL, once samply has printed the whole line.
std::string announced_url(const std::string& log) {
  constexpr std::string_view kKey = "symbolServer=";
  const std::size_t key = log.find(kKey);
  const std::size_t end = log.find_first_of("& \n\x1b", key);
  std::string url;
  if (end == std::string::npos) return url;
  for (std::size_t at = key + kKey.size(); at < end; ++at) {
    const bool escape = log[at] == '%';
    url += escape ? static_cast<char>(std::strtol(log.substr(at + 1, 2).c_str(), nullptr, 16)) : log[at];
    at += escape ? 2 : 0;
  }
  return url;
}

/// The library as an element of a profile's `libs`, with its binary at `path`.
std::string describe(const Library& library, const std::string& path) {
  return fmt::format(R"({{"name":{},"path":{},"debugName":{},"debugPath":{},"breakpadId":{},"codeId":{}}})",
                     json::quoted(library.name), json::quoted(path), json::quoted(library.debug_name),
                     json::quoted(library.debug_path == library.path ? path : library.debug_path),
                     json::quoted(library.breakpad_id),
                     library.code_id.empty() ? "null" : json::quoted(library.code_id));
}

/// Empty unless the library's PDB is here.
std::string lone_pdb_problem(const Library& library, const std::vector<std::string>& directories) {
  if (!library.debug_name.ends_with(".pdb")) return "";
  std::vector<std::string> places{library.debug_path};
  for (const fs::path directory : directories)
    places.push_back(directory / fs::path(library.debug_name).filename());
  const auto pdb = std::find_if(places.begin(), places.end(), is_file);
  if (pdb == places.end()) return "";
  return fmt::format(
      "{} is a PDB, which is read only together with its program; put {} in the same --symbol-dir", *pdb,
      library.name);
}

}  // namespace

/// samply finds binaries through a profile's `libs`, and cannot read every container. So it gets only those.
class LocalSamply::Instance {
 public:
  explicit Instance(std::string libs) : libs_(std::move(libs)) {
    const std::string profile = scratch_ / "libraries.json";
    const std::string log = scratch_ / "log";
    write_file(OutputGuard(), {profile}, R"({"threads":[],"libs":[)" + libs_ + "]}");
    // Without these variables samply downloads nothing.
    samply_.emplace(std::vector<std::string>{"samply", "load", "--no-open", profile},
                    ProcessOptions{log, {"_NT_SYMBOL_PATH", "SAMPLY_USE_DEBUGINFOD", "DEBUGINFOD_URLS"}});
    for (int attempt = 0; attempt < 2000 && !server_ && samply_->running(); ++attempt) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      const std::string url = announced_url(read_file(log));
      if (url.starts_with("http://127.0.0.1:")) server_.emplace(url);
    }
  }

  [[nodiscard]] bool knows(const std::string& lib) const { return libs_.find(lib) != std::string::npos; }

  SourceReport resolve(Lookup& lookup) {
    if (server_) return server_->resolve(lookup);
    return {"", "'samply load' did not start a symbol server; try it by hand, and pass its URL to --server"};
  }

 private:
  std::string libs_;
  ScratchDirectory scratch_;
  std::optional<Process> samply_;
  std::optional<SymbolServer> server_;
};

SourceReport LocalSamply::resolve(Lookup& lookup, const Lookups& all) {
  const std::string path = locate(lookup.library);
  if (path.empty()) return {"", lone_pdb_problem(lookup.library, directories_)};
  if (path == lookup.library.path && lookup.library.code_id.empty()) check_not_newer(path, lookup);
  if (!can_run("samply"))
    return {"", std::string("only samply can read this kind of binary; ") + kInstallSamply};
  SourceReport report = instance_for(lookup.library, all)->resolve(lookup);
  if (!report.origin.empty()) report.origin = path + ", through samply";
  return report;
}

/// The "." tells a file that the user pointed at from the same one at its recorded path.
std::string LocalSamply::locate(const Library& library) const {
  for (const std::string& directory : directories_) {
    const fs::path path = fs::absolute(directory) / "." / fs::path(library.name).filename();
    if (is_foreign(path)) return path;
  }
  return is_foreign(library.path) ? library.path : "";
}

std::shared_ptr<LocalSamply::Instance> LocalSamply::instance_for(const Library& library, const Lookups& all) {
  constexpr std::size_t kMaxRunning = 8;
  const std::string wanted = describe(library, locate(library));
  const std::lock_guard lock(mutex_);
  for (const auto& instance : instances_) {
    if (instance->knows(wanted)) return instance;
  }
  std::string libs;
  for (const auto& [index, lookup] : all) {
    const std::string path = locate(lookup.library);
    if (!path.empty()) libs += (libs.empty() ? "" : ",") + describe(lookup.library, path);
  }
  if (instances_.size() == kMaxRunning) instances_.pop_front();
  return instances_.emplace_back(std::make_shared<Instance>(libs));
}

}  // namespace profilt
