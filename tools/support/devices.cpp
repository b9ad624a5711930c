#include "support/devices.hpp"

#include <cstdlib>

namespace pgfx::tools {

Device open_device(const std::string& backend, pgfx_features required_features) {
    // Every error comes back as an exception too, and the user should read it once.
    const bool wants_log = std::getenv("POLYGFX_LOG") != nullptr;
    return Device::open({.backend = backend.empty() ? nullptr : backend.c_str(),
                         .required_features = required_features,
                         .log_level = wants_log ? PGFX_LOG_DEFAULT : PGFX_LOG_OFF,
                         .application = "polygfx"});
}

std::vector<std::string> feature_names(pgfx_features features) {
    std::vector<std::string> names;
#define ADD_FEATURE(feature, name)                                                                                     \
    if ((features & PGFX_FEATURE_##feature) != 0) {                                                                    \
        names.emplace_back(name);                                                                                      \
    }
    PGFX_FEATURES(ADD_FEATURE)
#undef ADD_FEATURE
    return names;
}

} // namespace pgfx::tools
