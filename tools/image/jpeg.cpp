#include "image/codecs.hpp"
#include "support/failure.hpp"

#include <turbojpeg.h>

#include <memory>

namespace pgfx::tools {

Image decode_jpeg(ByteSpan file) {
    const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
    if (!decoder) {
        throw std::bad_alloc();
    }
    const auto check = [&](int result) {
        if (result != 0) {
            fail("is a damaged JPEG image ({})", tjGetErrorStr2(decoder.get()));
        }
    };
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int color_space = 0;
    check(tjDecompressHeader3(decoder.get(), file.data(), file.size(), &width, &height, &subsampling, &color_space));
    if (width == 0 || height == 0) {
        fail("is a damaged JPEG image (it has no pixels)");
    }
    Image image({static_cast<uint32_t>(width), static_cast<uint32_t>(height)});
    // To the library, a file that is cut short is only worth a warning.
    check(tjDecompress2(decoder.get(), file.data(), file.size(), image.bytes.data(), width, 0, height, TJPF_RGBA,
                        TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
    return image;
}

} // namespace pgfx::tools
