// A device that writes down each call that changes or reads an object, and passes every call on.
#pragma once

#include "recorder.hpp"

namespace pgfx::capture {

struct Device {
    Recorder& recorder;
    uint32_t number = 0; // In the capture.
    pgfx_backend beneath{};
    pgfx_backend_device* device = nullptr;
};

// The table whose device is a Device, made with new. It has the functions that `beneath` has.
pgfx_backend recording_table(const pgfx_backend& beneath);

} // namespace pgfx::capture
