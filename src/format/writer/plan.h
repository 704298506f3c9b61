#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "format/document.h"

namespace profilt {

class SlabPacker;

/// A counter, or a record of the profiler's own overhead.
struct Track {
  json::Value object;
  Row thread = kNone;
  std::string pid;
  std::vector<Table> samples;              ///< Up to version 47, a counter has a list of them.
  std::vector<json::Value> sample_groups;  ///< That list.
  json::Changes changes;
};

/// Where the input's threads end up.
class ThreadMap {
 public:
  /// Notes the next thread of the output.
  void add(const Thread& thread);

  [[nodiscard]] Row size() const { return size_; }

  /// kNone if it is dropped.
  [[nodiscard]] Row find(Row number) const { return number < places_.size() ? places_[number] : kNone; }
  [[nodiscard]] Row first_of_process(const std::string& pid) const;

  /// The JSON of an output thread's pid if it stands for several threads, else empty.
  [[nodiscard]] const std::string& joined_pid(Row thread) const { return joined_pids_[thread]; }

 private:
  Row size_ = 0;
  std::vector<std::string> joined_pids_;
  std::vector<Row> places_;
  std::map<std::string, Row> processes_;
};

/// What is to be written in place of a profile: decisions, not text. Only one group need exist at a time.
struct Plan {
  /// One that changes nothing outside the groups.
  explicit Plan(const Document& document) : root(document.root()), is_one_group(document.is_one_group()) {}

  /// Takes in whatever refers to threads, so that they can be dropped or joined. Throws DamagedProfile.
  void follow_threads(const Document& document);

  /// Otherwise the viewer would look every address up again, and put the mangled names back.
  void mark_symbolicated();

  void rename_product(const std::string& name);
  /// A member called `shared`, in a profile whose threads share nothing.
  void drop_unused_shared();
  /// Returns whether any were listed.
  bool drop_extensions();

  /// Whether any of that is written before the threads are all known.
  [[nodiscard]] bool needs_threads_early() const;

  json::Value root;
  bool is_one_group;
  json::Changes changes;
  json::Changes meta;
  std::map<std::string, std::vector<Track>> tracks;    ///< By their key in the profile.
  std::map<std::string, std::vector<Row>> selections;  ///< Threads, by their key in `meta`.

  /// If set, the JSON is for this packer alone, which gets the long columns without their being printed.
  SlabPacker* slabs = nullptr;

  /// Gives the groups in order, and then nothing.
  std::function<std::optional<ThreadGroup>()> next_group;

  /// Must be known beforehand if `needs_threads_early`.
  std::optional<ThreadMap> threads;
};

}  // namespace profilt
