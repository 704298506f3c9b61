#include "stream/source.h"

#include <algorithm>

namespace profilt {

std::string_view Source::fill(std::span<char> buffer) {
  std::size_t size = 0;
  while (size < buffer.size()) {
    const std::size_t count = read(buffer.subspan(size));
    if (count == 0) break;
    size += count;
  }
  return {buffer.data(), size};
}

void Source::read_while(const std::function<bool(std::string_view)>& look) {
  const Buffer buffer(1 << 16);
  while (const std::size_t count = read(buffer.span())) {
    if (!look({buffer.span().data(), count})) return;
  }
}

void Source::for_each_piece(const std::function<void(std::string_view)>& take) {
  read_while([&](std::string_view piece) { return take(piece), true; });
}

std::string Source::read_all() {
  std::string bytes;
  for_each_piece([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::uint64_t Source::drain() {
  std::uint64_t size = 0;
  for_each_piece([&](std::string_view piece) { size += piece.size(); });
  return size;
}

std::size_t move_bytes(std::string_view& bytes, std::span<char> buffer) {
  const std::size_t count = bytes.copy(buffer.data(), buffer.size());
  bytes.remove_prefix(count);
  return count;
}

SourcePtr string_source(std::string bytes) {
  return generate([bytes = std::move(bytes)](std::string& out) mutable {
    out = std::move(bytes);
    return false;
  });
}

SourcePtr generate(std::function<bool(std::string& out)> append) {
  return source_from([append = std::move(append), more = true, text = std::string(),
                      done = std::size_t{0}](std::span<char> buffer) mutable {
    while (done == text.size() && more) {
      text.clear();
      done = 0;
      more = append(text);
    }
    const std::size_t count = text.copy(buffer.data(), buffer.size(), done);
    done += count;
    return count;
  });
}

SourcePtr first_bytes(SourcePtr source, std::uint64_t size) {
  return source_from([source = std::move(source), size](std::span<char> buffer) mutable {
    const std::size_t count =
        size == 0 ? 0 : source->read(buffer.first(std::min<std::uint64_t>(buffer.size(), size)));
    size -= count;
    return count;
  });
}

SourcePtr concatenate(std::function<SourcePtr()> next) {
  SourcePtr first = next();
  return source_from([next = std::move(next), current = std::move(first)](std::span<char> buffer) mutable {
    for (; current; current = next()) {
      if (const std::size_t count = current->read(buffer)) return count;
    }
    return std::size_t{0};
  });
}

}  // namespace profilt
