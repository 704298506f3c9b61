#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/cleanup.h"
#include "os/file.h"
#include "stream/output_guard.h"

namespace profilt {

/// Of the name of a file that is being written.
inline constexpr const char* kTemporaryPrefix = ".profilt-";

class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(std::string_view bytes) = 0;
};

class CountingSink final : public Sink {
 public:
  void write(std::string_view bytes) override { size_ += bytes.size(); }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::uint64_t size_ = 0;
};

/// A destination that ends wholly old or wholly new: bytes go to a temporary file beside it, which `commit`
/// renames and the destructor otherwise removes. Links are followed. Stdout ("-"), devices and FIFOs cannot
/// be replaced, so they are written to directly.
class Output final : public Sink {
 public:
  /// Only its audience can read the file, even if it replaces one that others could. If it replaces its
  /// origin, it is synced, the times are kept, and it fails if that changed meanwhile. Throws what `guard`
  /// does.
  Output(const OutputGuard& guard, const Destination& destination);

  /// Throws now what opening `path` later would. Leaves nothing behind.
  static void check_writable(const OutputGuard& guard, const std::string& path);

  [[nodiscard]] bool is_terminal() const { return isatty(file_.descriptor()) != 0; }

  /// Says that about `size` bytes will be written.
  void expect(std::uint64_t size);

  /// Whether what is written can be taken back.
  [[nodiscard]] bool is_atomic() const { return cleanup_.has_value(); }

  void write(std::string_view bytes) override { file_.write(bytes); }
  void commit();

 private:
  void create_temporary(const std::string& name, mode_t mode);
  void copy_attributes(const struct stat& old) const;

  Audience audience_;
  const Input* origin_;
  bool replaces_origin_ = false;
  bool preallocated_ = false;
  std::optional<struct stat> existing_;
  std::optional<mode_t> usual_mode_;  // Of a new file that is kept private until it is complete.
  std::string target_;
  std::string temporary_;
  File file_;
  std::optional<Cleanup> cleanup_;
};

}  // namespace profilt
