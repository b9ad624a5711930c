/* The formats of texels and of vertex attributes, and the facts about each. */
#ifndef POLYGFX_FORMATS_H
#define POLYGFX_FORMATS_H

#include <polygfx/base.h>

PGFX_ENUM(pgfx_format_layout){
    PGFX_LAYOUT_NONE = 0,
    PGFX_LAYOUT_PLAIN = 1,  /* Channels of equal size, red at the lowest address. */
    PGFX_LAYOUT_BGRA = 2,   /* The same, blue first. */
    PGFX_LAYOUT_PACKED = 3, /* One 32-bit word, red in the lowest bits. */
    PGFX_LAYOUT_DEPTH = 4,
    PGFX_LAYOUT_DEPTH_STENCIL = 5, /* Moved one aspect at a time: 4 bytes of depth, or 1 of stencil. */
    PGFX_LAYOUT_COMPRESSED = 6,    /* Blocks of 4 x 4 texels. BC1 has its one bit of alpha. */
};

PGFX_ENUM(pgfx_numeric){
    PGFX_NUMERIC_NONE = 0, PGFX_NUMERIC_UNORM = 1, PGFX_NUMERIC_SNORM = 2,  PGFX_NUMERIC_UINT = 3,
    PGFX_NUMERIC_SINT = 4, PGFX_NUMERIC_FLOAT = 5, PGFX_NUMERIC_UFLOAT = 6, PGFX_NUMERIC_SRGB = 7,
};

/* X(name, value, layout, numeric, channels, bytes in a texel or block, its twin with or without sRGB).
 * The RGB32 formats are for vertex attributes only. */
#define PGFX_FORMATS(X)                                                                                                \
    X(R8_UNORM, 1, PLAIN, UNORM, 1, 1, NONE)                                                                           \
    X(R8_SNORM, 2, PLAIN, SNORM, 1, 1, NONE)                                                                           \
    X(R8_UINT, 3, PLAIN, UINT, 1, 1, NONE)                                                                             \
    X(R8_SINT, 4, PLAIN, SINT, 1, 1, NONE)                                                                             \
    X(RG8_UNORM, 5, PLAIN, UNORM, 2, 2, NONE)                                                                          \
    X(RG8_SNORM, 6, PLAIN, SNORM, 2, 2, NONE)                                                                          \
    X(RG8_UINT, 7, PLAIN, UINT, 2, 2, NONE)                                                                            \
    X(RG8_SINT, 8, PLAIN, SINT, 2, 2, NONE)                                                                            \
    X(RGBA8_UNORM, 9, PLAIN, UNORM, 4, 4, RGBA8_SRGB)                                                                  \
    X(RGBA8_SNORM, 10, PLAIN, SNORM, 4, 4, NONE)                                                                       \
    X(RGBA8_UINT, 11, PLAIN, UINT, 4, 4, NONE)                                                                         \
    X(RGBA8_SINT, 12, PLAIN, SINT, 4, 4, NONE)                                                                         \
    X(R16_UNORM, 13, PLAIN, UNORM, 1, 2, NONE)                                                                         \
    X(R16_SNORM, 14, PLAIN, SNORM, 1, 2, NONE)                                                                         \
    X(R16_UINT, 15, PLAIN, UINT, 1, 2, NONE)                                                                           \
    X(R16_SINT, 16, PLAIN, SINT, 1, 2, NONE)                                                                           \
    X(R16_FLOAT, 17, PLAIN, FLOAT, 1, 2, NONE)                                                                         \
    X(RG16_UNORM, 18, PLAIN, UNORM, 2, 4, NONE)                                                                        \
    X(RG16_SNORM, 19, PLAIN, SNORM, 2, 4, NONE)                                                                        \
    X(RG16_UINT, 20, PLAIN, UINT, 2, 4, NONE)                                                                          \
    X(RG16_SINT, 21, PLAIN, SINT, 2, 4, NONE)                                                                          \
    X(RG16_FLOAT, 22, PLAIN, FLOAT, 2, 4, NONE)                                                                        \
    X(RGBA16_UNORM, 23, PLAIN, UNORM, 4, 8, NONE)                                                                      \
    X(RGBA16_SNORM, 24, PLAIN, SNORM, 4, 8, NONE)                                                                      \
    X(RGBA16_UINT, 25, PLAIN, UINT, 4, 8, NONE)                                                                        \
    X(RGBA16_SINT, 26, PLAIN, SINT, 4, 8, NONE)                                                                        \
    X(RGBA16_FLOAT, 27, PLAIN, FLOAT, 4, 8, NONE)                                                                      \
    X(R32_UINT, 28, PLAIN, UINT, 1, 4, NONE)                                                                           \
    X(R32_SINT, 29, PLAIN, SINT, 1, 4, NONE)                                                                           \
    X(R32_FLOAT, 30, PLAIN, FLOAT, 1, 4, NONE)                                                                         \
    X(RG32_UINT, 31, PLAIN, UINT, 2, 8, NONE)                                                                          \
    X(RG32_SINT, 32, PLAIN, SINT, 2, 8, NONE)                                                                          \
    X(RG32_FLOAT, 33, PLAIN, FLOAT, 2, 8, NONE)                                                                        \
    X(RGBA32_UINT, 34, PLAIN, UINT, 4, 16, NONE)                                                                       \
    X(RGBA32_SINT, 35, PLAIN, SINT, 4, 16, NONE)                                                                       \
    X(RGBA32_FLOAT, 36, PLAIN, FLOAT, 4, 16, NONE)                                                                     \
    X(RGB32_UINT, 37, PLAIN, UINT, 3, 12, NONE)                                                                        \
    X(RGB32_SINT, 38, PLAIN, SINT, 3, 12, NONE)                                                                        \
    X(RGB32_FLOAT, 39, PLAIN, FLOAT, 3, 12, NONE)                                                                      \
    X(RGBA8_SRGB, 40, PLAIN, SRGB, 4, 4, RGBA8_UNORM)                                                                  \
    X(BGRA8_UNORM, 41, BGRA, UNORM, 4, 4, BGRA8_SRGB)                                                                  \
    X(BGRA8_SRGB, 42, BGRA, SRGB, 4, 4, BGRA8_UNORM)                                                                   \
    X(RGB10A2_UNORM, 43, PACKED, UNORM, 4, 4, NONE)                                                                    \
    X(RGB10A2_UINT, 44, PACKED, UINT, 4, 4, NONE)                                                                      \
    X(RG11B10_UFLOAT, 45, PACKED, UFLOAT, 3, 4, NONE)                                                                  \
    X(D16_UNORM, 46, DEPTH, UNORM, 1, 2, NONE)                                                                         \
    X(D32_FLOAT, 47, DEPTH, FLOAT, 1, 4, NONE)                                                                         \
    X(D32_FLOAT_S8_UINT, 48, DEPTH_STENCIL, FLOAT, 2, 5, NONE)                                                         \
    X(BC1_UNORM, 49, COMPRESSED, UNORM, 4, 8, BC1_SRGB)                                                                \
    X(BC1_SRGB, 50, COMPRESSED, SRGB, 4, 8, BC1_UNORM)                                                                 \
    X(BC2_UNORM, 51, COMPRESSED, UNORM, 4, 16, BC2_SRGB)                                                               \
    X(BC2_SRGB, 52, COMPRESSED, SRGB, 4, 16, BC2_UNORM)                                                                \
    X(BC3_UNORM, 53, COMPRESSED, UNORM, 4, 16, BC3_SRGB)                                                               \
    X(BC3_SRGB, 54, COMPRESSED, SRGB, 4, 16, BC3_UNORM)                                                                \
    X(BC4_UNORM, 55, COMPRESSED, UNORM, 1, 8, NONE)                                                                    \
    X(BC4_SNORM, 56, COMPRESSED, SNORM, 1, 8, NONE)                                                                    \
    X(BC5_UNORM, 57, COMPRESSED, UNORM, 2, 16, NONE)                                                                   \
    X(BC5_SNORM, 58, COMPRESSED, SNORM, 2, 16, NONE)                                                                   \
    X(BC6H_UFLOAT, 59, COMPRESSED, UFLOAT, 3, 16, NONE)                                                                \
    X(BC6H_FLOAT, 60, COMPRESSED, FLOAT, 3, 16, NONE)                                                                  \
    X(BC7_UNORM, 61, COMPRESSED, UNORM, 4, 16, BC7_SRGB)                                                               \
    X(BC7_SRGB, 62, COMPRESSED, SRGB, 4, 16, BC7_UNORM)

#define PGFX_FORMAT_VALUE(name, value, layout, numeric, channels, bytes, twin) PGFX_FORMAT_##name = (value),
PGFX_ENUM(pgfx_format){PGFX_FORMAT_NONE = 0, PGFX_FORMATS(PGFX_FORMAT_VALUE)};
#undef PGFX_FORMAT_VALUE

/* One more than the highest format of this version. */
#define PGFX_FORMAT_COUNT 63

typedef struct pgfx_format_info {
    const char* name; /* Such as "RGBA8_UNORM". */
    pgfx_format_layout layout;
    pgfx_numeric numeric;
    uint32_t channels;
    uint32_t block_bytes;
    uint32_t block_side; /* 4 for a compressed format, else 1. */
    pgfx_format srgb_twin;
} pgfx_format_info;

/* The facts about a format. An unknown one gives those of PGFX_FORMAT_NONE, whose numbers are all zero. */
static inline const pgfx_format_info* pgfx_describe_format(pgfx_format format) {
#define PGFX_FORMAT_ROW(name, value, layout, numeric, channels, bytes, twin)                                           \
    {#name,                                                                                                            \
     PGFX_LAYOUT_##layout,                                                                                             \
     PGFX_NUMERIC_##numeric,                                                                                           \
     channels,                                                                                                         \
     bytes,                                                                                                            \
     PGFX_LAYOUT_##layout == PGFX_LAYOUT_COMPRESSED ? 4 : 1,                                                           \
     PGFX_FORMAT_##twin},
    static const pgfx_format_info table[PGFX_FORMAT_COUNT] = {
        {"NONE", PGFX_LAYOUT_NONE, PGFX_NUMERIC_NONE, 0, 0, 0, PGFX_FORMAT_NONE}, PGFX_FORMATS(PGFX_FORMAT_ROW)};
#undef PGFX_FORMAT_ROW
    return &table[format < PGFX_FORMAT_COUNT ? format : PGFX_FORMAT_NONE];
}

/* What a device can do with a format. */
typedef uint64_t pgfx_format_abilities;
#define PGFX_CAN_COPY UINT64_C(0x1) /* Be a texture's format: written, read and copied. */
#define PGFX_CAN_SAMPLE UINT64_C(0x2)
#define PGFX_CAN_FILTER UINT64_C(0x4) /* With a linear filter. */
#define PGFX_CAN_ATTACH UINT64_C(0x8)
#define PGFX_CAN_BLEND UINT64_C(0x10)
#define PGFX_CAN_MULTISAMPLE UINT64_C(0x20) /* Have 4 samples; non-integer colour can then be resolved. */
#define PGFX_CAN_STORE UINT64_C(0x40)       /* As a storage texture. */
#define PGFX_CAN_ATOMIC UINT64_C(0x80)      /* In storage textures and storage texel buffers. */
#define PGFX_CAN_VERTEX UINT64_C(0x100)     /* As a vertex attribute. */
#define PGFX_CAN_TEXEL_BUFFER UINT64_C(0x200)
#define PGFX_CAN_STORAGE_TEXEL_BUFFER UINT64_C(0x400)

#endif
