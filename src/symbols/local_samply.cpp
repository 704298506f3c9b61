#include "symbols/local_samply.h"

#include <filesystem>
#include <fstream>
#include <thread>

#include "io/input.h"
#include "io/pipeline.h"
#include "io/process.h"
#include "json/text.h"
#include "symbols/elf.h"
#include "symbols/server.h"

namespace profilt {
namespace {

namespace fs = std::filesystem;

/// Whether the file is a binary that only samply can read.
bool is_foreign(const std::string& path) {
  std::error_code ignored;
#ifdef __APPLE__
  if (!fs::exists(path, ignored))
    return path.starts_with("/usr/lib/") || path.starts_with("/System/");  // dyld's cache.
#endif
  if (!fs::is_regular_file(path, ignored)) return false;
  std::string magic(4, '\0');
  std::ifstream(path, std::ios::binary).read(magic.data(), 4);
  if (magic == "\177ELF") return !have_elfutils();
  return magic.starts_with("MZ") || magic.ends_with("\xfa\xed\xfe") || magic.starts_with("\xca\xfe\xba");
}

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

class LocalSamply {
 public:
  LocalSamply(const Recording& recording, const std::vector<std::string>& directories)
      : recording_(recording), directories_(directories) {}

  Finding resolve(Lookup& lookup) {
    const std::string path = locate(lookup.library);
    if (path.empty()) return {};
    if (!scratch_) start();
    if (!server_) return {"", failure_};
    Finding finding = server_->resolve(lookup);
    if (!finding.origin.empty()) finding.origin = path + ", through samply";
    return finding;
  }

 private:
  [[nodiscard]] std::string locate(const Library& library) const {
    for (const std::string& directory : directories_) {
      const fs::path path = fs::absolute(directory) / fs::path(library.name).filename();
      if (is_foreign(path)) return path;
    }
    const bool maybe_rebuilt = library.code_id.empty() && newer_than(library.path, recording_);
    return is_foreign(library.path) && !maybe_rebuilt ? library.path : "";
  }

  /// samply finds binaries through a profile's `libs`, and cannot read every container. So it gets only
  /// those.
  [[nodiscard]] std::string profile_of_libraries() const {
    std::string libs;
    for (const auto& [index, lookup] : recording_.lookups) {
      const Library& library = lookup.library;
      const std::string path = locate(library);
      if (path.empty()) continue;
      libs += libs.empty() ? "{" : ",{";
      libs += "\"name\":" + json::quoted(library.name) + ",\"path\":" + json::quoted(path) +
              ",\"debugName\":" + json::quoted(library.debug_name) + ",\"debugPath\":" +
              json::quoted(library.debug_path == library.path ? path : library.debug_path) +
              ",\"breakpadId\":" + json::quoted(library.breakpad_id) +
              ",\"codeId\":" + (library.code_id.empty() ? "null" : json::quoted(library.code_id)) + '}';
    }
    return R"({"threads":[],"libs":[)" + libs + "]}";
  }

  void start() {
    scratch_.emplace();
    failure_ = std::string("only samply can read this kind of binary; ") + kInstallSamply;
    if (!can_run("samply")) return;
    const std::string profile = *scratch_ / "libraries.json";
    const std::string log = *scratch_ / "log";
    write_file(profile, profile_of_libraries());
    // Without these variables samply downloads nothing.
    samply_.emplace(std::vector<std::string>{"samply", "load", "--no-open", profile},
                    ProcessOptions{log, {"_NT_SYMBOL_PATH", "SAMPLY_USE_DEBUGINFOD", "DEBUGINFOD_URLS"}});
    failure_ = "'samply load' did not start a symbol server; try it by hand, and pass its URL to --server";
    for (int attempt = 0; attempt < 2000 && !server_ && samply_->running(); ++attempt) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      const std::string url = announced_url(Input(log).open()->read_all());
      if (url.starts_with("http://127.0.0.1:")) server_.emplace(url);
    }
  }

  const Recording& recording_;
  const std::vector<std::string>& directories_;
  std::optional<ScratchDirectory> scratch_;
  std::optional<Process> samply_;
  std::optional<SymbolServer> server_;
  std::string failure_;
};

}  // namespace

SymbolSource local_samply_source(const Recording& recording, const std::vector<std::string>& directories) {
  return [samply = std::make_shared<LocalSamply>(recording, directories)](Lookup& lookup) {
    return samply->resolve(lookup);
  };
}

}  // namespace profilt
