#include "stream/spool.h"

#include <fcntl.h>

#include <cstdlib>

#include "os/cleanup.h"
#include "profilt/error.h"

namespace profilt {
namespace {

constexpr std::size_t kInMemory = 1 << 20;

/// How large a spool may grow that only saves time, since TMPDIR is often memory.
constexpr std::uint64_t kMaxSpooledForSpeed = 128 << 20;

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

void Spool::append(Source& source) {
  source.for_each_piece([this](std::string_view piece) { append(piece); });
}

bool Spool::append_if_room(std::string_view bytes) {
  is_full_ |= size_ + bytes.size() > kMaxSpooledForSpeed;
  try {
    if (!is_full_) append(bytes);
  } catch (const Error&) {
    is_full_ = true;
  }
  return !is_full_;
}

std::size_t Spool::read_at(std::uint64_t offset, std::span<char> buffer) const {
  if (offset >= size_) return 0;
  if (offset < kInMemory) return start_.copy(buffer.data(), buffer.size(), offset);
  return rest_.read_at(offset - kInMemory, buffer);
}

SourcePtr Spool::open(std::uint64_t begin, std::uint64_t end) const {
  const auto read = [this, offset = begin](std::span<char> buffer) mutable {
    const std::size_t count = read_at(offset, buffer);
    offset += count;
    return count;
  };
  return first_bytes(source_from(read), end - begin);
}

}  // namespace profilt
