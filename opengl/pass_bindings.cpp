#include "pass_bindings.hpp"

#include "formats.hpp"

namespace pgfx::opengl {
namespace {

bool is_whole(const pgfx_texture_view& view, const pgfx_texture_desc& texture) {
    return view.dimension == texture.dimension && view.format == texture.format && view.level_count == texture.levels &&
           view.layer_count == texture.layers && view.aspect != PGFX_ASPECT_STENCIL;
}

} // namespace

void PassBindings::begin_pass() {
    ++passes_;
    units_are_stale_ = true;
}

void PassBindings::set_program(Program& program) {
    device_.state.set(device_.state.bound.program, device_.gl.UseProgram, program.name);
    program_ = &program;
    units_are_stale_ = true;
}

void PassBindings::set_group(uint32_t index, BindGroup& group, std::span<const uint32_t> offsets) {
    groups_[index] = &group;
    std::ranges::copy(offsets, offsets_[index].begin());
    units_are_stale_ = true;
}

void PassBindings::set_push_constants(uint32_t offset, std::span<const std::byte> bytes) {
    std::memcpy(&push_constants_[offset / 4], bytes.data(), bytes.size());
}

void PassBindings::flush() {
    if (program_->push_constants_location >= 0 && program_->push_constants != push_constants_) {
        program_->push_constants = push_constants_;
        device_.gl.Uniform4uiv(program_->push_constants_location, push_constants_.size() / 4, push_constants_.data());
    }
    if (!std::exchange(units_are_stale_, false)) {
        return;
    }
    ++flushes_;
    for (Program::Unit& unit : program_->units) {
        Entry& entry = groups_[unit.source.group]->entries[unit.source.entry];
        if (unit.kind == glsl::ResourceKind::texture) {
            bind_texture(unit, entry);
        } else if (unit.kind == glsl::ResourceKind::image) {
            bind_image(unit, entry);
        } else {
            bind_buffer(unit, entry);
        }
    }
}

void PassBindings::bind_buffer(const Program::Unit& unit, const Entry& entry) {
    const bool is_uniform = unit.kind == glsl::ResourceKind::uniform_buffer;
    const uint64_t offset =
        entry.desc.offset + (entry.dynamic_offset ? offsets_[unit.source.group][*entry.dynamic_offset] : 0);
    State::Unit& memos = device_.state.unit(unit.number);
    device_.state.set(is_uniform ? memos.uniform_buffer : memos.storage_buffer, device_.gl.BindBufferRange,
                      is_uniform ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER, unit.number, entry.buffer->name,
                      static_cast<GLintptr>(offset),
                      static_cast<GLsizeiptr>(sdk::align_up(entry.desc.size, is_uniform ? 16 : 1)));
}

void PassBindings::bind_texture(Program::Unit& unit, Entry& entry) {
    if (entry.texture == nullptr) {
        return device_.bind_texture(unit.number, GL_TEXTURE_BUFFER, view_of(entry));
    }
    const pgfx_texture_view& view = entry.desc.view;
    GLuint name = entry.texture->name;
    if (device_.is_45) {
        name = view_of(entry);
    } else if (view.aspect == PGFX_ASPECT_STENCIL ||
               !entry.texture->show_levels(view.first_level, view.level_count, flushes_)) {
        name = stand_in_for(entry);
    }
    State& state = device_.state;
    device_.bind_texture(unit.number, texture_target(view.dimension, entry.texture->desc.samples), name);
    state.set(state.unit(unit.number).sampler, device_.gl.BindSampler, unit.number,
              unit.sampler ? groups_[unit.sampler->group]->entries[unit.sampler->entry].sampler : 0);
    if (unit.levels_location >= 0) {
        state.set(unit.levels, device_.gl.Uniform1i, unit.levels_location, static_cast<GLint>(view.level_count));
    }
}

void PassBindings::bind_image(const Program::Unit& unit, Entry& entry) {
    const GLuint name = view_of(entry);
    const pgfx_format format = entry.texture != nullptr ? entry.desc.view.format : entry.desc.format;
    device_.state.set(device_.state.unit(unit.number).image, device_.gl.BindImageTexture, unit.number, name, 0, GL_TRUE,
                      0, entry.read_only ? GL_READ_ONLY : GL_READ_WRITE, internal_format(format));
}

GLuint PassBindings::view_of(Entry& entry) {
    const pgfx_bind_entry& desc = entry.desc;
    if (entry.view != 0) {
        return entry.view;
    }
    if (entry.texture != nullptr) {
        if (is_whole(desc.view, entry.texture->desc)) {
            return entry.texture->name;
        }
        entry.view = entry.texture->make_view(desc.view);
        return entry.view;
    }
    entry.view = TextureName(device_);
    device_.edit_texture(GL_TEXTURE_BUFFER, entry.view);
    if (device_.is_45) {
        device_.gl.TexBufferRange(GL_TEXTURE_BUFFER, internal_format(desc.format), entry.buffer->name,
                                  static_cast<GLintptr>(desc.offset), static_cast<GLsizeiptr>(desc.size));
    } else {
        device_.gl.TexBuffer(GL_TEXTURE_BUFFER, internal_format(desc.format), entry.buffer->name);
    }
    return entry.view;
}

// OpenGL 3.3 can't sample stencil, nor one texture with two ranges of levels. A pass doesn't write what it samples, so
// one copy serves the whole pass.
GLuint PassBindings::stand_in_for(Entry& entry) {
    const pgfx_texture_view& view = entry.desc.view;
    const pgfx_texture_desc& original = entry.texture->desc;
    if (!entry.stand_in) {
        const sdk::Extent size = sdk::level_extent(original, view.first_level);
        const pgfx_format sampled = sdk::has_stencil(view.format) ? PGFX_FORMAT_D32_FLOAT : view.format;
        entry.stand_in = std::make_unique<Texture>(
            device_, pgfx_texture_desc{.width = size.width,
                                       .height = size.height,
                                       .depth = size.depth,
                                       .layers = original.layers,
                                       .levels = view.level_count,
                                       .samples = 1,
                                       .dimension = original.dimension,
                                       .format = view.aspect == PGFX_ASPECT_STENCIL ? PGFX_FORMAT_R8_UINT : sampled});
    }
    if (std::exchange(entry.copied_in_pass, passes_) != passes_) {
        for (uint32_t level = 0; level < view.level_count; ++level) {
            transfers_.copy(*entry.texture, sdk::whole_level(original, view.first_level + level, view.aspect),
                            *entry.stand_in, sdk::whole_level(entry.stand_in->desc, level, view.aspect));
        }
    }
    return entry.stand_in->name;
}

} // namespace pgfx::opengl
