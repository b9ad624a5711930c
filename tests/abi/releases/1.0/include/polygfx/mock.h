/* The controls of the backend "mock", which draws nothing and reads back zeros, for tests of the frontend and of
 * programs. Get the table from pgfx_find_extension with PGFX_MOCK_EXTENSION. Any thread may call it.
 *
 * The mock has every feature but surfaces, every limit at its maximum, and every optional function. Its options:
 *   without=draw+compute              Lacks these features.
 *   without_formats=R8_SNORM+R16_UINT Lacks these formats.
 *   texture_size=2048                 Has this limit; likewise for each field of pgfx_limits.
 *   log=off                           Starts with the log off.
 *   fail_open=unavailable             Fails to open: unavailable, out_of_memory or device_lost.
 * A table's functions are fixed before any option is read, so the mock without optional functions (mipmaps, bundles,
 * validation messages, counters) is a second plugin, "mock-minimal", which is built for tests only.
 *
 * The mock also checks its caller. A slot that is used twice, a dead handle, a destroy before the last frame that used
 * the object has finished, or a frame out of order becomes a validation message, and a log line "violation: ...". */
#ifndef POLYGFX_MOCK_H
#define POLYGFX_MOCK_H

#include <polygfx/commands.h>

#define PGFX_MOCK_EXTENSION "polygfx.mock"

typedef struct pgfx_mock_device pgfx_mock_device;

/* When an ended frame counts as finished. */
PGFX_ENUM(pgfx_mock_pace){
    PGFX_MOCK_FINISH_AT_ONCE = 0,
    PGFX_MOCK_FINISH_WHEN_AWAITED = 1, /* At a wait with a time limit above 0, or a read that would have to wait. */
    PGFX_MOCK_FINISH_ON_REQUEST = 2,   /* At finish_frames. Waits and reads really block. */
};

typedef struct pgfx_mock_call {
    const char* function;          /* As in pgfx_backend, such as "create_buffer". */
    uint64_t subject;              /* The handle's id, or the frame's number, or 0. */
    const void* desc;              /* The descriptor of a create_*, or null. */
    const pgfx_command_list* list; /* Of end_frame and create_render_bundle, or null. */
} pgfx_mock_call;

/* Runs on the calling thread as a call arrives, with no lock of the mock held. It may block, and use the controls. */
typedef void (*pgfx_mock_observer)(void* user, const pgfx_mock_call* call);

typedef struct pgfx_mock {
    uint32_t size; /* Of this struct. */
    uint32_t reserved;
    pgfx_mock_device* device; /* The first argument of each function. */

    /* Hands over, and forgets, a line for each call: the function, its slot or frame, then some of its arguments, as
     * "create_buffer 0 size=64 usage=0x1 label=quad". The commands of end_frame and create_render_bundle follow it,
     * each indented by two spaces: "  draw vertices=3 instances=1 first_vertex=0 first_instance=0". Calls that only ask
     * (format_abilities, find_extension, messages, counters, a wait_frame that polls) are never logged or observed. */
    void (*take_log)(pgfx_mock_device* device, pgfx_text_callback callback, void* user);
    /* With the log off, frames and writes allocate nothing. */
    void (*set_logging)(pgfx_mock_device* device, pgfx_bool on);
    /* Null removes it. It also sees the calls that close the device, when the log can no longer be read. */
    void (*set_observer)(pgfx_mock_device* device, pgfx_mock_observer observer, void* user);

    /* Going back to PGFX_MOCK_FINISH_AT_ONCE finishes every ended frame. */
    void (*set_pace)(pgfx_mock_device* device, pgfx_mock_pace pace);
    /* Finishes the ended frames up to this one. */
    void (*finish_frames)(pgfx_mock_device* device, uint64_t last_frame);

    /* Makes the nth call from now of this function fail once with `result`; 1 is the next, and 0 calls it off. With a
     * null name, every logged function that returns a result counts. PGFX_ERROR_DEVICE_LOST loses the device. */
    void (*fail_call)(pgfx_mock_device* device, const char* function, uint32_t nth, pgfx_result result);
    /* From now on, every function that returns a result reports the loss. Waits wake. */
    void (*lose_device)(pgfx_mock_device* device);

    /* How many calls have arrived, logged or not, by the same rule as the log; a null name counts all. */
    uint64_t (*call_count)(pgfx_mock_device* device, const char* function);
    /* Of all kinds: made and not yet destroyed. */
    uint64_t (*live_objects)(pgfx_mock_device* device);
} pgfx_mock;

#endif
