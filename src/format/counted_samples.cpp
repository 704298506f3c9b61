#include "format/counted_samples.h"

#include "json/compose.h"
#include "json/spelling.h"

namespace profilt {
namespace {

SourcePtr without_cpu_times(json::Value threads) {
  return json::array_of([each = threads.children(), next = std::size_t{0}]() mutable -> SourcePtr {
    if (next == each.size()) return nullptr;
    const json::Value thread = each[next++];
    return json::changed(thread, {{"samples", [=] {
                                     return json::changed(thread["samples"], {{"threadCPUDelta", nullptr}});
                                   }}});
  });
}

}  // namespace

SourcePtr as_counted_samples(const Document& document, const std::string& counted) {
  const json::Changes meta{{std::string(kIntervalIsUnknown), json::literally("true")},
                           {std::string(kCounted), json::literally(json::quoted(counted))},
                           {"sampleUnits", nullptr}};
  return json::changed(document.root(),
                       {{"meta", [&document, meta] { return json::changed(document.meta(), meta); }},
                        {"threads", [&document] { return without_cpu_times(document.root()["threads"]); }}});
}

}  // namespace profilt
