// Writing, reading and copying textures by region, level, layer and aspect; and making mipmaps.
#include "support/case.hpp"
#include "support/texture_model.hpp"

namespace conformance {
namespace {

struct Shape {
    const char* name;
    pgfx_texture_desc desc;
    pgfx_aspect aspect = PGFX_ASPECT_DEFAULT;
    pgfx_features features = no_features;
};

constexpr Shape shapes[] = {
    {"1d", {.width = 37, .levels = 3, .dimension = PGFX_DIMENSION_1D}},
    {"1d_array", {.width = 19, .layers = 4, .levels = 2, .dimension = PGFX_DIMENSION_1D_ARRAY}},
    {"2d", {.width = 21, .height = 13, .levels = 5}},
    {"2d_r8", {.width = 7, .height = 9, .levels = 3, .format = PGFX_FORMAT_R8_UNORM}},
    {"2d_array", {.width = 9, .height = 6, .layers = 5, .levels = 3, .format = PGFX_FORMAT_RG8_UINT}},
    {"cube", {.width = 6, .height = 6, .levels = 3, .dimension = PGFX_DIMENSION_CUBE}},
    {"cube_array",
     {.width = 4, .height = 4, .layers = 12, .levels = 2, .dimension = PGFX_DIMENSION_CUBE_ARRAY},
     PGFX_ASPECT_DEFAULT,
     PGFX_FEATURE_CUBE_ARRAYS},
    {"3d", {.width = 7, .height = 5, .depth = 9, .levels = 4, .format = PGFX_FORMAT_RGBA32_UINT}},
    {"bc1", {.width = 20, .height = 12, .layers = 2, .levels = 5, .format = PGFX_FORMAT_BC1_UNORM}},
    {"bc7", {.width = 28, .height = 36, .levels = 4, .format = PGFX_FORMAT_BC7_UNORM}},
    {"d16", {.width = 9, .height = 7, .layers = 2, .levels = 2, .format = PGFX_FORMAT_D16_UNORM}},
    {"depth_aspect", {.width = 9, .height = 7, .layers = 2, .levels = 2, .format = PGFX_FORMAT_D32_FLOAT_S8_UINT}},
    {"stencil_aspect",
     {.width = 9, .height = 7, .layers = 2, .levels = 2, .format = PGFX_FORMAT_D32_FLOAT_S8_UINT},
     PGFX_ASPECT_STENCIL},
};

// A region with the memory that holds it.
struct Patch {
    pgfx_texture_region region;
    pgfx_data_layout layout;
    Blob bytes;
};

// One aspect of a texture, beside the bytes that it should hold.
class Mirror {
public:
    Mirror(Test& test, const Shape& shape) : test_(test), aspect_(shape.aspect) {
        test.require(shape.features);
        test.require(shape.desc.format != PGFX_FORMAT_NONE ? shape.desc.format : PGFX_FORMAT_RGBA8_UNORM,
                     PGFX_CAN_COPY);
        texture = test.device.create_texture(shape.desc);
        desc_ = texture.desc();
        format_ = aspect_format(desc_.format, aspect_);
        for (uint32_t level = 0; level < desc_.levels; ++level) {
            levels_.emplace_back(blocks(side(0, level)) * blocks(side(1, level)) * side(2, level) * block_bytes());
        }
    }

    pgfx::Texture texture;

    // Any region, with padded rows and images of random texels.
    Patch random_patch(Random& random) const {
        const uint32_t level = random.below(desc_.levels);
        uint32_t start[3];
        uint32_t length[3];
        for (uint32_t axis = 0; axis < 3; ++axis) {
            const uint32_t unit = axis < 2 ? info_of(format_).block_side : 1;
            const uint32_t units = (side(axis, level) + unit - 1) / unit;
            start[axis] = random.below(units) * unit;
            length[axis] = std::min((1 + random.below(units)) * unit, side(axis, level) - start[axis]);
        }
        const uint32_t columns = blocks(length[0]) + random.below(4);
        const uint32_t rows = blocks(length[1]) + random.below(3);
        return {{start[0], start[1], start[2], length[0], length[1], length[2], level, aspect_},
                {columns * block_bytes(), rows},
                random_texels(format_, columns * rows * length[2], random)};
    }

    void store(Patch patch) {
        for_each_row(patch, [](std::byte* own, std::byte* other, size_t size) { std::memcpy(own, other, size); });
    }

    // The patch as it should be after a read into it.
    Patch load(Patch patch) {
        for_each_row(patch, [](std::byte* own, std::byte* other, size_t size) { std::memcpy(other, own, size); });
        return patch;
    }

    void randomise(Random& random) {
        for (uint32_t level = 0; level < desc_.levels; ++level) {
            levels_[level] = random_texels(format_, levels_[level].size() / block_bytes(), random);
            texture.write(levels_[level], {.level = level, .aspect = aspect_});
        }
    }

    void check() const {
        for (uint32_t level = 0; level < desc_.levels; ++level) {
            test_.expect_bytes(texture.read({.level = level, .aspect = aspect_}), levels_[level],
                               text("level ", level));
        }
    }

private:
    [[nodiscard]] uint32_t block_bytes() const { return info_of(format_).block_bytes; }

    [[nodiscard]] uint32_t blocks(uint32_t texels) const {
        return (texels + info_of(format_).block_side - 1) / info_of(format_).block_side;
    }

    [[nodiscard]] uint32_t side(uint32_t axis, uint32_t level) const {
        const uint32_t sides[] = {desc_.width, desc_.height, desc_.depth};
        return std::max(sides[axis] >> level, 1U) * (axis == 2 ? desc_.layers : 1);
    }

    void for_each_row(Patch& patch, void (*visit)(std::byte* own, std::byte* other, size_t size)) {
        const pgfx_texture_region& region = patch.region;
        for (uint32_t z = 0; z < region.depth; ++z) {
            for (uint32_t y = 0; y < blocks(region.height); ++y) {
                const size_t row = (region.z + z) * blocks(side(1, region.level)) + blocks(region.y) + y;
                visit(&levels_[region.level][(row * blocks(side(0, region.level)) + blocks(region.x)) * block_bytes()],
                      &patch.bytes[(z * patch.layout.rows_per_image + y) * patch.layout.row_pitch],
                      blocks(region.width) * block_bytes());
            }
        }
    }

    Test& test_;
    pgfx_aspect aspect_;
    pgfx_texture_desc desc_{};
    pgfx_format format_{};
    std::vector<Blob> levels_;
};

constexpr int patches = 12;

void write_patches(Mirror& mirror, Random& random) {
    for (int count = 0; count < patches; ++count) {
        const Patch patch = mirror.random_patch(random);
        mirror.texture.write(patch.bytes, patch.region, patch.layout);
        mirror.store(patch);
    }
}

TABLE(texture, new_contents_are_zero, shapes, no_features) {
    Random random;
    Mirror(test, row).randomise(random); // It is likely to leave its bytes in the memory that the next gets.
    test.device.begin_frame().end();
    test.device.wait_idle();
    Mirror(test, row).check();
}

TABLE(texture, writes_regions, shapes, no_features) {
    Random random;
    Mirror mirror(test, row);
    write_patches(mirror, random);
    mirror.check();
    test.frame([&](pgfx::Frame&) { write_patches(mirror, random); });
    mirror.check();
}

TABLE(texture, reads_regions_and_spares_the_padding, shapes, no_features) {
    Random random;
    Mirror mirror(test, row);
    mirror.randomise(random);
    for (int count = 0; count < patches; ++count) {
        Patch patch = mirror.random_patch(random);
        const Patch expected = mirror.load(patch);
        mirror.texture.read_into(patch.bytes, patch.region, patch.layout);
        test.expect_bytes(patch.bytes, expected.bytes, text("read ", count, ", of level ", patch.region.level));
    }
}

TABLE(texture, copies_to_and_from_buffers, shapes, no_features) {
    constexpr uint64_t offset = 48;
    Random random;
    Mirror mirror(test, row);
    const auto copy_of = [&](const Patch& patch, const pgfx::Buffer& buffer) {
        buffer.write(patch.bytes, offset);
        return pgfx_buffer_texture_copy{buffer, offset, patch.layout, mirror.texture, patch.region};
    };
    std::vector<std::pair<pgfx::Buffer, Blob>> results;
    test.frame([&](pgfx::Frame& frame) {
        for (int count = 0; count < patches; ++count) {
            const Patch in = mirror.random_patch(random);
            frame.copy_buffer_to_texture(copy_of(in, test.device.create_buffer({.size = offset + in.bytes.size()})));
            mirror.store(in);
            const Patch out = mirror.random_patch(random);
            results.emplace_back(test.device.create_buffer({.size = offset + out.bytes.size()}),
                                 mirror.load(out).bytes);
            frame.copy_texture_to_buffer(copy_of(out, results.back().first));
        }
    });
    mirror.check();
    for (const auto& [buffer, expected] : results) {
        test.expect_bytes(buffer.read(offset), expected, "a region copied to a buffer, with its padding");
    }
}

TABLE(texture, copies_regions, shapes, no_features) {
    Random random;
    Mirror source(test, row);
    Mirror destination(test, row);
    source.randomise(random);
    const uint32_t unit = info_of(source.texture.desc().format).block_side;
    test.frame([&](pgfx::Frame& frame) {
        for (int count = 0; count < patches; ++count) {
            Patch patch = source.load(source.random_patch(random));
            const pgfx_texture_region from = patch.region;
            pgfx_texture_region& to = patch.region;
            if (to.width % unit == 0 && to.height % unit == 0) { // A partial block must stay at its level's edge.
                to.x = random.below(to.x / unit + 1) * unit;
                to.y = random.below(to.y / unit + 1) * unit;
                to.level = random.below(to.level + 1);
            }
            to.z = random.below(to.z + 1);
            frame.copy_texture({source.texture, from, destination.texture, to.x, to.y, to.z, to.level});
            destination.store(patch);
        }
    });
    destination.check();
}

CASE(texture, copies_within_itself, no_features) {
    const TextureModel model(test, {.width = 8, .height = 8, .layers = 2, .levels = 2});
    test.frame([&](pgfx::Frame& frame) {
        frame.copy_texture({model.texture, {.depth = 1}, model.texture, 0, 0, 1});
        frame.copy_texture({model.texture, {3, 2, 1, 4, 4, 1}, model.texture, 0, 0, 0, 1});
    });
    test.expect_image(
        read_image(model.texture), [&](int x, int y) { return model.fetch(x, y % 8); }, "level 0", unfiltered);
    test.expect_image(
        read_image(model.texture, {.level = 1}),
        [&](int x, int y) { return y < 4 ? model.fetch(x + 3, y + 2) : model.fetch(x, y - 4, 1, 1); }, "level 1");
}

CASE(texture, a_copy_to_the_srgb_twin_keeps_the_bytes, no_features) {
    test.require(PGFX_FORMAT_RGBA8_SRGB, PGFX_CAN_COPY);
    const Blob data = Random().bytes(64);
    const pgfx::Texture source = test.device.create_texture({.width = 4, .height = 4, .data = data.data()});
    const pgfx::Texture twin = test.device.create_texture({.width = 4, .height = 4, .format = PGFX_FORMAT_RGBA8_SRGB});
    test.frame([&](pgfx::Frame& frame) { frame.copy_texture({.source = source, .destination = twin}); });
    test.expect_bytes(twin.read(), data, "the twin");
}

constexpr Named<pgfx_texture_desc> stacks[] = {
    {"1d_array", {.width = 8, .layers = 3, .dimension = PGFX_DIMENSION_1D_ARRAY}},
    {"2d_array", {.width = 4, .height = 2, .layers = 3}},
    {"3d", {.width = 4, .height = 2, .depth = 3}}};

TABLE(texture, a_copy_between_srgb_twins_takes_every_layer, stacks, no_features) {
    const Words words = Random().words(24);
    pgfx_texture_desc twin = row.value;
    twin.format = PGFX_FORMAT_RGBA8_SRGB;
    test.require(twin.format, PGFX_CAN_COPY);
    const pgfx::Texture source = test.device.create_texture(row.value, words);
    const pgfx::Texture middle = test.device.create_texture(twin);
    const pgfx::Texture last = test.device.create_texture(row.value);
    test.frame([&](pgfx::Frame& frame) {
        frame.copy_texture({.source = source, .destination = middle});
        frame.copy_texture({.source = middle, .destination = last});
    });
    test.expect_words(middle.read<uint32_t>(), words, "the sRGB copy");
    test.expect_words(last.read<uint32_t>(), words, "the copy of that");
}

CASE(texture, depth_and_stencil_are_written_apart, no_features) {
    test.require(PGFX_FORMAT_D32_FLOAT_S8_UINT, PGFX_CAN_COPY);
    Random random;
    const pgfx::Texture texture =
        test.device.create_texture({.width = 5, .height = 3, .format = PGFX_FORMAT_D32_FLOAT_S8_UINT});
    const Blob stencil = random.bytes(15);
    const Blob depth = random_texels(PGFX_FORMAT_D32_FLOAT, 15, random);
    texture.write(stencil, {.aspect = PGFX_ASPECT_STENCIL});
    test.expect_bytes(texture.read(), Blob(60), "the depth, before it is written");
    texture.write(depth);
    test.expect_bytes(texture.read({.aspect = PGFX_ASPECT_STENCIL}), stencil, "the stencil, after a write of depth");
    texture.write(random.bytes(15), {.aspect = PGFX_ASPECT_STENCIL});
    test.expect_bytes(texture.read(), depth, "the depth, after a write of stencil");
}

CASE(texture, a_copy_of_one_aspect_leaves_the_other, no_features) {
    test.require(PGFX_FORMAT_D32_FLOAT_S8_UINT, PGFX_CAN_COPY);
    Random random;
    const auto random_texture = [&] {
        pgfx::Texture texture =
            test.device.create_texture({.width = 5, .height = 3, .format = PGFX_FORMAT_D32_FLOAT_S8_UINT});
        texture.write(random_texels(PGFX_FORMAT_D32_FLOAT, 15, random));
        texture.write(random.bytes(15), {.aspect = PGFX_ASPECT_STENCIL});
        return texture;
    };
    for (const auto& [copied, other] :
         {std::pair{PGFX_ASPECT_DEPTH, PGFX_ASPECT_STENCIL}, {PGFX_ASPECT_STENCIL, PGFX_ASPECT_DEPTH}}) {
        const pgfx::Texture source = random_texture();
        const pgfx::Texture destination = random_texture();
        const Blob before = destination.read({.aspect = other});
        const pgfx_texture_copy copy{source, {.aspect = copied}, destination};
        test.frame([&](pgfx::Frame& frame) { frame.copy_texture(copy); });
        test.expect_bytes(destination.read(copy.region), source.read(copy.region), text("the copied aspect ", copied));
        test.expect_bytes(destination.read({.aspect = other}), before, text("the other aspect ", other));
    }
}

CASE(texture, narrow_rows_do_not_shear, no_features) {
    test.require(PGFX_FORMAT_R8_UNORM, PGFX_CAN_COPY);
    for (const uint32_t width : {1, 3, 5}) {
        const Blob packed = Random(width).bytes(width * 4);
        const pgfx::Texture texture =
            test.device.create_texture({.width = width, .height = 4, .format = PGFX_FORMAT_R8_UNORM}, packed);
        Blob expected(3 * 7 + width); // The last row needs no padding.
        for (size_t index = 0; index < packed.size(); ++index) {
            expected[index / width * 7 + index % width] = packed[index];
        }
        Blob padded(expected.size());
        texture.read_into(padded, {}, {.row_pitch = 7});
        test.expect_bytes(padded, expected, text("width ", width, " at pitch 7"));
        texture.write(Blob(packed.size()));
        texture.write(expected, {}, {.row_pitch = 7});
        test.expect_bytes(texture.read(), packed, text("width ", width, " packed"));
    }
}

CASE(texture, may_reach_each_limit, no_features) {
    const pgfx_limits limits = test.device.limits();
    for (const pgfx_texture_desc& desc : {pgfx_texture_desc{.width = limits.texture_size, .height = 2},
                                          {.width = 2, .height = limits.texture_size},
                                          {.width = 2, .layers = limits.texture_layers},
                                          {.width = 2, .depth = limits.texture_size_3d}}) {
        const pgfx::Texture texture = test.device.create_texture(desc);
        const Words data = Random().words(texture.packed_size() / 4);
        texture.write(data);
        test.expect_words(texture.read<uint32_t>(), data, text("a texture ", desc.width, " wide"));
    }
}

CASE(texture, a_write_may_be_large, no_features) {
    const pgfx::Texture texture = test.device.create_texture({.width = 2047, .height = 1531, .layers = 3});
    Words data(texture.packed_size() / 4); // Larger than a staging area is likely to be.
    for (size_t index = 0; index < data.size(); index += 1021) {
        data[index] = static_cast<uint32_t>(index) + 1;
    }
    texture.write(data);
    test.expect_bytes(texture.read<uint32_t>(), data, "the texture");
}

constexpr Named<pgfx_texture_desc> mipmapped[] = {
    {"square", {.width = 16, .height = 16}},
    {"oblong", {.width = 32, .height = 4}},
    {"odd", {.width = 13, .height = 7}},
    {"array", {.width = 8, .height = 8, .layers = 3}},
    {"array_of_1", {.width = 8, .height = 8, .dimension = PGFX_DIMENSION_2D_ARRAY}},
    {"array_of_6", {.width = 8, .height = 8, .layers = 6}},
    {"cube", {.width = 8, .height = 8, .dimension = PGFX_DIMENSION_CUBE}},
    {"srgb", {.width = 8, .height = 8, .format = PGFX_FORMAT_RGBA8_SRGB}},
    {"bgra_srgb", {.width = 8, .height = 8, .format = PGFX_FORMAT_BGRA8_SRGB}},
    {"r8", {.width = 8, .height = 8, .format = PGFX_FORMAT_R8_UNORM}},
    {"rgba16", {.width = 8, .height = 8, .format = PGFX_FORMAT_RGBA16_UNORM}},
};

// A linear sample of one layer, clamped to its edges.
Texel sample_layer(const Image& image, int layers, int layer, double u, double v) {
    const int height = image.height / layers;
    const double x = std::clamp(u * image.width - 0.5, 0.0, image.width - 1.0);
    const double y = std::clamp(v * height - 0.5, 0.0, height - 1.0);
    const auto row = [&](double whole) {
        const int line = layer * height + static_cast<int>(whole);
        return mix(image.at(static_cast<int>(x), line), image.at(static_cast<int>(std::ceil(x)), line),
                   x - std::floor(x));
    };
    return mix(row(std::floor(y)), row(std::ceil(y)), y - std::floor(y));
}

void expect_mipmaps(Test& test, const pgfx::Texture& texture) {
    const pgfx_texture_desc desc = texture.desc();
    const int layers = static_cast<int>(desc.layers);
    for (uint32_t level = 1; level < desc.levels; ++level) {
        const Image above = read_image(texture, {.level = level - 1});
        const Image image = read_image(texture, {.level = level});
        const int height = image.height / layers;
        test.expect_image(image,
                          [&](int x, int y) {
                              return sample_layer(above, layers, y / height, (x + 0.5) / image.width,
                                                  (y % height + 0.5) / height);
                          },
                          text("level ", level), {.steps = 3});
    }
}

TABLE(mipmaps, each_level_is_a_linear_sample_of_the_last, mipmapped, draws) {
    pgfx_texture_desc desc = row.value;
    desc.format = desc.format != PGFX_FORMAT_NONE ? desc.format : PGFX_FORMAT_RGBA8_UNORM;
    desc.levels = PGFX_ALL_LEVELS;
    desc.usage = PGFX_TEXTURE_MIPMAPS;
    test.require(desc.format, PGFX_CAN_FILTER | PGFX_CAN_ATTACH);
    const TextureModel model(test, desc);
    const Blob first = model.texture.read();
    model.texture.generate_mipmaps();
    test.expect_bytes(model.texture.read(), first, "level 0");
    expect_mipmaps(test, model.texture);
    test.frame([&](pgfx::Frame&) {
        model.texture.write(Random(2).bytes(first.size()));
        model.texture.generate_mipmaps();
    });
    expect_mipmaps(test, model.texture);
}

CASE(mipmaps, are_ordered_like_a_write, draws) {
    const pgfx::Texture texture =
        test.device.create_texture({.width = 4, .height = 4, .levels = 3, .usage = PGFX_TEXTURE_MIPMAPS});
    const pgfx::Buffer seen = test.device.create_buffer({.size = 8});
    test.frame([&](pgfx::Frame& frame) {
        for (const uint32_t index : {0, 1}) {
            texture.write(Words(16, 0x10203040 + index));
            texture.generate_mipmaps();
            texture.write(Words(16, 0xFFFFFFFF));
            frame.copy_texture_to_buffer(
                {.buffer = seen, .offset = 4 * index, .texture = texture, .region = {.level = 2}});
        }
    });
    test.expect_words(seen.read<uint32_t>(), {0x10203040, 0x10203041}, "the last level, after each generation");
}

} // namespace
} // namespace conformance
