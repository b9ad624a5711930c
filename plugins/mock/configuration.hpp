// What the mock claims to be, as its options have it.
#pragma once

#include <polygfx/backend.h>

#include <array>

namespace pgfx::mock {

inline constexpr pgfx_option_info option_table[] = {
    {"without", "Features to lack, joined by '+'."},
    {"without_formats", "Formats to lack, joined by '+'."},
    {"log", "on or off: whether calls are logged from the start."},
    {"fail_open", "Fails to open, as unavailable, out_of_memory or device_lost."},
#define PGFX_LIMIT_OPTION(field, maximum) {#field, "The limit of this name."},
    PGFX_LIMITS(PGFX_LIMIT_OPTION)
#undef PGFX_LIMIT_OPTION
};

struct Configuration {
    pgfx_adapter_info adapter;
    std::array<pgfx_format_abilities, PGFX_FORMAT_COUNT> formats;
    bool logging;
};

// Throws sdk::Error for a bad option, and for fail_open.
Configuration configure(const pgfx_open_desc& desc);

} // namespace pgfx::mock
