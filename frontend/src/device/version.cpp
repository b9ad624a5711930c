#include <polygfx/device.h>

const char* pgfx_version() {
    return POLYGFX_VERSION;
}

uint32_t pgfx_abi_version() {
    return PGFX_ABI_VERSION;
}
