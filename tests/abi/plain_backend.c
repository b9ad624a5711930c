/* The least backend there can be, in C99 on the ABI's headers alone: buffers in host memory, and no formats, so no
 * textures. Its frames are finished as soon as they end. */
#include <polygfx/backend.h>

#include <stdlib.h>
#include <string.h>

struct pgfx_backend_device {
    unsigned char** buffers; /* By slot. */
    size_t slot_count;
};

static const pgfx_host* host;

static const pgfx_adapter_info adapter = {
    .name = "Plain", .driver = "none", .limits = {.buffer_bytes = 1 << 20}, .kind = PGFX_ADAPTER_TEST};

static pgfx_result out_of_memory(void) {
    host->report_error("out_of_memory", "the plain backend ran out of memory");
    return PGFX_ERROR_OUT_OF_MEMORY;
}

static pgfx_result list_adapters(pgfx_adapter_callback callback, void* user) {
    callback(user, &adapter, sizeof adapter);
    return PGFX_OK;
}

static pgfx_result open_device(const pgfx_open_desc* desc, size_t desc_size, pgfx_backend_device** device,
                               pgfx_adapter_info* info, size_t info_size) {
    (void)desc, (void)desc_size;
    memset(info, 0, info_size);
    memcpy(info, &adapter, info_size < sizeof adapter ? info_size : sizeof adapter);
    *device = calloc(1, sizeof **device);
    return *device != NULL ? PGFX_OK : out_of_memory();
}

static void close_device(pgfx_backend_device* device) {
    free((void*)device->buffers);
    free(device);
}

static pgfx_format_abilities format_abilities(pgfx_backend_device* device, pgfx_format format) {
    (void)device, (void)format;
    return 0;
}

static pgfx_result create_buffer(pgfx_backend_device* device, pgfx_buffer buffer, const pgfx_buffer_desc* desc,
                                 size_t desc_size) {
    const size_t slot = PGFX_SLOT(buffer.id);
    (void)desc_size; /* Every version has the one field that is read. */
    if (slot >= device->slot_count) {
        void* grown = realloc((void*)device->buffers, 2 * (slot + 1) * sizeof *device->buffers);
        if (grown == NULL) {
            return out_of_memory();
        }
        device->buffers = (unsigned char**)grown;
        device->slot_count = 2 * (slot + 1);
    }
    device->buffers[slot] = malloc(desc->size);
    return device->buffers[slot] != NULL ? PGFX_OK : out_of_memory();
}

static unsigned char* bytes_of(pgfx_backend_device* device, pgfx_buffer buffer) {
    return device->buffers[PGFX_SLOT(buffer.id)];
}

static void destroy_buffer(pgfx_backend_device* device, pgfx_buffer buffer) {
    free(bytes_of(device, buffer));
}

static pgfx_result write_buffer(pgfx_backend_device* device, pgfx_buffer buffer, uint64_t offset, const void* data,
                                uint64_t size) {
    memcpy(bytes_of(device, buffer) + offset, data, size);
    return PGFX_OK;
}

static pgfx_result read_buffer(pgfx_backend_device* device, pgfx_buffer buffer, uint64_t offset, void* data,
                               uint64_t size) {
    memcpy(data, bytes_of(device, buffer) + offset, size);
    return PGFX_OK;
}

/* With no format to make a texture of, the frontend never calls these four. */

static pgfx_result create_texture(pgfx_backend_device* device, pgfx_texture texture, const pgfx_texture_desc* desc,
                                  size_t desc_size) {
    (void)device, (void)texture, (void)desc, (void)desc_size;
    abort();
}

static void destroy_texture(pgfx_backend_device* device, pgfx_texture texture) {
    (void)device, (void)texture;
    abort();
}

static pgfx_result write_texture(pgfx_backend_device* device, pgfx_texture texture, const pgfx_texture_region* region,
                                 const pgfx_data_layout* layout, const void* data, uint64_t size) {
    (void)device, (void)texture, (void)region, (void)layout, (void)data, (void)size;
    abort();
}

static pgfx_result read_texture(pgfx_backend_device* device, pgfx_texture texture, const pgfx_texture_region* region,
                                const pgfx_data_layout* layout, void* data, uint64_t size) {
    (void)device, (void)texture, (void)region, (void)layout, (void)data, (void)size;
    abort();
}

static pgfx_result begin_frame(pgfx_backend_device* device, uint64_t frame) {
    (void)device, (void)frame;
    return PGFX_OK;
}

static void run_command(pgfx_backend_device* device, const pgfx_command* command, const unsigned char* uploads) {
    if (command->opcode == PGFX_OP_WRITE_BUFFER) {
        const pgfx_cmd_write_buffer* write = (const pgfx_cmd_write_buffer*)command;
        write_buffer(device, write->buffer, write->offset, uploads + write->data.offset, write->data.size);
    } else if (command->opcode == PGFX_OP_COPY_BUFFER) {
        const pgfx_buffer_copy* copy = &((const pgfx_cmd_copy_buffer*)command)->copy;
        write_buffer(device, copy->destination, copy->destination_offset,
                     bytes_of(device, copy->source) + copy->source_offset, copy->size);
    } else if (command->opcode == PGFX_OP_FILL_BUFFER) {
        const pgfx_cmd_fill_buffer* fill = (const pgfx_cmd_fill_buffer*)command;
        for (uint64_t done = 0; done < fill->size; done += sizeof fill->value) {
            const uint64_t left = fill->size - done;
            write_buffer(device, fill->buffer, fill->offset + done, &fill->value, left < 4 ? left : 4);
        }
    }
}

static pgfx_result end_frame(pgfx_backend_device* device, uint64_t frame, const pgfx_command_list* list,
                             size_t list_size) {
    (void)frame, (void)list_size;
    for (uint64_t offset = 0; offset < list->command_bytes;) {
        const pgfx_command* command = (const pgfx_command*)((const unsigned char*)list->commands + offset);
        run_command(device, command, list->uploads);
        offset += command->size;
    }
    return PGFX_OK;
}

static pgfx_result wait_frame(pgfx_backend_device* device, uint64_t frame, uint64_t timeout_ns) {
    (void)device, (void)frame, (void)timeout_ns;
    return PGFX_OK;
}

const pgfx_backend* pgfx_backend_entry(const pgfx_host* given_host) {
    static const pgfx_backend table = {
        .size = sizeof table,
        .abi_version = PGFX_ABI_VERSION,
        .name = "plain",
        .description = "Buffers in host memory, written in C.",
        .list_adapters = list_adapters,
        .open_device = open_device,
        .close_device = close_device,
        .format_abilities = format_abilities,
        .create_buffer = create_buffer,
        .destroy_buffer = destroy_buffer,
        .create_texture = create_texture,
        .destroy_texture = destroy_texture,
        .write_buffer = write_buffer,
        .write_texture = write_texture,
        .read_buffer = read_buffer,
        .read_texture = read_texture,
        .begin_frame = begin_frame,
        .end_frame = end_frame,
        .wait_frame = wait_frame,
    };
    host = given_host;
    return &table;
}
