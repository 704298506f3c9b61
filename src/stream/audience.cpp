#include "stream/audience.h"

#include <fcntl.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <cerrno>
#include <filesystem>

namespace profilt {
namespace {

/// With one, the group's bits of the mode speak for other users and groups instead.
bool has_access_list([[maybe_unused]] const File& file) {
#ifdef __linux__
  return fgetxattr(file.descriptor(), "system.posix_acl_access", nullptr, 0) > 0;
#else
  return false;
#endif
}

}  // namespace

Audience::Audience(const Input& input) {
  const struct stat& status = input.status();
  // A shell keeps a here-document in a private file with no name.
  if (!S_ISREG(status.st_mode) || status.st_nlink == 0) return;
  members_ = (status.st_mode & S_IRGRP) != 0;
  others_ = (status.st_mode & S_IROTH) != 0;
  if (has_access_list(input.file())) members_ = others_ = is_everyone();
  group_ = status.st_gid;
}

Audience Audience::with(const Input& input) const {
  Audience both(input);
  if (is_everyone()) return both;
  if (both.is_everyone()) return *this;
  both.members_ &= members_ && both.group_ == group_;
  both.others_ &= others_ && both.group_ == group_;
  return both;
}

// Failures are passed over, since some file systems have no modes. A new file then stays private.
void Audience::admit(const File& file, mode_t mode) const {
  if (!is_everyone()) {
    const bool in_group =
        (members_ || others_) && !has_access_list(file) &&
        (file.status().st_gid == group_ || fchown(file.descriptor(), static_cast<uid_t>(-1), group_) == 0);
    if (!in_group || !members_) mode &= static_cast<mode_t>(~S_IRWXG);
    if (!in_group || !others_) mode &= static_cast<mode_t>(~S_IRWXO);
  }
  fchmod(file.descriptor(), mode & 07777);
}

void create_directory(const std::string& path, const Audience& audience) {
  std::error_code error;
  const bool is_new = std::filesystem::create_directories(path, error);
  errno = error.value();
  if (error) throw_system_error(path, "create the directory");
  if (!is_new || audience.is_everyone()) return;
  const File directory = File::open(path, O_RDONLY);
  audience.admit(directory, directory.status().st_mode);
}

}  // namespace profilt
