#include "cli/viewer.h"

#include <fcntl.h>

#include <random>

#include "cli/terminal.h"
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
  std::random_device device("/dev/urandom");
  std::string token;
  for (int i = 0; i < 32; ++i) token += "0123456789abcdef"[device() % 16];
  return token;
}

/// A hostile site can point its own name at 127.0.0.1, but its requests still carry that name.
/// The port may differ from ours, through an SSH tunnel.
bool is_local(const std::string& host) {
  const std::string name = host.substr(0, host.find(':'));
  return name == "127.0.0.1" || name == "localhost";
}

HttpServer::Response answer(const HttpServer::Request& request, const std::string& token, const File& file,
                            bool gzipped) {
  if (!is_local(request.host)) return {403};
  if (request.path != '/' + token + "/profile.json") return {404};
  HttpServer::Response response{405, {{"Access-Control-Allow-Origin", "*"}, {"Cache-Control", "no-store"}}};
  if (request.method == "GET" || request.method == "HEAD") {
    response.status = 200;
    response.file = file.descriptor();
    if (gzipped) response.headers.emplace_back("Content-Encoding", "gzip");
  } else if (request.method == "OPTIONS") {
    response.status = 204;
    response.headers.emplace_back("Access-Control-Allow-Methods", "GET, HEAD");
    response.headers.emplace_back("Access-Control-Allow-Headers", "*");
    response.headers.emplace_back("Access-Control-Allow-Private-Network", "true");
  }
  return response;
}

}  // namespace

std::vector<Option> ViewerFlags::options() {
  return {{"-P,--port", "PORT", "Listen on this port (default: a free one)", Number{&port, 0, 65535}},
          {"-n,--no-open", "", "Print the link without opening a browser", &no_open}};
}

Viewer::Viewer(const ViewerFlags& flags)
    : server_(profilt_http()->server()),
      port_(server_->bind(flags.port)),
      open_(!flags.no_open && can_run(kOpener)) {
  if (port_ == 0) {
    throw Error("cannot listen on port " + std::to_string(flags.port) +
                "; choose another with -P, or leave it out for a free one");
  }
}

void Viewer::show(const std::string& path) {
  const File file = File::open(path, O_RDONLY);
  const bool gzipped = Input(path).gzipped();
  const std::string token = random_token();
  const std::string link = "https://profiler.firefox.com/from-url/http%3A%2F%2F127.0.0.1%3A" +
                           std::to_string(port_) + "%2F" + token + "%2Fprofile.json/";
  const Interruption interruption([this](bool /*from_terminal*/) { server_->stop(); });
  print(link + '\n');
  if (open_) launch({kOpener, link});
  say(std::string(open_ ? "Opening" : "Open") +
      " that link in Firefox or Chrome. Press Ctrl-C to stop serving.");
  server_->serve([&](const HttpServer::Request& request) { return answer(request, token, file, gzipped); });
}

}  // namespace profilt::cli
