#include "stream/output_guard.h"

#include <fmt/format.h>

#include <filesystem>

namespace profilt {

void OutputGuard::add_input(const std::string& path) {
  struct stat status {};
  if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) == 0 &&
      S_ISREG(status.st_mode))
    inputs_.try_emplace({status.st_dev, status.st_ino}, path == "-" ? "stdin" : path);
}

const std::string* OutputGuard::find(const struct stat& status, const Input* origin) const {
  if (!S_ISREG(status.st_mode)) return nullptr;
  if (origin != nullptr && same_file(status, origin->status())) return &origin->name();
  const auto found = inputs_.find({status.st_dev, status.st_ino});
  return found != inputs_.end() ? &found->second : nullptr;
}

void OutputGuard::check(const Destination& destination) const {
  const std::string& path = destination.path;
  if (path == "-") return check_redirection(STDOUT_FILENO, destination.origin);
  struct stat entry {};
  if (lstat(path.c_str(), &entry) != 0) return;
  struct stat status {};
  const std::string* const input =
      stat(path.c_str(), &status) == 0 ? find(status, destination.origin) : nullptr;
  if (destination.is_own_result) {
    if (input != nullptr)
      throw Error(fmt::format("{} would replace the input {}; write elsewhere", path, *input));
    if (S_ISREG(entry.st_mode) && (entry.st_size == 0 || destination.is_own_result(path))) return;
    throw Error(path + " is in the way, and is not an earlier result of this; move it, or write elsewhere");
  }
  if (input == nullptr) return;
  if (destination.origin == nullptr || input != &destination.origin->name())
    throw WouldReplaceInput(fmt::format("{} would replace the input {}; give another name", path, *input));
  const std::string why =
      destination.why_origin_stays.empty() ? obstacle_to_replacing(path) : destination.why_origin_stays;
  if (!why.empty()) throw WouldReplaceInput(fmt::format("{} would replace the input, but {}", path, why));
}

void OutputGuard::check_redirection(int descriptor, const Input* origin) const {
  struct stat status {};
  if (const std::string* input = fstat(descriptor, &status) == 0 ? find(status, origin) : nullptr)
    throw Error(*input + ": the output is redirected into this input; use --in-place, or another file");
}

std::string obstacle_to_replacing(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return "";
  if (S_ISLNK(status.st_mode)) return "it is a symbolic link; name the file that it points to";
  if (!S_ISREG(status.st_mode)) return "it is not a regular file";
  return status.st_nlink > 1 ? "a new file would part it from its other hard links; write elsewhere" : "";
}

std::string move_aside(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return "";
  const std::string name = std::filesystem::path(path).filename();
  const std::size_t extensions = path.size() - name.size() + std::min(name.find('.'), name.size());
  for (int number = 1;; ++number) {
    std::string aside = std::string(path).insert(extensions, fmt::format(".old{}", number));
    if (lstat(aside.c_str(), &status) == 0) continue;
    if (system_calls.rename(path.c_str(), aside.c_str()) != 0) throw_system_error(path, "move");
    return aside;
  }
}

}  // namespace profilt
