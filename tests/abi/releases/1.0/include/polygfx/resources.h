/* Buffers, textures, samplers, query sets and surfaces, and the ways to name a part of one. */
#ifndef POLYGFX_RESOURCES_H
#define POLYGFX_RESOURCES_H

#include <polygfx/formats.h>

/* Every buffer can be read, copied and filled, whatever its usage. */
typedef uint64_t pgfx_buffer_usage;
#define PGFX_BUFFER_VERTEX UINT64_C(0x1)
#define PGFX_BUFFER_INDEX UINT64_C(0x2)
#define PGFX_BUFFER_UNIFORM UINT64_C(0x4)
#define PGFX_BUFFER_STORAGE UINT64_C(0x8)
#define PGFX_BUFFER_TEXEL UINT64_C(0x10)
#define PGFX_BUFFER_STORAGE_TEXEL UINT64_C(0x20)
#define PGFX_BUFFER_INDIRECT UINT64_C(0x40)

PGFX_ENUM(pgfx_memory){
    PGFX_MEMORY_DEFAULT = 0,  /* Static. */
    PGFX_MEMORY_STATIC = 1,   /* Written seldom. */
    PGFX_MEMORY_DYNAMIC = 2,  /* Written now and then. */
    PGFX_MEMORY_STREAM = 3,   /* Written every frame. */
    PGFX_MEMORY_READBACK = 4, /* Written only by copies, fills and query results; read without a stall. No usage. */
};

typedef struct pgfx_buffer_desc {
    uint64_t size;
    pgfx_buffer_usage usage;
    pgfx_memory memory;
    uint32_t reserved;
    const void* data; /* `size` bytes of initial contents, or null for zeros. Backends get null, then a write. */
    const char* label;
} pgfx_buffer_desc;

/* Every texture of one sample can be written, read and copied, whatever its usage. Zero means sampled. */
typedef uint64_t pgfx_texture_usage;
#define PGFX_TEXTURE_SAMPLED UINT64_C(0x1)
#define PGFX_TEXTURE_STORAGE UINT64_C(0x2)
#define PGFX_TEXTURE_ATTACHMENT UINT64_C(0x4)
#define PGFX_TEXTURE_MIPMAPS UINT64_C(0x8)     /* Its levels may be generated. */
#define PGFX_TEXTURE_SRGB_VIEWS UINT64_C(0x10) /* It may be viewed as its format's sRGB twin. */

/* The shape of a texture or of a view. A view may take one layer, or some, of an array or cube; only a texture made as
 * a cube or cube array can be viewed as one. A cube's layers are its faces: +x, -x, +y, -y, +z, -z. */
PGFX_ENUM(pgfx_dimension){
    PGFX_DIMENSION_DEFAULT = 0, /* Texture: 3D if depth > 1, a 2D array if layers > 1, else 2D. View: the texture's. */
    PGFX_DIMENSION_1D = 1,      PGFX_DIMENSION_1D_ARRAY = 2,   PGFX_DIMENSION_2D = 3, PGFX_DIMENSION_2D_ARRAY = 4,
    PGFX_DIMENSION_CUBE = 5,    PGFX_DIMENSION_CUBE_ARRAY = 6, PGFX_DIMENSION_3D = 7,
};

#define PGFX_ALL_LEVELS UINT32_MAX /* As pgfx_texture_desc.levels: down to 1 x 1. */

typedef struct pgfx_texture_desc {
    uint32_t width;
    uint32_t height; /* Default 1, as are the next four. */
    uint32_t depth;
    uint32_t layers; /* Counts faces; default 6 for a cube. */
    uint32_t levels;
    uint32_t samples; /* 1 or 4. */
    pgfx_dimension dimension;
    pgfx_format format; /* Default RGBA8_UNORM. */
    pgfx_texture_usage usage;
    /* All of level 0, packed, layer after layer; or null for zeros. Backends get null, then a write. */
    const void* data;
    const char* label;
} pgfx_texture_desc;

PGFX_ENUM(pgfx_aspect){
    PGFX_ASPECT_DEFAULT = 0, /* Colour, or depth for a format that has it. */
    PGFX_ASPECT_COLOR = 1,
    PGFX_ASPECT_DEPTH = 2,
    PGFX_ASPECT_STENCIL = 3,
};

/* How a binding sees its texture. */
typedef struct pgfx_texture_view {
    pgfx_dimension dimension;
    pgfx_format format; /* The texture's (the default) or its sRGB twin. */
    pgfx_aspect aspect;
    uint32_t first_level;
    uint32_t level_count; /* Default: the rest; 1 for a storage texture. */
    uint32_t first_layer;
    uint32_t layer_count; /* Default: the rest for an array, 6 for a cube, else 1. */
    uint32_t reserved[3];
} pgfx_texture_view;

/* A box in one level and aspect, in texels. Row 0 is the top. In a compressed texture it starts on a block, and ends on
 * a block or at the level's edge. */
typedef struct pgfx_texture_region {
    uint32_t x;
    uint32_t y;
    uint32_t z;     /* The first slice of a 3D texture; the first layer of any other. */
    uint32_t width; /* Default: the rest, as for the next two. */
    uint32_t height;
    uint32_t depth; /* Slices or layers. */
    uint32_t level;
    pgfx_aspect aspect;
    uint32_t reserved[2];
} pgfx_texture_region;

/* How a region lies in memory. Rows are rows of blocks in a compressed format. Bytes between rows are left alone.
 * Backends always get both numbers. */
typedef struct pgfx_data_layout {
    uint32_t row_pitch;      /* Bytes, a multiple of the texel or block. Default: packed. */
    uint32_t rows_per_image; /* From one slice or layer to the next. Default: packed. */
    uint32_t reserved[2];
} pgfx_data_layout;

PGFX_ENUM(pgfx_filter){
    PGFX_FILTER_DEFAULT = 0, /* Linear. */
    PGFX_FILTER_NEAREST = 1,
    PGFX_FILTER_LINEAR = 2,
};

PGFX_ENUM(pgfx_address_mode){
    PGFX_ADDRESS_DEFAULT = 0, /* Repeat. */
    PGFX_ADDRESS_REPEAT = 1,  PGFX_ADDRESS_MIRROR = 2,
    PGFX_ADDRESS_CLAMP = 3,   PGFX_ADDRESS_BORDER = 4, /* Not with integer textures. */
};

PGFX_ENUM(pgfx_border){
    PGFX_BORDER_DEFAULT = 0, /* Transparent black. */
    PGFX_BORDER_TRANSPARENT = 1,
    PGFX_BORDER_BLACK = 2,
    PGFX_BORDER_WHITE = 3,
};

/* The incoming value is on the left: LESS passes if it is less than the stored one. */
PGFX_ENUM(pgfx_compare){
    PGFX_COMPARE_DEFAULT = 0, /* Depth: less. Stencil: always. Sampler: no comparison, which backends see as 0. */
    PGFX_COMPARE_NEVER = 1,   PGFX_COMPARE_LESS = 2,      PGFX_COMPARE_EQUAL = 3,         PGFX_COMPARE_LESS_EQUAL = 4,
    PGFX_COMPARE_GREATER = 5, PGFX_COMPARE_NOT_EQUAL = 6, PGFX_COMPARE_GREATER_EQUAL = 7, PGFX_COMPARE_ALWAYS = 8,
};

typedef struct pgfx_sampler_desc {
    pgfx_filter min_filter;
    pgfx_filter mag_filter;
    pgfx_filter mip_filter;
    pgfx_address_mode address_u;
    pgfx_address_mode address_v;
    pgfx_address_mode address_w;
    pgfx_border border;
    float min_lod;
    pgfx_bool has_max_lod; /* Backends always get a max_lod: 1000 if there is none. */
    float max_lod;
    pgfx_compare compare;
    uint32_t anisotropy; /* Default 1. More needs all three filters linear. */
    const char* label;
} pgfx_sampler_desc;

PGFX_ENUM(pgfx_query_kind){
    PGFX_QUERY_DEFAULT = 0,   /* Occlusion. */
    PGFX_QUERY_OCCLUSION = 1, /* The number of samples that passed every test. */
    PGFX_QUERY_TIMESTAMP = 2, /* Ticks of pgfx_adapter_info.timestamp_period, once all earlier commands are done. A
                               * GPU's clock may wrap around after as few as 36 bits. */
};

#define PGFX_MAX_QUERIES 4096 /* In one set. */

typedef struct pgfx_query_set_desc {
    pgfx_query_kind kind;
    uint32_t count;
    const char* label;
} pgfx_query_set_desc;

PGFX_ENUM(pgfx_window_system){
    PGFX_WINDOW_NONE = 0,    PGFX_WINDOW_XLIB = 1, /* Display* and Window. */
    PGFX_WINDOW_XCB = 2,                           /* xcb_connection_t* and xcb_window_t. */
    PGFX_WINDOW_WAYLAND = 3,                       /* wl_display* and wl_surface*. */
    PGFX_WINDOW_KMS = 4, /* No display; the window is a connector's id, or 0 for the first connected one. */
};

PGFX_ENUM(pgfx_present_mode){
    PGFX_PRESENT_DEFAULT = 0, /* FIFO. */
    PGFX_PRESENT_FIFO = 1,
    PGFX_PRESENT_MAILBOX = 2,
    PGFX_PRESENT_IMMEDIATE = 3,
};

typedef struct pgfx_surface_desc {
    pgfx_window_system system;
    pgfx_present_mode present_mode;
    void* display;
    uint64_t window;
    uint32_t width; /* Used where the window system leaves the size to the program. */
    uint32_t height;
    pgfx_bool srgb;
    uint32_t reserved;
    const char* label;
} pgfx_surface_desc;

#endif
