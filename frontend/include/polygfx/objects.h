/* Making, destroying, writing and reading objects. Part of <polygfx/polygfx.h>, whose rules apply.
 *
 * A destroy makes the handle stale at once; the object lives on until no frame and no other object uses it. Destroying
 * the zero handle does nothing. New contents read as zero.
 *
 * Writes keep program order. One made inside an open pass, by the thread that records it, moves to just before the pass
 * if the pass has not used the object yet, and is refused otherwise. One from another thread lands just after the pass.
 *
 * A read waits for the ended frames that it needs, and is refused if the open frame has written the object. */
#ifndef POLYGFX_OBJECTS_H
#define POLYGFX_OBJECTS_H

#include <polygfx/device.h>

/* Refuses a size of zero or above the limit, and a usage whose feature the device lacks. */
PGFX_EXPORT pgfx_result pgfx_create_buffer_sized(pgfx_device device, const pgfx_buffer_desc* desc, size_t desc_size,
                                                 pgfx_buffer* created);
static inline pgfx_result pgfx_create_buffer(pgfx_device device, const pgfx_buffer_desc* desc, pgfx_buffer* created) {
    return pgfx_create_buffer_sized(device, desc, sizeof *desc, created);
}
PGFX_EXPORT pgfx_result pgfx_destroy_buffer(pgfx_device device, pgfx_buffer handle);

/* The descriptor with its defaults resolved. `data` is null, and `label` lives as long as the handle. */
PGFX_EXPORT pgfx_result pgfx_get_buffer_desc_sized(pgfx_device device, pgfx_buffer buffer, pgfx_buffer_desc* desc,
                                                   size_t desc_size);
static inline pgfx_result pgfx_get_buffer_desc(pgfx_device device, pgfx_buffer buffer, pgfx_buffer_desc* desc) {
    return pgfx_get_buffer_desc_sized(device, buffer, desc, sizeof *desc);
}

/* At any byte offset. Refuses a range past the end, and a readback buffer. */
PGFX_EXPORT pgfx_result pgfx_write_buffer(pgfx_device device, pgfx_buffer buffer, uint64_t offset, const void* data,
                                          uint64_t size);

/* A readback buffer waits only for the last frame that wrote it, which pgfx_wait_frame can poll. */
PGFX_EXPORT pgfx_result pgfx_read_buffer(pgfx_device device, pgfx_buffer buffer, uint64_t offset, void* data,
                                         uint64_t size);

/* Refuses a shape beyond the limits, and a usage that the format lacks the ability for. */
PGFX_EXPORT pgfx_result pgfx_create_texture_sized(pgfx_device device, const pgfx_texture_desc* desc, size_t desc_size,
                                                  pgfx_texture* created);
static inline pgfx_result pgfx_create_texture(pgfx_device device, const pgfx_texture_desc* desc,
                                              pgfx_texture* created) {
    return pgfx_create_texture_sized(device, desc, sizeof *desc, created);
}
PGFX_EXPORT pgfx_result pgfx_destroy_texture(pgfx_device device, pgfx_texture handle);

/* The descriptor with its defaults resolved. `data` is null, and `label` lives as long as the handle. */
PGFX_EXPORT pgfx_result pgfx_get_texture_desc_sized(pgfx_device device, pgfx_texture texture, pgfx_texture_desc* desc,
                                                    size_t desc_size);
static inline pgfx_result pgfx_get_texture_desc(pgfx_device device, pgfx_texture texture, pgfx_texture_desc* desc) {
    return pgfx_get_texture_desc_sized(device, texture, desc, sizeof *desc);
}

/* A null region is all of level 0, and a null layout is packed. `size` must reach the end of the region's last row.
 * Refuses a multisampled texture. Depth that is written must lie from 0 to 1; that is not checked. */
PGFX_EXPORT pgfx_result pgfx_write_texture(pgfx_device device, pgfx_texture texture, const pgfx_texture_region* region,
                                           const pgfx_data_layout* layout, const void* data, uint64_t size);
PGFX_EXPORT pgfx_result pgfx_read_texture(pgfx_device device, pgfx_texture texture, const pgfx_texture_region* region,
                                          const pgfx_data_layout* layout, void* data, uint64_t size);

/* Makes every further level from level 0, in linear light. It is ordered like a write. The texture needs the usage
 * PGFX_TEXTURE_MIPMAPS: a 2D or cube texture or array, of a colour format that can be filtered and attached. */
PGFX_EXPORT pgfx_result pgfx_generate_mipmaps(pgfx_device device, pgfx_texture texture);

/* Refuses a LOD range that is negative, reversed or not a number, and anisotropy above the limit. */
PGFX_EXPORT pgfx_result pgfx_create_sampler_sized(pgfx_device device, const pgfx_sampler_desc* desc, size_t desc_size,
                                                  pgfx_sampler* created);
static inline pgfx_result pgfx_create_sampler(pgfx_device device, const pgfx_sampler_desc* desc,
                                              pgfx_sampler* created) {
    return pgfx_create_sampler_sized(device, desc, sizeof *desc, created);
}
PGFX_EXPORT pgfx_result pgfx_destroy_sampler(pgfx_device device, pgfx_sampler handle);

/* Refuses a repeated binding, and a kind that the device lacks in one of its stages. */
PGFX_EXPORT pgfx_result pgfx_create_bind_group_layout_sized(pgfx_device device, const pgfx_bind_group_layout_desc* desc,
                                                            size_t desc_size, pgfx_bind_group_layout* created);
static inline pgfx_result pgfx_create_bind_group_layout(pgfx_device device, const pgfx_bind_group_layout_desc* desc,
                                                        pgfx_bind_group_layout* created) {
    return pgfx_create_bind_group_layout_sized(device, desc, sizeof *desc, created);
}
PGFX_EXPORT pgfx_result pgfx_destroy_bind_group_layout(pgfx_device device, pgfx_bind_group_layout handle);

/* Refuses an entry that is missing, repeated, or unlike its layout's. */
PGFX_EXPORT pgfx_result pgfx_create_bind_group_sized(pgfx_device device, const pgfx_bind_group_desc* desc,
                                                     size_t desc_size, pgfx_bind_group* created);
static inline pgfx_result pgfx_create_bind_group(pgfx_device device, const pgfx_bind_group_desc* desc,
                                                 pgfx_bind_group* created) {
    return pgfx_create_bind_group_sized(device, desc, sizeof *desc, created);
}
PGFX_EXPORT pgfx_result pgfx_destroy_bind_group(pgfx_device device, pgfx_bind_group handle);

/* Refuses invalid SPIR-V, a module beyond the limits in docs/limits.md, and by name a capability that the device lacks.
 * It holds up no other thread. */
PGFX_EXPORT pgfx_result pgfx_create_shader_module_sized(pgfx_device device, const pgfx_shader_module_desc* desc,
                                                        size_t desc_size, pgfx_shader_module* created);
static inline pgfx_result pgfx_create_shader_module(pgfx_device device, const pgfx_shader_module_desc* desc,
                                                    pgfx_shader_module* created) {
    return pgfx_create_shader_module_sized(device, desc, sizeof *desc, created);
}
PGFX_EXPORT pgfx_result pgfx_destroy_shader_module(pgfx_device device, pgfx_shader_module handle);

/* The module's entry points, by index; PGFX_ERROR_INVALID_ARGUMENT from the count on. What `info` points to lives as
 * long as the handle. */
PGFX_EXPORT pgfx_result pgfx_get_entry_point_count(pgfx_device device, pgfx_shader_module module, uint32_t* count);
PGFX_EXPORT pgfx_result pgfx_get_entry_point_sized(pgfx_device device, pgfx_shader_module module, uint32_t index,
                                                   pgfx_entry_point_info* info, size_t info_size);
static inline pgfx_result pgfx_get_entry_point(pgfx_device device, pgfx_shader_module module, uint32_t index,
                                               pgfx_entry_point_info* info) {
    return pgfx_get_entry_point_sized(device, module, index, info, sizeof *info);
}

/* Refuses shaders whose bindings, inputs or outputs don't match the descriptor or each other, naming the binding or
 * location, and shaders beyond the limits. A backend refuses as unsupported what its driver can't compile, such as
 * a comparison at an explicit level of an array or cube on OpenGL. It compiles on the calling thread, and holds up no
 * other. */
PGFX_EXPORT pgfx_result pgfx_create_render_pipeline_sized(pgfx_device device, const pgfx_render_pipeline_desc* desc,
                                                          size_t desc_size, pgfx_render_pipeline* created);
static inline pgfx_result pgfx_create_render_pipeline(pgfx_device device, const pgfx_render_pipeline_desc* desc,
                                                      pgfx_render_pipeline* created) {
    return pgfx_create_render_pipeline_sized(device, desc, sizeof *desc, created);
}
PGFX_EXPORT pgfx_result pgfx_destroy_render_pipeline(pgfx_device device, pgfx_render_pipeline handle);

/* Likewise; also refuses a workgroup beyond the limits. */
PGFX_EXPORT pgfx_result pgfx_create_compute_pipeline_sized(pgfx_device device, const pgfx_compute_pipeline_desc* desc,
                                                           size_t desc_size, pgfx_compute_pipeline* created);
static inline pgfx_result pgfx_create_compute_pipeline(pgfx_device device, const pgfx_compute_pipeline_desc* desc,
                                                       pgfx_compute_pipeline* created) {
    return pgfx_create_compute_pipeline_sized(device, desc, sizeof *desc, created);
}
PGFX_EXPORT pgfx_result pgfx_destroy_compute_pipeline(pgfx_device device, pgfx_compute_pipeline handle);

/* A new handle, which the caller destroys, for the layout of one of a pipeline's groups, derived or given. */
PGFX_EXPORT pgfx_result pgfx_get_render_pipeline_layout(pgfx_device device, pgfx_render_pipeline pipeline,
                                                        uint32_t group, pgfx_bind_group_layout* created);
PGFX_EXPORT pgfx_result pgfx_get_compute_pipeline_layout(pgfx_device device, pgfx_compute_pipeline pipeline,
                                                         uint32_t group, pgfx_bind_group_layout* created);

/* Refuses a count of zero or above PGFX_MAX_QUERIES. A query that was never written gives zero. */
PGFX_EXPORT pgfx_result pgfx_create_query_set_sized(pgfx_device device, const pgfx_query_set_desc* desc,
                                                    size_t desc_size, pgfx_query_set* created);
static inline pgfx_result pgfx_create_query_set(pgfx_device device, const pgfx_query_set_desc* desc,
                                                pgfx_query_set* created) {
    return pgfx_create_query_set_sized(device, desc, sizeof *desc, created);
}
PGFX_EXPORT pgfx_result pgfx_destroy_query_set(pgfx_device device, pgfx_query_set handle);

#endif
