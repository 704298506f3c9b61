#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace profilt::test {

/// A fresh directory, removed with its contents.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  [[nodiscard]] std::string path() const { return path_; }
  [[nodiscard]] std::string operator/(std::string_view name) const { return path_ / name; }

  /// Creates the file, and the directories above it. Returns its path.
  std::string write(std::string_view name, std::string_view bytes) const;

  /// Everything below but directories, as sorted relative paths.
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  std::filesystem::path path_;
};

std::string testdata(std::string_view name);

/// A path below PROFILT_CORPUS, or "" if that is unset.
std::string corpus(std::string_view name = "");

std::string read_bytes(const std::string& path);

/// Reads through zlib, so the file may be gzipped or not.
std::string read_unzipped(const std::string& path);

std::string gzipped(std::string_view bytes);

/// The rows of a tab-separated file, gzipped or not, without its header line.
std::vector<std::vector<std::string>> read_tsv(const std::string& path);

}  // namespace profilt::test
