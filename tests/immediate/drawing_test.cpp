#include "studio.hpp"

#include <glm/ext/matrix_transform.hpp>

// These two suites need a backend that draws, so they run only when they are named.
BOOST_FIXTURE_TEST_SUITE(drawing, Studio, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(each_draw_sees_the_uniforms_that_were_set_before_it) {
    BOOST_TEST(frame([&] {
                   fill(band(-1, -0.5F), red);
                   fill(band(-0.5F, 0), green);
                   context.draw(band(0.5F, 1));
                   context.set_uniform("color", blue);
               }) == "RG.G RG.G ");
    BOOST_TEST(frame([&] { context.draw(everything); }) == "BBBB BBBB ");
}

BOOST_AUTO_TEST_CASE(thousands_of_draws_each_keep_their_own_values) {
    target.resize(64, 64);
    context.begin(target);
    for (int32_t index = 0; index < 64 * 64; ++index) {
        const glm::ivec2 pixel(index % 64, index / 64);
        context.set_viewport({pixel.x, pixel.y, 1, 1});
        fill(everything, glm::vec4(pixel, 0, 255) / 255.0F);
    }
    context.end();
    const std::vector<std::byte> bytes = target.read();
    int right = 0;
    for (int index = 0; index < 64 * 64; ++index) {
        right += bytes[4 * index] == std::byte(index % 64) && bytes[4 * index + 1] == std::byte(index / 64) ? 1 : 0;
    }
    BOOST_TEST(right == 64 * 64);
}

BOOST_AUTO_TEST_CASE(depth_is_strictly_less_and_starts_far_even_without_a_clear) {
    BOOST_TEST(target.read_depth() == std::vector<float>(8, 1));
    context.begin(target);
    fill(band(-1, 0.5F, 0.5F), red);
    fill(band(-1, -0.5F, 0.75F), blue);
    fill(band(-0.5F, 0, 0.5F), blue);
    fill(band(0, 0.5F, 0.25F), green);
    context.end();
    BOOST_TEST(picture(target) == "RRG. RRG. ");
    BOOST_TEST(target.read_depth() == (std::vector{0.5F, 0.5F, 0.25F, 1.0F, 0.5F, 0.5F, 0.25F, 1.0F}));

    context.begin(target);
    fill(band(-1, 1, 0.375F), blue);
    context.end();
    BOOST_TEST(picture(target) == "BBGB BBGB ");
}

BOOST_AUTO_TEST_CASE(the_depth_state_is_honoured) {
    const struct {
        DepthState depth;
        const char* expected;
        float stored;
    } cases[] = {{{.test = false}, "GGGG GGGG ", 1},
                 {{.write = false}, "GGGG GGGG ", 1},
                 {{}, "RRRR RRRR ", 0.25F},
                 {{.compare = PGFX_COMPARE_GREATER}, ".... .... ", 1}};
    for (const auto& [depth, expected, stored] : cases) {
        context.set_depth(depth);
        BOOST_TEST(frame([&] {
                       fill(band(-1, 1, 0.25F), red);
                       fill(everything, green);
                   }) == expected);
        BOOST_TEST(target.read_depth()[0] == stored);
    }
}

BOOST_AUTO_TEST_CASE(a_target_with_only_colour_draws_in_order) {
    target = context.create_target({.width = 2, .height = 1, .depth = false});
    BOOST_TEST(frame([&] {
                   fill(band(-1, 1, 0.25F), red);
                   fill(band(0, 1, 0.75F), green);
               }) == "RG ");
}

BOOST_AUTO_TEST_CASE(a_clear_is_whole_and_in_order) {
    BOOST_TEST(frame([&] {
                   fill(band(-1, 1, 0.25F), red);
                   context.set_viewport({0, 0, 1, 1});
                   context.set_depth({.write = false});
                   context.clear({0, 0, 7, 1});
                   fill(everything, green);
               }) == "GBBB BBBB ");
    context.set_depth({});
    BOOST_TEST(frame([&] {
                   fill(band(-1, 1, 0.25F), red);
                   context.clear_depth(0.625F);
                   fill(band(-1, 0, 0.5F), green);
                   fill(band(0, 1, 0.75F), blue);
               }) == "GGRR GGRR ");
}

BOOST_AUTO_TEST_CASE(the_viewport_counts_from_the_top_left_and_ends_with_its_frame) {
    BOOST_TEST(frame([&] {
                   context.set_viewport({1, 1, 2, 1});
                   fill(band(-9, 0), red);
                   context.set_viewport({2, -3, 4, 4});
                   fill(band(-0.5F, 9), green);
               }) == "...G .R.. ");
    BOOST_TEST(frame([&] { fill(everything, blue); }) == "BBBB BBBB ");
}

BOOST_AUTO_TEST_CASE(a_front_face_is_counter_clockwise_in_the_picture) {
    const auto draws = [&] {
        fill(band(-1, 0), green);
        fill(band(1, 0), red);
    };
    BOOST_TEST(frame(draws) == "GGRR GGRR ");
    context.set_cull(PGFX_CULL_BACK);
    BOOST_TEST(frame(draws) == "GG.. GG.. ");
    context.set_cull(PGFX_CULL_FRONT);
    BOOST_TEST(frame(draws) == "..RR ..RR ");
}

BOOST_AUTO_TEST_CASE(blending_follows_its_equation) {
    const std::pair<Blend, std::array<int, 4>> cases[] = {{Blend::none, {102, 0, 0, 51}},
                                                          {Blend::alpha, {20, 204, 0, 255}},
                                                          {Blend::premultiplied, {102, 204, 0, 255}},
                                                          {Blend::additive, {102, 255, 0, 255}}};
    for (const auto& [blend, expected] : cases) {
        context.set_blend(blend);
        frame([&] {
            context.clear(green);
            fill(everything, {0.4F, 0, 0, 0.2F});
        });
        const auto close = [](int found, int wanted) { return std::abs(found - wanted) <= 1; };
        BOOST_TEST(std::ranges::equal(target.read_pixel(3, 1), expected, close), static_cast<int>(blend));
    }
}

// At distance 2, 90 degrees see 4 units of height, and a viewport twice as wide sees 8 of width.
BOOST_AUTO_TEST_CASE(the_camera_has_y_up_and_follows_the_viewport) {
    context.camera({.eye = {0, 0, 2}, .fov_degrees = 90, .near_plane = 1, .far_plane = 5});
    context.model(glm::translate(glm::mat4(1), {3, 1, 0}));
    BOOST_TEST(frame([&] { fill(band(-1, 1, 0), red); }) == "...R .... ");
    BOOST_TEST(target.read_depth()[3] == 5.0F / 4 * (1 - 1.0F / 2), boost::test_tools::tolerance(1e-6F));
    context.model(glm::translate(glm::mat4(1), {-1, -1, 0}));
    BOOST_TEST(frame([&] {
                   context.set_viewport({0, 0, 2, 2});
                   fill(band(-1, 1, 0), red);
               }) == ".... R... ");
}

BOOST_AUTO_TEST_CASE(textures_keep_their_alpha_and_their_rows_on_any_unit) {
    context.use(context.create_program(place_vertex, R"(#version 330
        uniform sampler2D first, second, more[2];
        in vec2 uv;
        out vec4 result;
        void main() { result = texture(first, uv) * texture(second, uv) + texture(more[1], uv); })"));
    const uint32_t texels[] = {0xFF0000FF, 0xFF00FF00, 0xFFFF0000, 0x33FFFFFF};
    context.bind_texture(0, Texture(device, {.width = 2, .height = 2, .sampler = nearest}, texels));
    context.bind_texture(1, Texture::solid(device, {1, 1, 1, 1}));
    context.bind_texture(2, Texture::solid(device, red));
    context.bind_texture(3, Texture::solid(device, {0, 0, 0, 0}));
    BOOST_TEST(frame([&] { context.draw(everything); }) == "RRGG BBWW ");
    BOOST_TEST(target.read_pixel<uint32_t>(3, 1) == texels[3]);
    context.bind_texture(1000, Texture::solid(device, green));
    context.set_uniform("second", 1000);
    BOOST_TEST(frame([&] { context.draw(everything); }) == "..GG ..GG ");
}

BOOST_AUTO_TEST_CASE(mipmaps_are_made_again_at_each_upload) {
    context.use(context.create_program(place_vertex, R"(#version 330
        uniform sampler2D image;
        out vec4 result;
        void main() { result = texelFetch(image, ivec2(0), 1); })"));
    Texture texture(device, {.width = 2, .height = 2, .mipmaps = true}, std::array<uint32_t, 4>{});
    texture.upload(std::array<uint32_t, 4>{0, 40, 80, 120});
    context.bind_texture(0, texture);
    frame([&] { context.draw(everything); });
    BOOST_TEST(target.read_pixel<uint32_t>(0, 0) == 60U);
}

BOOST_AUTO_TEST_CASE(an_upload_between_draws_changes_only_the_later_ones) {
    context.use(context.create_program(place_vertex, texture_fragment));
    for (const pgfx_memory memory : {PGFX_MEMORY_STATIC, PGFX_MEMORY_DYNAMIC, PGFX_MEMORY_STREAM}) {
        Mesh mesh(device, {12,
                           {{0, PGFX_FORMAT_RGB32_FLOAT, 0}, {2, PGFX_FORMAT_RG32_FLOAT, 0}},
                           memory,
                           PGFX_TOPOLOGY_TRIANGLE_STRIP});
        Texture texture(device, {1});
        context.bind_texture(0, texture);
        const auto draws = [&] {
            for (uint32_t column = 0; column < 3; ++column) {
                const float x = static_cast<float>(column) / 2 - 1;
                mesh.upload(std::array<Vec3, 4>{{{x, -1, 0}, {x, 1, 0}, {x + 0.5F, -1, 0}, {x + 0.5F, 1, 0}}});
                texture.upload(pgfx::bytes_of(0xFFU << 8 * column));
                context.draw(mesh);
            }
        };
        BOOST_TEST(frame(draws) == "RGB. RGB. ");
        BOOST_TEST(frame(draws) == "RGB. RGB. ");
    }
}

BOOST_AUTO_TEST_CASE(indices_of_both_widths_reach_every_vertex) {
    std::vector<Vec3> vertices(70000);
    for (const size_t first : {65533, 69997}) {
        const float side = first == 65533 ? -9 : 9;
        vertices[first] = {0, -9, 0};
        vertices[first + 1] = {0, 9, 0};
        vertices[first + 2] = {side, 0, 0};
    }
    const MeshDesc desc{12, {{0, PGFX_FORMAT_RGB32_FLOAT, 0}, {2, PGFX_FORMAT_RG32_FLOAT, 0}}};
    BOOST_TEST(frame([&] {
                   fill(Mesh(device, desc, vertices, std::array<uint16_t, 3>{65533, 65534, 65535}), red);
                   fill(Mesh(device, desc, vertices, std::array<uint32_t, 3>{69997, 69998, 69999}), green);
                   fill(Mesh(device, desc), blue);
               }) == "RRGG RRGG ");
}

BOOST_AUTO_TEST_CASE(the_frames_of_two_contexts_overlap_and_share_nothing) {
    Context other(device);
    const Target other_target = other.create_target({4, 1});
    other.use(other.create_program(place_vertex, paint_fragment));
    other.begin(other_target);
    other.set_uniform("color", green);
    other.set_cull(PGFX_CULL_BACK);
    other.model(glm::translate(glm::mat4(1), {1, 0, 0}));
    other.draw(everything);
    BOOST_TEST(frame([&] { fill(band(1, -1), red); }) == "RRRR RRRR ");
    other.draw(band(-1, -2));
    other.end();
    BOOST_TEST(picture(other_target) == "..GG ");
}

BOOST_AUTO_TEST_CASE(a_target_is_sampled_after_a_resize_within_the_programs_own_frame) {
    Target source = context.create_target({1, 1});
    context.bind_texture(0, source.color_texture(nearest));
    source.resize(2, 2);
    pgfx::Frame own = device.begin_frame();
    context.begin(source);
    context.clear(blue);
    context.set_viewport({0, 0, 1, 1});
    fill(everything, red);
    context.end(own);
    context.begin(target);
    context.use(context.create_program(place_vertex, texture_fragment));
    context.draw(everything);
    context.end(own);
    own.end();
    BOOST_TEST(picture(target) == "RRBB BBBB ");
}

BOOST_AUTO_TEST_CASE(a_target_is_as_wide_as_the_device_allows) {
    const uint32_t width = device.limits().texture_size;
    target.resize(width, 1);
    frame([&] { fill(band(0.5F, 1), red); });
    BOOST_TEST(target.read_pixel<uint32_t>(width - 1, 0) == 0xFF0000FF);
    BOOST_TEST(target.read_pixel<uint32_t>(width / 2, 0) == 0xFF000000);
}

BOOST_AUTO_TEST_CASE(everything_survives_a_switch_even_in_the_middle_of_a_frame) {
    const std::string first = device.info().backend;
    context.use(context.create_program(place_vertex, texture_fragment));
    context.bind_texture(0, Texture::solid(device, green));
    frame([&] { context.draw(band(-1, -0.5F, 0.25F)); });
    context.bind_texture(0, Texture::solid(device, red));
    context.begin(target);
    context.draw(band(-1, 0));
    device.switch_backend(first == "software" ? "vulkan" : "software");
    context.draw(band(0.5F, 1));
    context.end();
    device.switch_backend(first.c_str());
    BOOST_TEST(picture(target) == "GR.R GR.R ");
}

BOOST_AUTO_TEST_SUITE_END()
