#include "image/codecs.hpp"
#include "support/failure.hpp"

#include <webp/decode.h>

namespace pgfx::tools {

Size measure_webp(ByteSpan file) {
    int width = 0;
    int height = 0;
    if (WebPGetInfo(file.data(), file.size(), &width, &height) == 0) {
        fail("is a damaged WebP image (its header is not valid)");
    }
    return {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
}

Image decode_webp(ByteSpan file) {
    Image image(measure_webp(file));
    const auto row_bytes = static_cast<int>(4 * image.size.width);
    if (WebPDecodeRGBAInto(file.data(), file.size(), image.bytes.data(), image.bytes.size(), row_bytes) == nullptr) {
        fail("is a damaged, cut or animated WebP image");
    }
    return image;
}

} // namespace pgfx::tools
