// Codecs, storage, compressed blocks, mipmaps, and the operations that take integer coordinates.
#include "texture/block_compression.hpp"
#include "texture_support.hpp"

#include <cmath>
#include <cstring>

namespace pgfx::software::test {
namespace {

constexpr pgfx_sampler_desc unused_sampler = {PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST,
                                              PGFX_ADDRESS_CLAMP,  PGFX_ADDRESS_CLAMP,  PGFX_ADDRESS_CLAMP};

std::vector<pgfx_format> plain_formats() {
    std::vector<pgfx_format> formats;
    for (uint32_t number = 1; number <= PGFX_FORMAT_D32_FLOAT; ++number) {
        formats.push_back(static_cast<pgfx_format>(number));
    }
    return formats;
}

std::vector<Column> random_columns(size_t columns, size_t rows, const std::function<uint32_t(std::mt19937&)>& make) {
    std::mt19937 random(11);
    std::vector<Column> result(columns, Column(rows));
    for (Column& column : result) {
        std::ranges::generate(column, [&] { return make(random); });
    }
    return result;
}

std::array<uint32_t, 4> row_of(const std::vector<Column>& columns, size_t index, size_t first = 0) {
    return {columns[first][index], columns[first + 1][index], columns[first + 2][index], columns[first + 3][index]};
}

Color decode_words(pgfx_format format, const std::array<uint32_t, 4>& words) {
    return reference_decode(format, reinterpret_cast<const std::byte*>(words.data()));
}

bool same(double a, double b) {
    return a == b || std::abs(a - b) <= std::abs(b) * 0x1p-23 || (std::isnan(a) && std::isnan(b));
}

bool holds(pgfx_format format, const std::array<uint32_t, 4>& channels, const Color& expected) {
    return std::ranges::equal(channels, expected,
                              [&](uint32_t bits, double value) { return same(channel_value(format, bits), value); });
}

void append(Values& values, const std::array<jit::Value, 4>& more) {
    for (const jit::Value& value : more) {
        values.push_back(value.empty() ? more[0].builder().constant(jit::i32, 0) : value);
    }
}

ViewMaker view_of(const RandomTexture& texture, pgfx_texture_view view) {
    return [&texture, view](ImageLibrary& library) { return library.make_view(texture.texture, view); };
}

/// Fields, as a value and a width, from the lowest bit up.
std::array<std::byte, 16> pack_block(const std::vector<std::pair<uint64_t, int>>& fields) {
    std::array<std::byte, 16> block{};
    int at = 0;
    for (const auto& [value, width] : fields) {
        for (int bit = 0; bit < width; ++bit, ++at) {
            block.at(at / 8) |= std::byte((value >> bit) & 1) << at % 8;
        }
    }
    return block;
}

} // namespace

BOOST_AUTO_TEST_SUITE(texture)

BOOST_AUTO_TEST_CASE(every_format_decodes_as_specified_and_encodes_back) {
    const std::vector<Column> words = random_columns(4, 2048, [](std::mt19937& random) { return random(); });
    for (const pgfx_format format : plain_formats()) {
        const std::vector<Column> results = run_everywhere(words, [&](const Values& x, jit::Value) {
            const Channels channels = decode_texel(format, {x[0], x[1], x[2], x[3]});
            Values outputs(channels.begin(), channels.end());
            append(outputs, encode_texel(format, channels));
            return outputs;
        });
        size_t wrong = 0;
        for (size_t index = 0; index < words[0].size(); ++index) {
            const Color expected = decode_words(format, row_of(words, index));
            wrong += !holds(format, row_of(results, index), expected) ||
                     !std::ranges::equal(decode_words(format, row_of(results, index, 4)), expected, same);
        }
        BOOST_TEST(wrong == 0U, pgfx_describe_format(format)->name << " has " << wrong << " wrong texels");
    }
}

BOOST_AUTO_TEST_CASE(a_clear_encodes_as_a_draw_does) {
    const std::vector<Column> colors = random_columns(4, 1024, [](std::mt19937& random) -> uint32_t {
        const std::array<uint32_t, 4> choices = {bits_of(std::uniform_real_distribution(-1.1F, 1.1F)(random)),
                                                 static_cast<uint32_t>(random()), 0x7FC00000, 0x7F800000};
        const uint32_t bits = choices[random() % 16 == 0 ? 2 + random() % 2 : random() % 2];
        return std::isnan(float_of(bits)) ? 0x7FC00000 : bits;
    });
    for (const pgfx_format format : plain_formats()) {
        const auto kernel = [&](const Values& x, jit::Value) {
            Values outputs;
            append(outputs, encode_texel(format, {x[0], x[1], x[2], x[3]}));
            return outputs;
        };
        const std::vector<Column> results = CompiledKernel(best_isa(), 4, kernel).run(colors);
        size_t wrong = 0;
        for (size_t index = 0; index < colors[0].size(); ++index) {
            wrong += encode_clear_color(format, std::bit_cast<pgfx_clear_color>(row_of(colors, index))) !=
                     row_of(results, index);
        }
        BOOST_TEST(wrong == 0U, pgfx_describe_format(format)->name << " has " << wrong << " wrong texels");
    }
}

BOOST_AUTO_TEST_CASE(encoding_rounds_and_clamps) {
    BOOST_TEST(encode_clear_color(PGFX_FORMAT_BGRA8_UNORM, {{0.2F, 2, -1, NAN}})[0] == 0x0033FF00U);
    BOOST_TEST(encode_clear_color(PGFX_FORMAT_RGBA8_SNORM, {{-2, 0.25F, 1, NAN}})[0] == 0x007F2081U);
    BOOST_TEST(encode_clear_color(PGFX_FORMAT_RG16_FLOAT, {{-1e6F, 0x1p-24F}})[0] == 0x0001FC00U);
    BOOST_TEST(encode_clear_color(PGFX_FORMAT_RG11B10_UFLOAT, {{1e9F, -1, 1}})[0] == 0x780007BFU);
    BOOST_TEST(encode_clear_color(PGFX_FORMAT_RG8_SINT, {.i32 = {-500, 500}})[0] == 0x7F80U);
    BOOST_TEST(channel_bits(PGFX_FORMAT_BGRA8_UNORM, 0x9)[0] == 0xFFFF0000U);
    double worst = 0;
    for (int step = 0; step <= 20000; ++step) {
        const float x = step / 20000.0F;
        const double exact = 255 * (x <= 0.0031308 ? 12.92 * x : 1.055 * std::pow(x, 1 / 2.4) - 0.055);
        worst = std::max(worst, std::abs(encode_clear_color(PGFX_FORMAT_RGBA8_SRGB, {{x}})[0] - exact));
    }
    BOOST_TEST(worst <= 0.51);
}

BOOST_AUTO_TEST_CASE(compressed_blocks_decode_as_specified) {
    struct Block {
        pgfx_format format;
        std::vector<std::pair<uint64_t, int>> fields;
        uint32_t texel;
        Color expected;
    };
    const std::vector<Block> blocks = {
        {PGFX_FORMAT_BC1_UNORM, {{0xF800, 16}, {0x001F, 16}, {0b1000, 4}}, 1, {2.0 / 3, 0, 1.0 / 3, 1}},
        {PGFX_FORMAT_BC1_UNORM, {{0x001F, 16}, {0xF800, 16}, {3, 2}}, 0, {0, 0, 0, 0}},
        {PGFX_FORMAT_BC2_UNORM, {{0x50, 64}, {0, 16}, {0x07E0, 16}, {0b1100, 4}}, 1, {0, 2.0 / 3, 0, 1.0 / 3}},
        {PGFX_FORMAT_BC3_UNORM, {{0, 8}, {255, 8}, {3, 48}, {0xFFFF, 16}}, 0, {1, 1, 1, 0.4}},
        {PGFX_FORMAT_BC4_UNORM, {{255, 8}, {0, 8}, {4 << 3, 6}}, 1, {4.0 / 7, 0, 0, 1}},
        {PGFX_FORMAT_BC5_SNORM, {{0x80, 8}, {127, 8}, {2, 48}, {0, 16}, {6, 3}}, 0, {-0.6, -1, 0, 1}},
        // Mode 3, at its second endpoint: 495 becomes (495 * 64 + 32) * 31 / 64, which is the half 1.
        {PGFX_FORMAT_BC6H_UFLOAT, {{3, 5}, {0, 30}, {495, 10}, {1023, 10}, {0, 13}, {15, 4}}, 1, {1, 65504, 0, 1}},
        // Mode 6, with low bits 0 and 1, at weight 21 of 64.
        {PGFX_FORMAT_BC7_UNORM,
         {{64, 7}, {127 << 7, 14}, {0, 28}, {0x3FFF, 14}, {2, 2}, {5, 3}},
         0,
         {84.0 / 255, 0, 0, 254.0 / 255}},
        // Mode 1, partition 13: the lower half is the second subset.
        {PGFX_FORMAT_BC7_UNORM, {{2, 2}, {13, 6}, {63 << 12, 24}, {0, 48}, {2, 2}}, 8, {1, 2.0 / 255, 2.0 / 255, 1}},
    };
    for (const Block& block : blocks) {
        const pgfx_format plain = decoded_format(block.format);
        const DecodedBlock texels = decode_block(block.format, pack_block(block.fields).data());
        const Color color = reference_decode(plain, &texels[block.texel * pgfx_describe_format(plain)->block_bytes]);
        BOOST_TEST(std::ranges::equal(color, block.expected, [](double a, double b) { return std::abs(a - b) < 2e-5; }),
                   pgfx_describe_format(block.format)->name << " gives " << color[0] << ' ' << color[1] << ' '
                                                            << color[2] << ' ' << color[3]);
    }
}

BOOST_AUTO_TEST_CASE(a_compressed_texture_keeps_its_blocks_and_decodes_up_to_its_edge) {
    const pgfx_texture_desc desc = {6, 5, 1, 1, 1, 1, PGFX_DIMENSION_2D, PGFX_FORMAT_BC1_UNORM};
    const auto red = pack_block({{0xF800, 16}});
    Texture source(desc);
    Texture texture(desc);
    source.write({.width = 4, .height = 4, .depth = 1}, {}, red.data());
    texture.clear(PGFX_ASPECT_COLOR, 0, 0, 1);
    texture.copy_from(source, {.region = {.width = 4, .height = 4, .depth = 1}, .x = 4, .y = 4});
    std::array<std::byte, 16> read{};
    texture.read({.x = 4, .y = 4, .width = 2, .height = 1, .depth = 1}, {}, read.data());
    BOOST_TEST((read == red));
    const Surface& texels = texture.texels(PGFX_ASPECT_COLOR);
    BOOST_TEST((reference_decode(texels.format, texels.at(0, 5, 4, 0)) == Color{1, 0, 0, 1}));
    BOOST_TEST((reference_decode(texels.format, texels.at(0, 5, 3, 0)) == Color{0, 0, 0, 1}));
}

BOOST_AUTO_TEST_CASE(the_callers_rounding_mode_changes_no_decoded_texel) {
    // Indices 2 and 3 are 6/7 and 5/7 of 65535, which are 56172.86 and 46810.71.
    const auto block = pack_block({{255, 8}, {0, 8}, {2, 3}, {3, 3}});
    Texture texture({4, 4, 1, 1, 1, 1, PGFX_DIMENSION_2D, PGFX_FORMAT_BC4_UNORM});
    std::fesetround(FE_TOWARDZERO);
    texture.write({.width = 4, .height = 4, .depth = 1}, {}, block.data());
    const int mode_after = std::fegetround();
    std::fesetround(FE_TONEAREST);
    std::array<uint16_t, 2> texels{};
    std::memcpy(texels.data(), texture.texels(PGFX_ASPECT_COLOR).at(0, 0, 0, 0), sizeof texels);
    BOOST_TEST(texels[0] == 56173);
    BOOST_TEST(texels[1] == 46811);
    BOOST_TEST(mode_after == FE_TOWARDZERO);
}

BOOST_AUTO_TEST_CASE(a_texture_too_large_to_index_is_out_of_memory) {
    BOOST_CHECK_THROW(Texture({2048, 2048, 2048, 1, 1, 1, PGFX_DIMENSION_3D, PGFX_FORMAT_R8_UNORM}),
                      std::runtime_error);
}

BOOST_AUTO_TEST_CASE(a_fetch_sees_its_view_and_gives_zeros_outside_it) {
    const std::vector<Column> inputs = random_columns(4, 4096, [](std::mt19937& random) { return random() % 7 - 1; });
    for (const uint32_t samples : {1, 4}) {
        const pgfx_format format = samples == 1 ? PGFX_FORMAT_RGBA32_SINT : PGFX_FORMAT_RG8_UNORM;
        const uint32_t first_level = samples == 1 ? 1 : 0;
        const RandomTexture texture({9, 5, 1, 4, 3 * first_level, samples, PGFX_DIMENSION_2D_ARRAY, format});
        const pgfx_texture_view view = {PGFX_DIMENSION_2D_ARRAY, format, {}, first_level, 1 + first_level, 1, 2};
        const auto results =
            run_image_operation(view_of(texture, view), unused_sampler, inputs, [&](auto& operation, const Values& x) {
                operation.op = ImageOp::fetch;
                operation.coordinates = {x[0], x[1], x[2]};
                (samples == 1 ? operation.lod : operation.sample) = x[3];
            });
        size_t wrong = 0;
        for (size_t index = 0; index < inputs[0].size(); ++index) {
            const auto [x, y, layer, last] = row_of(inputs, index);
            const uint32_t level = samples == 1 ? (last & 7) + 1 : 0;
            const sdk::Extent extent = sdk::level_extent(texture.desc, level);
            const bool inside = x < extent.width && y < extent.height && layer < 2 && last < std::max(samples, 2U);
            wrong += !holds(format, row_of(results, index),
                            inside ? texture.texel(level, x, y, (layer + 1) * samples + last % samples) : Color{});
        }
        BOOST_TEST(wrong == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_size_query_counts_cubes_and_follows_the_level) {
    const RandomTexture texture({12, 12, 1, 18, 4, 1, PGFX_DIMENSION_CUBE_ARRAY, PGFX_FORMAT_R8_UNORM});
    const auto results = run_image_operation(view_of(texture, texture.whole_view()), unused_sampler,
                                             {Column(lane_count, 2)}, [](ImageOperation& operation, const Values& x) {
                                                 operation.op = ImageOp::query_size;
                                                 operation.dimension = PGFX_DIMENSION_CUBE_ARRAY;
                                                 operation.lod = x[0];
                                             });
    BOOST_TEST((row_of(results, 5) == std::array<uint32_t, 4>{3, 3, 3, 0}));
}

BOOST_AUTO_TEST_CASE(stores_and_atomics_touch_only_active_lanes_in_range) {
    const std::vector<Column> inputs = random_columns(3, 64, [](std::mt19937& random) { return random() % 12 - 2; });
    for (const ImageOp op : {ImageOp::store, ImageOp::atomic, ImageOp::compare_exchange}) {
        Column buffer;
        const auto make_view = [&](ImageLibrary& library) {
            buffer.assign(16, 3);
            return library.make_texel_view(reinterpret_cast<std::byte*>(&buffer[4]), 32, PGFX_FORMAT_R32_UINT);
        };
        const auto results =
            run_image_operation(make_view, unused_sampler, inputs, [&](ImageOperation& operation, const Values& x) {
                operation.op = op;
                operation.coordinates[0] = x[0];
                operation.value[0] = x[1];
                operation.reference = x[0].builder().constant(jit::i32, 3);
                operation.mask = x[2] > 2;
            });
        Column expected(16, 3);
        for (size_t index = 0; index < inputs[0].size(); ++index) {
            if (inputs[0][index] < 8 && static_cast<int32_t>(inputs[2][index]) > 2) {
                uint32_t& texel = expected[4 + inputs[0][index]];
                BOOST_TEST((op == ImageOp::store || results[0][index] == texel));
                if (op != ImageOp::compare_exchange || texel == 3) {
                    texel = inputs[1][index] + (op == ImageOp::atomic ? texel : 0);
                }
            }
        }
        BOOST_TEST(buffer == expected);
    }
}

BOOST_AUTO_TEST_CASE(a_mipmap_is_the_mean_in_linear_light) {
    const std::vector<std::pair<pgfx_texture_desc, double>> textures_and_tolerances = {
        {{38, 6, 1, 2, 2, 1, PGFX_DIMENSION_2D_ARRAY, PGFX_FORMAT_RGBA8_UNORM}, 0.501 / 255},
        {{1, 64, 1, 1, 2, 1, PGFX_DIMENSION_2D, PGFX_FORMAT_BGRA8_SRGB}, 0.51 * 2.28 / 255},
        {{38, 6, 4, 1, 2, 1, PGFX_DIMENSION_3D, PGFX_FORMAT_RGBA16_FLOAT}, 0x1p-11},
    };
    for (const auto& [desc, tolerance] : textures_and_tolerances) {
        RandomTexture texture(desc);
        const sdk::Extent extent = sdk::level_extent(desc, 1);
        ImageLibrary library(engine_for(best_isa()));
        for (uint32_t layer = 0; layer < desc.layers; ++layer) {
            library.downsample(texture.texture, 1, layer, 0, extent.height);
        }
        texture.levels[1] = texture.read(1);
        double worst = 0;
        for (uint32_t index = 0; index < extent.width * extent.height * extent.depth * desc.layers; ++index) {
            const uint32_t x = index % extent.width;
            const uint32_t y = index / extent.width % extent.height;
            const uint32_t z = index / extent.width / extent.height;
            for (size_t channel = 0; channel < 4; ++channel) {
                double sum = 0;
                for (uint32_t corner = 0; corner < 8; ++corner) {
                    sum += texture.texel(0, std::min(2 * x + corner % 2, desc.width - 1), 2 * y + corner / 2 % 2,
                                         desc.depth > 1 ? 2 * z + corner / 4 : z)[channel];
                }
                worst = std::max(worst, std::abs(sum / 8 - texture.texel(1, x, y, z)[channel]));
            }
        }
        BOOST_TEST(worst <= tolerance);
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::software::test
