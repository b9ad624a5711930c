/* A texture is packed blocks in host memory: level after level, and in each the slices or layers, row after row. A
 * block is one texel, or 4 x 4 in a compressed format. Depth and stencil are moved one at a time, so a level's stencil
 * lies apart, after its depth. */
#include "backend.h"

typedef struct Texture {
    pgfx_texture_desc desc;
    unsigned char blocks[];
} Texture;

/* Where a box of blocks lies, in a texture or in the caller's memory. */
typedef struct Box {
    unsigned char* start;
    size_t row_pitch;
    size_t image_pitch;
} Box;

pgfx_format_abilities format_abilities(pgfx_backend_device* device, pgfx_format format) {
    (void)device;
    /* An unknown format has 0 bytes, and those of 12 are for vertices alone. Once the adapter claims to draw or to
     * compute, a format that can be copied must also be able to be sampled. */
    const uint32_t bytes = pgfx_describe_format(format)->block_bytes;
    return bytes != 0 && bytes != 12 ? PGFX_CAN_COPY : 0;
}

static size_t block_bytes(pgfx_format format, pgfx_aspect aspect) {
    const pgfx_format_info* info = pgfx_describe_format(format);
    if (info->layout == PGFX_LAYOUT_DEPTH_STENCIL) {
        return aspect == PGFX_ASPECT_STENCIL ? 1 : 4;
    }
    return info->block_bytes;
}

/* How many blocks it takes to cover so many texels of a row or column. */
static size_t to_blocks(pgfx_format format, uint32_t texels) {
    const uint32_t side = pgfx_describe_format(format)->block_side;
    return (texels + side - 1) / side;
}

static uint32_t level_side(uint32_t side, uint32_t level) {
    return side >> level != 0 ? side >> level : 1;
}

static size_t blocks_in_layer(const pgfx_texture_desc* desc, uint32_t level) {
    return to_blocks(desc->format, level_side(desc->width, level)) *
           to_blocks(desc->format, level_side(desc->height, level)) * level_side(desc->depth, level);
}

/* The bytes of all the levels before this one. */
static size_t level_offset(const pgfx_texture_desc* desc, uint32_t level) {
    size_t blocks = 0;
    for (uint32_t earlier = 0; earlier < level; ++earlier) {
        blocks += blocks_in_layer(desc, earlier) * desc->layers;
    }
    return blocks * pgfx_describe_format(desc->format)->block_bytes;
}

static Box box_in_texture(Texture* texture, const pgfx_texture_region* region) {
    const pgfx_texture_desc* desc = &texture->desc;
    const size_t block = block_bytes(desc->format, region->aspect);
    Box box = {.start = texture->blocks + level_offset(desc, region->level)};
    if (region->aspect == PGFX_ASPECT_STENCIL) {
        box.start += blocks_in_layer(desc, region->level) * desc->layers * block_bytes(desc->format, PGFX_ASPECT_DEPTH);
    }
    box.row_pitch = block * to_blocks(desc->format, level_side(desc->width, region->level));
    box.image_pitch = box.row_pitch * to_blocks(desc->format, level_side(desc->height, region->level));
    box.start += region->z * box.image_pitch + to_blocks(desc->format, region->y) * box.row_pitch +
                 to_blocks(desc->format, region->x) * block;
    return box;
}

static Box box_in_memory(const void* data, const pgfx_data_layout* layout) {
    return (Box){(unsigned char*)data, layout->row_pitch, (size_t)layout->row_pitch * layout->rows_per_image};
}

/* Row by row, since the bytes between rows are not ours to change. */
static void copy_box(Box to, Box from, pgfx_format format, const pgfx_texture_region* region) {
    const size_t row_bytes = to_blocks(format, region->width) * block_bytes(format, region->aspect);
    const size_t rows = to_blocks(format, region->height);
    for (size_t image = 0; image < region->depth; ++image) {
        for (size_t row = 0; row < rows; ++row) {
            memcpy(to.start + image * to.image_pitch + row * to.row_pitch,
                   from.start + image * from.image_pitch + row * from.row_pitch, row_bytes);
        }
    }
}

static Texture* find_texture(pgfx_backend_device* device, pgfx_texture handle) {
    return pgfx_slot_table_find(&device->textures, handle.id);
}

pgfx_result create_texture(pgfx_backend_device* device, pgfx_texture handle, const pgfx_texture_desc* desc,
                           size_t desc_size) {
    /* No format claims PGFX_CAN_MULTISAMPLE, so a texel has one sample. */
    Texture* texture = malloc(sizeof *texture + level_offset(desc, desc->levels));
    if (texture == NULL || !pgfx_slot_table_insert(&device->textures, handle.id, texture)) {
        free(texture);
        return out_of_memory();
    }
    pgfx_copy_sized(&texture->desc, sizeof texture->desc, desc, desc_size);
    texture->desc.label = NULL; /* It lives only until this call returns. */
    return PGFX_OK;
}

void destroy_texture(pgfx_backend_device* device, pgfx_texture handle) {
    free(pgfx_slot_table_remove(&device->textures, handle.id));
}

pgfx_result write_texture(pgfx_backend_device* device, pgfx_texture handle, const pgfx_texture_region* region,
                          const pgfx_data_layout* layout, const void* data, uint64_t size) {
    (void)size; /* The region and the layout imply it. */
    Texture* texture = find_texture(device, handle);
    copy_box(box_in_texture(texture, region), box_in_memory(data, layout), texture->desc.format, region);
    return PGFX_OK;
}

pgfx_result read_texture(pgfx_backend_device* device, pgfx_texture handle, const pgfx_texture_region* region,
                         const pgfx_data_layout* layout, void* data, uint64_t size) {
    (void)size;
    Texture* texture = find_texture(device, handle);
    copy_box(box_in_memory(data, layout), box_in_texture(texture, region), texture->desc.format, region);
    return PGFX_OK;
}

void clear_texture(pgfx_backend_device* device, const pgfx_cmd_clear_texture* clear) {
    Texture* texture = find_texture(device, clear->texture);
    const pgfx_texture_region first = {.z = clear->first_layer, .level = clear->level, .aspect = clear->aspect};
    const size_t blocks = blocks_in_layer(&texture->desc, clear->level) * clear->layer_count;
    memset(box_in_texture(texture, &first).start, 0, blocks * block_bytes(texture->desc.format, clear->aspect));
}

void copy_buffer_to_texture(pgfx_backend_device* device, const pgfx_buffer_texture_copy* copy) {
    Texture* texture = find_texture(device, copy->texture);
    const Box from = box_in_memory(buffer_bytes(device, copy->buffer, copy->offset), &copy->layout);
    copy_box(box_in_texture(texture, &copy->region), from, texture->desc.format, &copy->region);
}

void copy_texture_to_buffer(pgfx_backend_device* device, const pgfx_buffer_texture_copy* copy) {
    Texture* texture = find_texture(device, copy->texture);
    const Box to = box_in_memory(buffer_bytes(device, copy->buffer, copy->offset), &copy->layout);
    copy_box(to, box_in_texture(texture, &copy->region), texture->desc.format, &copy->region);
}

void copy_texture(pgfx_backend_device* device, const pgfx_texture_copy* copy) {
    Texture* source = find_texture(device, copy->source);
    const pgfx_texture_region place = {
        .x = copy->x, .y = copy->y, .z = copy->z, .level = copy->level, .aspect = copy->region.aspect};
    const Box to = box_in_texture(find_texture(device, copy->destination), &place);
    copy_box(to, box_in_texture(source, &copy->region), source->desc.format, &copy->region);
}
