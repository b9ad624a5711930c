// A program's uniforms by name, and the bytes that its stages read them from.
#pragma once

#include "objects.hpp"

#include <map>

namespace pgfx::immediate::detail {

constexpr uint32_t stage_count = 2; // Vertex and fragment; a stage's index is also its bind group's.

struct Uniform {
    std::vector<pgfx_glsl_uniform> places; // One for each stage that declares it, without their pointers.
    std::vector<uint32_t> words;           // Packed. A sampler's are its units.
    bool was_set = false;

    const pgfx_glsl_uniform& type() const { return places.front(); }
    uint32_t components() const { return type().rows * type().columns; }
    bool is_sampler() const { return type().scalar_type == PGFX_SCALAR_DEFAULT; }
    bool is_matrix(uint32_t side) const;
};

// The uniform buffers that one stage reads, laid end to end, so that one dynamic offset serves them all.
struct StageBlocks {
    struct Range {
        uint32_t offset;
        uint32_t size;
    };

    std::map<uint32_t, Range> by_binding;
    std::vector<std::byte> bytes;
    bool has_changed = true; // Since a draw last took a copy.
};

class Uniforms {
public:
    // `stages` holds the reflection of each stage.
    Uniforms(std::span<const pgfx_glsl_uniform> declared, std::span<const pgfx_entry_point_info> stages);

    Uniform* find(std::string_view name);
    // The name and the uniform of the sampler at this binding.
    const std::pair<const std::string, Uniform>& sampler_at(uint32_t stage, uint32_t binding) const;
    StageBlocks& blocks(uint32_t stage) { return blocks_[stage]; }

    // Checks the name and the type.
    void set(std::string_view name, const Value& value);
    // Checks nothing.
    void store(Uniform& uniform, const void* words, uint32_t first_element, uint32_t element_count);

    void inherit(const Uniforms& older);

private:
    void scatter(const Uniform& uniform, uint32_t first_element, uint32_t element_count);
    [[noreturn]] void refuse_name(std::string_view name) const;

    std::map<std::string, Uniform, std::less<>> by_name_;
    std::array<StageBlocks, stage_count> blocks_;
};

} // namespace pgfx::immediate::detail
