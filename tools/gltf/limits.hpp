// What a model may ask for. A few bytes of glTF can name gigabytes, so each demand is counted before it is met.
#pragma once

#include "support/failure.hpp"

#include <cstdint>

namespace pgfx::tools {

// docs/limits.md lists the defaults.
struct GltfLimits {
    uint64_t geometry_bytes = uint64_t{4} << 30; // Buffers, and all that is decoded or copied from them.
    uint64_t image_bytes = uint64_t{8} << 30;    // Image files, and their pixels at 4 bytes each.
    uint64_t draws = uint64_t{1} << 21;
    uint64_t vertices = uint64_t{1} << 31; // Drawn in one picture, or moved by a morph target or a set of joints.
    uint32_t node_depth = 65536;
};

namespace gltf {

// What is left of one limit.
class Allowance {
public:
    // `unit` completes "needs more than the limit of 10 ...".
    Allowance(uint64_t limit, const char* unit) : limit_(limit), left_(limit), unit_(unit) {}

    void take(uint64_t amount) {
        if (amount > left_) {
            fail("needs more than the limit of {} {}", limit_, unit_);
        }
        left_ -= amount;
    }

private:
    uint64_t limit_;
    uint64_t left_;
    const char* unit_;
};

struct Allowances {
    explicit Allowances(const GltfLimits& limits)
        : geometry(limits.geometry_bytes, "bytes of geometry"), images(limits.image_bytes, "bytes of images"),
          draws(limits.draws, "draws"), vertices(limits.vertices, "vertices in a picture") {}

    Allowance geometry;
    Allowance images;
    Allowance draws;
    Allowance vertices;
};

} // namespace gltf
} // namespace pgfx::tools
