// Sampling BC1 to BC7.
#include "support/blocks.hpp"
#include "support/canvas.hpp"
#include "support/probe.hpp"

namespace conformance {
namespace {

constexpr int columns = 16; // Of blocks.

// BC6H and BC7 get a row of blocks for each mode.
std::vector<Block> random_blocks(pgfx_format format) {
    Random random(format);
    const char kind = info_of(format).name[2];
    const int rows = kind == '6' ? bc6h_mode_count : bc7_mode_count;
    std::vector<Block> blocks;
    for (int index = 0; index < columns * rows; ++index) {
        if (kind == '6') {
            blocks.push_back(random_bc6h_block(index / columns, format == PGFX_FORMAT_BC6H_FLOAT, random));
        } else {
            blocks.push_back(kind == '7' ? random_bc7_block(index / columns, random)
                                         : random_s3tc_block(format, random));
        }
    }
    return blocks;
}

Blob bytes_of(std::span<const Block> blocks) {
    Blob bytes;
    for (const Block& block : blocks) {
        bytes.insert(bytes.end(), block.bytes.begin(), block.bytes.end());
    }
    return bytes;
}

const Texel& texel_at(std::span<const Block> blocks, int blocks_across, int x, int y) {
    return blocks[y / 4 * blocks_across + x / 4].texels[y % 4 * 4 + x % 4];
}

// BC6H and BC7 decode exactly. The others are given in real numbers, and decoders work in 8 bits: one step goes to
// widening the ends, and one to mixing them.
Tolerance tolerance_of(pgfx_format format) {
    const pgfx_numeric numeric = info_of(format).numeric;
    const double decoding = numeric == PGFX_NUMERIC_SRGB ? 0.5 / 255 : 2e-7;
    return {.absolute =
                decoding + (info_of(format).name[2] >= '6' ? 0 : 2 / (numeric == PGFX_NUMERIC_SNORM ? 127.0 : 255.0))};
}

const auto compressed = formats_where([](const pgfx_format_info& info) { return info.block_side > 1; });
const char* const source_2d = "layout(binding = 0) uniform sampler2D source;";

TABLE(compressed, decodes, compressed, draws | PGFX_FEATURE_BC_TEXTURES) {
    const std::vector<Block> blocks = random_blocks(row);
    const auto height = static_cast<uint32_t>(blocks.size() / columns * 4);
    Canvas canvas(test, {.width = 4 * columns, .height = height, .format = PGFX_FORMAT_RGBA32_FLOAT});
    const pgfx::Texture texture =
        test.device.create_texture({.width = 4 * columns, .height = height, .format = row}, bytes_of(blocks));
    canvas.fill(cover("result = texture(source, color.xy);", source_2d),
                {{.texture = texture, .sampler = test.device.create_sampler(nearest)}});
    Image seen = canvas.read();
    if (info_of(row).numeric == PGFX_NUMERIC_SRGB) {
        for (Texel& texel : seen.texels) {
            texel = {linear_to_srgb(texel[0]), linear_to_srgb(texel[1]), linear_to_srgb(texel[2]), texel[3]};
        }
    }
    test.expect_image(
        seen, [&](int x, int y) { return texel_at(blocks, columns, x, y); }, "the texels", tolerance_of(row));
}

const auto with_twins =
    formats_where([](const pgfx_format_info& info) { return info.block_side > 1 && info.srgb_twin != 0; });

// The source's level 1 has 3 by 3 blocks in each layer, and the twin has 4 by 3.
TABLE(compressed, a_copy_to_the_twin_keeps_the_blocks, with_twins, PGFX_FEATURE_BC_TEXTURES) {
    const size_t block = info_of(row).block_bytes;
    const Blob data = Random().bytes(27 * block);
    const pgfx::Texture source =
        test.device.create_texture({.width = 20, .height = 20, .layers = 3, .levels = 2, .format = row});
    const pgfx::Texture twin =
        test.device.create_texture({.width = 14, .height = 10, .layers = 2, .format = info_of(row).srgb_twin});
    source.write(data, {.level = 1});
    test.frame([&](pgfx::Frame& frame) { frame.copy_texture({source, {4, 4, 1, 6, 6, 2, 1}, twin, 8, 4, 0}); });
    Blob expected(24 * block);
    for (size_t layer = 0; layer < 2; ++layer) {
        for (size_t y = 1; y < 3; ++y) {
            std::copy_n(&data[(9 * (layer + 1) + 3 * y + 1) * block], 2 * block,
                        &expected[(12 * layer + 4 * y + 2) * block]);
        }
    }
    test.expect_bytes(twin.read(), expected, "the twin");
}

CASE(compressed, filters_across_blocks_in_a_partial_level_of_an_array, draws | PGFX_FEATURE_BC_TEXTURES) {
    const std::vector<Block> all = random_blocks(PGFX_FORMAT_BC7_UNORM);
    const std::span blocks(&all[6 * columns], 4);
    const pgfx::Texture texture = test.device.create_texture(
        {.width = 12, .height = 12, .layers = 2, .levels = 2, .format = PGFX_FORMAT_BC7_UNORM});
    const Inputs corners = make_inputs(36, [](int index) { return Input{{index % 6, index / 6}}; });
    const Probe probe{"layout(binding = 0) uniform sampler2DArray source;",
                      "return textureLod(source, vec3((a.xy + 1.0) / 6.0, 1), 1.0);"};
    const pgfx::Sampler sampler = test.device.create_sampler();
    for (const size_t first : {0, 2}) { // The second round rewrites half of what the first has sampled.
        texture.write(bytes_of(std::span(&all[0], 4)), {.z = 1, .level = 1});
        texture.write(bytes_of(blocks.subspan(first)), {.y = static_cast<uint32_t>(2 * first), .z = 1, .level = 1});
        expect_results(test, probe, {{.texture = texture, .sampler = sampler}}, corners,
                       [&](const Input& input) {
                           Texel sum;
                           for (int corner = 0; corner < 4; ++corner) {
                               const int x = (static_cast<int>(input.a[0]) + corner % 2) % 6;
                               const int y = (static_cast<int>(input.a[1]) + corner / 2) % 6;
                               sum = sum + texel_at(first != 0 && y < 4 ? std::span(all) : blocks, 2, x, y) * 0.25;
                           }
                           return sum;
                       },
                       {.absolute = 2 / 255.0});
    }
}

} // namespace
} // namespace conformance
