/* What a device has done and holds. Part of <polygfx/polygfx.h>, whose rules apply. A backend's own counters come from
 * pgfx_read_counters. */
#ifndef POLYGFX_STATISTICS_H
#define POLYGFX_STATISTICS_H

#include <polygfx/device.h>

/* Handles that the program has made and not destroyed. */
typedef struct pgfx_object_counts {
    uint32_t buffers;
    uint32_t textures;
    uint32_t samplers;
    uint32_t bind_group_layouts;
    uint32_t bind_groups;
    uint32_t shader_modules;
    uint32_t render_pipelines;
    uint32_t compute_pipelines;
    uint32_t render_bundles;
    uint32_t query_sets;
    uint32_t surfaces;
    uint32_t owners;
    uint32_t reserved[4];
} pgfx_object_counts;

typedef struct pgfx_statistics {
    /* Events of the whole device, since it was opened or these were reset. What was cancelled is not counted. */
    uint64_t frames;
    uint64_t submits;       /* Command lists given to the backend: also cancelled frames, and the frontend's own. */
    uint64_t command_bytes; /* In those lists. */
    uint64_t passes;
    uint64_t draws;     /* With those of bundles, and each of an indirect call. */
    uint64_t triangles; /* In direct draws of lists and strips, before tessellation and culling, ignoring restarts. */
    uint64_t dispatches;
    uint64_t uploads; /* Writes and initial data. */
    uint64_t upload_bytes;
    uint64_t readbacks;
    uint64_t readback_bytes;
    uint64_t frame_ns; /* The last frame's time from pgfx_begin_frame's return until the backend had it. */

    /* What is held: by the whole device or, when asked through an owner, by that owner alone. */
    pgfx_object_counts live;
    pgfx_object_counts peak;
    uint64_t buffer_bytes;
    uint64_t color_bytes; /* Of textures, packed, with all levels and samples. */
    uint64_t depth_bytes;

    uint64_t recovery_bytes; /* The whole device's copies of uploads. */
    uint64_t memory_bytes;   /* All that counts against the whole device's memory_budget. */
    char backend[64];
    pgfx_bool forced;
    pgfx_bool degraded;
} pgfx_statistics;

PGFX_EXPORT pgfx_result pgfx_get_statistics_sized(pgfx_device device, pgfx_statistics* statistics, size_t size);
static inline pgfx_result pgfx_get_statistics(pgfx_device device, pgfx_statistics* statistics) {
    return pgfx_get_statistics_sized(device, statistics, sizeof *statistics);
}

/* Clears the events, and brings the peaks down to what is live. Through an owner, it resets only that owner's peaks. */
PGFX_EXPORT pgfx_result pgfx_reset_statistics(pgfx_device device);

#endif
