#include <polygfx/device.h>

const char* pgfx_version() {
    return POLYGFX_VERSION;
}
