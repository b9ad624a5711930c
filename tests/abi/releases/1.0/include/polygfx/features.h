/* What a device may offer: features, limits and adapters.
 * Every backend has buffers, textures, and the opcodes that write, copy, fill and clear them, with the format
 * RGBA8_UNORM at least. The rest is a feature.
 *
 * A device with DRAW or COMPUTE has samplers, uniform buffers, and texel buffers that view a whole buffer. It can
 * sample every format that it can copy, and filter RGBA8_UNORM. Least limits: 2048 texels a side (256 in 3D), 256
 * layers, 16 KiB and 12 uniform buffers, 16 textures, 16 samplers, 65536 texel-buffer elements. */
#ifndef POLYGFX_FEATURES_H
#define POLYGFX_FEATURES_H

#include <polygfx/base.h>

typedef uint64_t pgfx_features;

/* Render passes and pipelines: what OpenGL 3.3 core can do, with clip distances. Opcodes BEGIN_RENDER_PASS to
 * DRAW_INDEXED, the bind-group and push-constant opcodes, and GENERATE_MIPMAPS where the table has generate_mipmaps.
 * RGBA8_UNORM can be attached, and RGBA32_FLOAT is a vertex format. Least limit: 15 varying locations. */
#define PGFX_FEATURE_DRAW (UINT64_C(1) << 0)
/* Compute pipelines. Opcodes BEGIN_COMPUTE_PASS to DISPATCH, and the bind-group and push-constant opcodes. Least
 * limits: 128 invocations (128 x 128 x 64), 16 KiB shared, 65535 workgroups an axis. */
#define PGFX_FEATURE_COMPUTE (UINT64_C(1) << 1)
/* Storage buffers in compute shaders. Least limits: 4 a stage, 128 MiB each, 4 dynamic ones. */
#define PGFX_FEATURE_STORAGE_BUFFERS (UINT64_C(1) << 2)
/* Storage textures and storage texel buffers in compute shaders. Least limit: 4 a stage. */
#define PGFX_FEATURE_STORAGE_TEXTURES (UINT64_C(1) << 3)
/* The storage kinds that the device has, read and written in fragment shaders. */
#define PGFX_FEATURE_FRAGMENT_STORAGE (UINT64_C(1) << 4)
/* The same in vertex and tessellation shaders. */
#define PGFX_FEATURE_VERTEX_STORAGE (UINT64_C(1) << 5)
/* Reading a storage texture whose format the shader does not declare. */
#define PGFX_FEATURE_STORAGE_READ_WITHOUT_FORMAT (UINT64_C(1) << 6)
/* Writing one. */
#define PGFX_FEATURE_STORAGE_WRITE_WITHOUT_FORMAT (UINT64_C(1) << 7)
/* Both tessellation stages and PGFX_TOPOLOGY_PATCHES. Least limits: 32 control points, level 64. */
#define PGFX_FEATURE_TESSELLATION (UINT64_C(1) << 8)
/* Opcodes DRAW_INDIRECT and DRAW_INDEXED_INDIRECT, with any count and first instance. With COMPUTE, also
 * DISPATCH_INDIRECT. */
#define PGFX_FEATURE_INDIRECT (UINT64_C(1) << 9)
/* An index that points past a vertex buffer touches no other memory. */
#define PGFX_FEATURE_SAFE_VERTEX_FETCH (UINT64_C(1) << 10)
/* Indirect arguments that overrun a buffer or a limit touch no other memory. */
#define PGFX_FEATURE_SAFE_INDIRECT (UINT64_C(1) << 11)
/* Exact counts of samples. Opcodes BEGIN_QUERY, END_QUERY and RESOLVE_QUERIES. */
#define PGFX_FEATURE_OCCLUSION_QUERIES (UINT64_C(1) << 12)
/* Opcodes WRITE_TIMESTAMP and RESOLVE_QUERIES. */
#define PGFX_FEATURE_TIMESTAMPS (UINT64_C(1) << 13)
/* Formats BC1 to BC7, in 2D and cube textures and their arrays. */
#define PGFX_FEATURE_BC_TEXTURES (UINT64_C(1) << 14)
/* PGFX_DIMENSION_CUBE_ARRAY. */
#define PGFX_FEATURE_CUBE_ARRAYS (UINT64_C(1) << 15)
/* Binding some layers, another dimension or multisampled stencil; any use as the sRGB twin; part of a texel buffer. */
#define PGFX_FEATURE_TEXTURE_VIEWS (UINT64_C(1) << 16)
/* pgfx_sampler_desc.anisotropy above 1. Least limit: 2; without the feature the limit is 1. */
#define PGFX_FEATURE_ANISOTROPY (UINT64_C(1) << 17)
/* Colour targets whose blend states differ. */
#define PGFX_FEATURE_INDEPENDENT_BLEND (UINT64_C(1) << 18)
/* pgfx_depth_state.clamp. */
#define PGFX_FEATURE_DEPTH_CLAMP (UINT64_C(1) << 19)
/* pgfx_depth_state.bias_clamp. */
#define PGFX_FEATURE_DEPTH_BIAS_CLAMP (UINT64_C(1) << 20)
/* Point sizes other than 1, clamped to the limit. Least limit: 32; without the feature the limit is 1. */
#define PGFX_FEATURE_LARGE_POINTS (UINT64_C(1) << 21)
/* Shading once a sample, and the interpolation functions. */
#define PGFX_FEATURE_SAMPLE_SHADING (UINT64_C(1) << 22)
/* Cull distances. With the clip distances, at most 8. */
#define PGFX_FEATURE_CULL_DISTANCE (UINT64_C(1) << 23)
/* Gathers, with any offsets from -8 to 7, and the LOD query. */
#define PGFX_FEATURE_TEXTURE_GATHER (UINT64_C(1) << 24)
/* Fine and coarse derivatives, and the built-in HelperInvocation. */
#define PGFX_FEATURE_DERIVATIVE_CONTROL (UINT64_C(1) << 25)
/* Demotion to a helper invocation. */
#define PGFX_FEATURE_DEMOTE (UINT64_C(1) << 26)
/* The built-ins BaseVertex, BaseInstance and DrawIndex. */
#define PGFX_FEATURE_DRAW_PARAMETERS (UINT64_C(1) << 27)
/* Arrays of bindings indexed by a dynamically uniform value. */
#define PGFX_FEATURE_DYNAMIC_BINDING_INDEX (UINT64_C(1) << 28)
/* The table's surface functions work on this device. */
#define PGFX_FEATURE_SURFACES (UINT64_C(1) << 29)
/* The built-in SampleMask, read or written. */
#define PGFX_FEATURE_SAMPLE_MASK (UINT64_C(1) << 30)

/* Those of this version. It grows, so a backend should report its features by name. */
#define PGFX_FEATURE_ALL ((UINT64_C(1) << 31) - 1)

/* X(NAME, "name") for each feature. */
#define PGFX_FEATURES(X)                                                                                               \
    X(DRAW, "draw")                                                                                                    \
    X(COMPUTE, "compute")                                                                                              \
    X(STORAGE_BUFFERS, "storage_buffers")                                                                              \
    X(STORAGE_TEXTURES, "storage_textures")                                                                            \
    X(FRAGMENT_STORAGE, "fragment_storage")                                                                            \
    X(VERTEX_STORAGE, "vertex_storage")                                                                                \
    X(STORAGE_READ_WITHOUT_FORMAT, "storage_read_without_format")                                                      \
    X(STORAGE_WRITE_WITHOUT_FORMAT, "storage_write_without_format")                                                    \
    X(TESSELLATION, "tessellation")                                                                                    \
    X(INDIRECT, "indirect")                                                                                            \
    X(SAFE_VERTEX_FETCH, "safe_vertex_fetch")                                                                          \
    X(SAFE_INDIRECT, "safe_indirect")                                                                                  \
    X(OCCLUSION_QUERIES, "occlusion_queries")                                                                          \
    X(TIMESTAMPS, "timestamps")                                                                                        \
    X(BC_TEXTURES, "bc_textures")                                                                                      \
    X(CUBE_ARRAYS, "cube_arrays")                                                                                      \
    X(TEXTURE_VIEWS, "texture_views")                                                                                  \
    X(ANISOTROPY, "anisotropy")                                                                                        \
    X(INDEPENDENT_BLEND, "independent_blend")                                                                          \
    X(DEPTH_CLAMP, "depth_clamp")                                                                                      \
    X(DEPTH_BIAS_CLAMP, "depth_bias_clamp")                                                                            \
    X(LARGE_POINTS, "large_points")                                                                                    \
    X(SAMPLE_SHADING, "sample_shading")                                                                                \
    X(CULL_DISTANCE, "cull_distance")                                                                                  \
    X(TEXTURE_GATHER, "texture_gather")                                                                                \
    X(DERIVATIVE_CONTROL, "derivative_control")                                                                        \
    X(DEMOTE, "demote")                                                                                                \
    X(DRAW_PARAMETERS, "draw_parameters")                                                                              \
    X(DYNAMIC_BINDING_INDEX, "dynamic_binding_index")                                                                  \
    X(SURFACES, "surfaces")                                                                                            \
    X(SAMPLE_MASK, "sample_mask")

/* The frontend caps each limit at its value in PGFX_LIMITS. The software backend reaches all of them. */
typedef struct pgfx_limits {
    uint64_t buffer_bytes;
    uint32_t texture_size; /* A side of a 1D, 2D or cube texture, and of a render target. */
    uint32_t texture_size_3d;
    uint32_t texture_layers;
    uint32_t uniform_buffer_bytes; /* In one binding. */
    uint32_t storage_buffer_bytes; /* In one binding. */
    uint32_t texel_buffer_elements;
    uint32_t uniform_buffers; /* This and the next four: in one stage of a pipeline, counting array elements. */
    uint32_t storage_buffers;
    uint32_t sampled_textures;  /* With combined ones and texel buffers. */
    uint32_t samplers;          /* With combined ones. */
    uint32_t storage_textures;  /* With storage texel buffers. */
    uint32_t varying_locations; /* Between two stages. */
    uint32_t patch_control_points;
    uint32_t tessellation_level;
    uint32_t point_size;
    uint32_t anisotropy;
    uint32_t workgroup_invocations;
    uint32_t workgroup_size_x;
    uint32_t workgroup_size_y;
    uint32_t workgroup_size_z;
    uint32_t workgroup_bytes;         /* Shared memory, counting variables that the shader never uses. */
    uint32_t workgroups;              /* Along one axis of a dispatch. */
    uint32_t dynamic_storage_buffers; /* In one pipeline. */
    uint32_t reserved[31];
} pgfx_limits;

/* X(field, polygfx's own maximum) for each limit. */
#define PGFX_LIMITS(X)                                                                                                 \
    X(buffer_bytes, 1073741824U)                                                                                       \
    X(texture_size, 16384U)                                                                                            \
    X(texture_size_3d, 2048U)                                                                                          \
    X(texture_layers, 2048U)                                                                                           \
    X(uniform_buffer_bytes, 65536U)                                                                                    \
    X(storage_buffer_bytes, 1073741824U)                                                                               \
    X(texel_buffer_elements, 134217728U)                                                                               \
    X(uniform_buffers, 16U)                                                                                            \
    X(storage_buffers, 16U)                                                                                            \
    X(sampled_textures, 64U)                                                                                           \
    X(samplers, 32U)                                                                                                   \
    X(storage_textures, 16U)                                                                                           \
    X(varying_locations, 32U)                                                                                          \
    X(patch_control_points, 32U)                                                                                       \
    X(tessellation_level, 64U)                                                                                         \
    X(point_size, 256U)                                                                                                \
    X(anisotropy, 16U)                                                                                                 \
    X(workgroup_invocations, 1024U)                                                                                    \
    X(workgroup_size_x, 1024U)                                                                                         \
    X(workgroup_size_y, 1024U)                                                                                         \
    X(workgroup_size_z, 64U)                                                                                           \
    X(workgroup_bytes, 32768U)                                                                                         \
    X(workgroups, 65535U)                                                                                              \
    X(dynamic_storage_buffers, 8U)

PGFX_ENUM(pgfx_adapter_kind){
    PGFX_ADAPTER_UNKNOWN = 0, PGFX_ADAPTER_DISCRETE = 1, PGFX_ADAPTER_INTEGRATED = 2, PGFX_ADAPTER_VIRTUAL = 3,
    PGFX_ADAPTER_CPU = 4,     PGFX_ADAPTER_TEST = 5, /* Draws nothing real; `auto` never chooses it. */
};

/* The texts are UTF-8 and end in a zero byte. */
typedef struct pgfx_adapter_info {
    char name[128];
    char driver[128];
    char options[128]; /* What to put after "BACKEND:" to open this adapter; empty if the name alone does. */
    pgfx_features features;
    pgfx_limits limits;
    pgfx_adapter_kind kind;
    float timestamp_period; /* Nanoseconds in one tick of a timestamp. */
    uint32_t reserved[8];
} pgfx_adapter_info;

#endif
