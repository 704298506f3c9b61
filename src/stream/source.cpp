#include "stream/source.h"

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

std::string Source::read_all() {
  const Buffer buffer(1 << 16);
  std::string bytes;
  while (const std::size_t count = read(buffer.span())) bytes.append(buffer.span().data(), count);
  return bytes;
}

std::size_t move_bytes(std::string_view& bytes, std::span<char> buffer) {
  const std::size_t count = bytes.copy(buffer.data(), buffer.size());
  bytes.remove_prefix(count);
  return count;
}

SourcePtr own(std::string bytes) {
  return source_from([bytes = std::move(bytes), done = std::size_t{0}](std::span<char> buffer) mutable {
    const std::size_t count = bytes.copy(buffer.data(), buffer.size(), done);
    done += count;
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
