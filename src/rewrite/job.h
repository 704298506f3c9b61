#pragma once

#include <optional>
#include <string>

#include "stream/output.h"

namespace profilt {

struct Job {
  enum class Compression { kByExtension, kAsInput, kGzip };

  std::string input;
  std::string output;
  Compression compression = Compression::kByExtension;
  bool in_place = false;          ///< A file with nothing to change is then not replaced.
  bool has_default_name = false;  ///< The user did not type `output`.
  bool found_by_search = false;   ///< So it is no fault if `input` is not a profile.
  bool create_directories = false;
  bool dry_run = false;
};

struct Container {
  bool gzipped = false;
  bool slabs = false;
};

/// Where a job's bytes go, which in a dry run is nowhere.
class JobOutput final : public Sink {
 public:
  /// `destination` is at the job's output. `like` is the input's container, which stays unless the job
  /// chooses another. Throws Error if the output cannot or may not be written.
  JobOutput(const Job& job, const OutputGuard& guard, const Destination& destination, Container like);

  [[nodiscard]] const Container& container() const { return container_; }
  [[nodiscard]] bool replaces_input() const { return replaces_input_; }
  [[nodiscard]] bool adds_newline() const { return wants_newline_; }
  [[nodiscard]] bool can_be_taken_back() const { return !output_ || output_->is_atomic(); }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  void expect(std::uint64_t size);
  void write(std::string_view bytes) override;

  /// Ends text on stdout with a newline, and puts a file in its place.
  void commit();

 private:
  Container container_;
  bool replaces_input_;
  bool wants_newline_;
  std::optional<Output> output_;
  std::uint64_t size_ = 0;
  char last_ = 0;
};

}  // namespace profilt
