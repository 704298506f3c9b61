#include "stream/input.h"

#include <fcntl.h>

#include <array>

#include "stream/gzip.h"

namespace profilt {
Input::Input(const std::string& path)
    : path_(path == "-" ? "" : path),
      file_(path == "-" ? File::duplicate(STDIN_FILENO, "stdin") : File::open(path, O_RDONLY)),
      status_(file_.status()),
      start_(S_ISREG(status_.st_mode) ? lseek(file_.descriptor(), 0, SEEK_CUR) : -1) {
  std::array<char, kGzipMagic.size()> magic{};
  gzipped_ = stored(0)->fill(magic) == kGzipMagic;
}

bool Input::changed() const {
  struct stat now {};
  return stat(path_.c_str(), &now) != 0 || !same_file(now, status_) || !same_contents(now, status_);
}

void Input::check_not_modified() const {
  if (start_ >= 0 && !same_contents(file_.status(), status_)) throw ChangedInput();
}

SourcePtr Input::open(Pass pass) {
  return gzipped_ ? std::make_unique<GzipSource>(stored(0, pass)) : stored(0, pass);
}

SourcePtr Input::stored(std::uint64_t offset, Pass pass) {
  return source_from([this, offset, pass](std::span<char> buffer) mutable {
    const std::size_t count = read_at(offset, buffer, pass);
    offset += count;
    if (observer_) observer_(count);
    return count;
  });
}

std::string Input::head(std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(open()->fill(bytes).size());
  return bytes;
}

std::size_t Input::read_at(std::uint64_t offset, std::span<char> buffer, Pass pass) {
  if (start_ >= 0) return file_.read_at(static_cast<std::uint64_t>(start_) + offset, buffer);
  if (offset < spool_.size()) return spool_.read_at(offset, buffer);
  if (pipe_ended_) return 0;
  const std::size_t count = file_.read(buffer);
  piped_ += count;
  pipe_ended_ = count == 0;
  if (pass != Pass::kLast) spool_.append({buffer.data(), count});
  return count;
}

// Damaged gzip data usually inflates to nonsense long before its checksum is reached. So look for that
// damage, though not so far that a refusal becomes slow.
std::string Input::root_cause(const BadInput& fault) {
  if (start_ >= 0 && !same_contents(file_.status(), status_)) return ChangedInput().what();
  if (!gzipped_ || start_ < 0) return fault.what();
  constexpr std::size_t kLookAhead = 256 << 20;
  try {
    first_bytes(open(), kLookAhead)->drain();
  } catch (const BadInput& damage) {
    return damage.what();
  }
  return fault.what();
}

}  // namespace profilt
