#include "os/http.h"

#include <fcntl.h>
#include <httplib.h>
#include <sys/stat.h>

#include <csignal>
#include <future>
#include <thread>

namespace profilt {
namespace {

constexpr std::size_t kLargestRequest = 32 << 20;

void send_file(int file, httplib::Response& response) {
  struct stat status {};
  fstat(file, &status);
  const auto provide = [file](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
    std::vector<char> buffer(std::min<std::size_t>(length, 1 << 18));
    const ssize_t count = pread(file, buffer.data(), buffer.size(), static_cast<off_t>(offset));
    return count > 0 && sink.write(buffer.data(), static_cast<std::size_t>(count));
  };
  response.set_content_provider(static_cast<std::size_t>(status.st_size), "application/octet-stream",
                                provide);
}

}  // namespace

HttpServer::HttpServer() {
  // httplib makes the whole process ignore SIGPIPE, which a recorded program would inherit.
  struct sigaction before {};
  sigaction(SIGPIPE, nullptr, &before);
  server_ = std::make_unique<httplib::Server>();
  sigaction(SIGPIPE, &before, nullptr);
}

HttpServer::~HttpServer() = default;

int HttpServer::bind(int port) {
  // httplib's default would share a port that another server is using.
  server_->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
  });
  if (port == 0) return std::max(0, server_->bind_to_any_port("127.0.0.1"));
  return server_->bind_to_port("127.0.0.1", port) ? port : 0;
}

void HttpServer::serve(const std::function<Response(const Request&)>& answer) {
  server_->set_keep_alive_timeout(1);  // Stopping waits for idle connections.
  server_->set_payload_max_length(kLargestRequest);
  const auto respond = [&](const httplib::Request& request, httplib::Response& response) {
    const Response given =
        answer({request.method, request.get_header_value("Host"), request.path, request.body});
    response.status = given.status;
    for (const auto& [name, value] : given.headers) response.set_header(name, value);
    if (given.file >= 0) send_file(given.file, response);
    if (!given.json.empty()) response.set_content(given.json, "application/json");
  };
  server_->set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    // Older versions of httplib would trust a Range header's offsets.
    const_cast<httplib::Request&>(request).ranges.clear();
    if (request.method == "POST") return httplib::Server::HandlerResponse::Unhandled;  // Its body is unread.
    respond(request, response);
    return httplib::Server::HandlerResponse::Handled;
  });
  server_->Post("/.{0,200}", respond);  // std::regex recurses for each character that it matches.
  server_->listen_after_bind();
}

// httplib ignores a stop that comes before it has begun to listen.
void HttpServer::stop() {
  for (int waited = 0; waited < 1000 && !server_->is_running(); ++waited) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  server_->stop();
}

HttpReply post_json(const std::string& origin, const std::string& path, const std::string& body,
                    std::chrono::milliseconds timeout) try {
  httplib::Client client(origin);
  client.set_connection_timeout(std::min<std::chrono::milliseconds>(timeout, std::chrono::seconds(5)));
  client.set_read_timeout(timeout);
  client.set_write_timeout(timeout);
  // Those limits are for each read, so a server that trickles would never meet them.
  auto pending = std::async(std::launch::async, [&] { return client.Post(path, body, "application/json"); });
  const bool late = pending.wait_for(timeout) == std::future_status::timeout;
  if (late) client.stop();
  httplib::Result result = pending.get();
  if (!result) {
    const httplib::Error error = result.error();
    return {0, error == httplib::Error::Read || error == httplib::Error::Write, ""};
  }
  if (late) return {0, true, ""};  // A reply without a length seems to end where it was stopped.
  return {result->status, true, std::move(result->body)};
} catch (const std::logic_error&) {
  return {};  // A scheme or port that it cannot use.
}

}  // namespace profilt
