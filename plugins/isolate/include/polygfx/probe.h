/* How the frontend learns about a plugin without loading it: an extension of the layer "isolate". It is private to the
 * two of them. */
#ifndef POLYGFX_PROBE_H
#define POLYGFX_PROBE_H

#include <polygfx/backend.h>

#define PGFX_PROBE_EXTENSION "polygfx.probe"

/* The table has a plugin's version, texts and options, and no functions. */
typedef void (*pgfx_probe_callback)(void* user, const pgfx_backend* table);

typedef struct pgfx_probe {
    uint32_t size; /* Of this struct. */
    uint32_t reserved;
    /* Concurrent. Loads the backend's file in a child process and calls `loaded`; then, unless `adapter` is null, calls
     * that as list_adapters would. Fails as the loader or the backend does, or if the child dies or takes too long. */
    pgfx_result (*probe)(const char* path, uint32_t time_limit_ms, pgfx_probe_callback loaded,
                         pgfx_adapter_callback adapter, void* user);
} pgfx_probe;

#endif
