// A texture, and the host's objects that attach it.
#pragma once

#include "virgl/queue.hpp"

#include <polygfx/resources.h>

#include <map>

namespace pgfx::virgl {

class Texture {
public:
    Texture(Queue& queue, const pgfx_texture_desc& wanted);
    // Names a resource that another owns.
    Texture(uint32_t resource, const pgfx_texture_desc& wanted) : desc(wanted), id(resource) {}

    // The object that attaches a level and layer, made on first use.
    uint32_t surface(Queue& queue, pgfx_format format, uint32_t level, uint32_t layer);

    // A 2D texture to draw into in place of a level and layer, made on first use.
    Texture& stand_in(Queue& queue, uint32_t level, uint32_t layer);

    pgfx_texture_desc desc;
    uint32_t id = 0;
    uint64_t version = 1; // Rises whenever it is written.
    uint64_t read_in = 0; // The encoder's period in which a draw last read it.

private:
    struct Surface {
        std::array<uint32_t, 4> words;
        HostObject object;
    };

    Resource resource_;
    std::vector<Surface> surfaces_;
    std::map<std::pair<uint32_t, uint32_t>, std::unique_ptr<Texture>> stand_ins_;
};

Target host_target(pgfx_dimension dimension);

} // namespace pgfx::virgl
