#pragma once

#include "image/image.hpp"

namespace pgfx::tools {

Image decode_jpeg(ByteSpan file);
Image decode_png(ByteSpan file);
Image decode_webp(ByteSpan file);
ByteVector encode_png(const Image& image);

} // namespace pgfx::tools
