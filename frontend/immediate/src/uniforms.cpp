#include "uniforms.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace pgfx::immediate::detail {
namespace {

// As GLSL spells it, such as "ivec3" or "mat4x3".
std::string type_name(pgfx_scalar_type type, size_t rows, size_t columns) {
    constexpr const char* scalars[] = {"sampler", "float", "uint", "int", "bool"};
    constexpr const char* vectors[] = {"", "vec", "uvec", "ivec", "bvec"};
    if (columns > 1) {
        const std::string name = std::string("mat").append(std::to_string(columns));
        return rows == columns ? name : name + "x" + std::to_string(rows);
    }
    if (rows == 0 || rows > 4) {
        return std::to_string(rows) + " of " + scalars[type];
    }
    return rows == 1 ? scalars[type] : vectors[type] + std::to_string(rows);
}

// As in OpenGL, a sampler is set with an int, and a bool with one too.
bool accepts(pgfx_scalar_type declared, pgfx_scalar_type given) {
    const bool is_integer = given == PGFX_SCALAR_SINT || given == PGFX_SCALAR_UINT;
    return declared == given || (is_integer && (declared == PGFX_SCALAR_BOOL || declared == PGFX_SCALAR_DEFAULT));
}

// Takes a final "[N]" off the name, and gives N; 0 if there is none.
uint32_t take_index(std::string_view& name) {
    const size_t bracket = name.rfind('[');
    if (bracket == std::string_view::npos || !name.ends_with(']')) {
        return 0;
    }
    uint32_t index = 0;
    const auto [end, error] = std::from_chars(&name[bracket + 1], &name.back(), index);
    if (error != std::errc{} || end != &name.back()) {
        return 0;
    }
    name = name.substr(0, bracket);
    return index;
}

StageBlocks lay_out_blocks(const pgfx_entry_point_info& stage) {
    StageBlocks blocks;
    uint32_t end = 0;
    for (const pgfx_binding_info& binding : std::span(stage.bindings, stage.binding_count)) {
        if (binding.entry.kind == PGFX_BINDING_UNIFORM_BUFFER) {
            constexpr uint32_t alignment = PGFX_BUFFER_BINDING_ALIGNMENT;
            const uint32_t offset = (end + alignment - 1) / alignment * alignment;
            const uint32_t size = (binding.min_bytes + 15) / 16 * 16; // OpenGL pads a block so.
            blocks.by_binding[binding.entry.binding] = {offset, size};
            end = offset + size;
        }
    }
    blocks.bytes.resize(end);
    return blocks;
}

} // namespace

bool Uniform::is_matrix(uint32_t side) const {
    return type().rows == side && type().columns == side && type().count == 1;
}

Uniforms::Uniforms(std::span<const pgfx_glsl_uniform> declared, std::span<const pgfx_entry_point_info> stages)
    : blocks_{lay_out_blocks(stages[0]), lay_out_blocks(stages[1])} {
    uint32_t next_unit = 0;
    for (pgfx_glsl_uniform place : declared) {
        Uniform& uniform = by_name_[std::exchange(place.name, nullptr)];
        const uint32_t* initial = std::exchange(place.initial, nullptr);
        uniform.places.push_back(place);
        while (uniform.words.size() < size_t{place.count} * uniform.components()) {
            uniform.words.push_back(uniform.is_sampler() ? next_unit++ : 0);
        }
        if (initial != nullptr) {
            std::copy_n(initial, uniform.words.size(), uniform.words.begin());
        }
        scatter(uniform, 0, place.count);
    }
}

Uniform* Uniforms::find(std::string_view name) {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : &found->second;
}

const std::pair<const std::string, Uniform>& Uniforms::sampler_at(uint32_t stage, uint32_t binding) const {
    return *std::ranges::find_if(by_name_, [&](const auto& named) {
        return std::ranges::any_of(named.second.places, [&](const pgfx_glsl_uniform& place) {
            return place.group == stage && place.binding == binding;
        });
    });
}

void Uniforms::set(std::string_view name, const Value& value) {
    std::string_view array = name;
    Uniform* uniform = find(name);
    const uint32_t first = uniform == nullptr ? take_index(array) : 0;
    uniform = uniform == nullptr ? find(array) : uniform;
    if (uniform == nullptr) {
        refuse_name(name);
    }
    const pgfx_glsl_uniform& type = uniform->type();
    // {1, 2, 3} may as well be three elements of an array of scalars.
    const bool is_flat = uniform->components() == 1 && type.count > 1 && value.count() == 1;
    if (!accepts(type.scalar_type, value.type()) || (value.components() != uniform->components() && !is_flat)) {
        refuse("uniform_type", "set_uniform: ", name, " is of type ",
               type_name(type.scalar_type, type.rows, type.columns), ", and the value is ",
               type_name(value.type(), value.components(), 1));
    }
    const size_t count = is_flat ? value.components() : value.count();
    if (first >= type.count || count > type.count - first) {
        refuse("uniform_range", "set_uniform: ", count, " elements from index ", first, " overrun the ", type.count,
               " of ", array);
    }
    store(*uniform, value.data(), first, count);
    uniform->was_set = true;
}

void Uniforms::store(Uniform& uniform, const void* words, uint32_t first_element, uint32_t element_count) {
    uint32_t* kept = &uniform.words[size_t{first_element} * uniform.components()];
    const size_t size = sizeof(uint32_t) * element_count * uniform.components();
    if (size != 0 && std::memcmp(kept, words, size) != 0) {
        std::memcpy(kept, words, size);
        scatter(uniform, first_element, element_count);
    }
}

void Uniforms::inherit(const Uniforms& older) {
    for (const auto& [name, old] : older.by_name_) {
        Uniform* uniform = find(name);
        if (uniform != nullptr && old.was_set && uniform->type().scalar_type == old.type().scalar_type &&
            uniform->type().rows == old.type().rows && uniform->type().columns == old.type().columns) {
            store(*uniform, old.words.data(), 0, std::min(old.type().count, uniform->type().count));
            uniform->was_set = true;
        }
    }
}

void Uniforms::scatter(const Uniform& uniform, uint32_t first_element, uint32_t element_count) {
    for (const pgfx_glsl_uniform& place : uniform.places) {
        StageBlocks& blocks = blocks_[place.group];
        const auto block = blocks.by_binding.find(place.binding);
        if (block == blocks.by_binding.end()) {
            continue; // A sampler, or a block that the stage never reads.
        }
        blocks.has_changed = true;
        const uint32_t* word = &uniform.words[size_t{first_element} * uniform.components()];
        for (uint32_t element = first_element; element < first_element + element_count; ++element) {
            std::byte* start = &blocks.bytes.at(block->second.offset + place.offset + element * place.element_stride);
            for (uint32_t column = 0; column < place.columns; ++column) {
                for (uint32_t row = 0; row < place.rows; ++row) {
                    std::memcpy(start + column * place.column_stride + row * place.row_stride, word++, sizeof *word);
                }
            }
        }
    }
}

void Uniforms::refuse_name(std::string_view name) const {
    constexpr size_t longest = 300;
    std::string known;
    for (const auto& [other, uniform] : by_name_) {
        known.append(known.empty() ? "" : ", ").append(known.size() < longest ? other : "...");
        if (known.ends_with("...")) {
            break;
        }
    }
    refuse("unknown_uniform", "set_uniform: the program has no uniform \"", name,
           "\"; it has: ", known.empty() ? "none" : known);
}

} // namespace pgfx::immediate::detail
