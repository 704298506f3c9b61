#pragma once

// What newer versions expect a profile to say about how its markers and counters are displayed.

#include <functional>
#include <set>
#include <string>

#include "format/small_json.h"

namespace profilt {

/// The viewer's name for the markers of the cycle collector that version 52 told from other tracing ones.
inline constexpr const char* kCollectorType = "tracingCCFrom52Upgrader";

/// From version 72, for the markers that name an extension.
inline constexpr const char* kExtensionTextType = "ExtensionText";

/// Whether an upgrade passes this version.
using Crosses = std::function<bool(int version)>;

/// `needed` names the schemas that converted payloads call for.
void upgrade_marker_schemas(SmallJson& schemas, const std::set<std::string>& needed, const Crosses& crosses);

void upgrade_counter_display(json::Value counter, json::Changes& changes, const Crosses& crosses);

}  // namespace profilt
