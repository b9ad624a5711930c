/* Render passes, bundles, and the arguments of draws and copies. */
#ifndef POLYGFX_PASSES_H
#define POLYGFX_PASSES_H

#include <polygfx/resources.h>

PGFX_ENUM(pgfx_load_op){
    PGFX_LOAD_DEFAULT = 0, /* Clear; keep for an aspect that is read-only. */
    PGFX_LOAD_CLEAR = 1,
    PGFX_LOAD_KEEP = 2,
};

PGFX_ENUM(pgfx_store_op){
    PGFX_STORE_DEFAULT = 0, /* Keep. */
    PGFX_STORE_KEEP = 1,
    PGFX_STORE_DISCARD = 2, /* The contents then read as zero; a backend may leave anything there. */
};

/* The member that matches the format's scalar type is the one that is read. Floats are linear, even for sRGB. */
typedef union pgfx_clear_color {
    float f32[4];
    uint32_t u32[4];
    int32_t i32[4];
} pgfx_clear_color;

/* An attachment with no texture is absent. It is one level and one layer of a 2D or cube texture or array. */
typedef struct pgfx_color_attachment {
    pgfx_texture texture;
    uint32_t level;
    uint32_t layer;
    pgfx_format format; /* The texture's (the default) or its sRGB twin. Also that of the resolve. */
    pgfx_load_op load;
    pgfx_store_op store;
    pgfx_clear_color clear;
    uint32_t reserved;
    pgfx_texture resolve; /* Receives the mean of the samples at the end of the pass. */
    uint32_t resolve_level;
    uint32_t resolve_layer;
    uint32_t reserved_end[2];
} pgfx_color_attachment;

/* A read-only aspect is kept and stored, and may be sampled in the same pass. For backends, the stencil fields of a
 * format without stencil are zero. */
typedef struct pgfx_depth_attachment {
    pgfx_texture texture;
    uint32_t level;
    uint32_t layer;
    pgfx_load_op load;
    pgfx_store_op store;
    pgfx_bool has_clear; /* Without it the clear is to 1. Backends always get a value. */
    float clear;
    pgfx_bool read_only;
    pgfx_load_op stencil_load;
    pgfx_store_op stencil_store;
    uint32_t stencil_clear;
    pgfx_bool stencil_read_only;
    uint32_t reserved[3];
} pgfx_depth_attachment;

/* There is at least one attachment, and all have the same size and number of samples. */
typedef struct pgfx_render_pass_desc {
    pgfx_color_attachment colors[PGFX_MAX_COLOR_TARGETS];
    pgfx_depth_attachment depth;
    const char* label;
} pgfx_render_pass_desc;

typedef struct pgfx_compute_pass_desc {
    const char* label;
} pgfx_compute_pass_desc;

/* The passes in which a bundle may run. */
typedef struct pgfx_render_bundle_desc {
    pgfx_format colors[PGFX_MAX_COLOR_TARGETS];
    pgfx_format depth;
    uint32_t samples;            /* Default 1. */
    pgfx_bool depth_read_only;   /* The bundle promises not to write depth, so it may run where that is read-only. */
    pgfx_bool stencil_read_only; /* Likewise. */
    const char* label;
} pgfx_render_bundle_desc;

/* In pixels from the top left. A negative height flips y. It lies within +-32768 and is at most texture_size a side. */
typedef struct pgfx_viewport {
    float x;
    float y;
    float width;
    float height;
    pgfx_bool has_depth_range; /* Without it the range is 0 to 1. Backends always get a range. */
    float min_depth;
    float max_depth;
    uint32_t reserved;
} pgfx_viewport;

/* A scissor may be empty, or reach past the target. Backends get it clipped to the target. The struct never
 * grows. */
typedef struct pgfx_rect {
    int32_t x;
    int32_t y;
    uint32_t width;
    uint32_t height;
} pgfx_rect;

PGFX_ENUM(pgfx_index_format){
    PGFX_INDEX_DEFAULT = 0, /* 32 bits. */
    PGFX_INDEX_UINT16 = 1,
    PGFX_INDEX_UINT32 = 2,
};

/* These three are also the layouts of the arguments in an indirect buffer, so they have no defaults and never grow. */
typedef struct pgfx_draw_arguments {
    uint32_t vertex_count;
    uint32_t instance_count;
    uint32_t first_vertex;
    uint32_t first_instance;
} pgfx_draw_arguments;

typedef struct pgfx_draw_indexed_arguments {
    uint32_t index_count;
    uint32_t instance_count;
    uint32_t first_index;
    int32_t base_vertex;
    uint32_t first_instance;
} pgfx_draw_indexed_arguments;

typedef struct pgfx_dispatch_arguments {
    uint32_t x;
    uint32_t y;
    uint32_t z;
} pgfx_dispatch_arguments;

/* At any byte offsets. Within one buffer, the two ranges must not overlap. */
typedef struct pgfx_buffer_copy {
    pgfx_buffer source;
    uint64_t source_offset;
    pgfx_buffer destination;
    uint64_t destination_offset;
    uint64_t size; /* Default: the rest of the source. */
    uint32_t reserved[2];
} pgfx_buffer_copy;

/* A copy in either direction. The offset is a multiple of 4 and of the texel or block. */
typedef struct pgfx_buffer_texture_copy {
    pgfx_buffer buffer;
    uint64_t offset;
    pgfx_data_layout layout;
    pgfx_texture texture;
    pgfx_texture_region region;
    uint32_t reserved[2];
} pgfx_buffer_texture_copy;

/* Between textures of one sample whose formats are the same or sRGB twins; both or neither are 1D, and likewise 3D.
 * Within one texture, the two regions must not share a level and layer. */
typedef struct pgfx_texture_copy {
    pgfx_texture source;
    pgfx_texture_region region;
    pgfx_texture destination;
    uint32_t x; /* These four place the region in the destination. */
    uint32_t y;
    uint32_t z;
    uint32_t level;
    uint32_t reserved[2];
} pgfx_texture_copy;

#endif
