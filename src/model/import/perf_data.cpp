#include "model/import/perf_data.h"

#include <fmt/core.h>

#include <filesystem>

#include "os/process.h"
#include "stream/pipeline.h"
#include "symbols/local_samply.h"

namespace profilt {

namespace fs = std::filesystem;

bool is_perf_data(std::string_view head) {
  return head.starts_with("PERFILE2") || head.starts_with("2ELIFREP");
}

void import_perf_data(const std::string& data, const std::string& profile) {
  const auto failure = failure_of({"samply", "import", "--save-only", "-o", profile, fs::absolute(data)},
                                  fs::path(profile).replace_filename("samply.log"));
  if (failure) throw Error("samply import failed: " + *failure);
}

std::string import_perf_data(Input& input, const ScratchDirectory& scratch) {
  std::string data = input.path();
  const bool is_plain_file = !data.empty() && S_ISREG(input.status().st_mode) && !input.gzipped();
  if (!can_run("samply")) {
    throw Error(
        fmt::format("{}: reading perf's data needs samply; {}. Or where it is installed, run 'samply import "
                    "--save-only -o "
                    "profile.json.gz {}', and give that file",
                    input.name(), kInstallSamply, is_plain_file ? data : "perf.data"));
  }
  if (!is_plain_file) {
    data = scratch / "perf.data";
    input.reading([&] { write_file(data, *input.open(), Audience(input)); });
  }
  std::string profile = scratch / "profile.json";
  try {
    import_perf_data(data, profile);
  } catch (const Error& error) {
    throw Error(input.name() + ": " + error.what());
  }
  input.reading([&] { input.check_not_modified(); });
  return profile;
}

}  // namespace profilt
