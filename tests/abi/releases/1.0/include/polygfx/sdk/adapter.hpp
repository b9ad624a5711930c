// Filling in a pgfx_adapter_info.
#pragma once

#include <polygfx/features.h>

#include <algorithm>
#include <span>
#include <string_view>

namespace pgfx::sdk {

// Copies as many whole UTF-8 characters as fit before a final zero byte, and zeroes the rest.
inline void copy_text(std::span<char> destination, std::string_view text) {
    size_t length = std::min(text.size(), destination.size() - 1);
    while (length > 0 && length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) {
        --length;
    }
    std::fill(std::copy_n(text.begin(), length, destination.begin()), destination.end(), '\0');
}

// polygfx's own maxima.
constexpr pgfx_limits maximum_limits() {
    pgfx_limits limits{};
#define PGFX_SDK_LIMIT(field, maximum) limits.field = (maximum);
    PGFX_LIMITS(PGFX_SDK_LIMIT)
#undef PGFX_SDK_LIMIT
    return limits;
}

// A driver's limits, lowered to polygfx's maxima.
constexpr pgfx_limits capped(pgfx_limits limits) {
#define PGFX_SDK_LIMIT(field, maximum) limits.field = std::min<decltype(limits.field)>(limits.field, maximum);
    PGFX_LIMITS(PGFX_SDK_LIMIT)
#undef PGFX_SDK_LIMIT
    return limits;
}

} // namespace pgfx::sdk
