#pragma once

#include <cstdint>
#include <functional>
#include <new>
#include <string>
#include <string_view>

#include "os/file.h"
#include "stream/bad_input.h"
#include "stream/source.h"
#include "stream/spool.h"

namespace profilt {

/// A file, or stdin for "-", gunzipped if its content says so. It can be read from the start again and again:
/// what a pipe has delivered is spooled until the last pass.
class Input {
 public:
  explicit Input(const std::string& path);

  /// Empty for stdin.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] const File& file() const { return file_; }
  [[nodiscard]] const struct stat& status() const { return status_; }
  [[nodiscard]] bool gzipped() const { return gzipped_; }

  /// Whether another program has written to the file, or replaced it, since it was opened.
  [[nodiscard]] bool changed() const;

  /// Throws BadInput if the file has been written to since it was opened, so that passes may disagree.
  void check_not_modified() const;

  /// How many bytes are stored, or for a pipe how many have come.
  [[nodiscard]] std::uint64_t size() const {
    return start_ >= 0 ? static_cast<std::uint64_t>(status_.st_size - start_) : piped_;
  }

  /// Calls `observer` with the size of each read of the stored file, from whichever thread reads.
  void on_progress(std::function<void(std::uint64_t)> observer) { observer_ = std::move(observer); }

  enum class Pass { kOneOfSeveral, kLast };

  /// The contents from the start. The source must not outlive this object.
  [[nodiscard]] SourcePtr open(Pass pass = Pass::kOneOfSeveral);

  /// The bytes as they are stored. In a pipe, `offset` must have been reached before.
  [[nodiscard]] SourcePtr stored(std::uint64_t offset, Pass pass = Pass::kOneOfSeveral);

  /// The first `size` bytes of the contents, or all if there are fewer.
  [[nodiscard]] std::string head(std::size_t size);

  /// Returns `work()`, adding this file's name to what it throws for bad content or for lack of memory.
  template <typename Work>
  auto reading(Work work) {
    try {
      return work();
    } catch (const WrongKindOfInput& fault) {
      throw WrongKindOfInput(name() + ": " + fault.what());
    } catch (const BadInput& fault) {
      throw Error(name() + ": " + root_cause(fault));
    } catch (const std::bad_alloc&) {
      throw Error(name() + ": out of memory; allow more, or use a shorter recording");
    }
  }

  /// All of the contents. Throws Error, which names the input.
  [[nodiscard]] std::string contents() {
    return reading([&] { return open()->read_all(); });
  }

 private:
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer, Pass pass);
  std::string root_cause(const BadInput& fault);

  std::string path_;
  File file_;
  struct stat status_;
  off_t start_;  // Where a regular file stood when we got it; -1 for a pipe.
  Spool spool_;
  std::uint64_t piped_ = 0;
  bool pipe_ended_ = false;
  bool gzipped_ = false;
  std::function<void(std::uint64_t)> observer_;
};

}  // namespace profilt
