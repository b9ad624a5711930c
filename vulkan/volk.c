/* volk is shipped as source. It opens the Vulkan loader at run time, so the plugin loads on a machine that has none. */
#define VOLK_IMPLEMENTATION
#include <volk.h>
