#include "os/file.h"

#include <fcntl.h>
#include <poll.h>

#include <cerrno>
#include <new>
#include <system_error>
#include <tuple>
#include <utility>

namespace profilt {
namespace {

std::string_view advice(int error) {
  switch (error) {
    case ENOENT:
    case ENOTDIR:
      return "; check the path";
    case EISDIR:
      return "; name a file";
    case EACCES:
    case EPERM:
    case EROFS:
      return "; check the permissions";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "; free some space or write elsewhere";
    default:
      return "";
  }
}

/// Repeats an interrupted call. A parent process may also have left a shared pipe non-blocking.
template <typename Call>
std::size_t transfer(const File& file, short event, Call call) {
  while (true) {
    const ssize_t count = call();
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno == EAGAIN) {
      pollfd waiting{file.descriptor(), event, 0};
      poll(&waiting, 1, -1);
    } else if (errno != EINTR) {
      throw_system_error(file.name(), event == POLLIN ? "read" : "write");
    }
  }
}

}  // namespace

int sync_to_disk(int descriptor) {
#ifdef F_FULLFSYNC
  if (fcntl(descriptor, F_FULLFSYNC) == 0) return 0;
  if (errno != ENOTSUP && errno != EINVAL && errno != ENOTTY) return -1;  // Network file systems lack it.
#endif
  return fsync(descriptor);
}

void throw_system_error(const std::string& name, std::string_view action) {
  const int error = errno;
  if (error == ENOMEM) throw std::bad_alloc();
  if (error == EPIPE) throw ClosedPipe(name + ": the reader closed the pipe");
  throw Error(name + ": cannot " + std::string(action) + ": " + std::generic_category().message(error) +
              std::string(advice(error)));
}

timespec modified(const struct stat& status) {
#ifdef __APPLE__
  return status.st_mtimespec;
#else
  return status.st_mtim;
#endif
}

// Unlike the time of the last write, that of the last change cannot be set back.
bool same_contents(const struct stat& a, const struct stat& b) {
  const auto signs = [](const struct stat& status) {
#ifdef __APPLE__
    const timespec changed = status.st_ctimespec;
#else
    const timespec changed = status.st_ctim;
#endif
    return std::tuple(status.st_size, modified(status).tv_sec, modified(status).tv_nsec, changed.tv_sec,
                      changed.tv_nsec);
  };
  return signs(a) == signs(b);
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) system_calls.close(descriptor_);
}

File File::open(const std::string& path, int flags) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY);
  if (descriptor < 0) throw_system_error(path, "open");
  return {descriptor, path};
}

File File::duplicate(int descriptor, std::string name) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  if (copy < 0) throw_system_error(name, "open");
  return {copy, std::move(name)};
}

struct stat File::status() const {
  struct stat result {};
  if (fstat(descriptor_, &result) != 0) throw_system_error(name_, "examine");
  return result;
}

std::size_t File::read(std::span<char> buffer) const {
  return transfer(*this, POLLIN,
                  [&] { return system_calls.read(descriptor_, buffer.data(), buffer.size()); });
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> buffer) const {
  return transfer(*this, POLLIN, [&] {
    return system_calls.pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(offset));
  });
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(transfer(
        *this, POLLOUT, [&] { return system_calls.write(descriptor_, bytes.data(), bytes.size()); }));
  }
}

void File::sync() const {
  if (system_calls.fsync(descriptor_) != 0) throw_system_error(name_, "sync");
}

void File::close() {
  if (system_calls.close(std::exchange(descriptor_, -1)) != 0) throw_system_error(name_, "finish writing");
}

std::string read_file(const std::string& path) {
  const File file = File::open(path, O_RDONLY);
  std::string text(static_cast<std::size_t>(file.status().st_size), '\0');
  std::size_t filled = 0;
  while (const std::size_t count = filled < text.size() ? file.read(std::span(text).subspan(filled)) : 0)
    filled += count;
  text.resize(filled);
  return text;
}

}  // namespace profilt
