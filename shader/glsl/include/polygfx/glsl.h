/* polygfx-glsl: compiles Vulkan's dialect of GLSL to SPIR-V. It is a library of its own and needs no device.
 * Any thread may call it. C++ programs will prefer <polygfx/glsl.hpp>. */
#ifndef POLYGFX_GLSL_H
#define POLYGFX_GLSL_H

#include <polygfx/base.h>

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

/* Fails as an invalid argument for a bad descriptor, an unreadable file or an error in the shader. Whether it fails or
 * not it gives an output, which the caller frees; only when out of memory is that null. */
PGFX_EXPORT pgfx_result pgfx_glsl_compile_sized(const pgfx_glsl_desc* desc, size_t desc_size,
                                                const pgfx_glsl_output** output);
static inline pgfx_result pgfx_glsl_compile(const pgfx_glsl_desc* desc, const pgfx_glsl_output** output) {
    return pgfx_glsl_compile_sized(desc, sizeof *desc, output);
}

/* Null does nothing. */
PGFX_EXPORT void pgfx_glsl_free(const pgfx_glsl_output* output);

#endif
