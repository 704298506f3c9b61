#include "stream/audience.h"

#include <fcntl.h>
#ifdef __linux__
#include <endian.h>
#include <linux/limits.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>
#endif

#include <cerrno>
#include <filesystem>

namespace profilt {
namespace {

#ifdef __linux__
constexpr const char* kAccessList = "system.posix_acl_access";

/// Empty if it has none. With one, the group's bits of the mode speak for other users and groups instead.
std::string access_list_of(const File& file) {
  std::string list(XATTR_SIZE_MAX, '\0');
  const ssize_t size = fgetxattr(file.descriptor(), kAccessList, list.data(), list.size());
  return list.substr(0, size > 0 ? static_cast<std::size_t>(size) : 0);
}

bool set_access_list(const File& file, const std::string& list) {
  if (list.empty()) return fremovexattr(file.descriptor(), kAccessList) == 0;
  return fsetxattr(file.descriptor(), kAccessList, list.data(), list.size(), 0) == 0;
}

bool lets_all_read(const std::string& list) {
  posix_acl_xattr_entry entry{};
  for (std::size_t at = sizeof(posix_acl_xattr_header); at + sizeof entry <= list.size();
       at += sizeof entry) {
    list.copy(reinterpret_cast<char*>(&entry), sizeof entry, at);
    if ((le16toh(entry.e_perm) & S_IROTH) == 0) return false;
  }
  return true;
}
#else
bool lets_all_read(const std::string&) { return true; }
std::string access_list_of(const File&) { return ""; }
bool set_access_list(const File&, const std::string&) { return false; }
#endif

}  // namespace

Audience::Audience(const Input& input) {
  const struct stat& status = input.status();
  // A shell keeps a here-document in a private file with no name.
  if (!S_ISREG(status.st_mode) || status.st_nlink == 0) return;
  members_ = (status.st_mode & S_IRGRP) != 0;
  others_ = (status.st_mode & S_IROTH) != 0;
  if (const std::string list = access_list_of(input.file()); !list.empty())
    members_ = others_ = lets_all_read(list);
  owner_ = status.st_uid;
  group_ = status.st_gid;
}

Audience Audience::with(const Input& input) const {
  Audience both(input);
  if (is_everyone()) return both;
  if (both.is_everyone()) return *this;
  both.members_ &= members_ && both.group_ == group_;
  both.others_ &= others_ && both.group_ == group_;
  if (both.owner_ != owner_) both.owner_ = kNoOwner;
  return both;
}

// Failures are passed over, since some file systems have no modes. A new file then stays private.
void Audience::admit(const File& file, mode_t mode) const {
  if (!is_everyone()) {
    const bool in_group =
        (members_ || others_) && access_list_of(file).empty() &&
        (file.status().st_gid == group_ || fchown(file.descriptor(), static_cast<uid_t>(-1), group_) == 0);
    if (!in_group || !members_) mode &= static_cast<mode_t>(~S_IRWXG);
    if (!in_group || !others_) mode &= static_cast<mode_t>(~S_IRWXO);
  }
  fchmod(file.descriptor(), mode & 07777);
}

bool copy_access_list(const File& from, const File& to) { return set_access_list(to, access_list_of(from)); }

void make_directories(const std::string& path, const Audience& audience) {
  std::error_code error;
  const bool is_new = std::filesystem::create_directories(path, error);
  errno = error.value();
  if (error) throw_system_error(path, "create the directory");
  if (!is_new || audience.is_everyone()) return;
  const File directory = File::open(path, O_RDONLY);
  audience.admit(directory, directory.status().st_mode);
}

}  // namespace profilt
