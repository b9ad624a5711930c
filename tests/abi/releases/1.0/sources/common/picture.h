/* Saving a texture as a PNG. */
#ifndef POLYGFX_EXAMPLES_PICTURE_H
#define POLYGFX_EXAMPLES_PICTURE_H

#include <polygfx/polygfx.h>

/* Both give an exit status: 0, or 1 once they have printed the cause. */

/* Saves packed RGBA8 pixels. */
PGFX_EXTERN_C int write_png(const void* pixels, uint32_t width, uint32_t height, const char* path);

/* Saves the last level of an RGBA8 texture. */
PGFX_EXTERN_C int save_png(pgfx_device device, pgfx_texture texture, const char* path);

#endif
