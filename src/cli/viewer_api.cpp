#include "cli/viewer_api.h"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "model/read_profile.h"
#include "os/file.h"
#include "text/plain_text.h"
#include "views/source/source_finder.h"

namespace profilt::cli {
namespace {

using Json = nlohmann::json;

constexpr std::uintmax_t kLargestSource = 64'000'000;

FunctionsByFile files_named_by(const std::string& profile) {
  Input input(profile);
  const RewriteOptions as_served{.symbols = {.enabled = false}, .sources = {.enabled = false}};
  return functions_by_file(read_profile(input, {std::make_shared<Driver>(as_served)}).model);
}

std::string read_text(const std::string& path) {
  if (std::filesystem::file_size(path) > kLargestSource) throw Error("the file is too large to show");
  return read_file(path);
}

/// profilt has already resolved what it can, and the viewer leaves a library that is not found as it is.
Json find_no_library(const Json& job) {
  Json result = {{"found_modules", Json::object()}, {"stacks", Json::array()}};
  for (const Json& library : job.at("memoryMap")) {
    result["found_modules"][library.at(0).get<std::string>() + '/' + library.at(1).get<std::string>()] =
        false;
  }
  for (const Json& stack : job.at("stacks")) {
    Json& frames = result["stacks"].emplace_back(Json::array());
    while (frames.size() < stack.size()) frames.push_back({{"frame", frames.size()}});
  }
  return result;
}

Json find_no_symbols(const Json& request) {
  Json results = Json::array();
  if (!request.contains("jobs")) {
    results.push_back(find_no_library(request));
  } else {
    for (const Json& job : request["jobs"]) results.push_back(find_no_library(job));
  }
  return {{"results", std::move(results)}};
}

std::string to_text(const Json& reply) { return reply.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace

std::optional<std::string> ViewerApi::answer(const std::string& endpoint, const std::string& request) try {
  if (endpoint == "/symbolicate/v5") return to_text(find_no_symbols(Json::parse(request)));
  if (endpoint == "/asm/v1")
    throw Error("profilt serves no machine code; open the recording with 'samply load'");
  if (endpoint != "/source/v1") return std::nullopt;
  const auto file = Json::parse(request).at("file").get<std::string>();
  return to_text({{"file", file}, {"source", read_source(file)}});
} catch (const Json::exception&) {
  return to_text({{"error", "the request is malformed"}});
} catch (const std::runtime_error& error) {
  return to_text({{"error", error.what()}});
}

// Files are looked for anew each time, since the tree may change while it is served.
std::string ViewerApi::read_source(const std::string& recorded) {
  const std::lock_guard lock(mutex_);
  if (!named_files_) named_files_ = files_named_by(profile_);
  const std::string wanted = normal_path(recorded);
  if (!named_files_->contains(wanted)) throw Error("the profile names no such file");
  const std::string path = find_sources(*named_files_, directories_).at(wanted);
  if (path.empty()) throw Error("the file is not inside any --source-dir that profilt was given");
  return read_text(path);
}

}  // namespace profilt::cli
