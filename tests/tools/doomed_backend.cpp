// A plugin for tests: the mock, but its device is lost as its first frame ends.
#include <polygfx/backend.h>

#include <dlfcn.h>

namespace {

const pgfx_host* host;
const pgfx_backend* mock;

pgfx_result end_frame(pgfx_backend_device* device, uint64_t frame, const pgfx_command_list* list, size_t list_size) {
    mock->end_frame(device, frame, list, list_size);
    mock->wait_frame(device, frame, PGFX_FOREVER);
    host->report_error("unplugged", "someone pulled the plug");
    return PGFX_ERROR_DEVICE_LOST;
}

} // namespace

const pgfx_backend* pgfx_backend_entry(const pgfx_host* given_host) {
    host = given_host;
    void* entry = dlsym(dlopen(POLYGFX_MOCK_PLUGIN, RTLD_NOW), PGFX_BACKEND_ENTRY_NAME);
    mock = reinterpret_cast<pgfx_backend_entry_function>(entry)(host);
    static pgfx_backend table = *mock;
    table.name = "doomed";
    table.end_frame = end_frame;
    return &table;
}
