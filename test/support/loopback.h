#pragma once

// Keeps cpp-httplib, which is slow to compile, out of the tests themselves. Everything is on loopback.

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "support/run.h"

namespace profilt::test {

/// Answers GET /token with a page, and POST /token/symbolicate/v5 with JSON: both with `answer(request
/// body)`. POST /trickle/symbolicate/v5 gets a space every few milliseconds, until the client hangs up.
class MockServer {
 public:
  explicit MockServer(const std::function<std::string(const std::string&)>& answer);
  ~MockServer();

  [[nodiscard]] std::string url() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Reply {
  int status = 0;
  std::string body;  ///< As sent, even if compressed.
  std::map<std::string, std::string> headers;
};

Reply request(const std::string& method, const std::string& url,
              const std::map<std::string, std::string>& headers = {}, const std::string& body = "");

std::string url_decoded(std::string text);

/// Waits for the link that `serve` or `record` prints, and returns the URL of the profile in it.
std::string served_url(const Running& server);

}  // namespace profilt::test
