// The image readers, and `polygfx compare`.
#include "harness.hpp"
#include "model.hpp"

#include "gltf/reader.hpp"
#include "image/difference.hpp"
#include "support/failure.hpp"

#include <png.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <cmath>

namespace pgfx::tools::test {
namespace {

// One row, in one of the simplified writer's formats.
ByteVector write_png(uint32_t format, uint32_t width, const void* pixels, const ByteVector& palette = {}) {
    png_image header = {.version = PNG_IMAGE_VERSION,
                        .width = width,
                        .height = 1,
                        .format = format,
                        .colormap_entries = static_cast<uint32_t>(palette.size() / 4)};
    ByteVector file(1024);
    png_alloc_size_t size = file.size();
    BOOST_REQUIRE(png_image_write_to_memory(&header, file.data(), &size, 0, pixels, 0, palette.data()) != 0);
    file.resize(size);
    return file;
}

ByteVector write_jpeg(const Image& image) {
    tjhandle encoder = tjInitCompress();
    unsigned char* data = nullptr;
    unsigned long size = 0;
    tjCompress2(encoder, image.bytes.data(), static_cast<int>(image.size.width), 0, static_cast<int>(image.size.height),
                TJPF_RGBA, &data, &size, TJSAMP_444, 100, 0);
    ByteVector file(data, data + size);
    tjFree(data);
    tjDestroy(encoder);
    return file;
}

JsonNode compare(const Image& first, const Image& second) {
    save_png("a.png", first);
    save_png("b.png", second);
    return polygfx({"compare", "a.png", "b.png", "-o", "difference.png", "--json"}).json();
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(images, Scratch)

BOOST_AUTO_TEST_CASE(every_kind_of_png_becomes_rgba) {
    const ByteVector bytes = {1, 0, 200};
    BOOST_CHECK(decode_image(write_png(PNG_FORMAT_GRAY, 2, bytes.data())).bytes ==
                ByteVector({1, 1, 1, 255, 0, 0, 0, 255}));
    BOOST_CHECK(decode_image(write_png(PNG_FORMAT_GA, 1, bytes.data())).bytes == ByteVector({1, 1, 1, 0}));
    BOOST_CHECK(decode_image(write_png(PNG_FORMAT_RGB, 1, bytes.data())).bytes == ByteVector({1, 0, 200, 255}));
    BOOST_CHECK(decode_image(write_png(PNG_FORMAT_RGBA_COLORMAP, 2, bytes.data(), {1, 2, 3, 4, 5, 6, 7, 8})).bytes ==
                ByteVector({5, 6, 7, 8, 1, 2, 3, 4}));
    // This file says that its gamma is 1, which must not change its values.
    const uint16_t grey = 0x4040;
    BOOST_CHECK(decode_image(write_png(PNG_FORMAT_LINEAR_Y, 1, &grey)).bytes == ByteVector({64, 64, 64, 255}));
}

BOOST_AUTO_TEST_CASE(a_jpeg_is_read_whole_or_refused) {
    const Image original = make_image({9, 9}, std::vector<uint32_t>(81, 0xC08040FF));
    const ByteVector file = write_jpeg(original);
    BOOST_CHECK_LE(measure_difference(decode_image(file), original).max_difference, 1);
    for (size_t length = 0; length < file.size(); ++length) {
        BOOST_CHECK_THROW(decode_image({file.data(), length}), Failure);
    }
}

BOOST_AUTO_TEST_CASE(a_webp_texture_is_read_in_place_of_its_fallback) {
    const Image original = make_image({2, 1}, {0xC08040FF, 0x10203080});
    uint8_t* data = nullptr;
    const size_t size = WebPEncodeLosslessRGBA(original.bytes.data(), 2, 1, 8, &data);
    const ByteVector file(data, data + size);
    WebPFree(data);
    BOOST_CHECK_THROW(decode_image({file.data(), size - 4}), Failure);

    Model model;
    model.edit({{first_pbr + "/baseColorTexture/index", model.add_texture(Image({1, 1}))},
                {"/images/1/bufferView", model.add_view(file)},
                {"/textures/0/extensions/EXT_texture_webp/source", "1"}});
    BOOST_CHECK(read_gltf(model.save()).images.at(0).bytes == original.bytes);
}

BOOST_AUTO_TEST_CASE(compare_measures_and_draws_the_difference) {
    const Image first = make_image({2, 2}, {0x000000FF, 0x808080FF, 0x646464FF, 0xFFFFFFFF});
    const JsonNode report = compare(first, make_image({2, 2}, {0x000100FF, 0x808080FF, 0x646464FF, 0xD7FFFCFF}));
    BOOST_CHECK_CLOSE(report["psnr"].number(), 10 * std::log10(255.0 * 255 * 12 / (1 + 40 * 40 + 3 * 3)), 1e-4);
    BOOST_CHECK_EQUAL(report["max_difference"].integer(), 40);
    BOOST_CHECK_EQUAL(report["differing_pixels"].integer(), 2);
    BOOST_CHECK(load_image("difference.png").bytes ==
                make_image({2, 2}, {0xFF0000FF, 0x202020FF, 0x191919FF, 0xFFFF00FF}).bytes);

    BOOST_CHECK_EQUAL(polygfx({"compare", "a.png", "b.png", "--min-psnr", "26"}).status, 0);
    check_refusal(polygfx({"compare", "a.png", "b.png", "--min-psnr", "27"}), 1, {"26.85 dB"});
}

BOOST_AUTO_TEST_CASE(compare_sees_alpha_and_knows_equal_pictures) {
    const Image opaque = make_image({1, 1}, {0x102030FF});
    BOOST_CHECK_CLOSE(compare(opaque, make_image({1, 1}, {0x10203000}))["psnr"].number(), 10 * std::log10(4.0), 1e-4);
    const JsonNode report = compare(opaque, opaque);
    BOOST_CHECK(report["psnr"].number() == 999 && report["differing_pixels"].integer() == 0);
}

BOOST_AUTO_TEST_CASE(compare_names_the_file_that_is_at_fault) {
    save_png("wide.png", Image({3, 2}));
    save_png("tall.png", Image({2, 3}));
    write_text("cut.png", read_text("wide.png").substr(0, 50));
    check_refusal(polygfx({"compare", "wide.png", "tall.png"}), 1, {"wide.png is 3x2", "tall.png is 2x3"});
    check_refusal(polygfx({"compare", "wide.png", "cut.png"}), 1, {"cut.png: ", "cut short"});
    check_refusal(polygfx({"compare", "gone.png", "wide.png"}), 1, {"gone.png: ", "No such file"});
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::tools::test
