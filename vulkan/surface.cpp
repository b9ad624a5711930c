#include "surface.hpp"

#include "formats.hpp"

#include <polygfx/sdk/error.hpp>

#include <algorithm>

// All that Vulkan's platform headers need of the window systems', so that none of those has to be installed.
using Display = struct XlibDisplay;
using Window = unsigned long;
using VisualID = unsigned long;
struct xcb_connection_t;
using xcb_window_t = uint32_t;
using xcb_visualid_t = uint32_t;
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

namespace pgfx::vulkan {
namespace {

constexpr VkImageUsageFlags image_usage =
    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
// The stages that may touch an image. They wait for its semaphore, and its first barrier in a frame chains to that
// wait.
constexpr VkPipelineStageFlags2 image_stages = color_attachment.stages | copy_write.stages;
constexpr uint64_t longest_acquire_ns = 1'000'000'000;

[[noreturn]] void unsupported(const std::string& message) {
    throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "unsupported_window", message);
}

void check_surface(VkResult result, const char* call) {
    if (result < VK_SUCCESS && !is_out_of_memory(result) && result != VK_ERROR_DEVICE_LOST) {
        const char* cause = result == VK_ERROR_NATIVE_WINDOW_IN_USE_KHR ? "is in use" : "is gone";
        throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "surface_lost",
                         std::string("the window ") + cause + ": " + call + " failed with " + result_name(result));
    }
    check(result, call);
}

template <class Info>
VkSurfaceKHR make_surface(const Instance& instance, const char* name, const Info& info) {
    using Create = VkResult (*)(VkInstance, const Info*, const VkAllocationCallbacks*, VkSurfaceKHR*);
    const auto function = reinterpret_cast<Create>(vkGetInstanceProcAddr(instance.handle(), name));
    if (function == nullptr) {
        unsupported(std::string("the Vulkan instance has no ") + name);
    }
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    check_surface(function(instance.handle(), &info, nullptr, &surface), name);
    return surface;
}

pgfx_format choose_format(const Device& device, VkSurfaceKHR surface, bool srgb) {
    const InstanceTable& vk = device.instance.vk;
    VkBool32 presents = VK_FALSE;
    check_surface(
        vk.vkGetPhysicalDeviceSurfaceSupportKHR(device.adapter.handle, device.adapter.queue_family, surface, &presents),
        "vkGetPhysicalDeviceSurfaceSupportKHR");
    if (!presents) {
        unsupported(std::string(device.adapter.info.name) + " can't present to this window");
    }
    const auto offered =
        enumerate<VkSurfaceFormatKHR>(vk.vkGetPhysicalDeviceSurfaceFormatsKHR, device.adapter.handle, surface);
    for (const pgfx_format plain : {PGFX_FORMAT_BGRA8_UNORM, PGFX_FORMAT_RGBA8_UNORM}) {
        const pgfx_format format = srgb ? pgfx_describe_format(plain)->srgb_twin : plain;
        for (const VkSurfaceFormatKHR& offer : offered) {
            if (offer.format == to_vulkan(format) && offer.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) {
                return format;
            }
        }
    }
    unsupported("the Vulkan driver offers this window no format of 8 bits a channel");
}

// A mode that is missing gives way to the next more patient one. FIFO is always there.
VkPresentModeKHR choose_mode(const Device& device, VkSurfaceKHR surface, pgfx_present_mode wanted) {
    const auto offered = enumerate<VkPresentModeKHR>(device.instance.vk.vkGetPhysicalDeviceSurfacePresentModesKHR,
                                                     device.adapter.handle, surface);
    const auto has = [&](VkPresentModeKHR mode) { return std::ranges::find(offered, mode) != offered.end(); };
    if (wanted == PGFX_PRESENT_IMMEDIATE && has(VK_PRESENT_MODE_IMMEDIATE_KHR)) {
        return VK_PRESENT_MODE_IMMEDIATE_KHR;
    }
    return wanted != PGFX_PRESENT_FIFO && has(VK_PRESENT_MODE_MAILBOX_KHR) ? VK_PRESENT_MODE_MAILBOX_KHR
                                                                           : VK_PRESENT_MODE_FIFO_KHR;
}

} // namespace

Surface::Handle::Handle(const Instance& instance, const pgfx_surface_desc& desc) : instance(instance) {
    switch (desc.system) {
    case PGFX_WINDOW_XLIB:
        surface = make_surface(instance, "vkCreateXlibSurfaceKHR",
                               VkXlibSurfaceCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
                                                          .dpy = static_cast<Display*>(desc.display),
                                                          .window = desc.window});
        break;
    case PGFX_WINDOW_XCB:
        surface = make_surface(instance, "vkCreateXcbSurfaceKHR",
                               VkXcbSurfaceCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                                                         .connection = static_cast<xcb_connection_t*>(desc.display),
                                                         .window = static_cast<xcb_window_t>(desc.window)});
        break;
    case PGFX_WINDOW_WAYLAND:
        surface = make_surface(
            instance, "vkCreateWaylandSurfaceKHR",
            VkWaylandSurfaceCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
                                          .display = static_cast<wl_display*>(desc.display),
                                          // NOLINTNEXTLINE(performance-no-int-to-ptr): so the descriptor holds it.
                                          .surface = reinterpret_cast<wl_surface*>(desc.window)});
        break;
    default:
        unsupported("the Vulkan backend presents only to X11 and Wayland");
    }
}

Surface::Surface(const Device& device, Queue& queue, Scopes& scopes, uint64_t& swapchain_count,
                 const pgfx_surface_desc& desc)
    : device_(device), queue_(queue), scopes_(scopes), swapchain_count_(swapchain_count),
      handle_(device.instance, desc), format_(choose_format(device, handle_.surface, desc.srgb != 0)),
      mode_(choose_mode(device, handle_.surface, desc.present_mode)), wanted_{desc.width, desc.height} {
    if ((capabilities().supportedUsageFlags & image_usage) != image_usage) {
        unsupported("the Vulkan driver can't copy to and from this window's images");
    }
    for (Acquisition& acquisition : acquisitions_) {
        acquisition.ready = create(device, VkSemaphoreCreateInfo{});
    }
}

Surface::~Surface() {
    drop_images();
}

sdk::Extent Surface::resize(sdk::Extent wanted) {
    wanted_ = wanted;
    return next_size(capabilities());
}

std::shared_ptr<Texture> Surface::acquire() {
    // The window may change again between the question and the acquire, so there is a second try.
    for (int attempt = 0; attempt < 2; ++attempt) {
        const VkSurfaceCapabilitiesKHR now = capabilities();
        const sdk::Extent size = next_size(now);
        if (size.width == 0) {
            break;
        }
        if (is_stale_ || size != size_) {
            rebuild(now, size);
        }
        const VkResult result = acquire_image();
        if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
            return images_[current_].texture;
        }
        if (result != VK_ERROR_OUT_OF_DATE_KHR) {
            check_surface(result, "vkAcquireNextImageKHR");
            break;
        }
    }
    return nullptr;
}

void Surface::release() {
    scopes_.use(*images_[current_].texture, whole_image, {image_stages, 0, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR});
    scopes_.open();
    queue_.signal_on_submit(images_[current_].drawn);
}

void Surface::present() {
    const VkResult result = queue_.present(swapchain_, current_, images_[current_].drawn);
    if (result == VK_ERROR_DEVICE_LOST) {
        fail(result, "vkQueuePresentKHR");
    }
    // A failure here must not fail the frame. If the window is gone, the next acquire finds that out.
    note_result(result);
    has_presented_ = true;
}

// A swapchain that is suboptimal from the start, as on a rotated screen, would be so again. Remaking it would stall
// every frame.
void Surface::note_result(VkResult result) {
    const bool is_suboptimal = result == VK_SUBOPTIMAL_KHR;
    was_born_suboptimal_ = was_born_suboptimal_ || (is_suboptimal && !has_presented_);
    is_stale_ = is_stale_ || result < VK_SUCCESS || (is_suboptimal && !was_born_suboptimal_);
}

VkSurfaceCapabilitiesKHR Surface::capabilities() const {
    VkSurfaceCapabilitiesKHR capabilities{};
    check_surface(device_.instance.vk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.adapter.handle, handle_.surface,
                                                                                &capabilities),
                  "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
    return capabilities;
}

sdk::Extent Surface::next_size(const VkSurfaceCapabilitiesKHR& capabilities) const {
    sdk::Extent size{capabilities.currentExtent.width, capabilities.currentExtent.height};
    if (size.width == UINT32_MAX) { // The window takes the size of its images.
        size = wanted_;
    }
    const VkExtent2D least = capabilities.minImageExtent;
    const VkExtent2D most = capabilities.maxImageExtent;
    if (size.width == 0 || size.height == 0 || most.width == 0 || most.height == 0) {
        return {0, 0};
    }
    return {std::min(std::max(size.width, least.width), most.width),
            std::min(std::max(size.height, least.height), most.height)};
}

void Surface::rebuild(const VkSurfaceCapabilitiesKHR& capabilities, sdk::Extent size) {
    is_stale_ = true;
    drop_images();
    const OwnedSwapchain old = std::exchange(swapchain_, {});
    const uint32_t most_images = capabilities.maxImageCount != 0 ? capabilities.maxImageCount : UINT32_MAX;
    // The lowest bits are the identity and opaque, which are what we want if they are there.
    const auto lowest_bit = [](VkFlags flags) { return flags & (0U - flags); };
    const VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = handle_.surface,
        .minImageCount = std::min(std::max(capabilities.minImageCount, 3U), most_images),
        .imageFormat = to_vulkan(format_),
        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        .imageExtent = {size.width, size.height},
        .imageArrayLayers = 1,
        .imageUsage = image_usage,
        .preTransform = static_cast<VkSurfaceTransformFlagBitsKHR>(lowest_bit(capabilities.supportedTransforms)),
        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(lowest_bit(capabilities.supportedCompositeAlpha)),
        .presentMode = mode_,
        .clipped = VK_FALSE, // A program may read the image back.
        .oldSwapchain = old};
    VkSwapchainKHR swapchain = VK_NULL_HANDLE;
    check_surface(device_.vk.vkCreateSwapchainKHR(device_.handle, &info, nullptr, &swapchain), "vkCreateSwapchainKHR");
    swapchain_ = OwnedSwapchain(device_, swapchain);
    ++swapchain_count_;

    const pgfx_texture_desc desc{
        size.width, size.height, 1, 1, 1, 1, PGFX_DIMENSION_2D, format_, PGFX_TEXTURE_ATTACHMENT};
    for (VkImage image : enumerate<VkImage>(device_.vk.vkGetSwapchainImagesKHR, device_.handle, swapchain)) {
        images_.push_back({std::make_shared<Texture>(device_, image, desc), create(device_, VkSemaphoreCreateInfo{})});
        scopes_.use(*images_.back().texture, whole_image, {image_stages});
        scopes_.open();
    }
    check_surface(images_.empty() ? VK_ERROR_SURFACE_LOST_KHR : VK_SUCCESS, "vkGetSwapchainImagesKHR");
    size_ = size;
    is_stale_ = false;
    has_presented_ = false;
    was_born_suboptimal_ = false;
}

// The frontend may still hold names for the textures, but no frame that is yet to run uses them.
void Surface::drop_images() {
    if (!images_.empty()) {
        queue_.wait_idle();
    }
    for (const Image& image : images_) {
        image.texture->drop_views();
    }
    images_.clear();
}

VkResult Surface::acquire_image() {
    Acquisition& acquisition = acquisitions_[acquired_count_ % acquisitions_.size()];
    queue_.finish(acquisition.serial);
    const VkResult result = device_.vk.vkAcquireNextImageKHR(device_.handle, swapchain_, longest_acquire_ns,
                                                             acquisition.ready, VK_NULL_HANDLE, &current_);
    note_result(result);
    if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
        queue_.wait_on_submit(acquisition.ready, image_stages);
        acquisition.serial = queue_.open_serial();
        ++acquired_count_;
    }
    return result;
}

} // namespace pgfx::vulkan
