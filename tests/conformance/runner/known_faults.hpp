// Wrong results that are known to come from a driver, and not from the backend above it.
#pragma once

#include <string_view>

namespace conformance {

// The reason why this case fails on the adapter with this name and driver, or null if it should pass.
const char* known_fault(std::string_view case_name, std::string_view adapter);

} // namespace conformance
