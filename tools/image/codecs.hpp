#pragma once

#include "image/image.hpp"

namespace pgfx::tools {

Size measure_jpeg(ByteSpan file);
Image decode_jpeg(ByteSpan file);

Size measure_webp(ByteSpan file);
Image decode_webp(ByteSpan file);

Size measure_png(ByteSpan file);
Image decode_png(ByteSpan file);
ByteVector encode_png(const Image& image);

} // namespace pgfx::tools
