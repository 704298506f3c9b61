#include "import/perf_data.h"

#include <fmt/format.h>

#include <filesystem>

#include "demangle/characters.h"
#include "format/amendments.h"
#include "format/profile_file.h"
#include "format/threads.h"
#include "import/perf_header.h"
#include "os/cleanup.h"
#include "os/process.h"
#include "stream/pipeline.h"
#include "symbols/local_samply.h"

namespace profilt {

namespace fs = std::filesystem;

namespace {

std::string as_shell_word(const std::string& text) {
  if (consists_of(text, AlnumOr("_-+./"))) return text;
  std::string word = "'";
  for (const char c : text) c == '\'' ? word += "'\\''" : word += c;
  return word + '\'';
}

/// Makes up for what samply does not tell.
void amend(const std::string& path, const PerfHeader& header) {
  constexpr double kUsualLeadMs = 10;  // Less is not worth writing the profile again.
  const Amendments amendments{header.counted, header.lead_ms > kUsualLeadMs ? header.lead_ms : 0};
  if (!header.is_compressed && amendments.empty()) return;
  Input input(path);
  ProfileFile profile(input);
  ThreadBudget threads(0);
  const Document document(profile.text(), profile.summary(), Document::Purpose::kWriting, threads);
  if (header.is_compressed && stack_count_of(document) == 0)
    throw Error("samply found no samples, and may not read compressed data; record without -z");
  if (!amendments.empty()) write_file(OutputGuard(), {path, Audience(input)}, *amended(document, amendments));
}

}  // namespace

void convert_perf_data(const std::string& data, const std::string& profile) {
  const PerfHeader header = read_perf_header(data);
  const auto failure = failure_of({"samply", "import", "--save-only", "-o", profile, fs::absolute(data)},
                                  fs::path(profile).replace_filename("samply.log"));
  if (failure) {
    throw Error("samply import failed: " + *failure +
                (header.is_piped ? "; have perf record write to a file, not a pipe" : ""));
  }
  amend(profile, header);
}

Spool import_perf_data(Input& input) {
  std::string data = input.path();
  const bool is_plain_file = !data.empty() && S_ISREG(input.status().st_mode) && !input.gzipped();
  if (!can_run("samply")) {
    throw Error(
        fmt::format("{}: reading perf's data needs samply; {}. Or where it is installed, run 'samply import "
                    "--save-only -o profile.json.gz {}', and give that file",
                    input.name(), kInstallSamply, is_plain_file ? as_shell_word(data) : "perf.data"));
  }
  const ScratchDirectory scratch;
  if (!is_plain_file) {
    data = scratch / "perf.data";
    write_file(OutputGuard(), {data, Audience(input)}, *input.open());
  }
  const std::string profile = scratch / "profile.json";
  try {
    convert_perf_data(data, profile);
  } catch (const Error& error) {
    throw Error(input.name() + ": " + error.what());
  }
  Spool json;
  json.append(*Input(profile).open());
  return json;
}

}  // namespace profilt
