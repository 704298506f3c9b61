#include "json/string_filter.h"

#include <algorithm>

#include "json/spelling.h"

namespace profilt::json {

void StringFilter::feed(std::string_view bytes, std::string& out) {
  while (!bytes.empty()) {
    if (state_ == State::kAfter) {
      bytes.remove_prefix(std::min(bytes.size(), bytes.find_first_not_of(" \t\r\n")));
      if (bytes.empty()) return;
      finish_string(bytes.front() == ':', out);
      state_ = State::kOutside;
    }
    const std::size_t quote = bytes.find('"');
    (state_ == State::kInside ? literal_ : out) += bytes.substr(0, quote);
    if (quote == std::string_view::npos) return;
    bytes.remove_prefix(quote + 1);
    if (state_ == State::kOutside) {
      literal_.clear();
      state_ = State::kInside;
    } else if ((literal_.size() - literal_.find_last_not_of('\\')) % 2 == 1) {
      state_ = State::kAfter;
    }
    literal_ += '"';
  }
}

void StringFilter::finish_string(bool is_key, std::string& out) {
  if (is_key) key_.assign(literal_, 1, literal_.size() - 2);
  if (!is_key ||
      std::any_of(key_.begin(), key_.end(), [](char c) { return c == '/' || c == '\\' || c == ' '; })) {
    const std::optional<std::string_view> text = unquote(literal_);
    text ? text_ = *text : text_ = unquote_lossy(literal_);
    if (edit_(is_key ? std::string_view() : key_, text_)) return append_quoted(out, text_);
  }
  out += literal_;
}

SourcePtr edit_strings(SourcePtr json, StringEdit edit) {
  struct State {
    SourcePtr json;
    StringFilter filter;
    Buffer buffer{1 << 16};
  };
  return generate([state = std::make_shared<State>(State{std::move(json), StringFilter(std::move(edit))})](
                      std::string& out) {
    const std::string_view bytes = state->json->fill(state->buffer.span());
    state->filter.feed(bytes, out);
    return !bytes.empty();
  });
}

}  // namespace profilt::json
