// Bind groups, and giving their entries to the units that a program reads.
#pragma once

#include "program.hpp"
#include "sampler.hpp"
#include "transfers.hpp"

#include <polygfx/commands.h>

namespace pgfx::opengl {

struct Objects;

struct Layout {
    // The position of a binding's first element among a group's entries.
    [[nodiscard]] uint32_t position_of(uint32_t binding) const;

    std::vector<pgfx_layout_entry> entries;
};

// Any thread may make one: what it needs from OpenGL is made when it is first bound.
struct BindGroup {
    struct Entry {
        pgfx_bind_entry desc;
        std::optional<uint32_t> dynamic_offset; // Its position among them.
        bool read_only = false;
        Buffer* buffer = nullptr;
        Texture* texture = nullptr;
        GLuint sampler = 0;
        TextureName view;                  // Of a texel buffer, or at 4.5 of a part of the texture.
        std::unique_ptr<Texture> stand_in; // At 3.3, a copy of what the texture can't show.
        uint64_t copied_in_pass = 0;
    };

    BindGroup(const Objects& objects, const pgfx_bind_group_desc& desc);

    std::vector<Entry> entries;
};

// The bind groups and push constants of the open pass. They reach OpenGL when a draw or dispatch needs them.
class PassBindings {
public:
    PassBindings(Device& device, Transfers& transfers) : device_(device), transfers_(transfers) {}

    void begin_pass();
    void set_program(Program& program);
    void set_group(uint32_t index, BindGroup& group, std::span<const uint32_t> offsets);
    void set_push_constants(uint32_t offset, std::span<const std::byte> bytes);
    void flush();

private:
    using Entry = BindGroup::Entry;

    void bind_buffer(const Program::Unit& unit, const Entry& entry);
    void bind_texture(Program::Unit& unit, Entry& entry);
    void bind_image(const Program::Unit& unit, Entry& entry);
    GLuint view_of(Entry& entry);
    GLuint stand_in_for(Entry& entry);

    Device& device_;
    Transfers& transfers_;
    Program* program_ = nullptr;
    std::array<BindGroup*, PGFX_MAX_BIND_GROUPS> groups_{};
    std::array<std::array<uint32_t, PGFX_MAX_DYNAMIC_OFFSETS>, PGFX_MAX_BIND_GROUPS> offsets_{};
    std::array<GLuint, PGFX_MAX_PUSH_CONSTANT_BYTES / 4> push_constants_{};
    bool units_are_stale_ = true;
    uint64_t passes_ = 0;
    uint64_t flushes_ = 0;
};

} // namespace pgfx::opengl
