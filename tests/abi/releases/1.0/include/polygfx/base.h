/* Versions, results, handles and the fixed maxima: what every other header builds on.
 *
 * Programs, the frontend and backends share one set of descriptors, and these rules hold for all of them:
 *   - Zero means the default. The frontend resolves every default, so a backend sees explicit values only.
 *   - Fields named `reserved` must be zero. They are the room for nested structs to grow.
 *   - A list is a pointer, a count and a stride in bytes. Stride 0 means packed; backends always get packed lists.
 *   - A label is UTF-8 and may be null. It appears in errors, logs and the driver's debug tools. */
#ifndef POLYGFX_BASE_H
#define POLYGFX_BASE_H

#include <stddef.h>
#include <stdint.h>

/* An enum of exactly 32 bits. C++ gets a distinct type, which can still hold a value from a later version. */
#ifdef __cplusplus
#define PGFX_ENUM(name) enum name : uint32_t
#define PGFX_EXTERN_C extern "C"
#else
#define PGFX_ENUM(name)                                                                                                \
    typedef uint32_t name;                                                                                             \
    enum name##_values
#define PGFX_EXTERN_C extern
#endif

#define PGFX_EXPORT PGFX_EXTERN_C __attribute__((visibility("default")))

#define PGFX_MAKE_VERSION(major, minor) (((major) << 16) | (minor))
#define PGFX_VERSION_MAJOR(version) ((version) >> 16)
#define PGFX_VERSION_MINOR(version) ((version) & 0xFFFFU)

/* The major version must match between host and plugin. Any minor works with any minor. */
#define PGFX_ABI_VERSION PGFX_MAKE_VERSION(1U, 0U)

/* Zero is false; anything else is true. Backends see 0 or 1. */
typedef uint32_t pgfx_bool;

PGFX_ENUM(pgfx_result){
    PGFX_OK = 0,
    PGFX_NOT_READY = 1,              /* A wait ran out of time. Not an error. */
    PGFX_ERROR_INVALID_ARGUMENT = 2, /* Wrong on every device. */
    PGFX_ERROR_UNSUPPORTED = 3,      /* Beyond this device's features or limits, or this version's knowledge. */
    PGFX_ERROR_UNAVAILABLE = 4,      /* The backend, driver or display isn't there. */
    PGFX_ERROR_OUT_OF_MEMORY = 5,
    PGFX_ERROR_DEVICE_LOST = 6,
};

/* A handle holds a slot, a generation and a device. Zero is never valid. */
#define PGFX_HANDLE(name)                                                                                              \
    typedef struct name {                                                                                              \
        uint64_t id;                                                                                                   \
    } name

/* The dense index of an object among the living objects of its kind on its device: all that a backend may read from a
 * handle. A slot is used again only after the backend's destroy_* for it has returned. */
#define PGFX_SLOT_BITS 24
#define PGFX_SLOT(id) ((uint32_t)((id) & ((UINT64_C(1) << PGFX_SLOT_BITS) - 1)))

PGFX_HANDLE(pgfx_buffer);
PGFX_HANDLE(pgfx_texture);
PGFX_HANDLE(pgfx_sampler);
PGFX_HANDLE(pgfx_bind_group_layout);
PGFX_HANDLE(pgfx_bind_group);
PGFX_HANDLE(pgfx_shader_module);
PGFX_HANDLE(pgfx_render_pipeline);
PGFX_HANDLE(pgfx_compute_pipeline);
PGFX_HANDLE(pgfx_render_bundle);
PGFX_HANDLE(pgfx_query_set);
PGFX_HANDLE(pgfx_surface);

/* The sizes of the descriptors' arrays. Every device that can draw offers them in full. */
#define PGFX_MAX_FRAMES_IN_FLIGHT 4
#define PGFX_MAX_COLOR_TARGETS 8
#define PGFX_MAX_VERTEX_BUFFERS 8
#define PGFX_MAX_VERTEX_ATTRIBUTES 16
#define PGFX_MAX_BIND_GROUPS 4
#define PGFX_MAX_DYNAMIC_OFFSETS 8 /* In one pipeline, so also in one bind group. */
#define PGFX_MAX_PUSH_CONSTANT_BYTES 128

/* Uniform, storage and texel buffers are bound at multiples of this on every device, so a program survives a switch. */
#define PGFX_BUFFER_BINDING_ALIGNMENT 256

#define PGFX_FOREVER UINT64_MAX /* As a time limit. */

typedef uint64_t pgfx_stages;
#define PGFX_STAGE_VERTEX UINT64_C(0x1)
#define PGFX_STAGE_TESS_CONTROL UINT64_C(0x2)
#define PGFX_STAGE_TESS_EVALUATION UINT64_C(0x4)
#define PGFX_STAGE_FRAGMENT UINT64_C(0x8)
#define PGFX_STAGE_COMPUTE UINT64_C(0x10)
#define PGFX_STAGE_ALL UINT64_C(0x1F)

PGFX_ENUM(pgfx_log_level){
    PGFX_LOG_DEFAULT = 0, PGFX_LOG_TRACE = 1, PGFX_LOG_DEBUG = 2, PGFX_LOG_INFO = 3,
    PGFX_LOG_WARNING = 4, PGFX_LOG_ERROR = 5, PGFX_LOG_OFF = 6,
};

/* A named text: a field of a log event, or an option of a backend. It never grows. */
typedef struct pgfx_field {
    const char* name;
    const char* value;
} pgfx_field;

typedef struct pgfx_log_event {
    const char* name; /* Stable, such as "device_opened". */
    const pgfx_field* fields;
    uint32_t field_count;
    pgfx_log_level level;
    uint32_t reserved[4];
} pgfx_log_event;

/* Receivers of a list whose length the caller can't know. The pointers live until the callback returns. */
typedef void (*pgfx_text_callback)(void* user, const char* text);
typedef void (*pgfx_counter_callback)(void* user, const char* name, uint64_t value);

#endif
