#pragma once

#include <span>
#include <string>

#include "os/file.h"

namespace profilt {

/// What was read from a mapped file may be a mixture of old and new, so the job cannot go on.
class ChangedMapping : public Error {
 public:
  explicit ChangedMapping(const std::string& path)
      : Error(path +
              ": another program truncated or changed it meanwhile; run again when that has finished") {}
};

/// A whole file in memory, for reading only. It holds no descriptor. If the file is truncated, reading what
/// is gone raises SIGBUS.
class Mapping {
 public:
  /// Throws Error.
  explicit Mapping(std::string path);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  [[nodiscard]] std::span<char> bytes() const { return bytes_; }

  [[nodiscard]] bool is_of(const File& file) const { return same_file(file.status(), status_); }

  /// Throws ChangedMapping if the file has been written to. Deleting or replacing it does no harm.
  void check_not_modified() const;

  /// The same for every one that exists.
  static void check_all();

  /// Stops the pages read so far from counting as this process's memory. Pointers into them stay valid.
  void release_pages() const;

 private:
  std::string path_;
  struct stat status_ {};
  std::span<char> bytes_;
};

}  // namespace profilt
