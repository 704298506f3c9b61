#include "format/amendments.h"

#include "format/recorded.h"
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
  const std::string pid = thread["pid"].label();
  const auto module = amendments.modules.find(pid.substr(0, pid.find('.')));
  if (module != amendments.modules.end() && thread["processName"].string() == "lean")
    changes["processName"] = json::fixed_text(json::quoted(module->second));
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
  json::Changes meta;
  if (!amendments.counted.empty()) {
    meta = {{std::string(kIntervalIsUnknown), json::fixed_text("true")},
            {std::string(kCounted), json::fixed_text(json::quoted(amendments.counted))},
            {"sampleUnits", nullptr}};
  }
  if (amendments.monotonic_zero_ns != 0)
    meta[std::string(kMonotonicZero)] = json::fixed_text(std::to_string(amendments.monotonic_zero_ns));
  changes["meta"] = [&document, meta] { return json::changed(document.meta(), meta); };
  return json::changed(document.root(), changes);
}

}  // namespace profilt
