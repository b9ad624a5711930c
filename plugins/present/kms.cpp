// A whole screen with no window system, by flipping between two dumb buffers.
#include "module.hpp"

#include <polygfx/sdk/kms.hpp>

#include <array>
#include <fcntl.h>

namespace pgfx::present {
namespace {

constexpr int most_cards = 16;
constexpr std::chrono::seconds longest_flip{1};

struct Card {
    sdk::Descriptor node;
    std::string path;
    sdk::KmsOutput output;
};

Card find_card(const pgfx_surface_desc& desc) {
    std::string refusal;
    for (int number = 0; number < most_cards; ++number) {
        const std::string path = "/dev/dri/card" + std::to_string(number);
        sdk::Descriptor node(::open(path.c_str(), O_RDWR | O_CLOEXEC));
        if (!node) {
            refusal = errno != ENOENT ? " (" + with_errno(path) + ")" : refusal;
        } else if (const auto output = sdk::find_kms_output(node.get(), desc.window)) {
            return {std::move(node), path, *output};
        }
    }
    const std::string connector = desc.window != 0 ? " on connector " + std::to_string(desc.window) : "";
    unavailable("no_display", "no card in /dev/dri has a screen" + connector + refusal);
}

// The kernel frees the buffer and its framebuffer when the card is closed.
class DumbBuffer {
public:
    explicit DumbBuffer(const sdk::KmsScreen& screen) {
        const int card = screen.card();
        drm_mode_create_dumb dumb{.height = screen.mode().vdisplay, .width = screen.mode().hdisplay, .bpp = 32};
        const bool created = drmIoctl(card, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) == 0;
        drm_mode_map_dumb map{.handle = dumb.handle};
        if (!created || drmIoctl(card, DRM_IOCTL_MODE_MAP_DUMB, &map) != 0 ||
            drmModeAddFB(card, dumb.width, dumb.height, 24, dumb.bpp, dumb.pitch, dumb.handle, &framebuffer_) != 0) {
            unavailable("no_display", with_errno("the card can't make a buffer to scan out"));
        }
        image_ = {memory_.emplace(card, dumb.size, map.offset).address(), dumb.pitch};
    }

    [[nodiscard]] uint32_t framebuffer() const { return framebuffer_; }
    [[nodiscard]] pgfx_present_image image() const { return image_; }

private:
    uint32_t framebuffer_ = 0;
    std::optional<Mapping> memory_;
    pgfx_present_image image_{};
};

class KmsPresenter {
public:
    explicit KmsPresenter(const pgfx_surface_desc& desc) : KmsPresenter(find_card(desc)) {}

    [[nodiscard]] sdk::Extent window_size(sdk::Extent /*wanted*/) const {
        return {screen_.mode().hdisplay, screen_.mode().vdisplay};
    }

    // The other buffer is on the screen until the last flip is done, so every present mode is FIFO.
    std::optional<pgfx_present_image> acquire(sdk::Extent /*size*/) {
        return screen_.finish_flip(longest_flip) ? std::optional(buffers_[back_].image()) : std::nullopt;
    }

    void present() {
        if (const int error = screen_.show(buffers_[back_].framebuffer()); error != 0) {
            surface_lost("the screen would not take a picture: " + sdk::errno_text(error));
        }
        back_ = 1 - back_;
    }

    static float refresh_rate(const pgfx_surface_desc& desc) { return find_card(desc).output.refresh_rate(); }

private:
    explicit KmsPresenter(Card card)
        : screen_(std::move(card.node), card.path, card.output), buffers_{DumbBuffer(screen_), DumbBuffer(screen_)} {}

    sdk::KmsScreen screen_;
    std::array<DumbBuffer, 2> buffers_;
    size_t back_ = 0;
};

} // namespace
} // namespace pgfx::present

const pgfx_present* pgfx_present_entry(const pgfx_host* host) {
    return pgfx::present::Module<pgfx::present::KmsPresenter>::entry(host);
}
