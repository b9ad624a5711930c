/* The flat command list that a backend receives for each frame.
 *
 * A list is a run of records. Each starts with a pgfx_command, lies on a multiple of 8 bytes and holds only handles and
 * numbers. A later version never lengthens a record; it adds an opcode. A backend may rely on this:
 *   - Everything is valid, and every default is resolved. No direct draw, dispatch, copy or write is empty.
 *   - Passes don't nest, and all are ended. Writes, copies, clears, mipmaps, timestamps and query results come only
 *     between passes. Debug groups are balanced within each pass, and between passes.
 *   - No state outlives its pass. Whatever a draw or dispatch reads was set earlier in the same pass, the viewport,
 *     scissor, stencil reference, blend constant and push constants included.
 *   - State outlives a change of pipeline: bind groups, buffers and push constants stay set. A group that the current
 *     pipeline leaves out may hold anything.
 *   - Nothing is read before it has been written, so a backend never needs to zero a new or discarded resource. */
#ifndef POLYGFX_COMMANDS_H
#define POLYGFX_COMMANDS_H

#include <polygfx/types.h>

/* X(NAME, value, name): the opcode PGFX_OP_NAME, whose record is pgfx_cmd_name. */
#define PGFX_COMMANDS(X)                                                                                               \
    X(WRITE_BUFFER, 1, write_buffer)                                                                                   \
    X(WRITE_TEXTURE, 2, write_texture)                                                                                 \
    X(FILL_BUFFER, 3, fill_buffer)                                                                                     \
    X(CLEAR_TEXTURE, 4, clear_texture)                                                                                 \
    X(COPY_BUFFER, 5, copy_buffer)                                                                                     \
    X(COPY_BUFFER_TO_TEXTURE, 6, copy_buffer_to_texture)                                                               \
    X(COPY_TEXTURE_TO_BUFFER, 7, copy_texture_to_buffer)                                                               \
    X(COPY_TEXTURE, 8, copy_texture)                                                                                   \
    X(GENERATE_MIPMAPS, 9, generate_mipmaps)                                                                           \
    X(PUSH_DEBUG_GROUP, 10, push_debug_group)                                                                          \
    X(POP_DEBUG_GROUP, 11, pop_debug_group)                                                                            \
    X(SET_BIND_GROUP, 12, set_bind_group)                                                                              \
    X(SET_PUSH_CONSTANTS, 13, set_push_constants)                                                                      \
    X(BEGIN_RENDER_PASS, 14, begin_render_pass)                                                                        \
    X(END_RENDER_PASS, 15, end_render_pass)                                                                            \
    X(SET_RENDER_PIPELINE, 16, set_render_pipeline)                                                                    \
    X(SET_VERTEX_BUFFER, 17, set_vertex_buffer)                                                                        \
    X(SET_INDEX_BUFFER, 18, set_index_buffer)                                                                          \
    X(SET_VIEWPORT, 19, set_viewport)                                                                                  \
    X(SET_SCISSOR, 20, set_scissor)                                                                                    \
    X(SET_STENCIL_REFERENCE, 21, set_stencil_reference)                                                                \
    X(SET_BLEND_CONSTANT, 22, set_blend_constant)                                                                      \
    X(DRAW, 23, draw)                                                                                                  \
    X(DRAW_INDEXED, 24, draw_indexed)                                                                                  \
    X(DRAW_INDIRECT, 25, draw_indirect)                                                                                \
    X(DRAW_INDEXED_INDIRECT, 26, draw_indexed_indirect)                                                                \
    X(EXECUTE_BUNDLE, 27, execute_bundle)                                                                              \
    X(BEGIN_COMPUTE_PASS, 28, begin_compute_pass)                                                                      \
    X(END_COMPUTE_PASS, 29, end_compute_pass)                                                                          \
    X(SET_COMPUTE_PIPELINE, 30, set_compute_pipeline)                                                                  \
    X(DISPATCH, 31, dispatch)                                                                                          \
    X(DISPATCH_INDIRECT, 32, dispatch_indirect)                                                                        \
    X(BEGIN_QUERY, 33, begin_query)                                                                                    \
    X(END_QUERY, 34, end_query)                                                                                        \
    X(WRITE_TIMESTAMP, 35, write_timestamp)                                                                            \
    X(RESOLVE_QUERIES, 36, resolve_queries)

#define PGFX_OPCODE_VALUE(upper, value, lower) PGFX_OP_##upper = (value),
PGFX_ENUM(pgfx_opcode){PGFX_OP_NONE = 0, PGFX_COMMANDS(PGFX_OPCODE_VALUE)};
#undef PGFX_OPCODE_VALUE

/* Such as "draw_indexed". */
static inline const char* pgfx_opcode_name(pgfx_opcode opcode) {
    switch (opcode) {
#define PGFX_OPCODE_CASE(upper, value, lower)                                                                          \
    case PGFX_OP_##upper:                                                                                              \
        return #lower;
        PGFX_COMMANDS(PGFX_OPCODE_CASE)
#undef PGFX_OPCODE_CASE
    default:
        return "unknown";
    }
}

typedef struct pgfx_command {
    pgfx_opcode opcode;
    uint32_t size; /* Of the whole record, with this header and any bytes that follow; a multiple of 8. */
} pgfx_command;

PGFX_ENUM(pgfx_resource_kind){
    PGFX_RESOURCE_NONE = 0,
    PGFX_RESOURCE_BUFFER = 1,
    PGFX_RESOURCE_TEXTURE = 2,
    PGFX_RESOURCE_QUERY_SET = 3,
};

typedef uint64_t pgfx_access;
#define PGFX_ACCESS_INDIRECT UINT64_C(0x1)
#define PGFX_ACCESS_INDEX UINT64_C(0x2)
#define PGFX_ACCESS_VERTEX UINT64_C(0x4)
#define PGFX_ACCESS_UNIFORM UINT64_C(0x8)
#define PGFX_ACCESS_SAMPLED UINT64_C(0x10) /* Also a texel buffer. */
#define PGFX_ACCESS_STORAGE_READ UINT64_C(0x20)
#define PGFX_ACCESS_STORAGE_WRITE UINT64_C(0x40)   /* And read. */
#define PGFX_ACCESS_ATTACHMENT_READ UINT64_C(0x80) /* Read-only depth or stencil. */
#define PGFX_ACCESS_ATTACHMENT_WRITE UINT64_C(0x100)
#define PGFX_ACCESS_RESOLVE UINT64_C(0x200) /* The destination of one. */
#define PGFX_ACCESS_COPY_READ UINT64_C(0x400)
#define PGFX_ACCESS_COPY_WRITE UINT64_C(0x800) /* Also a write, fill or clear. */
#define PGFX_ACCESS_QUERY_WRITE UINT64_C(0x1000)
#define PGFX_ACCESS_WRITES                                                                                             \
    (PGFX_ACCESS_STORAGE_WRITE | PGFX_ACCESS_ATTACHMENT_WRITE | PGFX_ACCESS_RESOLVE | PGFX_ACCESS_COPY_WRITE |         \
     PGFX_ACCESS_QUERY_WRITE)

/* What a scope does with a whole buffer, with some subresources of one aspect of a texture, or with some queries. A
 * scope lists a buffer once. Its uses of a texture may overlap where they only read, or are the same kind of write. */
typedef struct pgfx_use {
    uint64_t resource; /* The handle's id. */
    pgfx_access access;
    pgfx_stages stages; /* The shader stages among the accesses. */
    pgfx_resource_kind kind;
    pgfx_aspect aspect;
    uint32_t first_level;
    uint32_t level_count;
    uint32_t first_layer; /* Or the first query. A 3D texture has one layer. */
    uint32_t layer_count;
    uint32_t reserved[2];
} pgfx_use;

/* A scope is a render pass, a dispatch, or a command between passes. It sees all that came before it. */
typedef struct pgfx_scope {
    uint32_t first_use; /* In pgfx_command_list.uses. */
    uint32_t use_count;
} pgfx_scope;

/* Bytes among pgfx_command_list.uploads, from a multiple of 16. A text ends in a zero byte, which `size` leaves out. */
typedef struct pgfx_upload {
    uint64_t offset;
    uint64_t size;
} pgfx_upload;

typedef struct pgfx_command_list {
    const void* commands;
    uint64_t command_bytes;
    const void* uploads;
    uint64_t upload_bytes;
    const pgfx_use* uses;
    uint64_t use_count;
} pgfx_command_list;

typedef struct pgfx_cmd_write_buffer {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_buffer buffer;
    uint64_t offset;
    pgfx_upload data;
} pgfx_cmd_write_buffer;

typedef struct pgfx_cmd_write_texture {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_texture texture;
    pgfx_texture_region region;
    pgfx_data_layout layout;
    pgfx_upload data;
} pgfx_cmd_write_texture;

/* The offset is a multiple of 4. So is the size, or else the range ends where the buffer does. */
typedef struct pgfx_cmd_fill_buffer {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_buffer buffer;
    uint64_t offset;
    uint64_t size;
    uint32_t value;
    uint32_t reserved;
} pgfx_cmd_fill_buffer;

/* Sets every byte of these subresources to zero, whatever the format, usage and number of samples. */
typedef struct pgfx_cmd_clear_texture {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_texture texture;
    pgfx_aspect aspect;
    uint32_t level;
    uint32_t first_layer;
    uint32_t layer_count;
} pgfx_cmd_clear_texture;

typedef struct pgfx_cmd_copy_buffer {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_buffer_copy copy;
} pgfx_cmd_copy_buffer;

typedef struct pgfx_cmd_copy_buffer_to_texture {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_buffer_texture_copy copy;
} pgfx_cmd_copy_buffer_to_texture;

typedef struct pgfx_cmd_copy_texture_to_buffer {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_buffer_texture_copy copy;
} pgfx_cmd_copy_texture_to_buffer;

typedef struct pgfx_cmd_copy_texture {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_texture_copy copy;
} pgfx_cmd_copy_texture;

/* Makes each level after the first from the one before, in every layer, by a linear sample at each texel's centre. The
 * scope lists level 0 as copied from and the rest as copied to; the order among them is the backend's to keep. */
typedef struct pgfx_cmd_generate_mipmaps {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_texture texture;
} pgfx_cmd_generate_mipmaps;

/* A pass's label arrives as a debug group around it. */
typedef struct pgfx_cmd_push_debug_group {
    pgfx_command header;
    pgfx_upload name;
} pgfx_cmd_push_debug_group;

typedef struct pgfx_cmd_pop_debug_group {
    pgfx_command header;
} pgfx_cmd_pop_debug_group;

/* Followed by `offset_count` dynamic offsets, each a uint32_t. */
typedef struct pgfx_cmd_set_bind_group {
    pgfx_command header;
    pgfx_bind_group group;
    uint32_t index;
    uint32_t offset_count;
} pgfx_cmd_set_bind_group;

/* Followed by `size` bytes. Both numbers are multiples of 4. All stages see the same push constants. */
typedef struct pgfx_cmd_set_push_constants {
    pgfx_command header;
    uint32_t offset;
    uint32_t size;
} pgfx_cmd_set_push_constants;

typedef struct pgfx_cmd_begin_render_pass {
    pgfx_command header;
    pgfx_scope scope;
    uint32_t width;
    uint32_t height;
    uint32_t samples;
    uint32_t color_count; /* One more than the last colour attachment's index. */
    pgfx_color_attachment colors[PGFX_MAX_COLOR_TARGETS];
    pgfx_depth_attachment depth;
} pgfx_cmd_begin_render_pass;

typedef struct pgfx_cmd_end_render_pass {
    pgfx_command header;
} pgfx_cmd_end_render_pass;

typedef struct pgfx_cmd_set_render_pipeline {
    pgfx_command header;
    pgfx_render_pipeline pipeline;
} pgfx_cmd_set_render_pipeline;

/* The binding reaches from the offset, a multiple of 4 inside the buffer, to the buffer's end. */
typedef struct pgfx_cmd_set_vertex_buffer {
    pgfx_command header;
    pgfx_buffer buffer;
    uint64_t offset;
    uint32_t slot;
    uint32_t reserved;
} pgfx_cmd_set_vertex_buffer;

/* Likewise; the offset is a multiple of the index's size. */
typedef struct pgfx_cmd_set_index_buffer {
    pgfx_command header;
    pgfx_buffer buffer;
    uint64_t offset;
    pgfx_index_format format;
    uint32_t reserved;
} pgfx_cmd_set_index_buffer;

typedef struct pgfx_cmd_set_viewport {
    pgfx_command header;
    pgfx_viewport viewport;
} pgfx_cmd_set_viewport;

typedef struct pgfx_cmd_set_scissor {
    pgfx_command header;
    pgfx_rect scissor;
} pgfx_cmd_set_scissor;

typedef struct pgfx_cmd_set_stencil_reference {
    pgfx_command header;
    uint32_t reference; /* 0 to 255. */
    uint32_t reserved;
} pgfx_cmd_set_stencil_reference;

typedef struct pgfx_cmd_set_blend_constant {
    pgfx_command header;
    float color[4];
} pgfx_cmd_set_blend_constant;

typedef struct pgfx_cmd_draw {
    pgfx_command header;
    pgfx_draw_arguments arguments;
} pgfx_cmd_draw;

typedef struct pgfx_cmd_draw_indexed {
    pgfx_command header;
    pgfx_draw_indexed_arguments arguments;
    uint32_t reserved;
} pgfx_cmd_draw_indexed;

typedef struct pgfx_cmd_draw_indirect {
    pgfx_command header;
    pgfx_buffer buffer;
    uint64_t offset;
    uint32_t count;
    uint32_t stride;
} pgfx_cmd_draw_indirect;

typedef struct pgfx_cmd_draw_indexed_indirect {
    pgfx_command header;
    pgfx_buffer buffer;
    uint64_t offset;
    uint32_t count;
    uint32_t stride;
} pgfx_cmd_draw_indexed_indirect;

/* Sent only to a backend with create_render_bundle. The bundle uses the pass's viewport, scissor, stencil reference and
 * blend constant. It may leave the other state as it likes: the frontend sets again what later draws need. */
typedef struct pgfx_cmd_execute_bundle {
    pgfx_command header;
    pgfx_render_bundle bundle;
} pgfx_cmd_execute_bundle;

typedef struct pgfx_cmd_begin_compute_pass {
    pgfx_command header;
} pgfx_cmd_begin_compute_pass;

typedef struct pgfx_cmd_end_compute_pass {
    pgfx_command header;
} pgfx_cmd_end_compute_pass;

typedef struct pgfx_cmd_set_compute_pipeline {
    pgfx_command header;
    pgfx_compute_pipeline pipeline;
} pgfx_cmd_set_compute_pipeline;

typedef struct pgfx_cmd_dispatch {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_dispatch_arguments arguments;
    uint32_t reserved;
} pgfx_cmd_dispatch;

typedef struct pgfx_cmd_dispatch_indirect {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_buffer buffer;
    uint64_t offset;
} pgfx_cmd_dispatch_indirect;

/* An occlusion query. One is open at a time, and ends in its pass. A pass uses it once, and its scope lists it. */
typedef struct pgfx_cmd_begin_query {
    pgfx_command header;
    pgfx_query_set set;
    uint32_t query;
    uint32_t reserved;
} pgfx_cmd_begin_query;

typedef struct pgfx_cmd_end_query {
    pgfx_command header;
    pgfx_query_set set;
    uint32_t query;
    uint32_t reserved;
} pgfx_cmd_end_query;

typedef struct pgfx_cmd_write_timestamp {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_query_set set;
    uint32_t query;
    uint32_t reserved;
} pgfx_cmd_write_timestamp;

/* Writes a uint64_t for each query, from an offset that is a multiple of 8. Every one of them has been written. */
typedef struct pgfx_cmd_resolve_queries {
    pgfx_command header;
    pgfx_scope scope;
    pgfx_query_set set;
    uint32_t first_query;
    uint32_t query_count;
    pgfx_buffer buffer;
    uint64_t offset;
} pgfx_cmd_resolve_queries;

#endif
