#include "json/compose.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "json/spelling.h"
#include "stream/spool.h"

namespace profilt::json {
namespace {

class Squeezer final : public Source {
 public:
  explicit Squeezer(SourcePtr json) : json_(std::move(json)) {}

  std::size_t read(std::span<char> buffer) override {
    while (const std::size_t count = json_->read(buffer)) {
      char* out = buffer.data();
      for (std::size_t at = 0; at < count; at += kStep)
        out = squeeze({&buffer[at], std::min(kStep, count - at)}, out);
      if (out != buffer.data()) return static_cast<std::size_t>(out - buffer.data());
    }
    return 0;
  }

 private:
  static constexpr std::size_t kStep = 512;

  // The first loop compiles to vector code, and settles nearly every step: spaces and escapes are rare.
  char* squeeze(std::string_view bytes, char* out) {
    unsigned char special = escaped_ ? 1 : 0;
    unsigned char quotes = 0;
    for (const char c : bytes) {
      special |= static_cast<unsigned char>((static_cast<unsigned char>(c) <= ' ') | (c == '\\'));
      quotes ^= static_cast<unsigned char>(c == '"');
    }
    if (special == 0) {
      in_string_ = in_string_ != (quotes != 0);
      if (out != bytes.data()) std::memmove(out, bytes.data(), bytes.size());
      return out + bytes.size();
    }
    for (const char c : bytes) {
      if (c == '"' && !escaped_) in_string_ = !in_string_;
      escaped_ = c == '\\' && !escaped_;
      if (in_string_ || static_cast<unsigned char>(c) > ' ') *out++ = c;
    }
    return out;
  }

  SourcePtr json_;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace

LazyText fixed_text(std::string json) {
  return [json = std::move(json)] { return string_source(json); };
}

SourcePtr sequence(std::vector<LazyText> parts) {
  return concatenate([parts = std::move(parts), next = std::size_t{0}]() mutable {
    return next < parts.size() ? parts[next++]() : nullptr;
  });
}

SourcePtr patched(const Seekable& text, std::uint64_t begin, std::uint64_t end, Patches patches) {
  return concatenate([&text, begin, end, patches = std::move(patches), step = std::size_t{0}]() mutable {
    const Patch* const next = step / 2 < patches.size() ? &patches[step / 2] : nullptr;
    if (step++ % 2 == 1) return next != nullptr ? next->text() : nullptr;
    return next != nullptr ? text.open(std::exchange(begin, next->end), next->begin) : text.open(begin, end);
  });
}

SourcePtr changed(Value object, const Changes& changes) {
  const bool exists = object.is(Kind::kObject);
  Patches patches;
  std::uint64_t done = exists ? object.begin() + 1 : 1;
  bool empty = true;
  for (const Value member : exists ? object.children() : std::vector<Value>()) {
    const std::uint64_t lead = std::exchange(done, member.end());
    const auto change = changes.find(member.key());
    if (change != changes.end() && (!change->second || object[member.key()] != member)) {
      patches.push_back({lead, done, fixed_text("")});
      continue;
    }
    if (std::exchange(empty, false) && !patches.empty()) {
      const std::string key = object.text().open(lead, member.begin())->read_all();
      patches.push_back({lead, member.begin(), fixed_text(key.substr(key.find(',') + 1))});
    }
    if (change != changes.end()) patches.push_back({member.begin(), done, change->second});
  }
  for (const auto& [key, value] : changes) {
    if (!value || object[key].exists()) continue;
    patches.push_back(
        {done, done, fixed_text((std::exchange(empty, false) ? "" : ",") + json::quoted(key) + ':')});
    patches.push_back({done, done, value});
  }
  static const Spool empty_object("{}");
  return exists ? patched(object.text(), object.begin(), object.end(), std::move(patches))
                : patched(empty_object, 0, empty_object.size(), std::move(patches));
}

SourcePtr array_of(std::function<SourcePtr()> next, Value model) {
  struct State {
    std::string open = "[";
    std::string comma = ",";
    std::string close = "]";
    SourcePtr element;
    bool started = false;
    bool ended = false;
  };
  const auto state = std::make_shared<State>();
  if (const std::vector<Value> elements = model.children(); !elements.empty()) {
    state->open = model.text().open(model.begin(), elements.front().begin())->read_all();
    state->close = model.text().open(elements.back().end(), model.end())->read_all();
    if (elements.size() > 1)
      state->comma = model.text().open(elements[0].end(), elements[1].begin())->read_all();
  }
  return concatenate([next = std::move(next), state]() -> SourcePtr {
    if (state->element || state->ended) return std::move(state->element);
    state->element = next();
    state->ended = !state->element;
    const std::string lead = !std::exchange(state->started, true) ? state->open
                             : state->ended                       ? ""
                                                                  : state->comma;
    return string_source(state->ended ? lead + state->close : lead);
  });
}

// Each piece's last comma is held back, since it may turn out to be the last of all.
SourcePtr generated_array(std::function<bool(std::string& out)> append) {
  return generate([append = std::move(append), lead = '['](std::string& out) mutable {
    constexpr std::size_t kPiece = 16 << 10;
    out += lead;
    bool more = true;
    while (more && out.size() < kPiece) more = append(out);
    if (out != "[") out.pop_back();
    if (!more) out += ']';
    lead = ',';
    return more;
  });
}

SourcePtr without_spacing(SourcePtr json) { return std::make_unique<Squeezer>(std::move(json)); }

}  // namespace profilt::json
