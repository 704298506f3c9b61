#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "json/scanner.h"
#include "stream/bad_input.h"

namespace profilt::test {

/// Everything that a scanner reports of `text`, fed `piece` bytes at a time. Ends in "ok" if it is valid.
/// Only objects are entered, so that arrays go through the kernel.
inline std::string scan_trace(std::string_view text, const json::Kernel& kernel, std::size_t piece) {
  struct Recorder final : json::Visitor {
    bool begin(std::string_view path, json::Kind kind, std::uint64_t offset) override {
      trace += std::string(path) + '@' + std::to_string(offset) + ' ';
      return kind == json::Kind::kObject;
    }
    void end(std::string_view path, json::Kind kind, std::uint64_t offset) override {
      trace += std::string(path) + "}]s."[static_cast<int>(kind)] + std::to_string(offset) + '=' +
               std::to_string(bytes) + ' ';
    }
    void text(std::string_view piece) override { bytes += piece.size(); }
    std::size_t bytes = 0;
    std::string trace;
  } recorder;
  try {
    json::Scanner scanner(recorder, kernel);
    // Copied, so that a sanitizer sees any read outside the piece.
    for (std::size_t at = 0; at < text.size(); at += piece) scanner.feed(std::string(text.substr(at, piece)));
    scanner.finish();
    return recorder.trace + "ok";
  } catch (const BadInput& fault) {
    return recorder.trace + fault.what();
  }
}

/// Whether nlohmann_json takes `text` for JSON. Gives no verdict where that library is stricter or laxer than
/// the grammar: it refuses lone surrogates and numbers beyond a double, and stops reading at a zero byte.
inline std::optional<bool> oracle_accepts(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return false;
  try {
    return !nlohmann::json::parse(text).is_discarded();
  } catch (const nlohmann::json::parse_error& error) {
    if (std::string_view(error.what()).find("surrogate") != std::string_view::npos) return std::nullopt;
    return false;
  } catch (const nlohmann::json::out_of_range&) {
    return std::nullopt;
  }
}

}  // namespace profilt::test
