#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "format/document.h"
#include "passes/scrub/command_lines.h"

namespace profilt {

/// What `--scrub` can remove, as it is counted for the user.
enum class Private { kHome, kUser, kHost, kArguments, kUrl, kPath, kScreenshot, kSource, kOther };

/// Finds what identifies a user or a machine in the texts of one profile.
class PrivateText {
 public:
  /// Reads the profile, to learn the names of its users, hosts and programs.
  explicit PrivateText(const Document& document);
  ~PrivateText();

  enum class Role {
    kFunction,  ///< Loses names only in URLs and paths, since a user may be called as a function is.
    kPlace,     ///< A file or an origin. Different URLs stay different, or functions would be joined.
    kPlain,
    kMarker,  ///< Also loses every absolute path.
  };

  void scrub(std::string& text, Role role);

  /// Leaves only the program of a thread's or a process's name that holds its command line.
  void cut_arguments(std::string& name);

  /// "<URL 3>": the same for the same text.
  std::string numbered(const std::string& text);

  void note(Private kind) { removed_ |= 1U << static_cast<unsigned>(kind); }
  [[nodiscard]] bool has_removed(Private kind) const {
    return (removed_ >> static_cast<unsigned>(kind) & 1) != 0;
  }

 private:
  struct Rules;

  void learn(const Document& document);
  void scrub_urls(std::string& text, bool keep_apart);
  void scrub_paths(std::string& text, Role role);
  void scrub_names(std::string& text);

  std::unique_ptr<Rules> rules_;
  CommandLines commands_;
  std::map<std::string, std::size_t> numbers_;
  std::atomic<unsigned> removed_ = 0;
};

}  // namespace profilt
