/* polygfx-glsl: compiles GLSL to SPIR-V. It is a library of its own and needs no device.
 * Any thread may call it. C++ programs will prefer <polygfx/glsl.hpp>. */
#ifndef POLYGFX_GLSL_H
#define POLYGFX_GLSL_H

#include <polygfx/bindings.h>

/* This library's own PGFX_ABI_VERSION, which tells a program built on later headers which fields it can use. */
PGFX_EXPORT uint32_t pgfx_glsl_abi_version(void);

typedef struct pgfx_glsl_desc {
    const char* source; /* UTF-8 that ends in a zero byte, with any line endings. Default: the file at `path`. */
    /* Names the source in messages. #include "FILE" looks beside the file that holds it, then in `include_folders`;
     * #include <FILE> only in those. With neither a path nor folders, no file is ever opened. */
    const char* path;
    pgfx_stages stage; /* One stage. Default: by the path's .vert, .tesc, .tese, .frag or .comp, or NAME.vert.glsl. */
    const pgfx_field* defines; /* Macros. A null value means 1. */
    const char* const* include_folders;
    uint32_t define_count;
    uint32_t include_folder_count;
    uint32_t spirv_version; /* PGFX_MAKE_VERSION(1, 0) to (1, 6). Default 1.3. */
    uint32_t reserved;
    const char* entry_point; /* The name that main gets in the module. Default "main". */
} pgfx_glsl_desc;

typedef struct pgfx_glsl_output {
    const uint32_t* code; /* Null after a failure. */
    uint64_t size;        /* In bytes. */
    pgfx_stages stage;
    const char* messages; /* Never null. Errors and warnings, a line each: "FILE:LINE: error: TEXT". */
} pgfx_glsl_output;

/* Compiles one stage in Vulkan's dialect. Fails as an invalid argument for a bad descriptor, an unreadable file or an
 * error in the shader. Whether it fails or not it gives an output, which the caller frees; only when out of memory is
 * that null. */
PGFX_EXPORT pgfx_result pgfx_glsl_compile_sized(const pgfx_glsl_desc* desc, size_t desc_size,
                                                const pgfx_glsl_output** output);
static inline pgfx_result pgfx_glsl_compile(const pgfx_glsl_desc* desc, const pgfx_glsl_output** output) {
    return pgfx_glsl_compile_sized(desc, sizeof *desc, output);
}

/* Null does nothing. */
PGFX_EXPORT void pgfx_glsl_free(const pgfx_glsl_output* output);

/* A number, vector, matrix or sampler that a stage declares as a uniform, or an array of them. */
typedef struct pgfx_glsl_uniform {
    const char* name; /* As OpenGL has it, less a final "[0]": "tint", "lights[2].color", "Block.member". */
    /* The bits of its initialiser, packed, column after column; for a sampler, its layout(binding). Or null. */
    const uint32_t* initial;
    uint32_t group;
    uint32_t binding;             /* Of the sampler, or of the uniform buffer that holds it. */
    pgfx_scalar_type scalar_type; /* Zero for a sampler. */
    uint32_t rows;
    uint32_t columns;
    uint32_t count;  /* Of elements; 1 if it is no array. */
    uint32_t offset; /* This and the strides are in bytes. */
    uint32_t element_stride;
    uint32_t column_stride;
    uint32_t row_stride;
    uint32_t reserved[2];
} pgfx_glsl_uniform;

typedef struct pgfx_glsl_program {
    const char* messages;              /* As in pgfx_glsl_output. After a failure the rest is zero. */
    const uint32_t* code[2];           /* The vertex stage, then the fragment stage. */
    uint64_t size[2];                  /* In bytes. */
    const pgfx_glsl_uniform* uniforms; /* Used or not, in order of declaration; once for each stage that declares it. */
    uint64_t uniform_count;
} pgfx_glsl_program;

/* Compiles a vertex and a fragment shader in OpenGL's dialects, from GLSL 1.10 and ES 1.00 on: with loose uniforms, and
 * with or without locations and bindings. Varyings are matched by name. Attributes and outputs without a location are
 * numbered in order of declaration, and inputs that are never read are dropped. The vertex stage's uniform buffers and
 * samplers go in group 0, and the fragment stage's in group 1. Coordinates stay Vulkan's.
 *
 * `stage` is ignored. Failure and ownership are as for pgfx_glsl_compile. */
PGFX_EXPORT pgfx_result pgfx_glsl_link_sized(const pgfx_glsl_desc* vertex, const pgfx_glsl_desc* fragment,
                                             size_t desc_size, const pgfx_glsl_program** program);
static inline pgfx_result pgfx_glsl_link(const pgfx_glsl_desc* vertex, const pgfx_glsl_desc* fragment,
                                         const pgfx_glsl_program** program) {
    return pgfx_glsl_link_sized(vertex, fragment, sizeof *vertex, program);
}

/* Null does nothing. */
PGFX_EXPORT void pgfx_glsl_free_program(const pgfx_glsl_program* program);

#endif
