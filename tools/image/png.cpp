#include "image/codecs.hpp"
#include "support/failure.hpp"

#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstring>

namespace pgfx::tools {
namespace {

// libpng's simplified reader applies a file's gamma, which would bend a normal map, so this uses the full interface.
class PngReader {
public:
    explicit PngReader(ByteSpan file)
        : rest_(file), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning)),
          info_(png_create_info_struct(png_)) {
        png_set_read_fn(png_, this, on_read);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Size measure() {
        if (info_ == nullptr) {
            throw std::bad_alloc();
        }
        guarded([&] { png_read_info(png_, info_); });
        return {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
    }

    Image read() {
        Image image(measure());
        guarded([&] { read_pixels(image); });
        return image;
    }

private:
    // libpng reports an error by a long jump, so `step` may hold nothing that has a destructor.
    template <typename Step>
    void guarded(const Step& step) {
        if (setjmp(png_jmpbuf(png_)) != 0) {
            fail("is a damaged PNG image ({})", cause_.data());
        }
        step();
    }

    void read_pixels(Image& image) {
        png_set_expand(png_);
        png_set_scale_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        for (int pass = 0; pass < passes; ++pass) {
            for (uint32_t y = 0; y < image.size.height; ++y) {
                png_read_row(png_, image.pixel(0, y), nullptr);
            }
        }
        png_read_end(png_, nullptr);
    }

    static void on_read(png_structp png, png_bytep destination, size_t size) {
        ByteSpan& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
        if (size > rest.size()) {
            png_error(png, "it is cut short");
        }
        std::memcpy(destination, rest.data(), size);
        rest = rest.subspan(size);
    }

    static void on_error(png_structp png, const char* message) {
        auto& cause = static_cast<PngReader*>(png_get_error_ptr(png))->cause_;
        std::snprintf(cause.data(), cause.size(), "%s", message);
        png_longjmp(png, 1);
    }

    static void on_warning(png_structp /*png*/, const char* /*message*/) {}

    ByteSpan rest_;
    std::array<char, 128> cause_ = {};
    png_structp png_;
    png_infop info_;
};

} // namespace

Size measure_png(ByteSpan file) {
    return PngReader(file).measure();
}

Image decode_png(ByteSpan file) {
    return PngReader(file).read();
}

ByteVector encode_png(const Image& image) {
    png_image header = {.version = PNG_IMAGE_VERSION,
                        .width = image.size.width,
                        .height = image.size.height,
                        .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
    ByteVector file(size);
    if (png_image_write_to_memory(&header, file.data(), &size, 0, image.bytes.data(), 0, nullptr) == 0) {
        fail("can't be encoded ({})", header.message);
    }
    file.resize(size);
    return file;
}

} // namespace pgfx::tools
