// Linked into every program of the asan preset. The Vulkan loader unloads drivers and layers, after which their globals
// would count as leaks, and their real leaks would have no name.
extern "C" __attribute__((visibility("default"))) int dlclose(void* /*library*/) {
    return 0;
}
