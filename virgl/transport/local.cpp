// libvirglrenderer in this process, on EGL. Both are loaded on first use, so the plugin needs neither.
#include "virgl/transport/transport.hpp"

#include <polygfx/sdk/driver_thread.hpp>

#include <bit>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/uio.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
extern "C" {
#include <virglrenderer.h>
}

namespace pgfx::virgl {
namespace {

// clang-format off
#define PGFX_EGL_FUNCTIONS(X) \
    X(eglGetPlatformDisplay) X(eglInitialize) X(eglBindAPI) X(eglCreateContext) X(eglDestroyContext) \
    X(eglMakeCurrent) X(eglGetCurrentContext) X(eglQueryString) X(eglGetProcAddress)
#define PGFX_RENDERER_FUNCTIONS(X) \
    X(virgl_set_debug_callback) X(virgl_renderer_init) X(virgl_renderer_get_cap_set) X(virgl_renderer_fill_caps) \
    X(virgl_renderer_force_ctx_0) X(virgl_renderer_context_create) X(virgl_renderer_context_destroy) \
    X(virgl_renderer_resource_create) X(virgl_renderer_resource_attach_iov) X(virgl_renderer_resource_detach_iov) \
    X(virgl_renderer_resource_unref) X(virgl_renderer_ctx_attach_resource) X(virgl_renderer_submit_cmd) \
    X(virgl_renderer_create_fence) X(virgl_renderer_poll) X(virgl_renderer_get_poll_fd)
// clang-format on

constexpr size_t most_messages = 64;

// Where the library's complaints go while a device's commands run. Its callback has no argument for that.
thread_local std::vector<std::string>* listener = nullptr;

void hear(const char* format, va_list arguments) {
    if (listener != nullptr && listener->size() < most_messages) {
        char text[1024];
        std::vsnprintf(text, sizeof text, format, arguments);
        listener->emplace_back(text);
    }
}

void* load_library(const char* name) {
    void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        unavailable("no_library", std::string("the local transport can't load ") + dlerror());
    }
    return library;
}

// A second instance of a library, with globals of its own. The loader tells them apart by file, which stays open.
void* load_copy(void* library) {
    link_map* loaded = nullptr;
    dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded));
    const sdk::Descriptor original(open(loaded->l_name, O_RDONLY | O_CLOEXEC));
    const int copy = memfd_create("virglrenderer", MFD_CLOEXEC);
    ssize_t count = 0;
    do {
        count = sendfile(copy, original.get(), nullptr, INT32_MAX);
    } while (count > 0);
    if (count < 0) {
        unavailable("forked", "can't copy libvirglrenderer for a forked process: " + sdk::errno_text());
    }
    return load_library(("/proc/self/fd/" + std::to_string(copy)).c_str());
}

// The first call into GLX after a fork takes the current context away. libepoxy would make it in mid start-up.
void let_glx_notice_the_fork() {
    if (void* glx = dlopen("libGLX.so.0", RTLD_NOW | RTLD_NOLOAD)) {
        if (void* current_context = dlsym(glx, "glXGetCurrentContext")) {
            reinterpret_cast<void* (*)()>(current_context)();
        }
    }
}

template <class Function>
void load_function(void* library, const char* name, Function& function) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) {
        unavailable("no_library", std::string("the local transport's libraries lack ") + name);
    }
}

// The library is one per process. It replaces its thread's GL context and works on no other, so it gets a thread of its
// own, which alone may touch these members. Once started it is never shut down.
struct Renderer {
#define PGFX_MEMBER(name) decltype(&::name) name = nullptr; // NOLINT(bugprone-macro-parentheses): it is a name.
    PGFX_EGL_FUNCTIONS(PGFX_MEMBER)
    PGFX_RENDERER_FUNCTIONS(PGFX_MEMBER)
#undef PGFX_MEMBER

    // With the library's own EGL support, it would end the program's display.
    virgl_renderer_callbacks callbacks{
        .version = 1,
        .write_fence = [](void* self, uint32_t fence) { static_cast<Renderer*>(self)->finished_fence = fence; },
        .create_gl_context =
            [](void* self, int, virgl_renderer_gl_ctx_param* wanted) {
                return static_cast<Renderer*>(self)->create_gl_context(*wanted);
            },
        .destroy_gl_context =
            [](void* self, void* context) {
                const auto& renderer = *static_cast<Renderer*>(self);
                renderer.eglDestroyContext(renderer.display, context);
            },
        .make_current =
            [](void* self, int, void* context) {
                const auto& renderer = *static_cast<Renderer*>(self);
                const bool done = renderer.eglMakeCurrent(renderer.display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
                return done ? 0 : -1;
            }};

    // Threads don't survive a fork, so a child can use neither its parent's renderer nor its parent's display.
    void start(bool forked) {
        void* library = load_library("libvirglrenderer.so.1");
        if (forked) {
            library = load_copy(library);
            let_glx_notice_the_fork();
        }
        void* egl = load_library("libEGL.so.1");
#define PGFX_LOAD(name) load_function(egl, #name, name);
        PGFX_EGL_FUNCTIONS(PGFX_LOAD)
#undef PGFX_LOAD
#define PGFX_LOAD(name) load_function(library, #name, name);
        PGFX_RENDERER_FUNCTIONS(PGFX_LOAD)
#undef PGFX_LOAD
        open_display(forked);
        get_gl_error = reinterpret_cast<unsigned (*)()>(eglGetProcAddress("glGetError"));
        virgl_set_debug_callback(hear);
        if (const int error = virgl_renderer_init(this, VIRGL_RENDERER_THREAD_SYNC, &callbacks); error != 0) {
            unavailable("no_driver", error == -EBUSY ? "something else in this process is using libvirglrenderer"
                                                     : "libvirglrenderer could not start on this OpenGL driver");
        }
    }

    // The surfaceless platform is Mesa's. Other drivers are reached as devices.
    void open_display(bool forked) {
        std::vector<std::pair<EGLenum, void*>> platforms = {{EGL_PLATFORM_SURFACELESS_MESA, nullptr}};
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        if (const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))) {
            query(devices.size(), devices.data(), &count);
        }
        for (EGLDeviceEXT device : std::span(devices.data(), count)) {
            platforms.emplace_back(EGL_PLATFORM_DEVICE_EXT, device);
        }
        // Mesa keeps a display for an empty list apart from that for none, which programs use and may terminate.
        const EGLAttrib empty[] = {EGL_NONE};
        for (const auto& [platform, native] : platforms) {
            display = eglGetPlatformDisplay(platform, native, forked ? nullptr : empty);
            if (forked && display != EGL_NO_DISPLAY && eglQueryString(display, EGL_VERSION) != nullptr) {
                unavailable("forked", "the EGL display was in use before this process was forked");
            }
            if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE && eglBindAPI(EGL_OPENGL_API) == EGL_TRUE) {
                return;
            }
        }
        unavailable("no_driver", "the local transport found no OpenGL driver that EGL can use without a window");
    }

    [[nodiscard]] EGLContext create_gl_context(const virgl_renderer_gl_ctx_param& wanted) const {
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, wanted.major_ver, EGL_CONTEXT_MINOR_VERSION,
                                     wanted.minor_ver, EGL_NONE};
        return eglCreateContext(display, EGL_NO_CONFIG_KHR, wanted.shared ? eglGetCurrentContext() : EGL_NO_CONTEXT,
                                attributes);
    }

    // The library doesn't ask whether the driver had the memory for a resource, and its first use would end the
    // context.
    bool driver_complained() const {
        constexpr int most_flags = 8; // A lost context has errors without end.
        int count = 0;
        while (count < most_flags && get_gl_error() != 0) {
            ++count;
        }
        return count != 0;
    }

    // Waits a little, since other devices need the thread too.
    bool has_finished(uint32_t fence) const {
        const int signal = virgl_renderer_get_poll_fd(); // Without one, this is a short sleep.
        if (static_cast<int32_t>(finished_fence - fence) < 0) {
            sdk::wait_until_ready(signal, POLLIN, Clock::now() + TimeLimit(1));
            virgl_renderer_poll();
        }
        return static_cast<int32_t>(finished_fence - fence) >= 0;
    }

    // Contexts and resources have the same names in every device.
    uint32_t take_name() {
        if (free_names.empty()) {
            free_names.reserve(std::bit_ceil(last_name + 1)); // Giving a name back must not fail.
            return ++last_name;
        }
        const uint32_t name = free_names.back();
        free_names.pop_back();
        return name;
    }

    const pid_t process = getpid();
    EGLDisplay display = EGL_NO_DISPLAY;
    unsigned (*get_gl_error)() = nullptr;
    uint32_t last_fence = 0;
    uint32_t finished_fence = 0;
    uint32_t last_name = 0;
    std::vector<uint32_t> free_names;
    sdk::DriverThread thread{"polygfx-vrend"};
};

Renderer& shared_renderer() {
    static std::mutex mutex;
    static Renderer* shared = nullptr;
    const std::lock_guard lock(mutex);
    if (shared == nullptr || shared->process != getpid()) {
        auto renderer = std::make_unique<Renderer>();
        renderer->thread.call([&] { renderer->start(shared != nullptr); });
        shared = renderer.release();
    }
    return *shared;
}

class Local final : public Transport {
public:
    explicit Local(TimeLimit limit) : renderer_(shared_renderer()), limit_(limit) {
        run([this] {
            context_ = renderer_.take_name();
            constexpr std::string_view client = "polygfx";
            if (renderer_.virgl_renderer_context_create(context_, client.size(), client.data()) != 0) {
                unavailable("no_driver", "libvirglrenderer could not make a context");
            }
        });
    }

    ~Local() override {
        run([this] {
            renderer_.virgl_renderer_context_destroy(context_);
            renderer_.free_names.push_back(context_);
        });
    }

    [[nodiscard]] const char* name() const override { return "local"; }
    [[nodiscard]] std::unique_ptr<Transport> open_sibling() const override { return open_local(limit_); }
    std::vector<std::string> take_messages() override { return std::exchange(messages_, {}); }

    Capabilities capabilities() override {
        Capabilities capabilities{};
        run([&] {
            uint32_t version = 0;
            uint32_t size = 0;
            renderer_.virgl_renderer_get_cap_set(2, &version, &size);
            std::vector<std::byte> bytes(std::max<size_t>(size, sizeof capabilities));
            renderer_.virgl_renderer_fill_caps(2, version, bytes.data());
            std::memcpy(&capabilities, bytes.data(), sizeof capabilities);
        });
        return capabilities;
    }

    HostResource create_resource(const ResourceDesc& desc) override {
        HostResource resource;
        run([&] {
            renderer_.driver_complained(); // Of something earlier.
            resource.id = renderer_.take_name();
            virgl_renderer_resource_create_args arguments{resource.id,     static_cast<uint32_t>(desc.target),
                                                          desc.format,     desc.bind,
                                                          desc.width,      desc.height,
                                                          desc.depth,      desc.layers,
                                                          desc.last_level, desc.samples};
            if (renderer_.virgl_renderer_resource_create(&arguments, nullptr, 0) != 0 ||
                renderer_.driver_complained() || !attach_backing(resource, desc.backing_bytes())) {
                release(resource);
                throw sdk::Error(PGFX_ERROR_OUT_OF_MEMORY, "out_of_memory", "libvirglrenderer refused a resource");
            }
            renderer_.virgl_renderer_ctx_attach_resource(static_cast<int>(context_), static_cast<int>(resource.id));
        });
        return resource;
    }

    void destroy_resource(const HostResource& resource) noexcept override {
        run([&] { release(resource); });
    }

    void submit(std::span<uint32_t> words, bool fenced) override {
        const Clock::time_point deadline = Clock::now() + limit_;
        uint32_t fence = 0;
        run([&] {
            listener = &messages_;
            const int error = renderer_.virgl_renderer_submit_cmd(words.data(), static_cast<int>(context_),
                                                                  static_cast<int>(words.size()));
            listener = nullptr;
            if (error != 0) {
                lose_device("context_killed", "the VirGL host refused a command or a shader");
            }
            if (fenced) {
                fence = ++renderer_.last_fence;
                renderer_.virgl_renderer_create_fence(static_cast<int>(fence), context_);
            }
        });
        while (fenced && !renderer_.thread.call([&] { return renderer_.has_finished(fence); })) {
            if (Clock::now() > deadline) {
                host_stalled(limit_);
            }
        }
    }

private:
    // The library loses track of the current GL context unless each piece of work starts from its own.
    template <class Work>
    void run(const Work& work) {
        renderer_.thread.call([&] {
            renderer_.virgl_renderer_force_ctx_0();
            work();
        });
    }

    // The library keeps the pointer to the list of parts until it is detached.
    bool attach_backing(HostResource& resource, size_t bytes) {
        if (bytes == 0) {
            return renderer_.virgl_renderer_resource_attach_iov(static_cast<int>(resource.id), &token_part_, 1) == 0;
        }
        void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) {
            return false;
        }
        resource.backing = {static_cast<std::byte*>(memory), bytes};
        auto* parts = new (std::nothrow) iovec{memory, bytes};
        return parts != nullptr &&
               renderer_.virgl_renderer_resource_attach_iov(static_cast<int>(resource.id), parts, 1) == 0;
    }

    void release(const HostResource& resource) const {
        iovec* parts = nullptr;
        int count = 0;
        renderer_.virgl_renderer_resource_detach_iov(static_cast<int>(resource.id), &parts, &count);
        if (!resource.backing.empty()) {
            delete parts;
            munmap(resource.backing.data(), resource.backing.size());
        }
        renderer_.virgl_renderer_resource_unref(resource.id);
        renderer_.free_names.push_back(resource.id);
    }

    Renderer& renderer_;
    TimeLimit limit_;
    uint32_t context_ = 0;
    std::array<std::byte, token_backing_bytes> token_{}; // All resources share it.
    iovec token_part_{token_.data(), token_.size()};
    std::vector<std::string> messages_;
};

} // namespace

std::unique_ptr<Transport> open_local(TimeLimit limit) {
    return std::make_unique<Local>(limit);
}

} // namespace pgfx::virgl
