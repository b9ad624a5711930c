#include "image/image.hpp"

#include "image/codecs.hpp"
#include "support/failure.hpp"

namespace pgfx::tools {

Image::Image(Size size) : size(size) {
    if (size.width > largest_image_side || size.height > largest_image_side) {
        fail("is {}x{} pixels, and the most is {} a side", size.width, size.height, largest_image_side);
    }
    bytes.resize(size.area() * 4);
}

Image decode_image(ByteSpan file) {
    if (as_text(file).starts_with("\x89PNG")) {
        return decode_png(file);
    }
    if (as_text(file).starts_with("\xFF\xD8")) {
        return decode_jpeg(file);
    }
    fail("is {}", file.empty() ? "empty" : "neither a PNG nor a JPEG image");
}

Image load_image(const std::string& path) {
    return concerning(path, [&] { return decode_image(read_file(path)); });
}

void save_png(const std::string& path, const Image& image) {
    concerning(path, [&] { write_file(path, encode_png(image)); });
}

} // namespace pgfx::tools
