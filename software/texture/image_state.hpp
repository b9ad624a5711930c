// What a shader and the image routines share. Private to texture/.
#pragma once

#include "texture/texture.hpp"

#include "jit/isa.hpp"

#include <atomic>

namespace pgfx::software {

struct ImageView;
struct Sampler;

/// What a routine does. The four gathers are by channel.
enum class RoutineOp : uint8_t {
    sample,
    sample_bias,
    sample_lod,
    sample_gradient,
    query_lod,
    gather_red,
    gather_green,
    gather_blue,
    gather_alpha,
    fetch,
    store,
    atomic,
    compare_exchange,
    count,
};

/// The part of a routine's specialisation that the shader knows.
struct RoutineVariant {
    RoutineOp op = RoutineOp::sample;
    bool compare = false;
    bool has_offset = false;
    bool lod_per_lane = false;

    static constexpr uint32_t count = static_cast<uint32_t>(RoutineOp::count) * 8;

    bool has_sampler() const { return op < RoutineOp::fetch; }
    bool is_gather() const { return op >= RoutineOp::gather_red && op <= RoutineOp::gather_alpha; }

    uint32_t number() const {
        return static_cast<uint32_t>(op) * 8 + (compare ? 1 : 0) + (has_offset ? 2 : 0) + (lod_per_lane ? 4 : 0);
    }
    static RoutineVariant from(uint32_t number) {
        return {static_cast<RoutineOp>(number / 8), (number & 1) != 0, (number & 2) != 0, (number & 4) != 0};
    }
};

/// The part that the sampler knows.
struct SamplerState {
    bool linear_min = false;
    bool linear_mag = false;
    bool linear_mip = false;
    bool anisotropic = false;
    std::array<pgfx_address_mode, 3> address = {PGFX_ADDRESS_REPEAT, PGFX_ADDRESS_REPEAT, PGFX_ADDRESS_REPEAT};

    static constexpr uint32_t count = 1024;

    uint32_t number() const {
        return (linear_min ? 1 : 0) + (linear_mag ? 2 : 0) + (linear_mip ? 4 : 0) + (anisotropic ? 8 : 0) +
               (address[0] - 1) * 16 + (address[1] - 1) * 64 + (address[2] - 1) * 256;
    }
    static SamplerState from(uint32_t number) {
        const auto mode = [&](uint32_t shift) { return static_cast<pgfx_address_mode>(((number >> shift) & 3) + 1); };
        return {
            (number & 1) != 0, (number & 2) != 0, (number & 4) != 0, (number & 8) != 0, {mode(4), mode(6), mode(8)}};
    }
};

/// The part that the view knows.
struct ViewClass {
    pgfx_format format = PGFX_FORMAT_NONE;
    pgfx_dimension dimension = PGFX_DIMENSION_2D;
    bool mipmapped = false;
    bool multisampled = false;

    auto operator<=>(const ViewClass&) const = default;

    bool is_cube() const { return dimension == PGFX_DIMENSION_CUBE || dimension == PGFX_DIMENSION_CUBE_ARRAY; }
    bool is_array() const {
        return dimension == PGFX_DIMENSION_1D_ARRAY || dimension == PGFX_DIMENSION_2D_ARRAY ||
               dimension == PGFX_DIMENSION_CUBE_ARRAY;
    }

    /// Of one layer or face.
    uint32_t axes() const {
        return dimension == PGFX_DIMENSION_3D ? 3 : (dimension <= PGFX_DIMENSION_1D_ARRAY ? 1 : 2);
    }

    /// The coordinates of a sample, before its layer.
    uint32_t sample_axes() const { return is_cube() ? 3 : axes(); }
};

/// A routine's operands and results, in the shader's frame.
struct alignas(64) ImageCall {
    using Lanes = std::array<uint32_t, lane_count>;

    std::array<Lanes, 4> coordinates;
    std::array<Lanes, 4> value; // What is stored, or the results.
    Lanes lod;                  // Only the first, unless lod_per_lane.
    Lanes sample;
    Lanes reference;
    std::array<Lanes, 3> offset;
    std::array<Lanes, 3> gradient_x;
    std::array<Lanes, 3> gradient_y;

    /// Whatever the last call left, or anything; see interior_filter.cpp.
    std::array<uint32_t, lane_count / 2> recent_levels;
    uint32_t active_lanes;
};

/// `slot` is SamplerState::count times the variant's number, plus the sampler state's number or the atomic operation.
using ImageRoutine = void (*)(const ImageView* view, const Sampler* sampler, ImageCall* call, uint32_t slot);

class RoutineTable;

struct ImageView {
    /// In texels. Fields that are loaded together come in fours.
    struct alignas(64) Level {
        uint32_t width = 0;
        uint32_t height = 0;
        uint32_t row_pitch = 0;
        uint32_t offset = 0;

        // The same again, as the packed filter wants it away from the edges.
        std::array<float, 2> size{};
        std::array<uint16_t, 2> strides{};
        std::array<uint16_t, 2> last_texel{};
        std::array<const std::byte*, 2> first_rows{};

        uint32_t depth = 0;
        uint32_t slice_pitch = 0;
    };

    /// By slot. Where it is null, the shader calls `compile`, which fills it in and then does the work.
    const std::atomic<ImageRoutine>* routines = nullptr;
    ImageRoutine compile = nullptr;
    RoutineTable* table = nullptr;

    std::byte* data = nullptr;
    uint32_t level_count = 1;
    uint32_t layer_count = 1; // Counts faces.
    uint32_t array_size = 1;  // Counts cubes.
    uint32_t samples = 1;
    float last_level = 0;

    /// The last level is repeated to the end.
    std::array<Level, max_level_count + 1> levels;
};

struct Sampler {
    uint32_t state = 0; // SamplerState::number().
    float min_lod = 0;
    float max_lod = 0;
    float anisotropy = 1;
    std::array<float, 4> border{};

    /// What a comparison gives when the reference is less than, equal to and greater than the texel.
    std::array<float, 3> comparison{};
};

} // namespace pgfx::software
