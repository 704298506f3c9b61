#include "stream/input.h"

#include <fcntl.h>

#include <array>

#include "stream/gzip.h"

namespace profilt {

class Input::Stored final : public Source {
 public:
  Stored(Input& input, Pass pass) : input_(input), pass_(pass) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = input_.read_at(offset_, buffer, pass_);
    offset_ += count;
    if (input_.observer_) input_.observer_(offset_);
    return count;
  }

 private:
  Input& input_;
  Pass pass_;
  std::uint64_t offset_ = 0;
};

Input::Input(const std::string& path)
    : path_(path == "-" ? "" : path),
      file_(path == "-" ? File::duplicate(STDIN_FILENO, "stdin") : File::open(path, O_RDONLY)),
      status_(file_.status()),
      start_(S_ISREG(status_.st_mode) ? lseek(file_.descriptor(), 0, SEEK_CUR) : -1) {
  std::array<char, kGzipMagic.size()> magic{};
  gzipped_ = Stored(*this, Pass::kOneOfSeveral).fill(magic) == kGzipMagic;
}

bool Input::changed() const {
  struct stat now {};
  return stat(path_.c_str(), &now) != 0 || !same_file(now, status_) || now.st_size != status_.st_size ||
         modified(now).tv_sec != modified(status_).tv_sec ||
         modified(now).tv_nsec != modified(status_).tv_nsec;
}

SourcePtr Input::open(Pass pass) {
  SourcePtr stored = std::make_unique<Stored>(*this, pass);
  return gzipped_ ? gunzip(std::move(stored)) : std::move(stored);
}

std::string Input::head(std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(open()->fill(bytes).size());
  return bytes;
}

std::size_t Input::read_at(std::uint64_t offset, std::span<char> buffer, Pass pass) {
  if (start_ >= 0) return file_.read_at(static_cast<std::uint64_t>(start_) + offset, buffer);
  if (offset < spool_.size()) return spool_.read_at(offset, buffer);
  const std::size_t count = pipe_ended_ ? 0 : file_.read(buffer);
  pipe_ended_ = count == 0;
  if (pass != Pass::kLast) spool_.append({buffer.data(), count});
  return count;
}

// Damaged gzip data usually inflates to nonsense long before its checksum is reached. So look for that
// damage, though not so far that a refusal becomes slow.
std::string Input::root_cause(const BadInput& fault) {
  if (!gzipped_ || start_ < 0) return fault.what();
  constexpr std::size_t kLookAhead = 256 << 20;
  try {
    const SourcePtr source = open();
    const Buffer buffer(1 << 18);
    for (std::size_t total = 0; total < kLookAhead; total += buffer.span().size()) {
      if (source->fill(buffer.span()).empty()) break;
    }
  } catch (const BadInput& damage) {
    return damage.what();
  }
  return fault.what();
}

}  // namespace profilt
