#include "picture.h"

#include <png.h>

#include <stdio.h>
#include <stdlib.h>

static int fail(const char* path, const char* cause) {
    fprintf(stderr, "%s: %s\n", path, cause);
    return 1;
}

int write_png(const void* pixels, uint32_t width, uint32_t height, const char* path) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    return png_image_write_to_file(&image, path, 0, pixels, 0, NULL) ? 0 : fail(path, image.message);
}

int save_png(pgfx_device device, pgfx_texture texture, const char* path) {
    pgfx_texture_desc desc;
    if (pgfx_get_texture_desc(device, texture, &desc) != PGFX_OK) {
        return fail(path, pgfx_last_error()->message);
    }
    const pgfx_texture_region region = {.level = desc.levels - 1};
    const uint32_t width = desc.width >> region.level;
    const uint32_t height = desc.height >> region.level;
    const size_t size = (size_t)width * height * 4;
    void* pixels = malloc(size);
    if (pixels == NULL) {
        return fail(path, "out of memory");
    }
    const pgfx_result result = pgfx_read_texture(device, texture, &region, NULL, pixels, size);
    const int status =
        result == PGFX_OK ? write_png(pixels, width, height, path) : fail(path, pgfx_last_error()->message);
    free(pixels);
    return status;
}
