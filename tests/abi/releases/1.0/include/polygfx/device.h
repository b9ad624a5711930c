/* Errors, logs, backends and devices. Part of <polygfx/polygfx.h>, whose rules apply. */
#ifndef POLYGFX_DEVICE_H
#define POLYGFX_DEVICE_H

#include <polygfx/types.h>

PGFX_HANDLE(pgfx_device);

typedef struct pgfx_error {
    const char* id;      /* Stable, such as "write_out_of_range". docs/errors.md lists them. */
    const char* message; /* A sentence with the call, the object's label, the value and the limit. */
    pgfx_result code;
    uint32_t reserved;
} pgfx_error;

/* The calling thread's most recent failure, valid until its next. Never null; the code is PGFX_OK if there was none. */
PGFX_EXPORT const pgfx_error* pgfx_last_error(void);

/* The library's version, such as "1.0.0". */
PGFX_EXPORT const char* pgfx_version(void);

/* The library's own PGFX_ABI_VERSION, which tells a program built on later headers which fields it can use. */
PGFX_EXPORT uint32_t pgfx_abi_version(void);

/* May come on any thread, but never with a lock of the device held. The event lives until the callback returns. */
typedef void (*pgfx_log_callback)(void* user, const pgfx_log_event* event);

/* Where backends and layers are found. A name is looked up among the linked backends, then in `folders`, then in
 * POLYGFX_BACKEND_PATH, then beside libpolygfx. */
typedef struct pgfx_search_desc {
    const char* const* folders;
    uint32_t folder_count;
    uint32_t reserved[3];
} pgfx_search_desc;

typedef struct pgfx_backend_info {
    const char* name;
    const char* description; /* Empty if the plugin could not be loaded. */
    const char* path;        /* Empty for a linked backend. */
    const char* reason;      /* Why it can't be used; empty if it can. */
    const pgfx_adapter_info* adapters;
    const pgfx_field* options; /* Each option's name and description. */
    uint32_t adapter_count;
    uint32_t option_count;
    uint32_t abi_version; /* 0 if the plugin could not be loaded. */
    pgfx_bool usable;
} pgfx_backend_info;

typedef void (*pgfx_backend_callback)(void* user, const pgfx_backend_info* backend);

typedef struct pgfx_list_desc {
    pgfx_search_desc search;
    pgfx_bool isolate;      /* Load each plugin in a child process, and list one that crashes or hangs as unusable. */
    uint32_t time_limit_ms; /* For each such child. Default 10000. */
} pgfx_list_desc;

/* Loads every backend that can be found and calls back for each, in order of name, the unusable ones too. `desc` may
 * be null. */
PGFX_EXPORT pgfx_result pgfx_list_backends_sized(const pgfx_list_desc* desc, size_t desc_size,
                                                 pgfx_backend_callback callback, void* user);
static inline pgfx_result pgfx_list_backends(const pgfx_list_desc* desc, pgfx_backend_callback callback, void* user) {
    return pgfx_list_backends_sized(desc, sizeof *desc, callback, user);
}

struct pgfx_host;
struct pgfx_backend;

/* Makes a backend that is linked into the program available under its name. Refuses a name that is already linked to
 * another entry point, and a table that the loader would refuse. */
PGFX_EXPORT pgfx_result pgfx_register_backend(const struct pgfx_backend* (*entry)(const struct pgfx_host* host));

typedef struct pgfx_device_desc {
    /* A name or path with options ("software:threads=2"), a list of those of which the first that opens is used
     * ("vulkan,software"), or "auto". The option isolate=1 runs any plugin in a child process.
     * Default: POLYGFX_BACKEND, else "auto". */
    const char* backend;
    pgfx_search_desc search;
    pgfx_features required_features; /* A backend that lacks one of them doesn't open. */
    uint32_t frames_in_flight;       /* 1 to 4. Default 2. */
    pgfx_bool driver_validation;     /* See pgfx_take_validation_messages. */
    uint64_t frame_bytes;            /* The cap on a frame's commands and uploads. Default 1 GiB. */
    uint32_t time_limit_ms;          /* A longer frame loses the device, where the backend can tell. Default 60000. */
    pgfx_log_level log_level;        /* Default: POLYGFX_LOG, else warnings. */
    pgfx_log_callback log_callback;  /* Default: lines on standard error. */
    void* log_user;
    const char* application;
    pgfx_bool no_recovery_copies; /* Keep no copy of uploads, even while a next backend waits. See switching.h. */
    uint32_t reserved;
    uint64_t memory_budget; /* The cap on pgfx_statistics.memory_bytes. Default: see docs/limits.md. */
    /* A file to record the device's work in; "" for none. Default: POLYGFX_CAPTURE, else none. */
    const char* capture;
    /* Layers to put over every backend, outermost first, written like a backend string: "trace:file=log,mine";
     * "" for none. Default: POLYGFX_LAYERS, else none. */
    const char* layers;
} pgfx_device_desc;

/* Refuses an unknown backend, naming those found and the folders searched, and an unknown option, naming the known. */
PGFX_EXPORT pgfx_result pgfx_open_device_sized(const pgfx_device_desc* desc, size_t desc_size, pgfx_device* device);
static inline pgfx_result pgfx_open_device(const pgfx_device_desc* desc, pgfx_device* device) {
    return pgfx_open_device_sized(desc, sizeof *desc, device);
}

/* Cancels the open frame, waits for the rest, releases every object and logs those that the program had left. No
 * other thread may be recording a pass or bundle of the device. On an owner, it drops that owner alone. */
PGFX_EXPORT pgfx_result pgfx_close_device(pgfx_device device);

typedef struct pgfx_device_info {
    char backend[64];
    pgfx_adapter_info adapter;
    uint32_t frames_in_flight;
    pgfx_bool lost;
    pgfx_bool forced;   /* The backend string names one backend, so nothing ever takes its place unasked. */
    pgfx_bool degraded; /* A loss has moved the device to a later entry of its list. */
} pgfx_device_info;

PGFX_EXPORT pgfx_result pgfx_get_device_info_sized(pgfx_device device, pgfx_device_info* info, size_t info_size);
static inline pgfx_result pgfx_get_device_info(pgfx_device device, pgfx_device_info* info) {
    return pgfx_get_device_info_sized(device, info, sizeof *info);
}

PGFX_EXPORT pgfx_result pgfx_get_format_abilities(pgfx_device device, pgfx_format format,
                                                  pgfx_format_abilities* abilities);

/* Hands over, and forgets, what the driver's own validation has said. The device must have asked for it. */
PGFX_EXPORT pgfx_result pgfx_take_validation_messages(pgfx_device device, pgfx_text_callback callback, void* user);

/* Calls back for each of the backend's own named counters. */
PGFX_EXPORT pgfx_result pgfx_read_counters(pgfx_device device, pgfx_counter_callback callback, void* user);

/* A backend's table of vendor-specific functions, valid while the device keeps that backend. Unsupported if it has no
 * such one. */
PGFX_EXPORT pgfx_result pgfx_find_extension(pgfx_device device, const char* name, const void** table);

#endif
