// Giving the entries of bind groups to the units that a program reads.
#pragma once

#include "bindings.hpp"
#include "program.hpp"
#include "transfers.hpp"

#include <polygfx/commands.h>

namespace pgfx::opengl {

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
