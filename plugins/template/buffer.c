/* A buffer is a block of host memory. */
#include "backend.h"

pgfx_result create_buffer(pgfx_backend_device* device, pgfx_buffer handle, const pgfx_buffer_desc* desc,
                          size_t desc_size) {
    (void)desc_size; /* Every version has the one field that is read. */
    /* The frontend clears whatever would be read before it is written. */
    unsigned char* bytes = malloc(desc->size);
    if (bytes == NULL || !pgfx_slot_table_insert(&device->buffers, handle.id, bytes)) {
        free(bytes);
        return out_of_memory();
    }
    return PGFX_OK;
}

void destroy_buffer(pgfx_backend_device* device, pgfx_buffer handle) {
    free(pgfx_slot_table_remove(&device->buffers, handle.id));
}

unsigned char* buffer_bytes(pgfx_backend_device* device, pgfx_buffer handle, uint64_t offset) {
    return (unsigned char*)pgfx_slot_table_find(&device->buffers, handle.id) + offset;
}

pgfx_result write_buffer(pgfx_backend_device* device, pgfx_buffer handle, uint64_t offset, const void* data,
                         uint64_t size) {
    memcpy(buffer_bytes(device, handle, offset), data, size);
    return PGFX_OK;
}

pgfx_result read_buffer(pgfx_backend_device* device, pgfx_buffer handle, uint64_t offset, void* data, uint64_t size) {
    memcpy(data, buffer_bytes(device, handle, offset), size);
    return PGFX_OK;
}

void fill_buffer(pgfx_backend_device* device, const pgfx_cmd_fill_buffer* fill) {
    const uint32_t value = fill->value;
    const uint64_t whole_words = fill->size - fill->size % sizeof value;
    unsigned char* bytes = buffer_bytes(device, fill->buffer, fill->offset);
    for (uint64_t done = 0; done < whole_words; done += sizeof value) {
        memcpy(bytes + done, &value, sizeof value);
    }
    memcpy(bytes + whole_words, &value, fill->size - whole_words);
}

void copy_buffer(pgfx_backend_device* device, const pgfx_buffer_copy* copy) {
    memcpy(buffer_bytes(device, copy->destination, copy->destination_offset),
           buffer_bytes(device, copy->source, copy->source_offset), copy->size);
}
