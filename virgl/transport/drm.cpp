// A virtio GPU, through the guest's kernel.
#include "virgl/transport/transport.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <virtgpu_drm.h>
#include <xf86drm.h>

namespace pgfx::virgl {
namespace {

constexpr int first_render_node = 128;
constexpr int render_nodes = 64;

template <class Pointer>
uint64_t address(Pointer* pointer) {
    return reinterpret_cast<uintptr_t>(pointer);
}

sdk::Descriptor open_node(const std::string& path) {
    return sdk::Descriptor(open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
}

// A driver's own ioctls mean other things to other drivers, so the name comes first.
bool offers_virgl(const sdk::Descriptor& node) {
    const std::unique_ptr<drmVersion, decltype(&drmFreeVersion)> version(drmGetVersion(node.get()), drmFreeVersion);
    if (!version || std::string_view(version->name) != "virtio_gpu") {
        return false;
    }
    int has_3d = 0;
    drm_virtgpu_getparam request{VIRTGPU_PARAM_3D_FEATURES, address(&has_3d)};
    return drmIoctl(node.get(), DRM_IOCTL_VIRTGPU_GETPARAM, &request) == 0 && has_3d != 0;
}

class Drm final : public Transport {
public:
    Drm(const std::string& path, TimeLimit limit) : path_(path), node_(open_node(path)), limit_(limit) {
        if (!node_) {
            unavailable("no_device", "can't open " + path + ": " + sdk::errno_text());
        }
        if (!offers_virgl(node_)) {
            unavailable("no_device", path + " is not a virtio GPU with 3D");
        }
    }

    [[nodiscard]] const char* name() const override { return "drm"; }
    [[nodiscard]] std::unique_ptr<Transport> open_sibling() const override { return open_drm(path_, limit_); }
    [[nodiscard]] int drm_node() const override { return node_.get(); }

    Capabilities capabilities() override {
        Capabilities capabilities{};
        drm_virtgpu_get_caps request{.cap_set_id = 2, .addr = address(&capabilities), .size = sizeof capabilities};
        const Clock::time_point deadline = Clock::now() + limit_;
        while (drmIoctl(node_.get(), DRM_IOCTL_VIRTGPU_GET_CAPS, &request) != 0) {
            if (errno != EBUSY) { // It may have 3D only for other protocols, such as gfxstream.
                unavailable("host_too_old", "the virtio GPU has no VirGL capability set 2: " + sdk::errno_text());
            }
            if (Clock::now() > deadline) { // The kernel gives up after five seconds each time.
                host_stalled(limit_);
            }
        }
        return capabilities;
    }

    HostResource create_resource(const ResourceDesc& desc) override {
        // The kernel lets a resource be a framebuffer only if its memory could hold the picture.
        const bool shown = (desc.bind & bind::scanout) != 0;
        drm_virtgpu_resource_create request{.target = static_cast<uint32_t>(desc.target),
                                            .format = desc.format,
                                            .bind = desc.bind,
                                            .width = desc.width,
                                            .height = desc.height,
                                            .depth = desc.depth,
                                            .array_size = desc.layers,
                                            .last_level = desc.last_level,
                                            .nr_samples = desc.samples,
                                            .size = shown ? desc.width * desc.height * 4 : desc.backing_bytes()};
        control(DRM_IOCTL_VIRTGPU_RESOURCE_CREATE, request, "make a resource");
        HostResource resource{request.res_handle, request.bo_handle};
        if (desc.backing_bytes() != 0) {
            map_backing(resource, desc.backing_bytes());
        }
        return resource;
    }

    void destroy_resource(const HostResource& resource) noexcept override {
        if (!resource.backing.empty()) {
            munmap(resource.backing.data(), resource.backing.size());
        }
        drmCloseBufferHandle(node_.get(), resource.kernel_handle);
    }

    void submit(std::span<uint32_t> words, bool fenced) override {
        drm_virtgpu_execbuffer request{.flags = fenced ? VIRTGPU_EXECBUF_FENCE_FD_OUT : 0U,
                                       .size = static_cast<uint32_t>(words.size_bytes()),
                                       .command = address(words.data()),
                                       .fence_fd = -1};
        control(DRM_IOCTL_VIRTGPU_EXECBUFFER, request, "take commands");
        if (fenced && !sdk::wait_until_ready(sdk::Descriptor(request.fence_fd).get(), POLLIN, Clock::now() + limit_)) {
            host_stalled(limit_);
        }
    }

private:
    template <class Request>
    void control(unsigned long code, Request& request, const char* purpose) const {
        if (drmIoctl(node_.get(), code, &request) == 0) {
            return;
        }
        if (errno == ENOMEM || errno == ENOSPC) {
            throw std::bad_alloc();
        }
        lose_device("host_gone", std::string("the virtio GPU would not ") + purpose + ": " + sdk::errno_text());
    }

    void map_backing(HostResource& resource, size_t bytes) {
        drm_virtgpu_map request{.handle = resource.kernel_handle};
        void* memory = MAP_FAILED;
        if (drmIoctl(node_.get(), DRM_IOCTL_VIRTGPU_MAP, &request) == 0) {
            const auto offset = static_cast<off_t>(request.offset);
            memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, node_.get(), offset);
        }
        if (memory == MAP_FAILED) {
            destroy_resource(resource);
            throw std::bad_alloc();
        }
        resource.backing = {static_cast<std::byte*>(memory), bytes};
    }

    std::string path_;
    sdk::Descriptor node_; // The kernel gives each open file a context.
    TimeLimit limit_;
};

} // namespace

std::vector<std::string> find_drm_nodes() {
    std::vector<std::string> paths;
    for (int minor = first_render_node; minor < first_render_node + render_nodes; ++minor) {
        std::string path = "/dev/dri/renderD" + std::to_string(minor);
        if (const sdk::Descriptor node = open_node(path); node && offers_virgl(node)) {
            paths.push_back(std::move(path));
        }
    }
    return paths;
}

std::unique_ptr<Transport> open_drm(const std::string& node_path, TimeLimit limit) {
    return std::make_unique<Drm>(node_path, limit);
}

} // namespace pgfx::virgl
