#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "format/document.h"
#include "passes/scrub/command_lines.h"

namespace profilt {

/// What `--scrub` can remove, as it is counted for the user.
enum class Private { kHome, kUser, kHost, kArguments, kUrl, kPath, kScreenshot, kSource, kOther };

/// The names of users, hosts and programs that profiles give away, to be removed wherever else they occur.
struct Clues {
  /// Most profiles are scrubbed where they were recorded, so this machine's names count too.
  Clues();

  void read(const Document& document);

  /// Learns whose home directories `text` mentions.
  void read_homes(std::string_view text);

  std::set<std::string> users;
  std::set<std::string> hosts;
  CommandLines commands;
};

/// Finds what identifies a user or a machine in texts.
class PrivateText {
 public:
  /// Throws BadInput if there are too many names.
  explicit PrivateText(Clues clues);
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

  void scrub_urls(std::string& text, bool keep_apart);
  void scrub_paths(std::string& text, Role role);
  void scrub_names(std::string& text);

  std::unique_ptr<Rules> rules_;
  CommandLines commands_;
  std::map<std::string, std::size_t> numbers_;
  std::atomic<unsigned> removed_ = 0;
};

}  // namespace profilt
