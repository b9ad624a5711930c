/* Windows. Part of <polygfx/polygfx.h>, whose rules apply.
 *
 * A surface works on every device that can draw. Where the backend has no PGFX_FEATURE_SURFACES, pgfx_end_frame waits
 * for the frame, reads the picture back and shows it through a module polygfx-present-SYSTEM.so. */
#ifndef POLYGFX_SURFACES_H
#define POLYGFX_SURFACES_H

#include <polygfx/frame.h>

/* The window must outlive the surface. With no display, it fails at once as unavailable. */
PGFX_EXPORT pgfx_result pgfx_create_surface_sized(pgfx_device device, const pgfx_surface_desc* desc, size_t desc_size,
                                                  pgfx_surface* created);
static inline pgfx_result pgfx_create_surface(pgfx_device device, const pgfx_surface_desc* desc,
                                              pgfx_surface* created) {
    return pgfx_create_surface_sized(device, desc, sizeof *desc, created);
}

/* Unlike the other destroys it waits for the ended frames that use the surface, so that the window may be closed as
 * soon as it returns. If the open frame has acquired from it, the window is needed until that frame is ended or
 * cancelled. */
PGFX_EXPORT pgfx_result pgfx_destroy_surface(pgfx_device device, pgfx_surface handle);

typedef struct pgfx_surface_info {
    pgfx_format format; /* For life, across switches too: BGRA8 or RGBA8, and sRGB if the descriptor asked. */
    uint32_t width;     /* Of the next texture; 0 x 0 while the window is minimised. */
    uint32_t height;
    uint32_t refresh_millihertz; /* Of the window's display; 0 if unknown. */
} pgfx_surface_info;

PGFX_EXPORT pgfx_result pgfx_get_surface_info_sized(pgfx_device device, pgfx_surface surface, pgfx_surface_info* info,
                                                    size_t info_size);
static inline pgfx_result pgfx_get_surface_info(pgfx_device device, pgfx_surface surface, pgfx_surface_info* info) {
    return pgfx_get_surface_info_sized(device, surface, info, sizeof *info);
}

/* Gives the window's size in pixels, for the next acquire. Wayland needs it; on X11 the window's own size wins. A width
 * or height of 0 means minimised everywhere. The same size again costs nothing. */
PGFX_EXPORT pgfx_result pgfx_resize_surface(pgfx_device device, pgfx_surface surface, uint32_t width, uint32_t height);

/* Between passes. Gives the texture that pgfx_end_frame will show, which starts as zeros and can be attached, written
 * and copied but not sampled. Asking again in one frame gives the same one. It belongs to the frame: it is never
 * destroyed by the program, and its handle is refused from the frame's end until a later frame is given it. A cancelled
 * frame shows nothing new, or black.
 *
 * PGFX_NOT_READY, with zeros, while the window is empty. `width` and `height` may be null. */
PGFX_EXPORT pgfx_result pgfx_acquire_surface_texture(pgfx_frame frame, pgfx_surface surface, pgfx_texture* texture,
                                                     uint32_t* width, uint32_t* height);

#endif
