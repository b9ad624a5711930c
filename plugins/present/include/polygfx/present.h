/* Shows pictures from host memory in a window or on a screen: the frontend's stand-in for a backend with no surfaces.
 *
 * Each window system has a module of its own beside libpolygfx, so a machine needs only the libraries of the one that
 * it uses: polygfx-present-x11.so (Xlib and XCB), polygfx-present-wayland.so and polygfx-present-kms.so. Each exports
 * one symbol, pgfx_present_entry.
 *
 * The rules of backend.h hold, with a presenter in the place of a device. A window that is gone, or whose connection is
 * broken, fails as unavailable with the reason "surface_lost". */
#ifndef POLYGFX_PRESENT_H
#define POLYGFX_PRESENT_H

#include <polygfx/backend.h>

typedef struct pgfx_presenter pgfx_presenter;

/* Texels of BGRA8, row 0 at the top. The alpha is ignored. */
typedef struct pgfx_present_image {
    void* pixels;
    uint32_t row_pitch; /* Bytes, a multiple of 4. */
    uint32_t reserved;
} pgfx_present_image;

typedef struct pgfx_present {
    uint32_t size; /* Of this struct. */
    uint32_t abi_version;

    pgfx_result (*open)(const pgfx_surface_desc* desc, size_t desc_size, pgfx_presenter** presenter);
    /* A screen gets back what it showed before. */
    void (*close)(pgfx_presenter* presenter);
    /* As pgfx_backend.surface_size: takes the size that the program wants, and gives the size to draw; 0 x 0 if the
     * window is minimised. */
    pgfx_result (*window_size)(pgfx_presenter* presenter, uint32_t* width, uint32_t* height);
    /* Memory for the next picture, which holds anything and is good until the next call of this or of present. The size
     * is one that window_size gave. PGFX_NOT_READY if the window system still holds all the earlier pictures. */
    pgfx_result (*acquire)(pgfx_presenter* presenter, uint32_t width, uint32_t height, pgfx_present_image* image);
    /* Shows the acquired picture. With PGFX_PRESENT_FIFO it first waits, briefly, for the display to take the last. */
    pgfx_result (*present)(pgfx_presenter* presenter);

    /* Concurrent. Of the display that shows the window, whoever draws it; 0 if that can't be known. */
    pgfx_result (*refresh_rate)(const pgfx_surface_desc* desc, size_t desc_size, float* hertz);
} pgfx_present;

/* As pgfx_backend_entry. */
typedef const pgfx_present* (*pgfx_present_entry_function)(const pgfx_host* host);

#define PGFX_PRESENT_ENTRY_NAME "pgfx_present_entry"

PGFX_EXPORT const pgfx_present* pgfx_present_entry(const pgfx_host* host);

#endif
