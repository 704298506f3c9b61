#include "format/known_members.h"

#include <re2/re2.h>

#include <algorithm>

#include "format/upgrade/descriptions.h"

namespace profilt {
namespace {

using enum Holds;
using Types = std::map<std::string, KnownMember, std::less<>>;

/// Each of the `owners`, which are paths with dots, has all of the `keys`. Spaces part them.
struct Listed {
  std::string_view owners;
  std::string_view keys;
  Holds holds = kNumbers;
  std::string_view form = {};
};

constexpr std::string_view kColors =
    "(light|dark)?(blue|green|gr[ae]y|red)|brown|ink|magenta|orange|purple|teal|transparent|yellow";
constexpr std::string_view kFormats =
    "(sanitized-|unique-)?string|url|file-path|(terminating-)?flow-id|duration|time|(milli|micro|nano)?"
    "seconds|"
    "bytes|percentage|integer|(hexa)?decimal|pid|tid|list|table";
constexpr std::string_view kDisplays =
    "marker-(chart|table)|stack-chart|timeline-(overview|memory|ipc|fileio|network)";
constexpr std::string_view kHex = "(0x)?[[:xdigit:]-]*";
constexpr std::string_view kConstant = "[A-Z][A-Z0-9_]*";
constexpr std::string_view kFields = "meta.markerSchema.fields meta.markerSchema.data";
constexpr std::string_view kEvents = "threads.samples threads.jsAllocations threads.nativeAllocations";

// The columns of tables come from the schema, and hold numbers unless they are listed here.
constexpr Listed kMembers[] = {
    {"meta",
     "version preprocessedProfileVersion interval startTime endTime shutdownTime profilingStartTime "
     "profilingEndTime contentEarliestTime startTimeAsClockMonotonicNanosecondsSinceBoot "
     "startTimeAsMachAbsoluteTimeNanoseconds startTimeAsQueryPerformanceCounterValue processType stackwalk "
     "debug gcpoison asyncstack physicalCPUs logicalCPUs mainMemory fileSize gramsOfCO2ePerKWh symbolicated "
     "presymbolicated symbolicationNotSupported usesOnlyOneStackType doesNotUseFrameImplementation "
     "sourceCodeIsNotOnSearchfox initialVisibleThreads initialSelectedThreads keepProfileThreadOrder"},
    {"meta", kIntervalIsUnknown},
    {"meta", kProcessesHaveLabels},
    {"meta", kTimesAreUnknown},
    {"meta", kSourceChecksum},
    {"meta", kCounted, kName},
    {"meta", kShownUnit, kWords, "seconds|counts"},
    {"meta", "product", kStrings},
    {"meta", "updateChannel", kWords, "default|nightly(-try)?|aurora|beta|release|esr"},
    {"meta", "platform", kWords, "Android|Linux|Macintosh|Windows|X11"},
    {"meta", "toolkit", kWords, "android|cocoa|gtk[23]?|windows"},
    {"meta",
     "abi appBuildID arguments CPUName configuration device extra fileName importedFrom misc oscpu sourceURL",
     kPrivate},
    {"meta.configuration", "threads features capacity duration interval activeTabID"},
    {"meta.extra meta.extra.entries", "label value"},
    {"meta.extra.entries", "format", kWords, kFormats},
    {"meta.extensions", "length id name baseURL"},
    {"meta.sampleUnits", "time eventDelay threadCPUDelta", kWords,
     "[mnu\u00b5\u03bc]s|bytes|variable CPU cycles"},
    {"meta.visualMetrics",
     "FirstVisualChange LastVisualChange SpeedIndex ContentfulSpeedIndex PerceptualSpeedIndex "
     "VisualReadiness "
     "VisualComplete85 VisualComplete95 VisualComplete99"},
    {"meta.visualMetrics.VisualProgress meta.visualMetrics.ContentfulSpeedIndexProgress "
     "meta.visualMetrics.PerceptualSpeedIndexProgress",
     "percent timestamp"},
    {"meta.categories", "name subcategories", kName},
    {"meta.categories meta.markerSchema.graphs counters counters.display", "color", kWords, kColors},

    {"meta.markerSchema", "name colorField", kKey},
    {"meta.markerSchema", "display", kWords, kDisplays},
    {"meta.markerSchema", "chartLabel tableLabel tooltipLabel", kTemplate},
    {"meta.markerSchema", "isStackBased description"},
    {"meta.markerSchema.graphs", "key", kKey},
    {"meta.markerSchema.graphs", "type", kWords, "bar|line|line-filled"},
    {kFields, "key", kKey},
    {kFields, "hidden searchable label"},
    {kFields, "value", kProse},
    {kFields, "containsPII", kWords, "url|extension-id|preference-value|private-browsing"},
    {kFields, "format", kWords, kFormats},
    {"meta.markerSchema.fields.format meta.markerSchema.fields.format.columns meta.markerSchema.data.format "
     "meta.markerSchema.data.format.columns",
     "type", kWords, kFormats},

    {"libs", "name path debugName debugPath", kLibrary},
    {"libs", "breakpadId codeId", kCode, kHex},
    {"libs", "arch", kWords,
     R"(|x86(_64h?)?|i[3-6]86|aarch64|arm(64(e|_32|v8)?|v\d\w?)?|riscv64|ppc64(le)?|s390x)"},
    {"libs", "start end offset"},
    {"pages", "tabID innerWindowID embedderInnerWindowID isPrivateBrowsing favicon"},
    {"pages", "url", kUrl},

    {"threads", "name processName", kStrings},
    {"threads counters profilerOverhead", "pid", kId},
    {"threads", "tid", kId},
    {"threads", "processType", kWords,
     "default|tab|web|plugin|gpu|rdd|socket|utility|vr|geckomediaplugin|gmplugin|forkserver|pdfium|invalid"},
    {"threads",
     "processStartupTime processShutdownTime registerTime unregisterTime isMainThread isJsTracer "
     "showMarkersInTimeline isPrivateBrowsing userContextId usedInnerWindowIDs"},
    {"threads", "eTLD+1 tracedValuesBuffer tracedObjectShapes", kPrivate},
    {"threads.pausedRanges", "startTime endTime"},
    {"threads.pausedRanges", "reason", kWords, "profiler-paused|collecting|parent-paused"},
    {kEvents, "weightType", kWords, "samples|tracing-ms|bytes"},
    {"threads.samples threads.nativeAllocations threads.markers", "threadId", kId},
    {"threads.jsAllocations", "className typeName coarseType", kCode, "[A-Z][[:alnum:]]*"},
    {"threads.markers", "data", kPayloads},
    {"threads shared", "stringArray", kStrings},
    {"threads shared", kKeptSymbols, kStrings},
    {"shared.sources", "id uuid", kCode, kHex},

    {"counters", "name category", kName},
    {"counters", "description", kProse},
    {"counters profilerOverhead", "mainThreadIndex"},
    {"counters.sampleGroups", "id"},
    {"counters.display", "sortWeight"},
    {"counters.display", "unit", kName},
    {"counters.display counters.display.tooltipRows", "label", kName},
    {"counters.display", "graphType", kWords, "line-(rate|accumulated)"},
    {"counters.display", "markerSchemaLocation", kWords, kDisplays},
    {"counters.display.tooltipRows", "requiresPreviewSelection"},
    {"counters.display.tooltipRows", "type source labelKey", kWords,
     "value|separator|count|rate|accumulated|sample-number|count-range|selection-(total|rate)|"
     "committed-range-total|(cpu|bandwidth|memory|power)(-[a-z]+)*"},
    {"counters.display.tooltipRows.format", "unit co2 scale", kWords,
     "number|percent|bytes(-per-second)?|per-(byte|watthour)|power|energy"},
    {"profilerOverhead.samples", "counters expiredMarkerCleaning locking threads time length"},
    {"profilerOverhead.statistics",
     "maxCleaning maxCounter maxInterval maxLockings maxOverhead maxThread meanCleaning meanCounter "
     "meanInterval meanLockings meanOverhead meanThread minCleaning minCounter minInterval minLockings "
     "minOverhead minThread overheadDurations overheadPercentage profiledDuration samplingCount"},
};

/// Every payload may have these.
constexpr Listed kCommonFields[] = {
    {"", "type", kKey},
    {"", "startTime endTime innerWindowID id name text value size bytes count duration line column"},
    {"", "pid tid threadId", kId},
    {"", "color", kWords, kColors},
    {"cause", "stack time"},
    {"cause", "tid", kId},
};

constexpr std::string_view kCollections = "GCMinor.nursery GCMajor.timings GCSlice.timings";

// Each owner starts with the type of a payload.
constexpr Listed kFieldsByType[] = {
    {"Network",
     "pri responseStatus redirectId isHttpToHttpsRedirect isPrivateBrowsing fetchStart domainLookupStart "
     "domainLookupEnd connectStart tcpConnectEnd secureConnectionStart connectEnd requestStart responseStart "
     "responseEnd"},
    {"Network", "URI RedirectURI", kUrl},
    {"Network", "status", kWords, "STATUS_(START|STOP|REDIRECT|CANCEL|READ(ING)?)"},
    {"Network", "requestMethod", kWords, "GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|CONNECT"},
    {"Network", "httpVersion", kWords, R"(h[23]|http/\d\.\d)"},
    {"Network", "redirectType", kWords, "Permanent|Temporary|Internal"},
    {"Network", "cache", kWords, "Unresolved|Unknown|(Hit|Missed)(ViaReval)?"},
    {"Network", "requestStatus", kCode, "NS_[A-Z0-9_]+"},
    {"Network", "contentType", kWords,
     "text/(html|css|plain|xml|csv|javascript|event-stream|vtt)|image/"
     "(png|jpeg|gif|webp|avif|x-icon|svg\\+xml)|"
     "application/"
     "((x-)?javascript|(manifest\\+|ld\\+)?json|(xhtml\\+)?xml|wasm|pdf|zip|octet-stream|ocsp-response)|"
     "font/(woff2?|ttf|otf)|(audio|video)/(mp4|mpeg|ogg|webm|wav)"},
    {"IPC", "messageSeqno sync"},
    {"IPC", "otherPid", kId},
    {"IPC", "direction side phase", kWords, "sending|receiving|parent|child|endpoint|transfer(Start|End)"},
    {"IPC", "messageType", kCode, R"(P\w+::\w+|[A-Z_]+_MESSAGE\w*|<unknown IPC msg name>)"},
    {"FileIO", "filename", kPath},
    {"FileIO", "operation source", kWords,
     "create/open|read|write|fsync|stat|close|NextStage|(Poison|NSPR|Sqlite)IOInterposer"},
    {"CompositorScreenshot", "url windowWidth windowHeight"},
    {"CompositorScreenshot", "windowID", kId},
    {"Preference PreferenceRead", "prefName prefAccessTime"},
    {"Preference PreferenceRead", "prefValue", kPrivate},
    {"Preference PreferenceRead", "prefKind prefType", kWords, "User|Default|Bool|Int|String|None"},
    {kExtensionTextType, "extensionId", kPrivate},
    {"Text Log", "module message"},
    {"Log", "level", kWords, "Error|Warning|Info|Debug|Verbose"},
    {"UserTiming", "entryType", kWords, "mark|measure"},
    {"DOMEvent", "latency"},
    {"DOMEvent tracing", "eventType", kWords,
     "(dbl|aux)?click|(mouse|pointer|key|touch|drag)(down|up|move|over|out|enter|leave|press|start|end)|"
     "(before)?(input|unload)|load(start|end)?|DOMContentLoaded|readystatechange|page(show|hide)|change|"
     "submit|focus(in|out)?|blur|scroll|wheel|resize|message|progress|success|error|visibilitychange"},
    {"tracing Styles", "category", kWords, "CC|Graphics|Navigation|Paint"},
    {kCollectorType, "category", kWords, "CC"},
    {"tracing", "interval", kWords, "start|end"},
    {"Styles", "elementsTraversed elementsStyled elementsMatched stylesShared stylesReused"},
    {kCollections, "status initial_state final_state", kWords,
     "completed?|aborted|nursery (disabled|empty)|NotActive|Prepare|Mark(Roots)?|Sweep|Finalize|Compact|"
     "Decommit|Finish"},
    {kCollections, "reason", kCode, kConstant},
    {"GCSlice.timings", "budget", kWords, R"( ?-?[\d.]+ms|unlimited|work\(\d+\))"},
    {"Opcode", "opname base_opname", kCode, R"([A-Z_0-9]+( \([A-Z_0-9]+\))?)"},
    {"GC_PAUSE", "state gc_by", kWords, "none|marking|sweeping|newobj|malloc|method|capi|stress"},
};

std::vector<std::string_view> parts_of(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  return parts;
}

KnownMember& find_or_add(KnownMember& owner, std::string_view key) {
  const auto found = std::ranges::find(owner.members, key, &KnownMember::key);
  return found != owner.members.end() ? *found : owner.members.emplace_back(KnownMember{std::string(key)});
}

KnownMember& member_at(KnownMember& root, std::string_view path) {
  KnownMember* member = &root;
  for (const std::string_view key : parts_of(path, '.'))
    member = key.empty() ? member : &find_or_add(*member, key);
  return *member;
}

void add(KnownMember& root, const Listed& listed) {
  const auto form = listed.form.empty() ? nullptr : std::make_shared<const RE2>(std::string(listed.form));
  for (const std::string_view owner : parts_of(listed.owners, ' ')) {
    for (const std::string_view key : parts_of(listed.keys, ' ')) {
      KnownMember& member = find_or_add(member_at(root, owner), key);
      member.holds = listed.holds;
      member.form = form;
    }
  }
}

void add_columns(KnownMember& owner, TableId id) {
  KnownMember& table = find_or_add(owner, key_of(id));
  find_or_add(table, "length");
  for (const ColumnSpec& spec : columns_of(id)) find_or_add(table, spec.key());
}

KnownMember list_members() {
  KnownMember root;
  for (auto id = static_cast<int>(TableId::kSamples); id <= static_cast<int>(TableId::kSources); ++id) {
    const auto table = static_cast<TableId>(id);
    if (table < TableId::kSourceLocations && table != TableId::kUnknown)
      add_columns(member_at(root, "threads"), table);
    if (table >= TableId::kStacks) add_columns(member_at(root, "shared"), table);
  }
  for (const char* owner : {"counters", "counters.sampleGroups"})
    add_columns(member_at(root, owner), TableId::kCounterSamples);
  for (const Listed& listed : kMembers) add(root, listed);
  return root;
}

void add_keys(const KnownMember& owner, std::set<std::string, std::less<>>& keys) {
  for (const KnownMember& member : owner.members) {
    keys.insert(member.key);
    add_keys(member, keys);
  }
}

void declare(KnownMember& member, json::Value field) {
  static const auto hex = std::make_shared<const RE2>(std::string(kHex));
  const std::string format = field["format"].string();
  if (member.holds == kKey || member.holds == kUrl || member.holds == kPrivate) return;
  if (format == "url" || format == "file-path") {
    member.holds = format == "url" ? kUrl : kPath;
  } else if (format == "sanitized-string" || field["containsPII"].exists()) {
    // The viewer takes only URLs out of these, and drops the whole marker for a private window.
    if (!is_one_of(field["containsPII"].json(), {R"(["url"])", R"(["private-browsing"])"}))
      member.holds = kPrivate;
  } else if (format == "pid" || format == "tid") {
    member.holds = kId;
  } else if (format.ends_with("flow-id")) {
    member.holds = kCode;
    member.form = hex;
  }
}

}  // namespace

const KnownMember* KnownMember::find(std::string_view name) const {
  const auto found = std::ranges::find(members, name, &KnownMember::key);
  return found != members.end() ? &*found : nullptr;
}

bool KnownMember::fits_form(std::string_view text) const {
  return form && RE2::FullMatch({text.data(), text.size()}, *form);
}

const KnownMember& built_in_members() {
  static const KnownMember root = list_members();
  return root;
}

const Types& built_in_fields() {
  static const Types types = [] {
    KnownMember common;
    for (const Listed& listed : kCommonFields) add(common, listed);
    KnownMember all;
    for (const Listed& listed : kFieldsByType) add(all, listed);
    for (const std::string_view owner : parts_of(kCollections, ' '))
      member_at(all, owner).has_more_numbers = true;
    Types by_name{{"", common}};
    for (KnownMember& type : all.members) {
      type.members.insert(type.members.end(), common.members.begin(), common.members.end());
      by_name.emplace(type.key, type);
    }
    return by_name;
  }();
  return types;
}

KnownMember known_members(const Document& document) {
  KnownMember root = built_in_members();
  root.key = document.root().key();
  return root.key.empty() ? root : KnownMember{.members = {root}};
}

KnownFields::KnownFields(const Document& document) : types_(built_in_fields()) {
  const auto field_of = [&](const std::string& type, const std::string& key) -> KnownMember& {
    return find_or_add(types_.try_emplace(type, built_in_fields().at("")).first->second, key);
  };
  for (const auto& [type, field] : marker_fields(document.meta())) {
    if (field["key"].exists()) declare(field_of(type, field["key"].string()), field);
  }
  for (const auto& [type, keys] : string_fields_of(document.meta())) {
    for (const std::string& key : keys) field_of(type, key).is_string_index = true;
  }
  for (const auto& [type, payload] : types_) add_keys(payload, keys_);
}

const KnownMember& KnownFields::of(std::string_view type) const {
  const auto found = types_.find(type);
  return (found != types_.end() ? found : types_.begin())->second;
}

bool KnownFields::is_built_in(std::string_view word) {
  static const auto words = [] {
    std::set<std::string, std::less<>> all;
    for (const auto& [type, payload] : built_in_fields()) {
      all.insert(type);
      add_keys(payload, all);
    }
    return all;
  }();
  return words.contains(word);
}

}  // namespace profilt
