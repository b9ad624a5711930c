// What an object asks of a backend. It is noted as the object is validated, so that a switch can ask it of another.
#pragma once

#include <polygfx/features.h>
#include <polygfx/formats.h>

#include <array>
#include <bit>

namespace pgfx::frontend {

enum class Limit : uint8_t {
#define PGFX_LIMIT_NAME(field, most) field,
    PGFX_LIMITS(PGFX_LIMIT_NAME)
#undef PGFX_LIMIT_NAME
        count
};

// A bit for each format.
using FormatSet = uint64_t;
static_assert(PGFX_FORMAT_COUNT <= 64);

constexpr FormatSet format_bit(pgfx_format format) {
    return FormatSet{1} << format;
}

// There must be one.
constexpr pgfx_format first_format(FormatSet formats) {
    return static_cast<pgfx_format>(std::countr_zero(formats));
}

constexpr size_t ability_count = std::bit_width(PGFX_CAN_STORAGE_TEXEL_BUFFER);

struct Needs {
    FormatSet& formats_for(pgfx_format_abilities ability) { return formats[std::countr_zero(ability)]; }

    pgfx_features features = 0;
    std::array<uint32_t, static_cast<size_t>(Limit::count)> limits{};
    std::array<FormatSet, ability_count> formats{};
};

} // namespace pgfx::frontend
