// A window and its swapchain.
#pragma once

#include "scopes.hpp"

#include <polygfx/sdk/regions.hpp>

#include <memory>
#include <optional>

namespace pgfx::vulkan {

// A window that is gone fails as unavailable, with the reason surface_lost. The device is not harmed.
class Surface {
public:
    // Throws unsupported if the driver can't present to this window, so that the frontend stands in.
    // It adds one to the count for each swapchain that it makes.
    Surface(const Device& device, Queue& queue, Scopes& scopes, uint64_t& swapchain_count,
            const pgfx_surface_desc& desc);
    Surface(const Surface&) = delete;
    Surface& operator=(const Surface&) = delete;
    ~Surface();

    [[nodiscard]] pgfx_format format() const { return format_; }
    // Notes the size that the program wants, and gives that of the next image.
    sdk::Extent resize(sdk::Extent wanted);

    // Null if the window has no image to give. The next submit waits until the image is free.
    std::shared_ptr<Texture> acquire();
    // Before and after the submit of the frame that acquired an image.
    void release();
    void present();

private:
    struct Handle {
        Handle(const Instance& instance, const pgfx_surface_desc& desc);
        Handle(const Handle&) = delete;
        Handle& operator=(const Handle&) = delete;
        ~Handle() { instance.vk.vkDestroySurfaceKHR(instance.handle(), surface, nullptr); }

        const Instance& instance;
        VkSurfaceKHR surface = VK_NULL_HANDLE;
    };

    struct Image {
        std::shared_ptr<Texture> texture;
        OwnedSemaphore drawn; // One for each image: only acquiring it again shows that its present is over.
    };

    struct Acquisition {
        OwnedSemaphore ready;
        uint64_t serial = 0; // Of the submit that waits for it.
    };

    [[nodiscard]] VkSurfaceCapabilitiesKHR capabilities() const;
    [[nodiscard]] sdk::Extent next_size(const VkSurfaceCapabilitiesKHR& capabilities) const;
    void rebuild(const VkSurfaceCapabilitiesKHR& capabilities, sdk::Extent size);
    void drop_images();
    VkResult acquire_image();
    void note_result(VkResult result);

    const Device& device_;
    Queue& queue_;
    Scopes& scopes_;
    uint64_t& swapchain_count_;
    Handle handle_;
    pgfx_format format_;
    VkPresentModeKHR mode_;
    sdk::Extent wanted_;

    OwnedSwapchain swapchain_;
    sdk::Extent size_;
    bool is_stale_ = true;
    bool has_presented_ = false;
    bool was_born_suboptimal_ = false;
    std::vector<Image> images_;
    std::array<Acquisition, PGFX_MAX_FRAMES_IN_FLIGHT> acquisitions_;
    uint64_t acquired_count_ = 0;
    uint32_t current_ = 0;
};

} // namespace pgfx::vulkan
