/* The contract for a layer: a plugin that stands between the frontend and any backend. It is polygfx-layer-NAME.so,
 * exports one symbol, pgfx_layer_entry, and is found where backends are. The rules of backend.h apply.
 *
 * A layer is started once for a program's device, and outlives that device's changes of backend. For each backend that
 * the device opens it makes a device of its own, with a table of its own, and passes calls on as it sees fit. During a
 * switch two of them are open at once. */
#ifndef POLYGFX_LAYER_H
#define POLYGFX_LAYER_H

#include <polygfx/backend.h>

/* A layer's own state for one device of the program. */
typedef struct pgfx_layer_state pgfx_layer_state;

typedef struct pgfx_layer_desc {
    const pgfx_field* options; /* Only names that the layer lists, each at most once. The layer checks the values. */
    uint32_t option_count;
    uint32_t reserved;
    void* log_context; /* Lives until stop returns. */
} pgfx_layer_desc;

/* What lies beneath a layer: a backend, or another layer. It lives until the call that it was given to returns. */
typedef struct pgfx_beneath {
    uint32_t size; /* Of this struct. */
    uint32_t reserved;
    const char* path; /* The backend's file, which may not be loaded yet. Null if it is linked, or under a layer. */
    void* context;
    /* As pgfx_backend.open_device. It also fills in the table for that device, with null for what the device lacks. */
    pgfx_result (*open_device)(void* context, const pgfx_open_desc* desc, size_t desc_size, pgfx_backend* table,
                               size_t table_size, pgfx_backend_device** device, pgfx_adapter_info* adapter,
                               size_t adapter_size);
} pgfx_beneath;

typedef struct pgfx_layer {
    uint32_t size; /* Of this struct. Functions beyond it count as null. */
    uint32_t abi_version;
    const char* name;        /* Lower-case letters, digits, '-' and '_'. */
    const char* description; /* One line. */
    const pgfx_option_info* options;
    uint64_t option_count;

    /* Concurrent. A failure here fails the opening of the program's device. */
    pgfx_result (*start)(const pgfx_layer_desc* desc, size_t desc_size, pgfx_layer_state** state);
    /* Every device that it opened has been closed. */
    void (*stop)(pgfx_layer_state* state);
    /* Opens what is beneath, and gives a device and a table that stand in for it. The table's list_adapters and
     * open_device are not used, and its texts live until its close_device returns. It keeps the name of the backend
     * beneath, and leaves null the optional functions that are null there, so that the frontend stands in for them. */
    pgfx_result (*open_device)(pgfx_layer_state* state, const pgfx_beneath* beneath, const pgfx_open_desc* desc,
                               size_t desc_size, pgfx_backend* table, size_t table_size, pgfx_backend_device** device,
                               pgfx_adapter_info* adapter, size_t adapter_size);
} pgfx_layer;

/* As pgfx_backend_entry. */
typedef const pgfx_layer* (*pgfx_layer_entry_function)(const pgfx_host* host);

#define PGFX_LAYER_ENTRY_NAME "pgfx_layer_entry"

PGFX_EXPORT const pgfx_layer* pgfx_layer_entry(const pgfx_host* host);

#endif
