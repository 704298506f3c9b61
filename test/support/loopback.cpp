#include "support/loopback.h"

#include <httplib.h>

#include <chrono>
#include <thread>

namespace profilt::test {

struct MockServer::State {
  httplib::Server server;
  int port = 0;
  std::thread thread;
};

MockServer::MockServer(const std::function<std::string(const std::string&)>& answer)
    : state_(std::make_unique<State>()) {
  const auto handler = [answer](const httplib::Request& request, httplib::Response& response) {
    response.set_content(answer(request.body), request.method == "GET" ? "text/html" : "application/json");
  };
  state_->server.Get("/token", handler).Post("/token/symbolicate/v5", handler).set_keep_alive_max_count(1);
  state_->server.Post("/trickle/symbolicate/v5", [](const httplib::Request&, httplib::Response& response) {
    response.set_chunked_content_provider("text/plain", [](std::size_t, httplib::DataSink& sink) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      return sink.write(" ", 1);
    });
  });
  state_->port = state_->server.bind_to_any_port("127.0.0.1");
  state_->thread = std::thread([this] { state_->server.listen_after_bind(); });
  while (!state_->server.is_running()) std::this_thread::yield();
}

MockServer::~MockServer() {
  state_->server.stop();
  state_->thread.join();
}

std::string MockServer::url() const { return "http://127.0.0.1:" + std::to_string(state_->port); }

Reply request(const std::string& method, const std::string& url,
              const std::map<std::string, std::string>& headers, const std::string& body) {
  const std::size_t path = url.find('/', sizeof "http://");
  httplib::Client client(url.substr(0, path));
  client.set_decompress(false);
  httplib::Request message;
  message.method = method;
  message.path = url.substr(path);
  message.body = body;
  for (const auto& [name, value] : headers) message.set_header(name, value);
  // Newer versions of httplib would ask for compression.
  if (!message.has_header("Accept-Encoding")) message.set_header("Accept-Encoding", "identity");
  const httplib::Result result = client.send(message);
  if (!result) return {};
  return {result->status, result->body, {result->headers.begin(), result->headers.end()}};
}

std::string url_decoded(std::string text) {
  for (std::size_t at = 0; (at = text.find('%', at)) != std::string::npos; ++at) {
    text.replace(at, 3, 1, static_cast<char>(std::stoi(text.substr(at + 1, 2), nullptr, 16)));
  }
  return text;
}

std::string served_url(const Running& server) {
  const std::string prefix = "https://profiler.firefox.com/from-url/";
  const std::string rest = server.await_line(prefix).substr(prefix.size());
  return url_decoded(rest.substr(0, rest.find('/')));
}

}  // namespace profilt::test
