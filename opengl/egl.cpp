#include "egl.hpp"

#include <polygfx/sdk/error.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <dlfcn.h>
#include <span>
#include <unistd.h>

namespace pgfx::opengl {
namespace {

[[noreturn]] void refuse(const char* reason, const std::string& message) {
    throw sdk::Error(PGFX_ERROR_UNAVAILABLE, reason, message);
}

Egl load_library() {
    void* library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        refuse("egl_load", std::string("libEGL can't be loaded; Debian has it in libegl1: ") + dlerror());
    }
    Egl egl{.GetProcAddress = reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"))};
    const auto find = [&]<class Function>(Function& function, const char* name) {
        function = egl.GetProcAddress != nullptr ? reinterpret_cast<Function>(egl.GetProcAddress(name)) : nullptr;
        if (function == nullptr) {
            refuse("egl_load", std::string("libEGL.so.1 is older than EGL 1.5: it lacks ") + name);
        }
    };
#define PGFX_EGL_FIND(name) find(egl.name, "egl" #name);
    PGFX_EGL(PGFX_EGL_FIND)
#undef PGFX_EGL_FIND
    return egl;
}

std::string error_name(EGLint error) {
    constexpr const char* names[] = {"EGL_SUCCESS",       "EGL_NOT_INITIALIZED",     "EGL_BAD_ACCESS",
                                     "EGL_BAD_ALLOC",     "EGL_BAD_ATTRIBUTE",       "EGL_BAD_CONFIG",
                                     "EGL_BAD_CONTEXT",   "EGL_BAD_CURRENT_SURFACE", "EGL_BAD_DISPLAY",
                                     "EGL_BAD_MATCH",     "EGL_BAD_NATIVE_PIXMAP",   "EGL_BAD_NATIVE_WINDOW",
                                     "EGL_BAD_PARAMETER", "EGL_BAD_SURFACE",         "EGL_CONTEXT_LOST"};
    const auto index = static_cast<size_t>(error - EGL_SUCCESS);
    return index < std::size(names) ? names[index] : "EGL error " + std::to_string(error);
}

// A driver's threads don't survive a fork, so a child must keep off the displays that its parent initialised. This
// notes who first used each. It takes no lock, which a fork could leave held.
bool claim_for_this_process(EGLDisplay display) {
    struct Claim {
        std::atomic<EGLDisplay> display;
        std::atomic<pid_t> process;
    };
    static std::array<Claim, 256> claims;
    for (Claim& claim : claims) {
        EGLDisplay holder = EGL_NO_DISPLAY;
        if (claim.display.compare_exchange_strong(holder, display) || holder == display) {
            pid_t process = 0;
            return claim.process.compare_exchange_strong(process, getpid()) || process == getpid();
        }
    }
    return true;
}

} // namespace

bool lists(const char* names, std::string_view name) {
    const std::string spaced = std::string(" ") + (names != nullptr ? names : "") + " ";
    return spaced.find(std::string(" ").append(name).append(" ")) != std::string::npos;
}

const Egl& Egl::load() {
    static const Egl egl = load_library();
    return egl;
}

void Egl::fail(const char* reason, EGLint error, const std::string& message) {
    refuse(reason, message + " (" + error_name(error) + ")");
}

std::vector<HeadlessAdapter> Egl::headless_adapters() const {
    const char* extensions = QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    const auto query_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(GetProcAddress("eglQueryDevicesEXT"));
    const auto describe = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(GetProcAddress("eglQueryDeviceStringEXT"));
    std::array<EGLDeviceEXT, 64> devices{};
    EGLint count = 0;
    if (lists(extensions, "EGL_EXT_platform_device") && query_devices != nullptr && describe != nullptr) {
        query_devices(devices.size(), devices.data(), &count);
    }
    std::stable_partition(devices.begin(), devices.begin() + count, [&](EGLDeviceEXT device) {
        return !lists(describe(device, EGL_EXTENSIONS), "EGL_MESA_device_software");
    });
    std::vector<HeadlessAdapter> adapters;
    for (EGLDeviceEXT device : std::span(devices.data(), count)) {
        adapters.push_back({{EGL_PLATFORM_DEVICE_EXT, device}});
    }
    // The surfaceless platform chooses a device itself, so it stands in only where there is no choice to make.
    if (lists(extensions, "EGL_MESA_platform_surfaceless") && adapters.size() <= 1) {
        adapters.resize(1);
        adapters[0].emplace_back();
    }
    if (adapters.empty()) {
        fail("egl_surfaceless", GetError(),
             "EGL has no device and no surfaceless platform; Debian has a driver in libegl-mesa0");
    }
    return adapters;
}

EGLDisplay Egl::open_headless(const HeadlessAdapter& adapter) const {
    EGLint error = EGL_BAD_ACCESS;
    bool inherited = false;
    for (const bool is_private : {true, false}) {
        for (const Platform& platform : adapter) {
            EGLDisplay display =
                is_private ? private_display(platform) : GetPlatformDisplay(platform.kind, platform.native, nullptr);
            if (display != EGL_NO_DISPLAY && !claim_for_this_process(display)) {
                inherited = true;
            } else if (display != EGL_NO_DISPLAY && Initialize(display, nullptr, nullptr) == EGL_TRUE) {
                return display;
            } else {
                error = GetError();
            }
        }
    }
    fail("egl_init", error,
         inherited ? "every EGL display of the adapter was in use before this process was forked"
                   : "no EGL display could be initialised; Debian has drivers in libgl1-mesa-dri");
}

// A display that counts its references is apart from the usual one. Mesa has none, but keeps the display for an empty
// list of attributes apart from that for no list, which is what programs pass.
EGLDisplay Egl::private_display(const Platform& platform) const {
    constexpr EGLAttrib counting[] = {EGL_TRACK_REFERENCES_KHR, EGL_TRUE, EGL_NONE};
    constexpr EGLAttrib empty[] = {EGL_NONE};
    EGLDisplay display = GetPlatformDisplay(platform.kind, platform.native, counting);
    return display != EGL_NO_DISPLAY ? display : GetPlatformDisplay(platform.kind, platform.native, empty);
}

std::vector<EGLConfig> Egl::configs(EGLDisplay display, EGLint surface_kinds) const {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, surface_kinds, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    EGLint count = 0;
    ChooseConfig(display, wanted, nullptr, 0, &count);
    std::vector<EGLConfig> found(count);
    ChooseConfig(display, wanted, found.data(), count, &count);
    found.resize(count);
    return found;
}

} // namespace pgfx::opengl
