#pragma once

// All that profilt needs of cpp-httplib. It is behind one entry point so that the command can load it only
// when it is used: Debian's build of it brings in OpenSSL, which takes longer to start than a small profile
// to rewrite.

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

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

  virtual ~HttpServer() = default;

  /// Takes `port` on 127.0.0.1, or a free one for 0. Returns the port, or 0 if it cannot be had.
  virtual int bind(int port) = 0;

  /// Calls `answer` from several threads, until another thread calls `stop`.
  virtual void serve(const std::function<Response(const Request&)>& answer) = 0;
  virtual void stop() = 0;
};

class Http {
 public:
  struct Reply {
    int status = 0;  ///< 0 if there was none.
    bool connected = false;
    std::string body;
  };

  virtual ~Http() = default;

  /// `timeout` is for the whole exchange.
  [[nodiscard]] virtual Reply post_json(const std::string& origin, const std::string& path,
                                        const std::string& body, std::chrono::milliseconds timeout) const = 0;

  [[nodiscard]] virtual std::unique_ptr<HttpServer> server() const = 0;
};

/// Never null. May throw Error.
extern "C" __attribute__((visibility("default"))) const Http* profilt_http();

}  // namespace profilt
