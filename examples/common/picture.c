#include "picture.h"

#include <png.h>

#include <stdio.h>
#include <stdlib.h>

static int fail(const char* path, const char* cause) {
    fprintf(stderr, "%s: %s\n", path, cause);
    return 1;
}

int save_png(pgfx_device device, pgfx_texture texture, const char* path) {
    pgfx_texture_desc desc;
    if (pgfx_get_texture_desc(device, texture, &desc) != PGFX_OK) {
        return fail(path, pgfx_last_error()->message);
    }
    const pgfx_texture_region region = {.level = desc.levels - 1};
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = desc.width >> region.level,
                       .height = desc.height >> region.level,
                       .format = PNG_FORMAT_RGBA};
    const size_t size = (size_t)image.width * image.height * 4;
    void* pixels = malloc(size);
    int status = 0;
    if (pixels == NULL) {
        status = fail(path, "out of memory");
    } else if (pgfx_read_texture(device, texture, &region, NULL, pixels, size) != PGFX_OK) {
        status = fail(path, pgfx_last_error()->message);
    } else if (!png_image_write_to_file(&image, path, 0, pixels, 0, NULL)) {
        status = fail(path, image.message);
    }
    free(pixels);
    return status;
}
