/* Saving a texture as a PNG. */
#ifndef POLYGFX_EXAMPLES_PICTURE_H
#define POLYGFX_EXAMPLES_PICTURE_H

#include <polygfx/polygfx.h>

/* Saves the last level of an RGBA8 texture. Gives an exit status: 0, or 1 once it has printed the cause. */
PGFX_EXTERN_C int save_png(pgfx_device device, pgfx_texture texture, const char* path);

#endif
