/* Changing backend, and recovery from a loss. Part of <polygfx/polygfx.h>, whose rules apply.
 *
 * A loss fails the open frame and the unfinished ones. If the backend string has a further entry, the next call outside
 * a frame moves the device there and sets `degraded`; a call outside a frame that itself meets the loss is made again
 * on the new backend. A forced backend stays lost until the program switches.
 *
 * Nothing can be read from a lost backend. So while there is a further entry, the frontend keeps a copy of what the
 * program uploads, unless the device or the resource opts out. Generated mipmaps are generated again. What only the GPU
 * wrote comes back as zeros and is reported, and reading it fails with "contents_lost" until it has been written again.
 */
#ifndef POLYGFX_SWITCHING_H
#define POLYGFX_SWITCHING_H

#include <polygfx/device.h>

/* Usages by which a resource opts out of the copy. Backends never see them. */
#define PGFX_BUFFER_NO_RECOVERY_COPY (UINT64_C(1) << 32)
#define PGFX_TEXTURE_NO_RECOVERY_COPY (UINT64_C(1) << 32)

/* Between frames. Opens the first entry of `backend` that can hold every object, rebuilds them there, moves their
 * contents and closes the old backend. Handles, bundles, windows and frame numbers stay good. Null means the last
 * string again.
 *
 * It is all or nothing: if an object needs a feature, limit or format that the new backend lacks, the error names both
 * and the old backend carries on. Multisampled contents and query results can't be moved, and are reported as lost.
 * Other threads' calls wait. Refused on an owner. */
PGFX_EXPORT pgfx_result pgfx_switch_backend(pgfx_device device, const char* backend);

typedef struct pgfx_lost_contents {
    uint64_t id;      /* Of a buffer, texture or query set. */
    const char* name; /* Its kind and label. */
    uint32_t reserved[4];
} pgfx_lost_contents;

typedef struct pgfx_backend_change {
    const char* from;
    const char* to;
    const char* cause; /* Why the old backend was lost; empty if it wasn't. */
    const pgfx_lost_contents* lost;
    uint32_t lost_count;
    pgfx_bool after_loss;
} pgfx_backend_change;

typedef void (*pgfx_backend_change_callback)(void* user, const pgfx_backend_change* change);

/* Hands over, and forgets, the switches and recoveries since the last call, oldest first; the latest 64 are kept. Each
 * is also one log event, "backend_changed". Each owner is told of each change that it lived through, once. */
PGFX_EXPORT pgfx_result pgfx_take_backend_changes(pgfx_device device, pgfx_backend_change_callback callback,
                                                  void* user);

typedef struct pgfx_passed_over {
    const char* backend;
    const char* reason; /* Stable, such as "unknown_backend" or "device_lost". */
    const char* message;
} pgfx_passed_over;

typedef void (*pgfx_passed_over_callback)(void* user, const pgfx_passed_over* entry);

/* Calls back for each entry of the backend string that was tried or left before the present one. */
PGFX_EXPORT pgfx_result pgfx_list_passed_over(pgfx_device device, pgfx_passed_over_callback callback, void* user);

#endif
