/* A layer, for one device at a time, that turns the spaces in what is read from a buffer into underscores. */
#include <polygfx/layer.h>

#include <string.h>

static pgfx_backend below;

static pgfx_result read_buffer(pgfx_backend_device* device, pgfx_buffer buffer, uint64_t offset, void* data,
                               uint64_t size) {
    const pgfx_result result = below.read_buffer(device, buffer, offset, data, size);
    for (char* space; result == PGFX_OK && (space = memchr(data, ' ', size)) != NULL;) {
        *space = '_';
    }
    return result;
}

static pgfx_result open_device(pgfx_layer_state* state, const pgfx_beneath* beneath, const pgfx_open_desc* desc,
                               size_t desc_size, pgfx_backend* table, size_t table_size, pgfx_backend_device** device,
                               pgfx_adapter_info* adapter, size_t adapter_size) {
    (void)state;
    const pgfx_result result =
        beneath->open_device(beneath->context, desc, desc_size, &below, sizeof below, device, adapter, adapter_size);
    if (result == PGFX_OK) {
        const size_t size = table_size < sizeof below ? table_size : sizeof below;
        memcpy(table, &below, size);
        table->size = (uint32_t)size;
        table->read_buffer = read_buffer;
    }
    return result;
}

const pgfx_layer* pgfx_layer_entry(const pgfx_host* host) {
    static const pgfx_layer layer = {.size = sizeof layer,
                                     .abi_version = PGFX_ABI_VERSION,
                                     .name = "underscore",
                                     .description = "Turns spaces into underscores.",
                                     .open_device = open_device};
    (void)host;
    return &layer;
}
