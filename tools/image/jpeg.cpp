#include "image/codecs.hpp"
#include "support/failure.hpp"

#include <turbojpeg.h>

#include <memory>

namespace pgfx::tools {
namespace {

class JpegReader {
public:
    explicit JpegReader(ByteSpan file) : file_(file), decoder_(tjInitDecompress(), tjDestroy) {
        if (!decoder_) {
            throw std::bad_alloc();
        }
    }

    Size measure() const {
        int width = 0;
        int height = 0;
        int subsampling = 0;
        int colors = 0;
        check(tjDecompressHeader3(decoder_.get(), file_.data(), file_.size(), &width, &height, &subsampling, &colors));
        if (width == 0 || height == 0) {
            fail("is a damaged JPEG image (it has no pixels)");
        }
        return {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
    }

    Image read() const {
        Image image(measure());
        // To the library, a file that is cut short is only worth a warning.
        check(tjDecompress2(decoder_.get(), file_.data(), file_.size(), image.bytes.data(),
                            static_cast<int>(image.size.width), 0, static_cast<int>(image.size.height), TJPF_RGBA,
                            TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
        return image;
    }

private:
    void check(int result) const {
        if (result != 0) {
            fail("is a damaged JPEG image ({})", tjGetErrorStr2(decoder_.get()));
        }
    }

    ByteSpan file_;
    std::unique_ptr<void, decltype(&tjDestroy)> decoder_;
};

} // namespace

Size measure_jpeg(ByteSpan file) {
    return JpegReader(file).measure();
}

Image decode_jpeg(ByteSpan file) {
    return JpegReader(file).read();
}

} // namespace pgfx::tools
