#pragma once

#include "jit/engine.hpp"

#include <polygfx/backend.h>

namespace pgfx::software {

/// What a device is opened with.
struct Settings {
    /// The best that this machine offers.
    Settings();

    /// Throws for a bad option, and for an instruction set that the processor lacks.
    explicit Settings(const pgfx_open_desc& desc);

    pgfx_adapter_info adapter() const;

    jit::EngineOptions engine;
    uint32_t threads;
};

} // namespace pgfx::software
