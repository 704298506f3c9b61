#include "cli/viewer.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/random.h>

#include <array>

#include "cli/terminal.h"
#include "cli/viewer_api.h"
#include "os/process.h"
#include "os/signals.h"
#include "stream/input.h"

namespace profilt::cli {
namespace {

#ifdef __APPLE__
constexpr const char* kOpener = "open";
#else
constexpr const char* kOpener = "xdg-open";
#endif

std::string random_token() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw_system_error("the link", "draw random numbers");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// A hostile site can point its own name at 127.0.0.1, but its requests still carry that name.
/// The port may differ from ours, through an SSH tunnel.
bool is_local(const std::string& host) {
  const std::string name = host.substr(0, host.find(':'));
  return name == "127.0.0.1" || name == "localhost";
}

/// All that lies below the secret path.
struct Site {
  HttpServer::Response answer(const HttpServer::Request& request) {
    if (!is_local(request.host)) return {403};
    if (!request.path.starts_with('/' + token + '/')) return {404};
    const std::string path = request.path.substr(token.size() + 1);
    HttpServer::Response response{200, {{"Access-Control-Allow-Origin", "*"}, {"Cache-Control", "no-store"}}};
    if (request.method == "OPTIONS") {
      response.status = 204;
      response.headers.emplace_back("Access-Control-Allow-Methods", "GET, HEAD, POST");
      response.headers.emplace_back("Access-Control-Allow-Headers", "*");
      response.headers.emplace_back("Access-Control-Allow-Private-Network", "true");
    } else if (path != "/profile.json") {
      auto reply = request.method == "POST" ? api.answer(path, request.body) : std::nullopt;
      if (!reply) return {404};
      response.json = std::move(*reply);
    } else if (request.method == "GET" || request.method == "HEAD") {
      response.file = profile.descriptor();
      if (gzipped) response.headers.emplace_back("Content-Encoding", "gzip");
    } else {
      response.status = 405;
    }
    return response;
  }

  std::string token;
  File profile;
  bool gzipped;
  ViewerApi api;
};

}  // namespace

std::vector<Option> ViewerFlags::options() {
  return {{"-P,--port", "PORT", "Listen on this port (default: a free one)", Number{&port, 0, 65535}},
          {"-n,--no-open", "", "Print the link without opening a browser", &no_open}};
}

Viewer::Viewer(const ViewerFlags& flags, std::vector<std::string> source_directories)
    : source_directories_(std::move(source_directories)),
      port_(server_.bind(flags.port)),
      open_(!flags.no_open && can_run(kOpener)) {
  if (port_ == 0) {
    throw Error("cannot listen on port " + std::to_string(flags.port) +
                "; choose another with -P, or leave it out for a free one");
  }
}

void Viewer::show(const std::string& path) {
  Site site{random_token(), File::open(path, O_RDONLY), Input(path).gzipped(), {path, source_directories_}};
  const std::string encoded_url = fmt::format("http%3A%2F%2F127.0.0.1%3A{}%2F{}", port_, site.token);
  // Without a symbolServer, the viewer would send unresolved libraries and addresses to Mozilla's.
  const std::string link =
      fmt::format("https://profiler.firefox.com/from-url/{0}%2Fprofile.json/?symbolServer={0}", encoded_url);
  const Interruption interruption([this](bool /*from_terminal*/) { server_.stop(); });
  print(link + '\n');
  if (open_) launch({kOpener, link});
  say(std::string(open_ ? "Opening" : "Open") +
      " that link in Firefox or Chrome. Press Ctrl-C to stop serving.");
  server_.serve([&](const HttpServer::Request& request) { return site.answer(request); });
}

}  // namespace profilt::cli
