/* Bind groups and their layouts: how resources reach shaders. Group N is SPIR-V's descriptor set N. */
#ifndef POLYGFX_BINDINGS_H
#define POLYGFX_BINDINGS_H

#include <polygfx/resources.h>

#define PGFX_MAX_BINDING_NUMBER 1023

PGFX_ENUM(pgfx_binding_kind){
    PGFX_BINDING_DEFAULT = 0, /* A uniform buffer. */
    PGFX_BINDING_UNIFORM_BUFFER = 1,  PGFX_BINDING_STORAGE_BUFFER = 2,
    PGFX_BINDING_TEXEL_BUFFER = 3,    PGFX_BINDING_STORAGE_TEXEL_BUFFER = 4,
    PGFX_BINDING_TEXTURE = 5,         PGFX_BINDING_SAMPLER = 6,
    PGFX_BINDING_TEXTURE_SAMPLER = 7, /* The two combined, as GLSL's sampler2D. */
    PGFX_BINDING_STORAGE_TEXTURE = 8,
};

/* The type in which a shader sees a texel, an input or an output. Depth is float, and stencil is uint. */
PGFX_ENUM(pgfx_scalar_type){
    PGFX_SCALAR_DEFAULT = 0, /* Float. */
    PGFX_SCALAR_FLOAT = 1,   PGFX_SCALAR_UINT = 2,
    PGFX_SCALAR_SINT = 3,    PGFX_SCALAR_BOOL = 4, /* Specialisation constants only. */
};

/* Fields that don't apply to the kind must be zero, and stay zero for backends. */
typedef struct pgfx_layout_entry {
    uint32_t binding;
    pgfx_binding_kind kind;
    pgfx_stages stages;           /* Default: every stage in which the device allows this kind. */
    uint32_t count;               /* The length of an array of bindings. Default 1. */
    pgfx_bool dynamic;            /* Uniform and storage buffers: set_bind_group adds an offset. */
    pgfx_bool read_only;          /* The storage kinds. */
    pgfx_dimension dimension;     /* Textures. Default 2D. */
    pgfx_scalar_type scalar_type; /* Textures and texel buffers. Default: that of `format`, else float. */
    pgfx_bool multisampled;       /* Sampled textures. */
    pgfx_format format;           /* Storage textures and storage texel buffers. Default: any of the scalar type. */
    uint32_t reserved[3];
} pgfx_layout_entry;

/* Layouts with equal entries are interchangeable. Backends get the entries in order of binding. */
typedef struct pgfx_bind_group_layout_desc {
    const pgfx_layout_entry* entries;
    uint32_t entry_count;
    uint32_t entry_stride;
    const char* label;
} pgfx_bind_group_layout_desc;

typedef struct pgfx_bind_entry {
    uint32_t binding;
    uint32_t element; /* In an array of bindings. */
    pgfx_buffer buffer;
    uint64_t offset;    /* A multiple of PGFX_BUFFER_BINDING_ALIGNMENT. */
    uint64_t size;      /* Default: the rest of the buffer. */
    pgfx_format format; /* Of a texel buffer's elements. */
    uint32_t reserved;
    pgfx_texture texture;
    pgfx_texture_view view;
    pgfx_sampler sampler;
    uint32_t reserved_end[2];
} pgfx_bind_entry;

/* One entry for each element of each binding of the layout. Backends get them in order of binding, then element;
 * dynamic offsets go in that order too. */
typedef struct pgfx_bind_group_desc {
    pgfx_bind_group_layout layout;
    const pgfx_bind_entry* entries;
    uint32_t entry_count;
    uint32_t entry_stride;
    const char* label;
} pgfx_bind_group_desc;

#endif
