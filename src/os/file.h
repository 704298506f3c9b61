#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

#include "profilt/error.h"

namespace profilt {

/// As fsync, but on macOS too it waits until the drive has stored the data.
int sync_to_disk(int descriptor);

/// The calls that move a user's bytes. Tests replace them to make each one fail in turn.
struct SystemCalls {
  ssize_t (*read)(int, void*, std::size_t) = ::read;
  ssize_t (*pread)(int, void*, std::size_t, off_t) = ::pread;
  ssize_t (*write)(int, const void*, std::size_t) = ::write;
  int (*fsync)(int) = sync_to_disk;
  int (*close)(int) = ::close;
  int (*rename)(const char*, const char*) = ::rename;
};
inline SystemCalls system_calls;

/// The reader of our output has gone, as `head` does. No fault, so the command ends without a word.
class ClosedPipe : public Error {
 public:
  using Error::Error;
};

/// Throws Error: "NAME: cannot ACTION: the cause in errno; advice". For ENOMEM, throws std::bad_alloc.
[[noreturn]] void throw_system_error(const std::string& name, std::string_view action);

[[nodiscard]] timespec modified(const struct stat& status);

[[nodiscard]] inline bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// Whether nothing has written to a file between two looks at it.
[[nodiscard]] bool same_contents(const struct stat& a, const struct stat& b);

/// An open descriptor. Every failure throws an Error that names the file.
class File {
 public:
  File() = default;
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  static File open(const std::string& path, int flags);
  static File duplicate(int descriptor, std::string name);

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] struct stat status() const;

  /// These return 0 only at the end of the file.
  [[nodiscard]] std::size_t read(std::span<char> buffer) const;
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;

  void write(std::string_view bytes) const;
  void sync() const;

  /// Unlike the destructor, reports failure: some file systems notice a full disk only here.
  void close();

 private:
  int descriptor_ = -1;
  std::string name_;
};

/// Throws Error.
std::string read_file(const std::string& path);

}  // namespace profilt
