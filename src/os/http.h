#pragma once

// All that profilt needs of cpp-httplib, whose header is slow to compile and differs between versions.

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace httplib {
class Server;
}

namespace profilt {

class HttpServer {
 public:
  struct Request {
    std::string method;
    std::string host;
    std::string path;
    std::string body;  ///< Only a POST has one.
  };

  struct Response {
    int status = 0;
    std::vector<std::pair<std::string, std::string>> headers;
    int file = -1;     ///< The descriptor of a regular file to send whole.
    std::string json;  ///< Or else this, unless it is empty.
  };

  HttpServer();
  ~HttpServer();

  /// Takes `port` on 127.0.0.1, or a free one for 0. Returns the port, or 0 if it cannot be had.
  int bind(int port);

  /// Calls `answer` from several threads, until another thread calls `stop`.
  void serve(const std::function<Response(const Request&)>& answer);
  void stop();

 private:
  std::unique_ptr<httplib::Server> server_;
};

struct HttpReply {
  int status = 0;  ///< 0 if there was none.
  bool connected = false;
  std::string body;
};

/// `timeout` is for the whole exchange.
HttpReply post_json(const std::string& origin, const std::string& path, const std::string& body,
                    std::chrono::milliseconds timeout);

}  // namespace profilt
