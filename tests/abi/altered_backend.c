/* The plugin that REAL_BACKEND names, with the change to its table that ALTERATION names. */
#include <polygfx/backend.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static pgfx_backend real;

/* What the shorter table has no functions for. */
static pgfx_result open_without_queries(const pgfx_open_desc* desc, size_t desc_size, pgfx_backend_device** device,
                                        pgfx_adapter_info* adapter, size_t adapter_size) {
    const pgfx_result result = real.open_device(desc, desc_size, device, adapter, adapter_size);
    adapter->features &= ~(PGFX_FEATURE_OCCLUSION_QUERIES | PGFX_FEATURE_TIMESTAMPS | PGFX_FEATURE_SURFACES);
    return result;
}

/* A host that took the bytes beyond the end for functions would crash. */
static void shorten(pgfx_backend* table) {
    table->size = offsetof(pgfx_backend, create_render_bundle);
    memset((char*)table + table->size, 0xAB, sizeof *table - table->size);
    table->generate_mipmaps = NULL;
}

static int is_alteration(const char* name) {
    const char* chosen = getenv("ALTERATION");
    return chosen != NULL && strcmp(chosen, name) == 0;
}

const pgfx_backend* pgfx_backend_entry(const pgfx_host* host) {
    static pgfx_backend table;
    void* library = dlopen(getenv("REAL_BACKEND"), RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
        abort();
    }
    real = *((pgfx_backend_entry_function)dlsym(library, PGFX_BACKEND_ENTRY_NAME))(host);
    table = real;
    table.name = "altered";
    if (is_alteration("shorter")) {
        shorten(&table);
        table.open_device = open_without_queries;
    } else if (is_alteration("too_short_for_its_features")) {
        shorten(&table);
    } else if (is_alteration("other_major")) {
        table.abi_version = PGFX_MAKE_VERSION(2U, 3U);
    } else if (is_alteration("no_end_frame")) {
        table.end_frame = NULL;
    }
    return is_alteration("no_table") ? NULL : &table;
}
