#include "format/amendments.h"

#include "json/compose.h"
#include "json/spelling.h"

namespace profilt {
namespace {

SourcePtr amended_thread(json::Value thread, const Amendments& amendments) {
  json::Changes changes;
  if (!amendments.counted.empty())
    changes["samples"] = [=] { return json::changed(thread["samples"], {{"threadCPUDelta", nullptr}}); };
  if (amendments.lead_ms > 0 && thread["registerTime"].number() == 0)
    changes["registerTime"] = json::fixed_text(json::number_text(-amendments.lead_ms));
  return json::changed(thread, changes);
}

}  // namespace

SourcePtr amended(const Document& document, const Amendments& amendments) {
  json::Changes changes;
  changes["threads"] = [&] {
    return json::array_of(
        [&, threads = document.root()["threads"].children(), next = std::size_t{0}]() mutable -> SourcePtr {
          return next < threads.size() ? amended_thread(threads[next++], amendments) : nullptr;
        });
  };
  if (!amendments.counted.empty()) {
    changes["meta"] = [&] {
      return json::changed(document.meta(),
                           {{std::string(kIntervalIsUnknown), json::fixed_text("true")},
                            {std::string(kCounted), json::fixed_text(json::quoted(amendments.counted))},
                            {"sampleUnits", nullptr}});
    };
  }
  return json::changed(document.root(), changes);
}

}  // namespace profilt
