#include "cli/viewer.h"

#include <fcntl.h>
#include <httplib.h>

#include <csignal>
#include <random>
#include <thread>

#include "cli/signals.h"
#include "cli/terminal.h"
#include "io/input.h"
#include "io/process.h"

namespace profilt::cli {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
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
  return name == kLoopback || name == "localhost";
}

void send_file(const File& file, httplib::Response& response) {
  response.set_content_provider(
      static_cast<std::size_t>(file.status().st_size), "application/octet-stream",
      [&file](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        const Buffer buffer(std::min<std::size_t>(length, 1 << 18));
        const ssize_t count =
            pread(file.descriptor(), buffer.span().data(), buffer.span().size(), static_cast<off_t>(offset));
        return count > 0 && sink.write(buffer.span().data(), static_cast<std::size_t>(count));
      });
}

}  // namespace

class Viewer::Server {
 public:
  explicit Server(int port) : port_(port) {
    // httplib's default would share a port that another server is using.
    http_.set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
      fcntl(socket, F_SETFD, FD_CLOEXEC);
    });
    http_.set_keep_alive_timeout(1);  // Stopping waits for idle connections.
    http_.set_payload_max_length(0);
    if (port == 0) port_ = http_.bind_to_any_port(kLoopback);
    if (port_ <= 0 || (port != 0 && !http_.bind_to_port(kLoopback, port))) {
      throw Error("cannot listen on port " + std::to_string(port) +
                  "; choose another with -P, or leave it out for a free one");
    }
  }

  [[nodiscard]] std::string link() const {
    return "https://profiler.firefox.com/from-url/http%3A%2F%2F" + std::string(kLoopback) + "%3A" +
           std::to_string(port_) + "%2F" + token_ + "%2Fprofile.json/";
  }

  void serve(const File& file, bool gzipped) {
    http_.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
      response.status = answer(request, response);
      if (response.status == 200) {
        if (gzipped) response.set_header("Content-Encoding", "gzip");
        send_file(file, response);
      }
      return httplib::Server::HandlerResponse::Handled;
    });
    http_.listen_after_bind();
  }

  /// httplib ignores a stop that comes before it has begun to listen.
  void stop() {
    for (int waited = 0; waited < 1000 && !http_.is_running(); ++waited)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    http_.stop();
  }

 private:
  int answer(const httplib::Request& request, httplib::Response& response) const {
    if (!is_local(request.get_header_value("Host"))) return 403;
    if (request.path != '/' + token_ + "/profile.json") return 404;
    response.set_header("Access-Control-Allow-Origin", "*");
    response.set_header("Cache-Control", "no-store");
    // The file is sent whole. httplib would otherwise trust a Range header's offsets.
    const_cast<httplib::Request&>(request).ranges.clear();
    if (request.method == "GET" || request.method == "HEAD") return 200;
    if (request.method != "OPTIONS") return 405;
    response.set_header("Access-Control-Allow-Methods", "GET, HEAD");
    response.set_header("Access-Control-Allow-Headers", "*");
    response.set_header("Access-Control-Allow-Private-Network", "true");
    return 204;
  }

  httplib::Server http_;
  int port_;
  std::string token_ = random_token();
};

std::vector<Option> ViewerFlags::options() {
  return {{"-P,--port", "PORT", "Listen on this port (default: a free one)", Number{&port, 0, 65535}},
          {"-n,--no-open", "", "Print the link without opening a browser", &no_open}};
}

Viewer::Viewer(const ViewerFlags& flags) : open_(!flags.no_open) {
  // httplib makes the whole process ignore SIGPIPE, which a recorded program would inherit.
  struct sigaction before {};
  sigaction(SIGPIPE, nullptr, &before);
  server_ = std::make_unique<Server>(flags.port);
  sigaction(SIGPIPE, &before, nullptr);
}

Viewer::~Viewer() = default;

void Viewer::show(const std::string& path) {
  const File file = File::open(path, O_RDONLY);
  const bool gzipped = Input(path).gzipped();
  const Interruption interruption([this](bool /*from_terminal*/) { server_->stop(); });
  print(server_->link() + '\n');
  if (open_ && can_run(kOpener)) launch({kOpener, server_->link()});
  say(std::string(open_ && can_run(kOpener) ? "Opening" : "Open") +
      " that link in Firefox or Chrome. Press Ctrl-C to stop serving.");
  server_->serve(file, gzipped);
}

}  // namespace profilt::cli
