#include "symbols/server.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "json/spelling.h"
#include "os/http.h"
#include "profilt/error.h"
#include "symbols/fields.h"

namespace profilt {
namespace {

namespace dom = simdjson::dom;

constexpr std::size_t kAddressesPerRequest = 10'000;
constexpr std::string_view kEndpoint = "/symbolicate/v5";

std::string request_for(const Library& library, std::span<const Address> addresses) {
  return fmt::format(R"({{"jobs":[{{"memoryMap":[[{},{}]],"stacks":[[[0,{}]]]}}]}})",
                     json::quoted(library.debug_name), json::quoted(library.breakpad_id),
                     fmt::join(addresses, "],[0,"));
}

std::optional<std::uint32_t> hex_field(dom::object frame, std::string_view key) {
  const auto text = optional_field<std::string_view>(frame, key);
  if (!text) return std::nullopt;
  std::uint32_t value = 0;
  const char* const end = text->data() + text->size();
  if (!text->starts_with("0x") || std::from_chars(text->data() + 2, end, value, 16).ec != std::errc()) {
    throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
  }
  return value;
}

std::string_view function_of(dom::object frame) {
  return optional_field<std::string_view>(frame, "function").value_or("");
}

Symbol::Call read_call(dom::object frame) {
  const std::string_view function = function_of(frame);
  return {std::string(function.empty() ? kUnknownFunction : function),
          std::string(optional_field<std::string_view>(frame, "file").value_or("")),
          to_32_bits(optional_field<std::uint64_t>(frame, "line").value_or(0))};
}

void read_frames(dom::array frames, std::span<const Address> addresses, Symbols& symbols) {
  if (frames.size() != addresses.size()) throw Error("answered for other addresses than it was asked");
  auto next = addresses.begin();
  for (const dom::object frame : frames) {
    const Address address = *next++;
    if (hex_field(frame, "module_offset").value_or(address) != address) {
      throw Error("answered for other addresses than it was asked");
    }
    if (function_of(frame).empty()) continue;
    Symbol symbol{
        address - hex_field(frame, "function_offset").value_or(0), hex_field(frame, "function_size"), {}};
    if (const auto inlines = optional_field<dom::array>(frame, "inlines")) {
      for (const dom::object call : *inlines) symbol.calls.push_back(read_call(call));
    }
    symbol.calls.push_back(read_call(frame));
    std::reverse(symbol.calls.begin(), symbol.calls.end());
    if (covers(symbol, address)) symbols[address] = std::move(symbol);
  }
}

/// Returns whether the server knows the library.
bool read_reply(const std::string& body, std::span<const Address> addresses, Symbols& symbols) try {
  dom::parser parser;
  const dom::object reply = parser.parse(body).get_object();
  if (const auto error = optional_field<std::string_view>(reply, "error"))
    throw Error("reported: " + std::string(*error));
  const dom::object result = reply["results"].at(0).get_object();
  if (const auto modules = optional_field<dom::object>(result, "found_modules")) {
    for (const auto& [name, found] : *modules) {
      if (found.is_bool() && !found.get_bool().value()) return false;
    }
  }
  read_frames(result["stacks"].at(0).get_array(), addresses, symbols);
  return true;
} catch (const simdjson::simdjson_error&) {
  throw Error("sent something other than symbols; check the URL");
}

}  // namespace

SymbolServer::SymbolServer(const std::string& url, std::chrono::milliseconds timeout)
    : origin_(url.substr(0, url.find('/', url.find("//") + 2))),
      path_(url.substr(origin_.size())),
      timeout_(timeout) {
  while (path_.ends_with('/')) path_.pop_back();
  if (!path_.ends_with(kEndpoint)) path_ += kEndpoint;
}

SourceReport SymbolServer::resolve(Lookup& lookup) {
  const std::string name = "the symbol server at " + origin_;
  try {
    Symbols symbols;
    for (std::span<const Address> rest = lookup.addresses; !rest.empty();) {
      const auto part = rest.first(std::min(rest.size(), kAddressesPerRequest));
      if (!read_reply(post(request_for(lookup.library, part)), part, symbols))
        return {"", name + " did not find this build"};
      rest = rest.subspan(part.size());
    }
    lookup.symbols = std::move(symbols);
    return {name, ""};
  } catch (const Error& error) {
    failed_ = true;
    return {"", name + ' ' + error.what()};
  }
}

std::string SymbolServer::post(const std::string& body) {
  const std::lock_guard lock(mutex_);
  if (!unreachable_.empty()) throw Error(unreachable_);
  HttpReply reply = post_json(origin_, path_, body, timeout_);
  if (reply.status == 0) {
    unreachable_ = reply.connected ? "did not answer in time, or hung up" : "cannot be reached";
    throw Error(unreachable_ += "; check that 'samply load' is running there");
  }
  if (reply.status != 200) {
    throw Error("answered with status " + std::to_string(reply.status) + "; check the URL and its token");
  }
  return std::move(reply.body);
}

}  // namespace profilt
