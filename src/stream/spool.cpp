#include "stream/spool.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>

#include "os/cleanup.h"

namespace profilt {
namespace {

constexpr std::size_t kInMemory = 1 << 20;

File nameless_file() {
  std::string path = temporary_directory() + "/profilt-XXXXXX";
  File file;
  const Cleanup name([&] {
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) throw_system_error(temporary_directory(), "create a temporary file");
    file = File(descriptor, "a temporary file in " + temporary_directory());
    return [&] { unlink(path.c_str()); };
  });
  return file;
}

}  // namespace

void Spool::append(std::string_view bytes) {
  size_ += bytes.size();
  const std::string_view fitting = bytes.substr(0, kInMemory - start_.size());
  start_ += fitting;
  bytes.remove_prefix(fitting.size());
  if (bytes.empty()) return;
  if (rest_.descriptor() < 0) rest_ = nameless_file();
  rest_.write(bytes);
}

std::size_t Spool::read_at(std::uint64_t offset, std::span<char> buffer) const {
  if (offset >= size_) return 0;
  if (offset < kInMemory) return start_.copy(buffer.data(), buffer.size(), offset);
  return rest_.read_at(offset - kInMemory, buffer);
}

SourcePtr Spool::open(std::uint64_t offset, std::uint64_t size) const {
  return source_from([this, offset, end = offset + size](std::span<char> buffer) mutable {
    if (offset == end) return std::size_t{0};
    const std::size_t count =
        read_at(offset, buffer.first(std::min<std::uint64_t>(buffer.size(), end - offset)));
    offset += count;
    return count;
  });
}

}  // namespace profilt
