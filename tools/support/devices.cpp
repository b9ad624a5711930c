#include "support/devices.hpp"

#include "support/failure.hpp"

#include <cstdlib>

namespace pgfx::tools {
namespace {

// What befalls a capture fails no call, so the log is the only place that tells of it.
void show_capture_event(void* /*user*/, const pgfx_log_event* event) {
    std::string text = event->name;
    if (text.starts_with("capture_")) {
        for (const pgfx_field& field : std::span(event->fields, event->field_count)) {
            text += fmt::format(" {}=\"{}\"", field.name, field.value);
        }
        complain(text);
    }
}

} // namespace

Device open_device(const std::string& backend, pgfx_device_desc desc) {
    desc.backend = backend.empty() ? nullptr : backend.c_str();
    desc.application = "polygfx";
    // Every error comes back as an exception too, and the user should read it once.
    if (std::getenv("POLYGFX_LOG") == nullptr) {
        desc.log_level = PGFX_LOG_WARNING;
        desc.log_callback = show_capture_event;
    }
    return Device::open(desc);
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
