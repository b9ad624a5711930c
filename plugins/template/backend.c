/* The entry point, the function table, the adapter and the device. */
#include "backend.h"

/* Atomic, since the entry point may be called again while other threads are at work. */
static const pgfx_host* host;

pgfx_result fail(pgfx_result result, const char* reason, const char* message) {
    __atomic_load_n(&host, __ATOMIC_ACQUIRE)->report_error(reason, message);
    return result;
}

pgfx_result out_of_memory(void) {
    return fail(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory", "the backend ran out of host memory");
}

/* The frontend sends only what this claims, and the conformance suite tests all of it. */
static const pgfx_adapter_info adapter = {
    .name = "Host memory",
    .driver = BACKEND_NAME,
    .kind = PGFX_ADAPTER_CPU,
    .features = PGFX_FEATURE_BC_TEXTURES | PGFX_FEATURE_CUBE_ARRAYS,
    .limits = {.buffer_bytes = 1U << 30, .texture_size = 16384, .texture_size_3d = 2048, .texture_layers = 2048},
};

static pgfx_result list_adapters(pgfx_adapter_callback callback, void* user) {
    callback(user, &adapter, sizeof adapter);
    return PGFX_OK;
}

static pgfx_result open_device(const pgfx_open_desc* desc, size_t desc_size, pgfx_backend_device** device,
                               pgfx_adapter_info* info, size_t info_size) {
    (void)desc, (void)desc_size; /* The table lists no options. */
    *device = calloc(1, sizeof **device);
    if (*device == NULL) {
        return out_of_memory();
    }
    pgfx_copy_sized(info, info_size, &adapter, sizeof adapter);
    return PGFX_OK;
}

static void close_device(pgfx_backend_device* device) {
    pgfx_slot_table_release(&device->buffers);
    pgfx_slot_table_release(&device->textures);
    free(device);
}

/* These are the required functions. Each feature brings some more. */
static const pgfx_backend table = {
    .size = sizeof table,
    .abi_version = PGFX_ABI_VERSION,
    .name = BACKEND_NAME,
    .description = "Buffers and textures in host memory.",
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

const pgfx_backend* pgfx_backend_entry(const pgfx_host* given_host) {
    /* A host of another major version reads only the table's version, and refuses it. */
    __atomic_store_n(&host, given_host, __ATOMIC_RELEASE);
    return &table;
}
