/* The contract between the frontend and a backend. A plugin is polygfx-backend-NAME.so, and exports one symbol,
 * pgfx_backend_entry.
 *
 * Unless a function says otherwise:
 *   - Its arguments are valid, with every default resolved, and covered by the device's features and limits.
 *   - Calls on one device are serialised, though they may come from any thread. A function marked "concurrent" may run
 *     beside any other call but close_device, and beside itself.
 *   - Its pointers live until it returns.
 *   - It fails only for what the frontend could not foresee: out of memory, a lost device, a shader that the driver
 *     refuses. It then changes nothing, and gives the cause to pgfx_host.report_error before it returns.
 *   - A descriptor's size travels beside it. Fields beyond that size read as zero, and an output is written only up to
 *     its size.
 *   - It leaves the calling thread's GL context, floating-point mode, locale and signal handlers as they were. */
#ifndef POLYGFX_BACKEND_H
#define POLYGFX_BACKEND_H

#include <polygfx/commands.h>

/* A backend's own state for an open device. */
typedef struct pgfx_backend_device pgfx_backend_device;

/* What the frontend offers. The table lives as long as the process, and any thread may call it. */
typedef struct pgfx_host {
    uint32_t size; /* Of this struct. */
    uint32_t abi_version;
    /* `context` is pgfx_open_desc.log_context, or null for an event of no device. */
    void (*log)(void* context, const pgfx_log_event* event);
    /* Explains the failure that the calling thread is about to return. `reason` is stable, such as "no_loader";
     * `message` is a sentence for people. */
    void (*report_error)(const char* reason, const char* message);
} pgfx_host;

/* An option of the backend string, as `threads` in "software:threads=2". */
typedef struct pgfx_option_info {
    const char* name;
    const char* description;
    uint32_t reserved[4];
} pgfx_option_info;

typedef struct pgfx_open_desc {
    const pgfx_field* options; /* Only names that the table lists, each at most once. The backend checks the values. */
    uint32_t option_count;
    uint32_t frames_in_flight;
    pgfx_bool driver_validation;
    uint32_t time_limit_ms;  /* A frame that runs for longer loses the device, where the backend can tell. */
    const char* application; /* Never null. */
    void* log_context;       /* Lives until close_device returns. */
} pgfx_open_desc;

typedef void (*pgfx_adapter_callback)(void* user, const pgfx_adapter_info* adapter, size_t size);

/* A function is required unless it is marked optional or belongs to a feature that the backend never reports; those may
 * be null.
 *
 * create_* gives the backend an object under a handle that the frontend chose; PGFX_SLOT of it indexes the backend's
 * own table. destroy_* comes when no unfinished frame and no living object uses the object, though a write to it may be
 * pending. It comes for every object before close_device, even on a lost device. */
typedef struct pgfx_backend {
    uint32_t size; /* Of this struct. Functions beyond it count as null. */
    uint32_t abi_version;
    const char* name;        /* Lower-case letters, digits, '-' and '_'. */
    const char* description; /* One line. */
    const pgfx_option_info* options;
    uint64_t option_count;

    /* Concurrent. Calls back for each usable adapter, best first. With none, fails as unavailable and says why. */
    pgfx_result (*list_adapters)(pgfx_adapter_callback callback, void* user);
    /* Concurrent. Fails as an invalid argument for a bad option, and as unavailable if it has no adapter. */
    pgfx_result (*open_device)(const pgfx_open_desc* desc, size_t desc_size, pgfx_backend_device** device,
                               pgfx_adapter_info* adapter, size_t adapter_size);
    /* Every frame has been waited for, or the device is lost. */
    void (*close_device)(pgfx_backend_device* device);
    /* Asked once for each format, after open_device. Zero for a format that the backend lacks or doesn't know. */
    pgfx_format_abilities (*format_abilities)(pgfx_backend_device* device, pgfx_format format);
    /* Optional. Hands over, and forgets, what the driver's validation has said. */
    void (*take_validation_messages)(pgfx_backend_device* device, pgfx_text_callback callback, void* user);
    /* Optional. The backend's own statistics. */
    void (*read_counters)(pgfx_backend_device* device, pgfx_counter_callback callback, void* user);
    /* Optional. A table of vendor-specific functions that lives as long as the device, or null. */
    const void* (*find_extension)(pgfx_backend_device* device, const char* name);

    /* The contents of a new buffer or texture may be anything. */
    pgfx_result (*create_buffer)(pgfx_backend_device* device, pgfx_buffer buffer, const pgfx_buffer_desc* desc,
                                 size_t desc_size);
    void (*destroy_buffer)(pgfx_backend_device* device, pgfx_buffer buffer);
    pgfx_result (*create_texture)(pgfx_backend_device* device, pgfx_texture texture, const pgfx_texture_desc* desc,
                                  size_t desc_size);
    void (*destroy_texture)(pgfx_backend_device* device, pgfx_texture texture);

    /* These three come between frames. They take effect after every frame already ended, and before the next. The
     * backend bounds the memory that pending writes hold, waiting if it must. */
    pgfx_result (*write_buffer)(pgfx_backend_device* device, pgfx_buffer buffer, uint64_t offset, const void* data,
                                uint64_t size);
    pgfx_result (*write_texture)(pgfx_backend_device* device, pgfx_texture texture, const pgfx_texture_region* region,
                                 const pgfx_data_layout* layout, const void* data, uint64_t size);
    /* Optional; see pgfx_cmd_generate_mipmaps. Without it the frontend draws the levels. */
    pgfx_result (*generate_mipmaps)(pgfx_backend_device* device, pgfx_texture texture);

    /* These two see every ended frame and earlier write, and may wait for them. A frame may be open. A readback buffer
     * is read at once: the frontend has seen the last frame that wrote it finish. */
    pgfx_result (*read_buffer)(pgfx_backend_device* device, pgfx_buffer buffer, uint64_t offset, void* data,
                               uint64_t size);
    pgfx_result (*read_texture)(pgfx_backend_device* device, pgfx_texture texture, const pgfx_texture_region* region,
                                const pgfx_data_layout* layout, void* data, uint64_t size);

    /* Frames are numbered from 1 without gaps, and each that is begun is ended, if only with an empty list. Frame
     * N - frames_in_flight is finished before frame N begins. Objects may be made and destroyed while one is open. */
    pgfx_result (*begin_frame)(pgfx_backend_device* device, uint64_t frame);
    /* Starts the frame's work and may return before it is done. What the list points to stays valid until wait_frame
     * has reported the frame finished or the device lost. A failure here loses the device. */
    pgfx_result (*end_frame)(pgfx_backend_device* device, uint64_t frame, const pgfx_command_list* list,
                             size_t list_size);
    /* Concurrent. PGFX_OK once this ended frame and all before it are finished; PGFX_NOT_READY after `timeout_ns`. Once
     * any function has reported a lost device, the backend touches no command list again. */
    pgfx_result (*wait_frame)(pgfx_backend_device* device, uint64_t frame, uint64_t timeout_ns);

    /* With PGFX_FEATURE_DRAW or PGFX_FEATURE_COMPUTE. A pipeline keeps its modules and layouts alive. */
    pgfx_result (*create_sampler)(pgfx_backend_device* device, pgfx_sampler sampler, const pgfx_sampler_desc* desc,
                                  size_t desc_size);
    void (*destroy_sampler)(pgfx_backend_device* device, pgfx_sampler sampler);
    pgfx_result (*create_bind_group_layout)(pgfx_backend_device* device, pgfx_bind_group_layout layout,
                                            const pgfx_bind_group_layout_desc* desc, size_t desc_size);
    void (*destroy_bind_group_layout)(pgfx_backend_device* device, pgfx_bind_group_layout layout);
    pgfx_result (*create_bind_group)(pgfx_backend_device* device, pgfx_bind_group group,
                                     const pgfx_bind_group_desc* desc, size_t desc_size);
    void (*destroy_bind_group)(pgfx_backend_device* device, pgfx_bind_group group);
    /* Concurrent. */
    pgfx_result (*create_shader_module)(pgfx_backend_device* device, pgfx_shader_module module,
                                        const pgfx_shader_module_desc* desc, size_t desc_size);
    void (*destroy_shader_module)(pgfx_backend_device* device, pgfx_shader_module module);

    /* With PGFX_FEATURE_DRAW. Creation is concurrent, and fails as unsupported for a shader that it can't compile. */
    pgfx_result (*create_render_pipeline)(pgfx_backend_device* device, pgfx_render_pipeline pipeline,
                                          const pgfx_render_pipeline_desc* desc, size_t desc_size);
    void (*destroy_render_pipeline)(pgfx_backend_device* device, pgfx_render_pipeline pipeline);

    /* With PGFX_FEATURE_COMPUTE. Likewise. */
    pgfx_result (*create_compute_pipeline)(pgfx_backend_device* device, pgfx_compute_pipeline pipeline,
                                           const pgfx_compute_pipeline_desc* desc, size_t desc_size);
    void (*destroy_compute_pipeline)(pgfx_backend_device* device, pgfx_compute_pipeline pipeline);

    /* Optional; without them the frontend copies a bundle's commands into the pass. The list sets all the pipelines,
     * bind groups, buffers and push constants that its draws read, and stays valid until the bundle is destroyed. */
    pgfx_result (*create_render_bundle)(pgfx_backend_device* device, pgfx_render_bundle bundle,
                                        const pgfx_render_bundle_desc* desc, size_t desc_size,
                                        const pgfx_command_list* list, size_t list_size);
    void (*destroy_render_bundle)(pgfx_backend_device* device, pgfx_render_bundle bundle);

    /* With PGFX_FEATURE_OCCLUSION_QUERIES or PGFX_FEATURE_TIMESTAMPS. */
    pgfx_result (*create_query_set)(pgfx_backend_device* device, pgfx_query_set set, const pgfx_query_set_desc* desc,
                                    size_t desc_size);
    void (*destroy_query_set)(pgfx_backend_device* device, pgfx_query_set set);

    /* With PGFX_FEATURE_SURFACES. A surface keeps its format for life: BGRA8 where it can, else RGBA8, and sRGB as the
     * descriptor says. If creation fails as unsupported, the frontend presents that window by reading back. */
    pgfx_result (*create_surface)(pgfx_backend_device* device, pgfx_surface surface, const pgfx_surface_desc* desc,
                                  size_t desc_size);
    void (*destroy_surface)(pgfx_backend_device* device, pgfx_surface surface);
    pgfx_format (*surface_format)(pgfx_backend_device* device, pgfx_surface surface);
    /* Takes the size that the program wants, and gives the size that the next texture will have: 0 x 0 if minimised. */
    pgfx_result (*surface_size)(pgfx_backend_device* device, pgfx_surface surface, uint32_t* width, uint32_t* height);
    /* Inside a frame. Gives the window's next image the name `texture`, until destroy_texture; end_frame presents it.
     * PGFX_NOT_READY if the window has no image to give. The texture may be attached, cleared, written and copied, is
     * never sampled, and is wholly written by the end of the frame. It is destroyed once that frame has finished. */
    pgfx_result (*acquire_surface_texture)(pgfx_backend_device* device, pgfx_surface surface, pgfx_texture texture,
                                           uint32_t* width, uint32_t* height);
} pgfx_backend;

/* The first call into a plugin; it may be repeated, on any thread. It returns a table that lives as long as the
 * process. A plugin returns its table whatever the host's major version, so that the host can name both, but touches no
 * more of `host` than its first two fields unless the majors match. */
typedef const pgfx_backend* (*pgfx_backend_entry_function)(const pgfx_host* host);

#define PGFX_BACKEND_ENTRY_NAME "pgfx_backend_entry"

PGFX_EXPORT const pgfx_backend* pgfx_backend_entry(const pgfx_host* host);

#endif
