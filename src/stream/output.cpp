#include "stream/output.h"

#include <fcntl.h>
#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <filesystem>

namespace profilt {
namespace {

namespace fs = std::filesystem;

/// The descriptor that `path` names, as /dev/fd/3 does, or -1.
int named_descriptor(const fs::path& path) {
  const std::string name = path.filename();
  int descriptor = -1;
  const auto parsed = std::from_chars(name.data(), name.data() + name.size(), descriptor);
  std::error_code ignored;
  return parsed.ptr == name.data() + name.size() && fs::equivalent(path.parent_path(), "/dev/fd", ignored)
             ? descriptor
             : -1;
}

/// Stops at a descriptor: /dev/stdout may lead on to a file that the shell has opened for appending.
fs::path follow_links(fs::path path) {
  constexpr int kMaxLinks = 40;
  for (int links = 0; links < kMaxLinks && named_descriptor(path) < 0; ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

Output::Output(const OutputGuard& guard, const Destination& destination)
    : audience_(destination.audience), origin_(destination.origin), target_(follow_links(destination.path)) {
  const std::string& path = destination.path;
  if (const int descriptor = path == "-" ? STDOUT_FILENO : named_descriptor(target_); descriptor >= 0) {
    guard.check_redirection(descriptor, origin_);
    file_ = File::duplicate(descriptor, path == "-" ? "stdout" : path);
    return;
  }
  guard.check(destination);
  struct stat status {};
  // By `path`, so that the kernel can refuse a link that it would not follow.
  if (stat(path.c_str(), &status) != 0) {
    if (errno != ENOENT) throw_system_error(path, "write");
    create_temporary(path, 0666);
    if (audience_.is_everyone()) return;
    // That one showed what the umask allows, which no thread-safe call tells. Others may have opened it.
    usual_mode_ = file_.status().st_mode;
    create_temporary(path, 0600);
  } else if (S_ISREG(status.st_mode)) {
    existing_ = status;
    replaces_origin_ = origin_ != nullptr && same_file(status, origin_->status());
    if (!replaces_origin_ && access(target_.c_str(), W_OK) != 0) throw_system_error(path, "write");
    create_temporary(path, 0600);
  } else {
    file_ = File::open(path, O_WRONLY);
  }
}

void Output::check_writable(const OutputGuard& guard, const std::string& path) {
  std::error_code ignored;
  if (fs::is_fifo(path, ignored)) return;  // Its reader would take the trial for the end.
  const Output trial(guard, {path});
}

void Output::create_temporary(const std::string& name, mode_t mode) {
  static std::atomic<unsigned> counter;
  cleanup_.emplace([&] {
    int descriptor = -1;
    do {  // Not mkstemp, which would keep the umask from applying.
      temporary_ = fs::path(target_).replace_filename(kTemporaryPrefix + std::to_string(getpid()) + "-" +
                                                      std::to_string(counter++) + ".tmp");
      descriptor = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0) throw_system_error(name, "create");
    file_ = File(descriptor, name);
    return [this] { unlink(temporary_.c_str()); };
  });
}

// Each of these is done where allowed: only root gives files away, and some file systems have no modes.
void Output::copy_attributes(const struct stat& old) const {
  const int descriptor = file_.descriptor();
  const bool group_kept =
      (audience_.may_own(old.st_uid) && fchown(descriptor, old.st_uid, old.st_gid) == 0) ||
      fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
  // Our own group must not gain what was granted to another.
  const mode_t withheld = group_kept ? 0 : S_IRWXG & ~(old.st_mode << 3);
  if (replaces_origin_ && group_kept && copy_access_list(origin_->file(), file_)) {
    fchmod(descriptor, old.st_mode & 07777);
  } else {
    audience_.admit(file_, old.st_mode & static_cast<mode_t>(~withheld));
  }
  if (replaces_origin_) {
    const std::array<timespec, 2> times{timespec{0, UTIME_OMIT}, modified(old)};
    futimens(descriptor, times.data());
  }
}

// ext4 takes writes into allocated space faster. Elsewhere this can do harm: btrfs stops compressing.
void Output::expect([[maybe_unused]] std::uint64_t size) {
#ifdef __linux__
  struct statfs system {};
  preallocated_ = cleanup_ && size > (1 << 20) && fstatfs(file_.descriptor(), &system) == 0 &&
                  system.f_type == EXT4_SUPER_MAGIC;
  if (preallocated_) fallocate(file_.descriptor(), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(size));
#endif
}

void Output::commit() {
  if (preallocated_ && ftruncate(file_.descriptor(), file_.status().st_size) != 0)
    throw_system_error(file_.name(), "write");
  if (existing_) copy_attributes(*existing_);
  if (usual_mode_) audience_.admit(file_, *usual_mode_);
  if (replaces_origin_) file_.sync();
  file_.close();
  if (!cleanup_) return;
  if (replaces_origin_ && !origin_->path().empty() && origin_->changed()) {
    throw Error(origin_->name() + ": " + ChangedInput().what());
  }
  cleanup_->dismiss([this] {
    if (system_calls.rename(temporary_.c_str(), target_.c_str()) != 0)
      throw_system_error(file_.name(), "replace");
  });
}

}  // namespace profilt
