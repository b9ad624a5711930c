/* A frame's commands run as it ends, on the caller's thread. So nothing is ever in flight, and order needs no care. */
#include "backend.h"

static pgfx_result run(pgfx_backend_device* device, const pgfx_command_list* list, const pgfx_record* record) {
    switch (record->header.opcode) {
    case PGFX_OP_WRITE_BUFFER: {
        const pgfx_cmd_write_buffer* write = &record->write_buffer;
        return write_buffer(device, write->buffer, write->offset, pgfx_upload_bytes(list, write->data),
                            write->data.size);
    }
    case PGFX_OP_WRITE_TEXTURE: {
        const pgfx_cmd_write_texture* write = &record->write_texture;
        return write_texture(device, write->texture, &write->region, &write->layout,
                             pgfx_upload_bytes(list, write->data), write->data.size);
    }
    case PGFX_OP_FILL_BUFFER:
        fill_buffer(device, &record->fill_buffer);
        return PGFX_OK;
    case PGFX_OP_CLEAR_TEXTURE:
        clear_texture(device, &record->clear_texture);
        return PGFX_OK;
    case PGFX_OP_COPY_BUFFER:
        copy_buffer(device, &record->copy_buffer.copy);
        return PGFX_OK;
    case PGFX_OP_COPY_BUFFER_TO_TEXTURE:
        copy_buffer_to_texture(device, &record->copy_buffer_to_texture.copy);
        return PGFX_OK;
    case PGFX_OP_COPY_TEXTURE_TO_BUFFER:
        copy_texture_to_buffer(device, &record->copy_texture_to_buffer.copy);
        return PGFX_OK;
    case PGFX_OP_COPY_TEXTURE:
        copy_texture(device, &record->copy_texture.copy);
        return PGFX_OK;
    case PGFX_OP_PUSH_DEBUG_GROUP:
    case PGFX_OP_POP_DEBUG_GROUP:
        return PGFX_OK;
    default:
        /* The adapter claims a feature whose opcodes have no case above. */
        return fail(PGFX_ERROR_UNSUPPORTED, "unknown_command", pgfx_opcode_name(record->header.opcode));
    }
}

pgfx_result begin_frame(pgfx_backend_device* device, uint64_t frame) {
    (void)device, (void)frame;
    return PGFX_OK;
}

pgfx_result end_frame(pgfx_backend_device* device, uint64_t frame, const pgfx_command_list* list, size_t list_size) {
    (void)frame, (void)list_size;
    for (const pgfx_record* record = pgfx_first_record(list); record != NULL; record = pgfx_next_record(list, record)) {
        const pgfx_result result = run(device, list, record);
        if (result != PGFX_OK) {
            return result;
        }
    }
    return PGFX_OK;
}

pgfx_result wait_frame(pgfx_backend_device* device, uint64_t frame, uint64_t timeout_ns) {
    (void)device, (void)frame, (void)timeout_ns;
    return PGFX_OK;
}
