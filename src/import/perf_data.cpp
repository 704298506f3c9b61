#include "import/perf_data.h"

#include <fmt/format.h>

#include <filesystem>

#include "demangle/characters.h"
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

template <typename Use>
void with_document(const std::string& path, Use use) {
  Input input(path);
  input.reading([&] {
    ProfileFile profile(input);
    ThreadBudget threads(0);
    use(input, Document(profile.text(), profile.summary(), Document::Purpose::kWriting, threads));
  });
}

}  // namespace

void amend_recording(const std::string& profile, const Amendments& amendments) {
  if (amendments.empty()) return;
  with_document(profile, [&](const Input& input, const Document& document) {
    write_file(OutputGuard(), {profile, Audience(input)}, *amended(document, amendments));
  });
}

void convert_perf_data(const std::string& data, const std::string& profile, Amendments amendments) {
  constexpr double kUsualLeadMs = 10;  // Less is not worth writing the profile again.
  const PerfHeader header = read_perf_header(data);
  const auto failure = failure_of({"samply", "import", "--save-only", "-o", profile, fs::absolute(data)},
                                  fs::path(profile).replace_filename("samply.log"));
  if (failure) {
    throw Error("samply import failed: " + *failure +
                (header.is_piped ? "; have perf record write to a file, not a pipe" : ""));
  }
  if (header.is_compressed) {
    with_document(profile, [](const Input&, const Document& document) {
      if (stack_count_of(document) == 0)
        throw Error("samply found no samples, and may not read compressed data; record without -z");
    });
  }
  amendments.counted = header.counted;
  amendments.lead_ms = header.lead_ms > kUsualLeadMs ? header.lead_ms : 0;
  amendments.monotonic_zero_ns = header.monotonic_zero_ns;
  amend_recording(profile, amendments);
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
  return Spool(*Input(profile).open());
}

}  // namespace profilt
