// Render passes, compute passes and bundles, while they are recorded. Part of <polygfx/polygfx.hpp>, whose rules apply.
//
// Within a render pass or one dispatch, whatever is written may have only one kind of use; the call that would break
// this is refused. An encoder that is dropped before its end() leaves no trace.
#pragma once

#include <polygfx/cpp/objects.hpp>

namespace pgfx {

// What every pass and bundle can do. What is set stays set when the pipeline changes.
class Encoder : public Unique<pgfx_encoder, pgfx_cancel_encoder> {
public:
    using Unique::Unique;

    // One offset, a multiple of PGFX_BUFFER_BINDING_ALIGNMENT, for each dynamic binding, in order of binding.
    void set_bind_group(uint32_t index, pgfx_bind_group group, List<uint32_t> dynamic_offsets = {}) {
        check(pgfx_set_bind_group(handle(), index, group, dynamic_offsets.data(),
                                  static_cast<uint32_t>(dynamic_offsets.size())));
    }

    // Offset and size are multiples of 4, and end within PGFX_MAX_PUSH_CONSTANT_BYTES. All stages see the same bytes.
    void set_push_constants(Bytes data, uint32_t offset = 0) {
        const uint32_t size = data.size() < UINT32_MAX ? static_cast<uint32_t>(data.size()) : UINT32_MAX;
        check(pgfx_set_push_constants(handle(), offset, data.data(), size));
    }

    // The same, from one value such as a struct.
    template <Plain T>
        requires(!PlainRange<T>)
    void set_push_constants(const T& value, uint32_t offset = 0) {
        set_push_constants(bytes_of(value), offset);
    }

    // Names a run of commands for debug tools.
    void push_debug_group(const char* name) { check(pgfx_push_debug_group(handle(), name)); }
    void pop_debug_group() { check(pgfx_pop_debug_group(handle())); }
};

// What render passes and bundles share: take a RenderEncoder& to record into either.
//
// A draw is refused if anything that its pipeline needs is missing or mismatched, or if it reaches past its index
// buffer or, where that can be known, a vertex buffer. A count of zero draws nothing.
class RenderEncoder : public Encoder {
public:
    using Encoder::Encoder;

    // Refuses a pipeline whose formats or samples differ from the pass's, or that writes a read-only aspect.
    void set_pipeline(pgfx_render_pipeline pipeline) { check(pgfx_set_render_pipeline(handle(), pipeline)); }

    // The offset is a multiple of 4.
    void set_vertex_buffer(uint32_t slot, pgfx_buffer buffer, uint64_t offset = 0) {
        check(pgfx_set_vertex_buffer(handle(), slot, buffer, offset));
    }

    // The offset is a multiple of the index's size.
    void set_index_buffer(pgfx_buffer buffer, pgfx_index_format format = PGFX_INDEX_UINT32, uint64_t offset = 0) {
        check(pgfx_set_index_buffer(handle(), buffer, format, offset));
    }

    void draw(uint32_t vertex_count, uint32_t instance_count = 1, uint32_t first_vertex = 0,
              uint32_t first_instance = 0) {
        check(pgfx_draw(handle(), vertex_count, instance_count, first_vertex, first_instance));
    }

    void draw_indexed(uint32_t index_count, uint32_t instance_count = 1, uint32_t first_index = 0,
                      int32_t base_vertex = 0, uint32_t first_instance = 0) {
        check(pgfx_draw_indexed(handle(), index_count, instance_count, first_index, base_vertex, first_instance));
    }

    // `count` draws, at most 65535, whose pgfx_draw_arguments lie in the buffer. Offset and stride are multiples of 4;
    // stride 0 means packed.
    void draw_indirect(pgfx_buffer buffer, uint64_t offset = 0, uint32_t count = 1, uint32_t stride = 0) {
        check(pgfx_draw_indirect(handle(), buffer, offset, count, stride));
    }

    // The same with pgfx_draw_indexed_arguments.
    void draw_indexed_indirect(pgfx_buffer buffer, uint64_t offset = 0, uint32_t count = 1, uint32_t stride = 0) {
        check(pgfx_draw_indexed_indirect(handle(), buffer, offset, count, stride));
    }
};

// From Frame::begin_render_pass. It starts with the viewport and scissor on the whole target; with the push constants,
// stencil reference and blend constant at zero; and with nothing else set.
class RenderPass : public RenderEncoder {
public:
    using RenderEncoder::RenderEncoder;

    // In pixels from the top left. A negative height flips y.
    void set_viewport(const pgfx_viewport& viewport) { check(pgfx_set_viewport(handle(), &viewport)); }

    // It may be empty, or reach past the target.
    void set_scissor(const pgfx_rect& scissor) { check(pgfx_set_scissor(handle(), &scissor)); }

    void set_stencil_reference(uint32_t reference) { check(pgfx_set_stencil_reference(handle(), reference)); }

    void set_blend_constant(float red, float green, float blue, float alpha) {
        const float color[4] = {red, green, blue, alpha};
        check(pgfx_set_blend_constant(handle(), color));
    }

    // The bundle uses the pass's viewport, scissor, stencil reference and blend constant, and leaves all its state as
    // it was.
    void execute_bundle(pgfx_render_bundle bundle) { check(pgfx_execute_bundle(handle(), bundle)); }

    // Counts the samples that pass. One query is open at a time, and a pass may use each only once.
    void begin_query(pgfx_query_set set, uint32_t query) { check(pgfx_begin_query(handle(), set, query)); }
    void end_query() { check(pgfx_end_query(handle())); }

    // Leaves the wrapper empty. Refused while a query or a debug group is open.
    void end() {
        check(pgfx_end_pass(handle()));
        release();
    }
};

// From Device::begin_render_bundle. It starts with nothing set and its push constants at zero.
class RenderBundleEncoder : public RenderEncoder {
public:
    RenderBundleEncoder() = default;
    // Takes over a handle from the C API.
    RenderBundleEncoder(pgfx_device device, pgfx_encoder handle) noexcept : RenderEncoder(handle), device_(device) {}

    // Gives the finished bundle, and leaves the wrapper empty. Refused while a debug group is open.
    [[nodiscard]] RenderBundle end() {
        pgfx_render_bundle created{};
        check(pgfx_end_render_bundle(handle(), &created));
        release();
        return {device_, created};
    }

private:
    pgfx_device device_{};
};

// From Frame::begin_compute_pass. Each dispatch sees all that the ones before it wrote.
class ComputePass : public Encoder {
public:
    using Encoder::Encoder;

    void set_pipeline(pgfx_compute_pipeline pipeline) { check(pgfx_set_compute_pipeline(handle(), pipeline)); }

    // In workgroups.
    void dispatch(uint32_t x, uint32_t y = 1, uint32_t z = 1) { check(pgfx_dispatch(handle(), x, y, z)); }

    // The pgfx_dispatch_arguments lie in the buffer, at a multiple of 4.
    void dispatch_indirect(pgfx_buffer buffer, uint64_t offset = 0) {
        check(pgfx_dispatch_indirect(handle(), buffer, offset));
    }

    // Leaves the wrapper empty. Refused while a debug group is open.
    void end() {
        check(pgfx_end_pass(handle()));
        release();
    }
};

} // namespace pgfx
