#include "image/codecs.hpp"
#include "support/failure.hpp"

#include <webp/decode.h>

namespace pgfx::tools {

Image decode_webp(ByteSpan file) {
    int width = 0;
    int height = 0;
    if (WebPGetInfo(file.data(), file.size(), &width, &height) == 0) {
        fail("is a damaged WebP image (its header is not valid)");
    }
    Image image({static_cast<uint32_t>(width), static_cast<uint32_t>(height)});
    if (WebPDecodeRGBAInto(file.data(), file.size(), image.bytes.data(), image.bytes.size(), 4 * width) == nullptr) {
        fail("is a damaged, cut or animated WebP image");
    }
    return image;
}

} // namespace pgfx::tools
