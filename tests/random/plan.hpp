// What a seed decides for the whole of its program.
#pragma once

#include <polygfx/polygfx.h>

#include <array>
#include <string>
#include <vector>

namespace random_programs {

enum class Restraint {
    exact, // Only work whose every byte is specified, so that backends can be compared.
    safe,  // Also filtering, any blend, lines and points. Contents are compared on one backend only.
    none,  // Also huge draws and wild indices, so it runs on the mock alone.
};

enum class Weather { calm, out_of_memory, losses };

// The attachments of a pass. A program keeps to a few, since each costs the drivers a compile.
struct Target {
    std::array<pgfx_format, 2> colors{};
    pgfx_format depth = PGFX_FORMAT_NONE;
    uint32_t samples = 1;
    uint32_t width = 1;
    uint32_t height = 1;
};

struct Plan {
    uint64_t seed = 0;
    std::vector<uint32_t> steps; // Each has dice of its own, so any may be left out.
    uint32_t length = 0;         // Before any were left out.
    Restraint restraint = Restraint::exact;
    Weather weather = Weather::calm;
    bool bare = false;     // See ProxyChoice.
    uint32_t mischief = 0; // One choice in so many is a wrong one.
    std::vector<Target> targets;
    std::vector<pgfx_format> formats; // Of the textures that shaders read.
};

Plan make_plan(uint64_t seed, uint32_t length);
std::string describe(const Plan& plan);

pgfx_scalar_type scalar_type_of(pgfx_format format);
bool can(pgfx_format format, pgfx_format_abilities abilities);

} // namespace random_programs
