// The linked backend "scripted": another backend with changes that a test can make before the device opens, as it must
// for the backend that a switch or a recovery is about to open. It has no mipmaps of its own.
#pragma once

#include <polygfx/mock.h>

#include <string>

namespace pgfx::test {

struct Script {
    // Of a mock: makes the nth call fail.
    uint32_t failing_call = 0;
    pgfx_result failure = PGFX_OK;

    // With a format, it has surfaces of its own on a FakeWindow.
    pgfx_format surface_format = PGFX_FORMAT_NONE;
    pgfx_result surface_result = PGFX_OK;

    bool loses_next_frame = false;

    // Fails as out of memory, so the frontend gives up a backend that goes on running its earlier frames.
    bool refuses_next_frame = false;
};

// Links it as a wrapper of the backend of this name, which is the same in all calls of one program, and resets the
// script.
Script& script_backend(const std::string& name);

} // namespace pgfx::test
