/* What the files of this backend share. The frontend has validated every argument and resolved every default, so
 * nothing here checks them; <polygfx/backend.h> is the contract. */
#ifndef BACKEND_H
#define BACKEND_H

#include <polygfx/sdk.h>

struct pgfx_backend_device {
    pgfx_slot_table buffers;
    pgfx_slot_table textures;
};

/* backend.c. Each gives the cause to the frontend, and returns the result to pass on. */
pgfx_result fail(pgfx_result result, const char* reason, const char* message);
pgfx_result out_of_memory(void);

/* buffer.c */
pgfx_result create_buffer(pgfx_backend_device* device, pgfx_buffer handle, const pgfx_buffer_desc* desc,
                          size_t desc_size);
void destroy_buffer(pgfx_backend_device* device, pgfx_buffer handle);
unsigned char* buffer_bytes(pgfx_backend_device* device, pgfx_buffer handle, uint64_t offset);
pgfx_result write_buffer(pgfx_backend_device* device, pgfx_buffer handle, uint64_t offset, const void* data,
                         uint64_t size);
pgfx_result read_buffer(pgfx_backend_device* device, pgfx_buffer handle, uint64_t offset, void* data, uint64_t size);
void fill_buffer(pgfx_backend_device* device, const pgfx_cmd_fill_buffer* fill);
void copy_buffer(pgfx_backend_device* device, const pgfx_buffer_copy* copy);

/* texture.c */
pgfx_format_abilities format_abilities(pgfx_backend_device* device, pgfx_format format);
pgfx_result create_texture(pgfx_backend_device* device, pgfx_texture handle, const pgfx_texture_desc* desc,
                           size_t desc_size);
void destroy_texture(pgfx_backend_device* device, pgfx_texture handle);
pgfx_result write_texture(pgfx_backend_device* device, pgfx_texture handle, const pgfx_texture_region* region,
                          const pgfx_data_layout* layout, const void* data, uint64_t size);
pgfx_result read_texture(pgfx_backend_device* device, pgfx_texture handle, const pgfx_texture_region* region,
                         const pgfx_data_layout* layout, void* data, uint64_t size);
void clear_texture(pgfx_backend_device* device, const pgfx_cmd_clear_texture* clear);
void copy_buffer_to_texture(pgfx_backend_device* device, const pgfx_buffer_texture_copy* copy);
void copy_texture_to_buffer(pgfx_backend_device* device, const pgfx_buffer_texture_copy* copy);
void copy_texture(pgfx_backend_device* device, const pgfx_texture_copy* copy);

/* frame.c */
pgfx_result begin_frame(pgfx_backend_device* device, uint64_t frame);
pgfx_result end_frame(pgfx_backend_device* device, uint64_t frame, const pgfx_command_list* list, size_t list_size);
pgfx_result wait_frame(pgfx_backend_device* device, uint64_t frame, uint64_t timeout_ns);

#endif
