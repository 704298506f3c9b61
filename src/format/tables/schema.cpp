#include "format/tables/schema.h"

#include <algorithm>
#include <array>

namespace profilt {
namespace {

using enum TableId;
using enum Absent;

constexpr int kNow = kNewestKnown;

constexpr std::array<std::string_view, static_cast<std::size_t>(kNothing)> kTableKeys{"samples",
                                                                                      "samples",
                                                                                      "jsAllocations",
                                                                                      "nativeAllocations",
                                                                                      "jsTracer",
                                                                                      "markers",
                                                                                      "",
                                                                                      "stackTable",
                                                                                      "frameTable",
                                                                                      "funcTable",
                                                                                      "nativeSymbols",
                                                                                      "resourceTable",
                                                                                      "sourceLocationTable",
                                                                                      "sources",
                                                                                      "stringArray",
                                                                                      "libs",
                                                                                      "meta.categories"};

// Table, name, first and last version, target, how "none" is spelled, flag, fill, key.
constexpr ColumnSpec kColumns[] = {
    {kCounterSamples, "time", 0, kNow},
    {kCounterSamples, "timeDeltas", 50, kNow},
    {kCounterSamples, "count", 0, kNow},
    {kCounterSamples, "number", 0, kNow},

    {kSamples, "stack", 0, kNow, kStacks},
    {kSamples, "time", 0, kNow},
    {kSamples, "timeDeltas", 50, kNow},
    {kSamples, "weight", 0, kNow, kNothing, kNull, 0, "1"},
    {kSamples, "threadCPUDelta", 0, kNow},
    {kSamples, "eventDelay", 0, kNow},
    {kSamples, "responsiveness", 0, kNow},
    {kSamples, "argumentValues", 0, kNow},
    {kSamples, "threadId", 0, kNow},
    {kSamples, "callCount", kOurs, kOurs},

    {kJsAllocations, "stack", 0, kNow, kStacks},
    {kJsAllocations, "time", 0, kNow},
    {kJsAllocations, "weight", 0, kNow},
    {kJsAllocations, "className", 0, kNow},
    {kJsAllocations, "typeName", 0, kNow},
    {kJsAllocations, "coarseType", 0, kNow},
    {kJsAllocations, "inNursery", 0, kNow},

    {kNativeAllocations, "stack", 0, kNow, kStacks},
    {kNativeAllocations, "time", 0, kNow},
    {kNativeAllocations, "weight", 0, kNow},
    {kNativeAllocations, "memoryAddress", 0, kNow},
    {kNativeAllocations, "threadId", 0, kNow},
    {kNativeAllocations, "argumentValues", 0, kNow},

    {kJsTracer, "events", 0, kNow, kStrings, kNever},
    {kJsTracer, "timestamps", 0, kNow},
    {kJsTracer, "durations", 0, kNow},
    {kJsTracer, "line", 0, kNow},
    {kJsTracer, "column", 0, kNow},

    {kMarkers, "name", 0, kNow, kStrings, kNever},
    {kMarkers, "category", 0, kNow, kCategories, kNull, 0, "0"},
    {kMarkers, "data", 0, kNow},
    {kMarkers, "startTime", 0, kNow},
    {kMarkers, "endTime", 0, kNow},
    {kMarkers, "phase", 0, kNow, kNothing, kNull, 0, "0"},
    {kMarkers, "threadId", 0, kNow},

    {kStacks, "frame", 0, kNow, kFrames, kNever},
    {kStacks, "prefix", 0, 65, kStacks},
    {kStacks, "prefix", 66, kNow, kStacks, kZeroOffset, 0, "0", "prefixOffset"},
    {kStacks, "category", 0, 52, kCategories},
    {kStacks, "subcategory", 0, 52, kNothing, kNull, 0, "0"},

    {kFrames, "flags", 71, kNow, kNothing, kZero, 0, "0"},
    {kFrames, "func", 0, kNow, kFuncs, kNever},
    {kFrames, "address", 0, 70, kNothing, kMinusOne, 0, "-1"},
    {kFrames, "address", 71, kNow, kNothing, kFlag, 2, "0"},
    {kFrames, "lib", 70, 70, kLibs, kMinusOne},
    {kFrames, "lib", 71, kNow, kLibs, kFlag, 2},
    {kFrames, "inlineDepth", 0, 70, kNothing, kZero, 0, "0"},
    {kFrames, "inlineDepth", 71, kNow, kNothing, kOnlyFlag, 1},
    {kFrames, "category", 0, 70, kCategories},
    {kFrames, "category", 71, kNow, kCategories, kFlag, 4},
    {kFrames, "subcategory", 0, 70},
    {kFrames, "subcategory", 71, kNow, kNothing, kZero, 0, "0"},
    {kFrames, "nativeSymbol", 0, 70, kNatives},
    {kFrames, "nativeSymbol", 71, kNow, kNatives, kFlag, 8},
    {kFrames, "innerWindowID", 0, 70},
    {kFrames, "innerWindowID", 71, kNow, kNothing, kZero, 0, "0"},
    {kFrames, "line", 0, 70},
    {kFrames, "line", 71, kNow, kNothing, kFlag, 16, "0"},
    {kFrames, "column", 0, 70},
    {kFrames, "column", 71, kNow, kNothing, kFlag, 32, "0"},
    {kFrames, "originalLocation", 64, 70, kSourceLocations},
    {kFrames, "originalLocation", 71, kNow, kSourceLocations, kFlag, 64},
    {kFrames, "implementation", 0, 53, kStrings},
    {kFrames, "optimizations", 0, 44},

    {kFuncs, "flags", 75, kNow, kNothing, kZero, 0, "0"},
    {kFuncs, "name", 0, kNow, kStrings, kNever},
    {kFuncs, "isJS", 0, 74, kNothing, kNull, 0, "false"},
    {kFuncs, "isJS", 75, kNow, kNothing, kOnlyFlag, 1},
    {kFuncs, "relevantForJS", 0, 74, kNothing, kNull, 0, "false"},
    {kFuncs, "relevantForJS", 75, kNow, kNothing, kOnlyFlag, 2},
    {kFuncs, "resource", 0, 74, kResources, kMinusOne},
    {kFuncs, "resource", 75, kNow, kResources, kFlag, 4},
    {kFuncs, "fileName", 0, 57, kStrings},
    {kFuncs, "source", 58, 74, kSources},
    {kFuncs, "source", 75, kNow, kSources, kFlag, 8},
    {kFuncs, "lineNumber", 0, 74},
    {kFuncs, "lineNumber", 75, kNow, kNothing, kFlag, 16, "0"},
    {kFuncs, "columnNumber", 0, 74},
    {kFuncs, "columnNumber", 75, kNow, kNothing, kFlag, 32, "0"},
    {kFuncs, "originalLocation", 64, 74, kSourceLocations},
    {kFuncs, "originalLocation", 75, kNow, kSourceLocations, kFlag, 64},
    {kFuncs, "address", 0, 40},
    {kFuncs, "leanSymbol", -1, -1},  // Where profilt 0.2 kept symbols.
    {kFuncs, "leanSiteFile", kOurs, kOurs, kStrings},
    {kFuncs, "leanSiteLine", kOurs, kOurs},

    {kNatives, "libIndex", 0, kNow, kLibs, kNever},
    {kNatives, "address", 0, 73},
    {kNatives, "address", 74, kNow, kNothing, kZero, 0, "0"},
    {kNatives, "name", 0, kNow, kStrings, kNever},
    {kNatives, "functionSize", 42, 73},
    {kNatives, "functionSize", 74, kNow, kNothing, kMinusOne, 0, "-1"},

    {kResources, "lib", 0, 69, kLibs, kNullOrOmitted},
    {kResources, "name", 0, kNow, kStrings},
    {kResources, "host", 0, kNow, kStrings, kNullOrOmitted},
    {kResources, "type", 0, kNow, kNothing, kNull, 0, "0"},
    {kResources, "icon", 0, 59, kNothing, kNullOrOmitted},
    {kResources, "addonId", 0, 59, kNothing, kNullOrOmitted},

    {kSourceLocations, "source", 64, kNow, kSources, kNever},
    {kSourceLocations, "line", 64, kNow},
    {kSourceLocations, "column", 64, kNow},

    {kSources, "id", 58, 60, kNothing, kNull, 0, "null", "uuid"},
    {kSources, "id", 61, kNow},
    {kSources, "filename", 58, kNow, kStrings, kNever},
    {kSources, "startLine", 61, kNow, kNothing, kNull, 0, "1"},
    {kSources, "startColumn", 61, kNow, kNothing, kNull, 0, "1"},
    {kSources, "sourceMapURL", 61, kNow, kStrings},
    {kSources, "content", 64, kNow},
};

static_assert(std::ranges::is_sorted(kColumns, {}, &ColumnSpec::table));

}  // namespace

std::string_view key_of(TableId table) { return kTableKeys.at(static_cast<std::size_t>(table)); }

std::span<const ColumnSpec> columns_of(TableId table) {
  const auto [first, last] =
      std::equal_range(std::begin(kColumns), std::end(kColumns), ColumnSpec{table, "", 0, 0},
                       [](const ColumnSpec& a, const ColumnSpec& b) { return a.table < b.table; });
  return {first, last};
}

}  // namespace profilt
