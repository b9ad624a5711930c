/* Frames, passes and bundles. Part of <polygfx/polygfx.h>, whose rules apply.
 *
 * A device has one open frame at most, and that has one open pass at most. Threads record in parallel through bundles.
 * Each pass, dispatch and copy sees all that came before it. Within a render pass or one dispatch, whatever is written
 * may have only one kind of use; the call that would break this is refused. */
#ifndef POLYGFX_FRAME_H
#define POLYGFX_FRAME_H

#include <polygfx/device.h>

/* An open frame. It is stale once the frame is ended or cancelled. */
PGFX_HANDLE(pgfx_frame);

/* An open render pass, compute pass or bundle. It is stale once that is ended. */
PGFX_HANDLE(pgfx_encoder);

/* Waits until fewer than frames_in_flight frames are unfinished. Refused while a frame is open. */
PGFX_EXPORT pgfx_result pgfx_begin_frame(pgfx_device device, pgfx_frame* frame);

/* Submits the frame, and gives its number for pgfx_wait_frame unless `number` is null. Refused while a pass or a debug
 * group is open. */
PGFX_EXPORT pgfx_result pgfx_end_frame(pgfx_frame frame, uint64_t* number);

/* Drops the frame's passes, copies and queries, and keeps its writes and mipmaps. No other thread may be
 * recording its pass. */
PGFX_EXPORT pgfx_result pgfx_cancel_frame(pgfx_frame frame);

/* PGFX_OK once the frame is finished, or PGFX_NOT_READY after the time limit; 0 polls. Refuses an unended frame. */
PGFX_EXPORT pgfx_result pgfx_wait_frame(pgfx_device device, uint64_t number, uint64_t timeout_ns);

/* Waits for every ended frame. */
PGFX_EXPORT pgfx_result pgfx_wait_idle(pgfx_device device);

/* Commands between passes. Each is refused while a pass is open. */

PGFX_EXPORT pgfx_result pgfx_copy_buffer(pgfx_frame frame, const pgfx_buffer_copy* copy);
PGFX_EXPORT pgfx_result pgfx_copy_buffer_to_texture(pgfx_frame frame, const pgfx_buffer_texture_copy* copy);
PGFX_EXPORT pgfx_result pgfx_copy_texture_to_buffer(pgfx_frame frame, const pgfx_buffer_texture_copy* copy);
PGFX_EXPORT pgfx_result pgfx_copy_texture(pgfx_frame frame, const pgfx_texture_copy* copy);

/* Repeats a 32-bit value. Offset and size are multiples of 4; size 0 means the rest. */
PGFX_EXPORT pgfx_result pgfx_fill_buffer(pgfx_frame frame, pgfx_buffer buffer, uint64_t offset, uint64_t size,
                                         uint32_t value);

PGFX_EXPORT pgfx_result pgfx_write_timestamp(pgfx_frame frame, pgfx_query_set set, uint32_t query);

/* Writes a uint64_t for each query, from an offset that is a multiple of 8. */
PGFX_EXPORT pgfx_result pgfx_resolve_queries(pgfx_frame frame, pgfx_query_set set, uint32_t first_query,
                                             uint32_t query_count, pgfx_buffer buffer, uint64_t offset);

/* Names a run of passes and commands for debug tools. */
PGFX_EXPORT pgfx_result pgfx_push_frame_debug_group(pgfx_frame frame, const char* name);
PGFX_EXPORT pgfx_result pgfx_pop_frame_debug_group(pgfx_frame frame);

/* A pass starts with the viewport and scissor on the whole target; with the push constants, stencil reference and blend
 * constant at zero; and with nothing else set. */
PGFX_EXPORT pgfx_result pgfx_begin_render_pass_sized(pgfx_frame frame, const pgfx_render_pass_desc* desc,
                                                     size_t desc_size, pgfx_encoder* pass);
static inline pgfx_result pgfx_begin_render_pass(pgfx_frame frame, const pgfx_render_pass_desc* desc,
                                                 pgfx_encoder* pass) {
    return pgfx_begin_render_pass_sized(frame, desc, sizeof *desc, pass);
}

/* `desc` may be null. */
PGFX_EXPORT pgfx_result pgfx_begin_compute_pass_sized(pgfx_frame frame, const pgfx_compute_pass_desc* desc,
                                                      size_t desc_size, pgfx_encoder* pass);
static inline pgfx_result pgfx_begin_compute_pass(pgfx_frame frame, const pgfx_compute_pass_desc* desc,
                                                  pgfx_encoder* pass) {
    return pgfx_begin_compute_pass_sized(frame, desc, sizeof *desc, pass);
}

/* Refused while a query or a debug group of the pass is open. */
PGFX_EXPORT pgfx_result pgfx_end_pass(pgfx_encoder pass);

/* A bundle is recorded once, with or without an open frame, and runs in any pass that matches its descriptor. It starts
 * with nothing set and its push constants at zero. It uses the pass's viewport, scissor, stencil reference and blend
 * constant, and leaves the pass's state as it was. */
PGFX_EXPORT pgfx_result pgfx_begin_render_bundle_sized(pgfx_device device, const pgfx_render_bundle_desc* desc,
                                                       size_t desc_size, pgfx_encoder* encoder);
static inline pgfx_result pgfx_begin_render_bundle(pgfx_device device, const pgfx_render_bundle_desc* desc,
                                                   pgfx_encoder* encoder) {
    return pgfx_begin_render_bundle_sized(device, desc, sizeof *desc, encoder);
}
PGFX_EXPORT pgfx_result pgfx_end_render_bundle(pgfx_encoder encoder, pgfx_render_bundle* created);
PGFX_EXPORT pgfx_result pgfx_destroy_render_bundle(pgfx_device device, pgfx_render_bundle handle);

/* Drops an open pass or bundle, as if it had never begun. */
PGFX_EXPORT pgfx_result pgfx_cancel_encoder(pgfx_encoder encoder);

/* In any pass or bundle. What is set stays set when the pipeline changes. */

/* One offset, a multiple of PGFX_BUFFER_BINDING_ALIGNMENT, for each dynamic binding, in order of binding. */
PGFX_EXPORT pgfx_result pgfx_set_bind_group(pgfx_encoder encoder, uint32_t index, pgfx_bind_group group,
                                            const uint32_t* dynamic_offsets, uint32_t offset_count);

/* Offset and size are multiples of 4, and end within PGFX_MAX_PUSH_CONSTANT_BYTES. */
PGFX_EXPORT pgfx_result pgfx_set_push_constants(pgfx_encoder encoder, uint32_t offset, const void* data, uint32_t size);

PGFX_EXPORT pgfx_result pgfx_push_debug_group(pgfx_encoder encoder, const char* name);
PGFX_EXPORT pgfx_result pgfx_pop_debug_group(pgfx_encoder encoder);

/* In a render pass or bundle. A draw is refused if anything that its pipeline needs is missing or mismatched, or if it
 * reaches past its index buffer or, where that can be known, a vertex buffer. A count of zero draws nothing. */

/* Refuses a pipeline whose formats or samples differ from the pass's, or that writes a read-only aspect. */
PGFX_EXPORT pgfx_result pgfx_set_render_pipeline(pgfx_encoder encoder, pgfx_render_pipeline pipeline);

/* The offset is a multiple of 4. */
PGFX_EXPORT pgfx_result pgfx_set_vertex_buffer(pgfx_encoder encoder, uint32_t slot, pgfx_buffer buffer,
                                               uint64_t offset);

/* The offset is a multiple of the index's size. */
PGFX_EXPORT pgfx_result pgfx_set_index_buffer(pgfx_encoder encoder, pgfx_buffer buffer, pgfx_index_format format,
                                              uint64_t offset);

PGFX_EXPORT pgfx_result pgfx_draw(pgfx_encoder encoder, uint32_t vertex_count, uint32_t instance_count,
                                  uint32_t first_vertex, uint32_t first_instance);
PGFX_EXPORT pgfx_result pgfx_draw_indexed(pgfx_encoder encoder, uint32_t index_count, uint32_t instance_count,
                                          uint32_t first_index, int32_t base_vertex, uint32_t first_instance);

/* `count` draws, at most 65535, whose pgfx_draw_arguments or pgfx_draw_indexed_arguments lie in the buffer. Offset and
 * stride are multiples of 4; stride 0 means packed. */
PGFX_EXPORT pgfx_result pgfx_draw_indirect(pgfx_encoder encoder, pgfx_buffer buffer, uint64_t offset, uint32_t count,
                                           uint32_t stride);
PGFX_EXPORT pgfx_result pgfx_draw_indexed_indirect(pgfx_encoder encoder, pgfx_buffer buffer, uint64_t offset,
                                                   uint32_t count, uint32_t stride);

/* In a render pass only. */

PGFX_EXPORT pgfx_result pgfx_set_viewport(pgfx_encoder pass, const pgfx_viewport* viewport);
PGFX_EXPORT pgfx_result pgfx_set_scissor(pgfx_encoder pass, const pgfx_rect* scissor);
PGFX_EXPORT pgfx_result pgfx_set_stencil_reference(pgfx_encoder pass, uint32_t reference);
PGFX_EXPORT pgfx_result pgfx_set_blend_constant(pgfx_encoder pass, const float color[4]);
PGFX_EXPORT pgfx_result pgfx_execute_bundle(pgfx_encoder pass, pgfx_render_bundle bundle);

/* One occlusion query is open at a time, and a pass may use each only once. */
PGFX_EXPORT pgfx_result pgfx_begin_query(pgfx_encoder pass, pgfx_query_set set, uint32_t query);
PGFX_EXPORT pgfx_result pgfx_end_query(pgfx_encoder pass);

/* In a compute pass only. */

PGFX_EXPORT pgfx_result pgfx_set_compute_pipeline(pgfx_encoder pass, pgfx_compute_pipeline pipeline);

/* In workgroups. */
PGFX_EXPORT pgfx_result pgfx_dispatch(pgfx_encoder pass, uint32_t x, uint32_t y, uint32_t z);

/* The pgfx_dispatch_arguments lie in the buffer, at a multiple of 4. */
PGFX_EXPORT pgfx_result pgfx_dispatch_indirect(pgfx_encoder pass, pgfx_buffer buffer, uint64_t offset);

#endif
