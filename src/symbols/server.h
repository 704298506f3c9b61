#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>

#include "symbols/symbol_source.h"

namespace profilt {

/// A client of samply's symbol API. Thread-safe.
class SymbolServer {
 public:
  /// `url` is what precedes /symbolicate/v5. `timeout` is for a request and its whole reply; it is long
  /// because samply loads debug files on demand.
  explicit SymbolServer(const std::string& url, std::chrono::milliseconds timeout = std::chrono::seconds(60));

  /// As a SymbolSource. A server that could not be reached is not waited for again.
  SourceReport resolve(Lookup& lookup);

  /// Whether any request has gone wrong so far. Not knowing a library is no failure.
  [[nodiscard]] bool has_failed() const { return failed_; }

 private:
  std::string post(const std::string& body);

  std::string origin_;  // The path holds a secret token, so messages show only this.
  std::string path_;
  std::chrono::milliseconds timeout_;
  std::mutex mutex_;
  std::string unreachable_;
  std::atomic<bool> failed_ = false;
};

}  // namespace profilt
