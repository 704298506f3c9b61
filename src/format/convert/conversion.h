#pragma once

// What the parts of a conversion share.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "format/convert/records.h"
#include "format/tables/string_table.h"

namespace profilt {

/// A library as a Gecko process or an old thread lists it.
struct LoadedLibrary {
  Row row;  ///< In the one list of the result.
  std::string name;
  std::uint64_t start;
  std::uint64_t end;
  std::uint64_t offset;  ///< Of `start`, from the library's base.
};

/// A process of a Gecko profile. All of a processed profile counts as one.
struct RecordedProcess {
  json::Value object;
  std::vector<json::Value> threads = {};
  Row first_thread = 0;  ///< Its number in the result.
  double offset_ms = 0;  ///< What its times lack, since each process counts from its own start.
  std::vector<LoadedLibrary> libraries = {};   ///< In the order of their addresses.
  std::map<std::string, double> windows = {};  ///< For pages without an `innerWindowID`, by `history_entry`.
};

struct Conversion {
  /// Whether the input is older than the first Gecko or processed version that has something.
  [[nodiscard]] bool is_before(int first_gecko, int first_processed) const {
    return version < (gecko ? first_gecko : first_processed);
  }

  /// The row of a category, or else that of "Other".
  [[nodiscard]] Row category(std::string_view name) const;

  /// Lists each in `libraries`, unless it is there.
  std::vector<LoadedLibrary> add_libraries(json::Value list);

  bool gecko;
  double version;
  std::vector<std::string> categories = {};
  std::map<std::string, Row> libraries = {};                    ///< By their JSON.
  std::map<std::string, Members, std::less<>> extensions = {};  ///< By their origins.
  LeftOut left_out = {};
};

// old_meta.cpp

/// The changes to the first process's `meta`. Fills in the categories and the extensions.
json::Changes convert_meta(Conversion& conversion, const std::vector<RecordedProcess>& processes);

/// The pages of all processes, as JSON. Fills in their windows.
std::string convert_pages(std::vector<RecordedProcess>& processes);

inline std::string history_entry(std::string_view shell, std::string_view history) {
  return std::string(shell).append(" ").append(history);
}

/// "https://example.org", for the URL of a web site or an extension. Otherwise empty.
std::string_view origin_of(std::string_view url);

// old_functions.cpp

struct OldFrame {
  Row func = 0;
  double address = -1;
  Row native_symbol = kNone;
  Row category = kNone;
  Row subcategory = kNone;
  Row implementation = kNone;
  double window = 0;
  double line = 0;
  double column = 0;
  double inline_depth = 0;
};

/// A thread while it is converted.
struct OldThread {
  Conversion& conversion;
  const RecordedProcess& process;
  json::Value object;
  Strings strings{object};
  std::vector<OldFrame> frames = {};
  std::vector<Row> parents = {};       ///< Of each stack.
  std::vector<Row> stack_frames = {};  ///< Likewise.
  RowMask is_return = {};              ///< For each frame, whether its address follows a call.
  json::Changes changes = {};

  [[nodiscard]] RowReader rows_of(std::string_view table) const {
    return {object[table], conversion.left_out};
  }

  /// For a stack that was not sampled but asked for, so that even its last frame was making a call.
  Row backtrace(Row stack) {
    if (stack != kNone) is_return[stack_frames[stack]] = true;
    return stack;
  }
};

/// Reads the frames, and writes the functions, resources and native symbols.
void convert_functions(OldThread& thread);

// old_markers.cpp

/// Writes the markers, and the allocations that Gecko keeps among them.
void convert_markers(OldThread& thread);

// old_thread.cpp

/// As JSON. The oldest profiles have none, and get one from the thread's `number`.
std::string pid_of(json::Value thread, Row number);

SourcePtr convert_thread(Conversion& conversion, const RecordedProcess& process, Row number_in_process);

}  // namespace profilt
