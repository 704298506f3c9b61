#include "demangle/demangler.h"

namespace profilt {

Demangler::Demangler(const DemangleOptions&) {}

bool Demangler::append(std::string_view, std::string&) const { return false; }

}  // namespace profilt
