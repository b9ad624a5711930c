#include "driver_libraries.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>

namespace pgfx::vulkan {
namespace {

// The name is copied out, since no library may be opened while the list of them is being walked.
struct Search {
    size_t skips;
    char name[4096];
};

int copy_name(dl_phdr_info* library, size_t /*size*/, void* user) {
    auto& search = *static_cast<Search*>(user);
    if (search.skips-- != 0) {
        return 0;
    }
    std::snprintf(search.name, sizeof search.name, "%s", library->dlpi_name);
    return 1;
}

} // namespace

void keep_drivers_loaded() noexcept {
    for (size_t index = 0;; ++index) {
        Search search{index, {}};
        if (dl_iterate_phdr(copy_name, &search) == 0) {
            return;
        }
        // A driver keeps the reference that this takes.
        void* library = dlopen(search.name, RTLD_LAZY | RTLD_NOLOAD);
        if (library != nullptr && dlsym(library, "vk_icdGetInstanceProcAddr") == nullptr) {
            dlclose(library);
        }
    }
}

} // namespace pgfx::vulkan
