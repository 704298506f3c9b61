#pragma once

// Inputs that no recorder here can make: samply writes only version 49, as JSON.

#include <nlohmann/json.hpp>
#include <string>

namespace profilt::test {

/// A profile of version 70 to 75, all of whose frames have an address, as it was before symbolication.
nlohmann::json without_symbols(nlohmann::json profile);

/// A profile with shared tables as JsonSlabs: a slab for each table, and for each column of integers.
std::string as_slabs(nlohmann::json profile);

/// A profile in JSON or JsonSlabs, gzipped or not.
nlohmann::json read_any_container(const std::string& path);

}  // namespace profilt::test
