/* Shader modules, and render and compute pipelines. Rasterisation follows the Vulkan specification: the first vertex
 * provokes, lines are 1 pixel wide, and the tessellation domain's origin is top left. */
#ifndef POLYGFX_PIPELINES_H
#define POLYGFX_PIPELINES_H

#include <polygfx/bindings.h>

/* SPIR-V 1.0 to 1.6 for Vulkan. Backends get it validated, aligned and in the host's byte order. */
typedef struct pgfx_shader_module_desc {
    const void* code;
    uint64_t size; /* In bytes. */
    const char* label;
} pgfx_shader_module_desc;

typedef union pgfx_scalar {
    uint32_t u32; /* Also a bool. */
    int32_t i32;
    float f32;
} pgfx_scalar;

/* The value of a specialisation constant. */
typedef struct pgfx_constant {
    uint32_t id;
    pgfx_scalar value;
    uint32_t reserved[2];
} pgfx_constant;

/* A stage whose module is zero is absent. */
typedef struct pgfx_shader_stage {
    pgfx_shader_module module;
    const char* entry_point; /* Default: the module's only one for this stage. */
    const pgfx_constant* constants;
    uint32_t constant_count;
    uint32_t constant_stride;
    uint32_t reserved[2];
} pgfx_shader_stage;

PGFX_ENUM(pgfx_vertex_step){
    PGFX_STEP_DEFAULT = 0, /* Vertex. */
    PGFX_STEP_VERTEX = 1, PGFX_STEP_INSTANCE = 2,
    PGFX_STEP_CONSTANT = 3, /* One value for the whole draw. Backends get PGFX_STEP_VERTEX with stride 0. */
};

#define PGFX_MAX_VERTEX_STRIDE 2048

/* For backends, a slot that no attribute uses is all zero. */
typedef struct pgfx_vertex_buffer_layout {
    uint32_t stride; /* Default: the end of its last attribute. */
    pgfx_vertex_step step;
    uint32_t reserved[2];
} pgfx_vertex_buffer_layout;

/* An attribute with no format is absent. Its offset and its buffer's stride are multiples of its channel's size (4 in a
 * packed format). */
typedef struct pgfx_vertex_attribute {
    pgfx_format format;
    uint32_t offset;
    uint32_t buffer; /* The slot. */
    uint32_t reserved;
} pgfx_vertex_attribute;

PGFX_ENUM(pgfx_topology){
    PGFX_TOPOLOGY_DEFAULT = 0, /* Triangles; patches if there are tessellation stages. */
    PGFX_TOPOLOGY_POINTS = 1,    PGFX_TOPOLOGY_LINES = 2,          PGFX_TOPOLOGY_LINE_STRIP = 3,
    PGFX_TOPOLOGY_TRIANGLES = 4, PGFX_TOPOLOGY_TRIANGLE_STRIP = 5, PGFX_TOPOLOGY_PATCHES = 6,
};

PGFX_ENUM(pgfx_cull){
    PGFX_CULL_DEFAULT = 0, /* None. */
    PGFX_CULL_NONE = 1,
    PGFX_CULL_FRONT = 2,
    PGFX_CULL_BACK = 3,
};

/* As seen in the picture, whose row 0 is the top. */
PGFX_ENUM(pgfx_winding){
    PGFX_WINDING_DEFAULT = 0, /* Counter-clockwise. */
    PGFX_WINDING_COUNTER_CLOCKWISE = 1,
    PGFX_WINDING_CLOCKWISE = 2,
};

typedef struct pgfx_primitive_state {
    pgfx_topology topology;
    pgfx_cull cull;
    pgfx_winding front_face;
    pgfx_bool restart; /* Strips: an index of all ones begins a new strip. */
    uint32_t patch_control_points;
    uint32_t reserved[3];
} pgfx_primitive_state;

/* With no format there is no depth or stencil attachment, and backends get zeros in the rest but `clamp`. */
typedef struct pgfx_depth_state {
    pgfx_format format;
    pgfx_compare compare;
    pgfx_bool read_only;
    pgfx_bool clamp; /* Clamp to the viewport's depth range instead of clipping at the near and far planes. */
    float bias;      /* In units of the format's least resolvable difference. Triangles only. */
    float bias_slope;
    float bias_clamp; /* 0: none. */
    uint32_t reserved[3];
} pgfx_depth_state;

PGFX_ENUM(pgfx_stencil_op){
    PGFX_STENCIL_DEFAULT = 0, /* Keep. */
    PGFX_STENCIL_KEEP = 1,
    PGFX_STENCIL_ZERO = 2,
    PGFX_STENCIL_REPLACE = 3,
    PGFX_STENCIL_INCREMENT_CLAMP = 4,
    PGFX_STENCIL_DECREMENT_CLAMP = 5,
    PGFX_STENCIL_INVERT = 6,
    PGFX_STENCIL_INCREMENT_WRAP = 7,
    PGFX_STENCIL_DECREMENT_WRAP = 8,
};

typedef struct pgfx_stencil_face {
    pgfx_compare compare;
    pgfx_stencil_op fail;
    pgfx_stencil_op depth_fail;
    pgfx_stencil_op pass;
    uint32_t reserved[2];
} pgfx_stencil_face;

typedef struct pgfx_stencil_state {
    pgfx_bool enabled;
    pgfx_stencil_face front; /* Also for points and lines. */
    pgfx_stencil_face back;
    uint32_t unread_bits;    /* The bits that the comparison ignores. */
    uint32_t unwritten_bits; /* The bits that are never changed. */
    uint32_t reserved[3];
} pgfx_stencil_state;

PGFX_ENUM(pgfx_blend_factor){
    PGFX_FACTOR_DEFAULT = 0, /* One for the source, zero for the destination. */
    PGFX_FACTOR_ZERO = 1,
    PGFX_FACTOR_ONE = 2,
    PGFX_FACTOR_SOURCE = 3,
    PGFX_FACTOR_ONE_MINUS_SOURCE = 4,
    PGFX_FACTOR_DESTINATION = 5,
    PGFX_FACTOR_ONE_MINUS_DESTINATION = 6,
    PGFX_FACTOR_SOURCE_ALPHA = 7,
    PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA = 8,
    PGFX_FACTOR_DESTINATION_ALPHA = 9,
    PGFX_FACTOR_ONE_MINUS_DESTINATION_ALPHA = 10,
    PGFX_FACTOR_CONSTANT = 11,
    PGFX_FACTOR_ONE_MINUS_CONSTANT = 12,
    PGFX_FACTOR_SOURCE_ALPHA_SATURATE = 13,
};

PGFX_ENUM(pgfx_blend_op){
    PGFX_BLEND_DEFAULT = 0, /* Add. */
    PGFX_BLEND_ADD = 1,
    PGFX_BLEND_SUBTRACT = 2, /* Source minus destination. */
    PGFX_BLEND_REVERSE_SUBTRACT = 3,
    PGFX_BLEND_MIN = 4, /* This and the next ignore the factors. */
    PGFX_BLEND_MAX = 5,
};

typedef struct pgfx_blend_equation {
    pgfx_blend_factor source;
    pgfx_blend_factor destination;
    pgfx_blend_op op;
    uint32_t reserved;
} pgfx_blend_equation;

typedef uint64_t pgfx_channels;
#define PGFX_CHANNEL_RED UINT64_C(0x1)
#define PGFX_CHANNEL_GREEN UINT64_C(0x2)
#define PGFX_CHANNEL_BLUE UINT64_C(0x4)
#define PGFX_CHANNEL_ALPHA UINT64_C(0x8)
#define PGFX_CHANNEL_ALL UINT64_C(0xF)

/* A target with no format is absent; there may be gaps. */
typedef struct pgfx_color_target {
    pgfx_format format;
    pgfx_bool blend;
    pgfx_blend_equation color;
    pgfx_blend_equation alpha;
    pgfx_channels unwritten_channels;
    uint32_t reserved[2];
} pgfx_color_target;

/* If every layout is zero, the frontend derives them from the shaders, and backends get those. A group that the
 * pipeline leaves out stays zero. */
typedef struct pgfx_render_pipeline_desc {
    pgfx_shader_stage vertex;
    pgfx_shader_stage tess_control; /* Both tessellation stages, or neither. */
    pgfx_shader_stage tess_evaluation;
    pgfx_shader_stage fragment; /* Optional. */
    pgfx_bind_group_layout layouts[PGFX_MAX_BIND_GROUPS];
    pgfx_vertex_buffer_layout vertex_buffers[PGFX_MAX_VERTEX_BUFFERS];
    pgfx_vertex_attribute attributes[PGFX_MAX_VERTEX_ATTRIBUTES]; /* By location. */
    pgfx_primitive_state primitive;
    pgfx_color_target colors[PGFX_MAX_COLOR_TARGETS]; /* By location. */
    pgfx_depth_state depth;
    pgfx_stencil_state stencil;
    uint32_t samples;            /* 1 (the default) or 4. */
    pgfx_bool alpha_to_coverage; /* Needs 4 samples. */
    const char* label;
} pgfx_render_pipeline_desc;

typedef struct pgfx_compute_pipeline_desc {
    pgfx_shader_stage compute;
    pgfx_bind_group_layout layouts[PGFX_MAX_BIND_GROUPS]; /* As in a render pipeline. */
    const char* label;
} pgfx_compute_pipeline_desc;

#endif
