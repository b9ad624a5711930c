/* The contract for a layer: a plugin that stands between the frontend and any backend. It is polygfx-layer-NAME.so,
 * exports one symbol, pgfx_layer_entry, and is found where backends are. The rules of backend.h apply, both to the
 * calls that a layer receives and to those that it makes.
 *
 * A layer is started once for a program's device, and outlives that device's changes of backend. For each backend that
 * the device opens it makes a device of its own, with a table of its own, and passes calls on as it sees fit. During a
 * switch two of them are open at once.
 *
 * A layer never meets a feature, function or opcode from a later version than its own: the host hides them from it, and
 * so from all that lies above it. */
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
    const char* path; /* The backend's file. Null if it is linked, or if a layer lies between. */
    void* context;
    /* As pgfx_backend.open_device. It also fills in the table for that device, with null for what the device lacks.
     * When it fails it has reported the cause, and the layer need only return the result. */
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

    /* Optional; without it the state is null. Concurrent. A failure fails the opening of the program's device. */
    pgfx_result (*start)(const pgfx_layer_desc* desc, size_t desc_size, pgfx_layer_state** state);
    /* Optional. Every device that it opened has been closed. */
    void (*stop)(pgfx_layer_state* state);
    /* Opens what is beneath, and gives a device and a table that stand in for it. The table arrives zeroed, and its
     * `size` must be set. Its list_adapters and open_device are not used, and its texts live until its close_device
     * returns. It keeps the name of the backend beneath, and leaves null the optional functions that are null there, so
     * that the frontend stands in for them. */
    pgfx_result (*open_device)(pgfx_layer_state* state, const pgfx_beneath* beneath, const pgfx_open_desc* desc,
                               size_t desc_size, pgfx_backend* table, size_t table_size, pgfx_backend_device** device,
                               pgfx_adapter_info* adapter, size_t adapter_size);
    /* Optional, concurrent. A table of what the layer offers a host with no device open, or null. It lives as long as
     * the process. */
    const void* (*find_extension)(const char* name);
} pgfx_layer;

/* As pgfx_backend_entry. */
typedef const pgfx_layer* (*pgfx_layer_entry_function)(const pgfx_host* host);

#define PGFX_LAYER_ENTRY_NAME "pgfx_layer_entry"

PGFX_EXPORT const pgfx_layer* pgfx_layer_entry(const pgfx_host* host);

/* Every function of an open device but close_device, from which a layer can generate those that it only passes on:
 *
 *     X(type, name, parameters, arguments)      One that returns a value.
 *     X_VOID(name, parameters, arguments)       One that doesn't.
 *
 * Both lists are in brackets and begin with `device`. The list grows with pgfx_backend. */
/* clang-format off */
#define PGFX_DEVICE_FUNCTIONS(X, X_VOID)                                                                               \
    X(pgfx_format_abilities, format_abilities, (pgfx_backend_device* device, pgfx_format format), (device, format))    \
    X_VOID(take_validation_messages, (pgfx_backend_device* device, pgfx_text_callback callback, void* user),           \
           (device, callback, user))                                                                                   \
    X_VOID(read_counters, (pgfx_backend_device* device, pgfx_counter_callback callback, void* user),                   \
           (device, callback, user))                                                                                   \
    X(const void*, find_extension, (pgfx_backend_device* device, const char* name), (device, name))                    \
    PGFX_OBJECT_FUNCTIONS(X, X_VOID, buffer)                                                                           \
    PGFX_OBJECT_FUNCTIONS(X, X_VOID, texture)                                                                          \
    X(pgfx_result, write_buffer,                                                                                       \
      (pgfx_backend_device* device, pgfx_buffer buffer, uint64_t offset, const void* data, uint64_t size),             \
      (device, buffer, offset, data, size))                                                                            \
    X(pgfx_result, write_texture,                                                                                      \
      (pgfx_backend_device* device, pgfx_texture texture, const pgfx_texture_region* region,                           \
       const pgfx_data_layout* layout, const void* data, uint64_t size),                                               \
      (device, texture, region, layout, data, size))                                                                   \
    X(pgfx_result, generate_mipmaps, (pgfx_backend_device* device, pgfx_texture texture), (device, texture))           \
    X(pgfx_result, read_buffer,                                                                                        \
      (pgfx_backend_device* device, pgfx_buffer buffer, uint64_t offset, void* data, uint64_t size),                   \
      (device, buffer, offset, data, size))                                                                            \
    X(pgfx_result, read_texture,                                                                                       \
      (pgfx_backend_device* device, pgfx_texture texture, const pgfx_texture_region* region,                           \
       const pgfx_data_layout* layout, void* data, uint64_t size),                                                     \
      (device, texture, region, layout, data, size))                                                                   \
    X(pgfx_result, begin_frame, (pgfx_backend_device* device, uint64_t frame), (device, frame))                        \
    X(pgfx_result, end_frame,                                                                                          \
      (pgfx_backend_device* device, uint64_t frame, const pgfx_command_list* list, size_t list_size),                  \
      (device, frame, list, list_size))                                                                                \
    X(pgfx_result, wait_frame, (pgfx_backend_device* device, uint64_t frame, uint64_t timeout_ns),                     \
      (device, frame, timeout_ns))                                                                                     \
    PGFX_OBJECT_FUNCTIONS(X, X_VOID, sampler)                                                                          \
    PGFX_OBJECT_FUNCTIONS(X, X_VOID, bind_group_layout)                                                                \
    PGFX_OBJECT_FUNCTIONS(X, X_VOID, bind_group)                                                                       \
    PGFX_OBJECT_FUNCTIONS(X, X_VOID, shader_module)                                                                    \
    PGFX_OBJECT_FUNCTIONS(X, X_VOID, render_pipeline)                                                                  \
    PGFX_OBJECT_FUNCTIONS(X, X_VOID, compute_pipeline)                                                                 \
    X(pgfx_result, create_render_bundle,                                                                               \
      (pgfx_backend_device* device, pgfx_render_bundle handle, const pgfx_render_bundle_desc* desc, size_t desc_size,  \
       const pgfx_command_list* list, size_t list_size),                                                               \
      (device, handle, desc, desc_size, list, list_size))                                                              \
    X_VOID(destroy_render_bundle, (pgfx_backend_device* device, pgfx_render_bundle handle), (device, handle))          \
    PGFX_OBJECT_FUNCTIONS(X, X_VOID, query_set)                                                                        \
    PGFX_OBJECT_FUNCTIONS(X, X_VOID, surface)                                                                          \
    X(pgfx_format, surface_format, (pgfx_backend_device* device, pgfx_surface surface), (device, surface))             \
    X(pgfx_result, surface_size,                                                                                       \
      (pgfx_backend_device* device, pgfx_surface surface, uint32_t* width, uint32_t* height),                          \
      (device, surface, width, height))                                                                                \
    X(pgfx_result, acquire_surface_texture,                                                                            \
      (pgfx_backend_device* device, pgfx_surface surface, pgfx_texture texture, uint32_t* width, uint32_t* height),    \
      (device, surface, texture, width, height))

/* The part of that list for one kind of object. */
#define PGFX_OBJECT_FUNCTIONS(X, X_VOID, kind)                                                                         \
    X(pgfx_result, create_##kind,                                                                                      \
      (pgfx_backend_device* device, pgfx_##kind handle, const pgfx_##kind##_desc* desc, size_t desc_size),             \
      (device, handle, desc, desc_size))                                                                               \
    X_VOID(destroy_##kind, (pgfx_backend_device* device, pgfx_##kind handle), (device, handle))
/* clang-format on */

#endif
