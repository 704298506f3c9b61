// The columns that code asks for. A name is the same in every version, and has one type in every table.

#pragma once

#include <string_view>

namespace profilt {

/// A column whose cells are rows of another table.
struct IndexColumn : std::string_view {
  explicit constexpr IndexColumn(std::string_view name) : std::string_view(name) {}
};

/// Any other column.
struct NumberColumn : std::string_view {
  explicit constexpr NumberColumn(std::string_view name) : std::string_view(name) {}
};

namespace column {

inline constexpr IndexColumn kCategory{"category"};
inline constexpr IndexColumn kFileName{"fileName"};
inline constexpr IndexColumn kFilename{"filename"};
inline constexpr IndexColumn kFrame{"frame"};
inline constexpr IndexColumn kFunc{"func"};
inline constexpr IndexColumn kHost{"host"};
inline constexpr IndexColumn kImplementation{"implementation"};
inline constexpr IndexColumn kLeanSiteFile{"leanSiteFile"};
inline constexpr IndexColumn kLib{"lib"};
inline constexpr IndexColumn kLibIndex{"libIndex"};
inline constexpr IndexColumn kName{"name"};
inline constexpr IndexColumn kNativeSymbol{"nativeSymbol"};
inline constexpr IndexColumn kPrefix{"prefix"};
inline constexpr IndexColumn kResource{"resource"};
inline constexpr IndexColumn kSource{"source"};
inline constexpr IndexColumn kStack{"stack"};

inline constexpr NumberColumn kAddress{"address"};
inline constexpr NumberColumn kArgumentValues{"argumentValues"};
inline constexpr NumberColumn kCallCount{"callCount"};
inline constexpr NumberColumn kColumnNumber{"columnNumber"};
inline constexpr NumberColumn kContent{"content"};
inline constexpr NumberColumn kCount{"count"};
inline constexpr NumberColumn kData{"data"};
inline constexpr NumberColumn kDurations{"durations"};
inline constexpr NumberColumn kEndTime{"endTime"};
inline constexpr NumberColumn kFlags{"flags"};
inline constexpr NumberColumn kFunctionSize{"functionSize"};
inline constexpr NumberColumn kInlineDepth{"inlineDepth"};
inline constexpr NumberColumn kInnerWindowId{"innerWindowID"};
inline constexpr NumberColumn kIsJs{"isJS"};
inline constexpr NumberColumn kLeanSiteLine{"leanSiteLine"};
inline constexpr NumberColumn kLeanSymbol{"leanSymbol"};
inline constexpr NumberColumn kLine{"line"};
inline constexpr NumberColumn kLineNumber{"lineNumber"};
inline constexpr NumberColumn kMemoryAddress{"memoryAddress"};
inline constexpr NumberColumn kNumber{"number"};
inline constexpr NumberColumn kPhase{"phase"};
inline constexpr NumberColumn kRelevantForJs{"relevantForJS"};
inline constexpr NumberColumn kStartTime{"startTime"};
inline constexpr NumberColumn kSubcategory{"subcategory"};
inline constexpr NumberColumn kThreadCpuDelta{"threadCPUDelta"};
inline constexpr NumberColumn kThreadId{"threadId"};
inline constexpr NumberColumn kTime{"time"};
inline constexpr NumberColumn kTimeDeltas{"timeDeltas"};
inline constexpr NumberColumn kTimestamps{"timestamps"};
inline constexpr NumberColumn kType{"type"};
inline constexpr NumberColumn kWeight{"weight"};

}  // namespace column
}  // namespace profilt
