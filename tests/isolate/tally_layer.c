/* A layer as a third party would write it, in plain C. It counts the frames of the program's device, on whichever
 * backend, and adds the count to the backend's counters. */
#include <polygfx/layer.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pgfx_layer_state {
    char counter[64];
    pgfx_bool forgetful;
    uint64_t frames;
    void* log_context;
};

struct pgfx_backend_device {
    pgfx_layer_state* state;
    pgfx_backend table; /* Of what is beneath, as is the next. */
    pgfx_backend_device* beneath;
};

static const pgfx_host* host;

static pgfx_result fail(pgfx_result result, const char* reason, const char* message) {
    host->report_error(reason, message);
    return result;
}

/* Each takes the layer's device, and passes on the one beneath in its place. */
#define PASS_ON(type, name, parameters, arguments)                                                                     \
    static type pass_##name parameters {                                                                               \
        const pgfx_backend* table = &device->table;                                                                    \
        device = device->beneath;                                                                                      \
        return table->name arguments;                                                                                  \
    }
#define PASS_ON_VOID(name, parameters, arguments)                                                                      \
    static void pass_##name parameters {                                                                               \
        const pgfx_backend* table = &device->table;                                                                    \
        device = device->beneath;                                                                                      \
        table->name arguments;                                                                                         \
    }
PGFX_DEVICE_FUNCTIONS(PASS_ON, PASS_ON_VOID)

static pgfx_result end_frame(pgfx_backend_device* device, uint64_t frame, const pgfx_command_list* list, size_t size) {
    ++device->state->frames;
    return pass_end_frame(device, frame, list, size);
}

static void read_counters(pgfx_backend_device* device, pgfx_counter_callback callback, void* user) {
    callback(user, device->state->counter, device->state->frames);
    if (device->table.read_counters != NULL) {
        pass_read_counters(device, callback, user);
    }
}

static void close_device(pgfx_backend_device* device) {
    device->table.close_device(device->beneath);
    free(device);
}

/* It has the functions that are there beneath, and no others. */
static pgfx_backend make_table(const pgfx_backend* beneath) {
    pgfx_backend table = *beneath;
#define REPLACE_VOID(name, parameters, arguments) table.name = beneath->name != NULL ? pass_##name : NULL;
#define REPLACE(type, name, parameters, arguments) REPLACE_VOID(name, parameters, arguments)
    PGFX_DEVICE_FUNCTIONS(REPLACE, REPLACE_VOID)
    table.end_frame = end_frame;
    table.read_counters = read_counters;
    table.close_device = close_device;
    return table;
}

static pgfx_result open_device(pgfx_layer_state* state, const pgfx_beneath* beneath, const pgfx_open_desc* desc,
                               size_t desc_size, pgfx_backend* table, size_t table_size, pgfx_backend_device** opened,
                               pgfx_adapter_info* adapter, size_t adapter_size) {
    pgfx_backend_device* device = calloc(1, sizeof *device);
    if (device == NULL) {
        return fail(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory", "there is no memory for a device");
    }
    const pgfx_result result = beneath->open_device(beneath->context, desc, desc_size, &device->table,
                                                    sizeof device->table, &device->beneath, adapter, adapter_size);
    if (result != PGFX_OK) {
        free(device);
        return result;
    }
    pgfx_backend own = make_table(&device->table);
    if (state->forgetful) {
        own.wait_frame = NULL;
    }
    memcpy(table, &own, table_size < sizeof own ? table_size : sizeof own);
    device->state = state;
    *opened = device;
    return PGFX_OK;
}

static const char* find_option(const pgfx_layer_desc* desc, const char* name, const char* otherwise) {
    for (uint32_t index = 0; index < desc->option_count; ++index) {
        if (strcmp(desc->options[index].name, name) == 0) {
            return desc->options[index].value;
        }
    }
    return otherwise;
}

static pgfx_result start(const pgfx_layer_desc* desc, size_t desc_size, pgfx_layer_state** started) {
    (void)desc_size; /* No version has fewer fields than these. */
    const char* fault = find_option(desc, "fault", "");
    if (strcmp(fault, "start") == 0) {
        return fail(PGFX_ERROR_UNAVAILABLE, "asked_to", "it was asked not to start");
    }
    pgfx_layer_state* state = calloc(1, sizeof *state);
    if (state == NULL) {
        return fail(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory", "there is no memory for a tally");
    }
    snprintf(state->counter, sizeof state->counter, "%s", find_option(desc, "counter", "tally"));
    state->forgetful = strcmp(fault, "table") == 0;
    state->log_context = desc->log_context;
    *started = state;
    return PGFX_OK;
}

static void stop(pgfx_layer_state* state) {
    const pgfx_log_event event = {.name = "tally_stopped", .level = PGFX_LOG_WARNING};
    host->log(state->log_context, &event);
    free(state);
}

const pgfx_layer* pgfx_layer_entry(const pgfx_host* given_host) {
    static const pgfx_option_info options[] = {{"counter", "The name of its counter."},
                                               {"fault", "For tests of the host: start or table."}};
    static const pgfx_layer layer = {.size = sizeof layer,
                                     .abi_version = PGFX_ABI_VERSION,
                                     .name = "tally",
                                     .description = "Counts frames.",
                                     .options = options,
                                     .option_count = sizeof options / sizeof *options,
                                     .start = start,
                                     .stop = stop,
                                     .open_device = open_device};
    host = given_host;
    return &layer;
}
