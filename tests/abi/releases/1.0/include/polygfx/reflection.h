/* The interface of a shader module, as reflection finds it. Only what an entry point uses is listed.
 * Every list is packed, and every name is UTF-8 and not null, though it may be empty. */
#ifndef POLYGFX_REFLECTION_H
#define POLYGFX_REFLECTION_H

#include <polygfx/features.h>
#include <polygfx/pipelines.h>

/* One location of a stage's inputs or outputs, or part of one. A matrix, array or block gives one for each location. */
typedef struct pgfx_variable_info {
    const char* name;
    uint32_t location;
    uint32_t first_component;
    uint32_t component_count;
    pgfx_scalar_type scalar_type;
    pgfx_bool per_patch;
    uint32_t reserved[3];
} pgfx_variable_info;

typedef struct pgfx_binding_info {
    const char* name;
    uint32_t group;
    uint32_t min_bytes;      /* Of a uniform or storage buffer, with no elements in its run-time array. */
    pgfx_layout_entry entry; /* The least that a layout must offer, with its defaults resolved. */
    pgfx_bool compares;      /* It takes part in a depth comparison, as the texture, the sampler or both. */
    pgfx_bool atomic;        /* It is the target of an atomic operation. */
    uint32_t reserved[2];
} pgfx_binding_info;

typedef struct pgfx_constant_info {
    const char* name;
    uint32_t id;
    pgfx_scalar_type scalar_type;
    pgfx_scalar default_value;
    uint32_t reserved;
} pgfx_constant_info;

typedef struct pgfx_entry_point_info {
    const char* name;
    pgfx_stages stage;
    pgfx_features features; /* What a device needs to run it. */
    const pgfx_variable_info* inputs;
    const pgfx_variable_info* outputs;
    const pgfx_binding_info* bindings;
    const pgfx_constant_info* constants;
    uint32_t input_count;
    uint32_t output_count;
    uint32_t binding_count;
    uint32_t constant_count;
    uint32_t push_constant_bytes;
    uint32_t workgroup_size[3]; /* With the constants at their defaults, as is the next. */
    uint32_t workgroup_bytes;
    uint32_t output_control_points; /* Of a tessellation stage that declares them. */
} pgfx_entry_point_info;

#endif
