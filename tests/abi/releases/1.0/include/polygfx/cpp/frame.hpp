// The open frame. Part of <polygfx/polygfx.hpp>, whose rules apply.
#pragma once

#include <polygfx/cpp/encoders.hpp>

namespace pgfx {

// A window's picture for one frame. The frame owns it. It is false if the window has nothing to draw in.
struct SurfaceTexture {
    pgfx_texture texture{};
    uint32_t width = 0;
    uint32_t height = 0;

    operator pgfx_texture() const noexcept { return texture; }
    explicit operator bool() const noexcept { return texture.id != 0; }
};

// From Device::begin_frame. Each pass, dispatch and copy sees all that came before it, and nothing that came after.
// Every function here is refused while a pass is open.
//
// Dropping a frame before its end() cancels its passes, copies and queries, and keeps its writes and mipmaps.
class Frame : public Unique<pgfx_frame, pgfx_cancel_frame> {
public:
    using Unique::Unique;

    // The texture that end() will show in the window.
    [[nodiscard]] SurfaceTexture acquire(pgfx_surface surface) {
        SurfaceTexture result;
        check(pgfx_acquire_surface_texture(handle(), surface, &result.texture, &result.width, &result.height));
        return result;
    }

    // There is at least one attachment, and all have the same size and number of samples.
    [[nodiscard]] RenderPass begin_render_pass(const pgfx_render_pass_desc& desc) {
        pgfx_encoder pass{};
        check(pgfx_begin_render_pass(handle(), &desc, &pass));
        return RenderPass(pass);
    }

    [[nodiscard]] ComputePass begin_compute_pass(const pgfx_compute_pass_desc& desc = {}) {
        pgfx_encoder pass{};
        check(pgfx_begin_compute_pass(handle(), &desc, &pass));
        return ComputePass(pass);
    }

    // Every buffer, and every texture of one sample, can be copied, whatever its usage.
    void copy_buffer(const pgfx_buffer_copy& copy) { check(pgfx_copy_buffer(handle(), &copy)); }
    void copy_texture(const pgfx_texture_copy& copy) { check(pgfx_copy_texture(handle(), &copy)); }
    void copy_buffer_to_texture(const pgfx_buffer_texture_copy& copy) {
        check(pgfx_copy_buffer_to_texture(handle(), &copy));
    }
    void copy_texture_to_buffer(const pgfx_buffer_texture_copy& copy) {
        check(pgfx_copy_texture_to_buffer(handle(), &copy));
    }

    // Repeats a 32-bit value. Offset and size are multiples of 4; size 0 means the rest.
    void fill_buffer(pgfx_buffer buffer, uint64_t offset, uint64_t size, uint32_t value) {
        check(pgfx_fill_buffer(handle(), buffer, offset, size, value));
    }

    // The whole buffer.
    void fill_buffer(pgfx_buffer buffer, uint32_t value = 0) { fill_buffer(buffer, 0, 0, value); }

    // Notes the time at which all earlier commands are done, in ticks of pgfx_adapter_info.timestamp_period.
    void write_timestamp(pgfx_query_set set, uint32_t query) { check(pgfx_write_timestamp(handle(), set, query)); }

    // Writes a uint64_t for each query, from an offset that is a multiple of 8. One that was never written gives zero.
    void resolve_queries(pgfx_query_set set, uint32_t first_query, uint32_t query_count, pgfx_buffer buffer,
                         uint64_t offset = 0) {
        check(pgfx_resolve_queries(handle(), set, first_query, query_count, buffer, offset));
    }

    // Names a run of passes and commands for debug tools.
    void push_debug_group(const char* name) { check(pgfx_push_frame_debug_group(handle(), name)); }
    void pop_debug_group() { check(pgfx_pop_frame_debug_group(handle())); }

    // Submits the frame, leaves the wrapper empty, and gives the frame's number for Device::wait_frame. Refused while a
    // debug group is open.
    uint64_t end() {
        uint64_t number = 0;
        check(pgfx_end_frame(handle(), &number));
        release();
        return number;
    }
};

} // namespace pgfx
