// Runs each example on each backend. What a picture must show is worked out here from the scene's geometry, and the
// backends must agree on the rest. The pictures stay in the build folder, as NAME-BACKEND.png.
#include <boost/test/unit_test.hpp>

#include <glm/ext/matrix_transform.hpp>
#include <png.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

using glm::vec2;
using glm::vec3;

namespace {

const vec3 background(0.01F, 0.01F, 0.02F);

float decode_srgb(float byte) {
    const float value = byte / 255;
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

vec3 decode_srgb(vec3 bytes) {
    return {decode_srgb(bytes.r), decode_srgb(bytes.g), decode_srgb(bytes.b)};
}

struct Picture {
    std::string name;
    int width = 0;
    int height = 0;
    std::vector<uint8_t> bytes;

    // In linear light.
    vec3 at(glm::ivec2 pixel) const {
        BOOST_TEST_REQUIRE((pixel.x >= 0 && pixel.x < width && pixel.y >= 0 && pixel.y < height));
        const uint8_t* texel = &bytes[(pixel.y * width + pixel.x) * 4];
        return decode_srgb(vec3(texel[0], texel[1], texel[2]));
    }

    vec3 around(glm::ivec2 pixel) const {
        vec3 sum(0);
        for (int index = 0; index < 49; ++index) {
            sum += at(pixel + glm::ivec2(index % 7 - 3, index / 7 - 3));
        }
        return sum / 49.0F;
    }
};

// A pinhole camera with the examples' 35 degrees over 960 x 540 pixels.
struct Camera {
    vec3 eye;
    vec3 target;

    glm::ivec2 pixel_of(vec3 point) const {
        const vec3 seen = glm::lookAt(eye, target, {0, 1, 0}) * glm::vec4(point, 1);
        const float focal_length = 270 / std::tan(glm::radians(17.5F));
        return vec2(480, 270) + vec2(seen.x, -seen.y) * focal_length / -seen.z;
    }
};

void check_color(const Picture& picture, glm::ivec2 pixel, vec3 expected) {
    // Two steps of 8-bit sRGB, which are widest at white.
    const vec3 found = picture.at(pixel);
    const vec3 tolerance = 0.018F * glm::sqrt(expected) + 0.001F;
    BOOST_TEST(glm::all(glm::lessThanEqual(glm::abs(found - expected), tolerance)),
               picture.name << " at " << pixel.x << ", " << pixel.y << " is " << found.r << " " << found.g << " "
                            << found.b << ", not " << expected.r << " " << expected.g << " " << expected.b);
}

Picture run_example(const std::string& example, const std::string& backend) {
    Picture picture{example + "-" + backend + ".png"};
    const std::string path = PICTURES "/" + picture.name;
    std::remove(path.c_str());
    setenv("POLYGFX_BACKEND", backend.c_str(), 1);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
    setenv("EXAMPLE", (PROGRAMS "/example-" + example).c_str(), 1);
    setenv("PICTURE", path.c_str(), 1);
    FILE* process = popen(R"("$EXAMPLE" "$PICTURE" 2>&1)", "r");
    BOOST_TEST_REQUIRE(process != nullptr);
    std::string said;
    for (int character = 0; (character = std::fgetc(process)) != EOF;) {
        said += static_cast<char>(character);
    }
    BOOST_TEST_REQUIRE(pclose(process) == 0, picture.name << ": " << said);
    BOOST_TEST(said.empty(), picture.name << ": " << said);

    png_image image{.version = PNG_IMAGE_VERSION};
    BOOST_TEST_REQUIRE(png_image_begin_read_from_file(&image, path.c_str()) != 0);
    image.format = PNG_FORMAT_RGBA;
    picture.width = static_cast<int>(image.width);
    picture.height = static_cast<int>(image.height);
    picture.bytes.resize(PNG_IMAGE_SIZE(image));
    BOOST_TEST_REQUIRE(png_image_finish_read(&image, nullptr, picture.bytes.data(), 0, nullptr) != 0);
    return picture;
}

double psnr(const Picture& first, const Picture& second) {
    BOOST_TEST_REQUIRE(first.bytes.size() == second.bytes.size());
    double squares = 0;
    for (size_t index = 0; index < first.bytes.size(); ++index) {
        const int difference = first.bytes[index] - second.bytes[index];
        squares += difference * difference;
    }
    return 10 * std::log10(255.0 * 255.0 * 3 * first.width * first.height / squares);
}

void check_example(const std::string& example, void (*check)(const Picture& picture)) {
    std::vector<Picture> pictures;
    for (const char* backend : std::initializer_list<const char*>{BACKENDS}) {
        pictures.push_back(run_example(example, backend));
        check(pictures.back());
        if (pictures.size() > 1) {
            const double decibels = psnr(pictures.front(), pictures.back());
            BOOST_TEST(decibels >= 40, example << ": the backends agree to " << decibels << " dB");
        }
    }
}

// Each channel is the weight of one corner.
void check_triangle(const Picture& picture) {
    const glm::mat3 to_weights = glm::inverse(glm::mat3({0, -0.75F, 1}, {-0.8F, 0.7F, 1}, {0.8F, 0.7F, 1}));
    for (int y = 0; y < 512; y += 15) {
        for (int x = 0; x < 512; x += 15) {
            const vec3 weights = to_weights * vec3((vec2(x, y) + 0.5F) / 256.0F - 1.0F, 1);
            const float least = std::min({weights.x, weights.y, weights.z});
            if (std::abs(least) > 0.001F) {
                check_color(picture, {x, y}, least > 0 ? weights : background);
            }
        }
    }
}

// The middle of each tile on the three faces that are seen.
void check_cube(const Picture& picture) {
    const Camera camera{{3.2F, 2.9F, 4.8F}, {0, -0.15F, 0}};
    const glm::mat3 faces[] = {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, // Right, down and outward.
                               {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}},
                               {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}};
    for (const glm::mat3& face : faces) {
        const float light = 0.1F + glm::dot(face[2], glm::normalize(vec3(1, 4, 3)));
        for (int tile = 0; tile < 16; ++tile) {
            const glm::ivec2 cell(tile % 4, tile / 4);
            const vec3 color(45 + 70 * cell.x, 80 + 45 * cell.y, 240 - 55 * cell.x);
            check_color(picture, camera.pixel_of(face * vec3(vec2(cell) / 2.0F - 0.75F, 1)),
                        decode_srgb(color) * light);
        }
    }
    check_color(picture, camera.pixel_of({-1.3F, 0, 1}), background);
}

void check_deferred(const Picture& picture) {
    const Camera camera{{0, 7.5F, 11}, {0, 0.1F, 0.5F}};
    const auto floor_at = [&](float x, float z) { return picture.around(camera.pixel_of({x, 0, z})); };
    // The sun, from (-3, 2, 1), throws the middle of the ball, 1.2 up, onto (1.8, -0.6).
    BOOST_TEST(floor_at(1.8F, -0.6F).r < 0.5F * floor_at(0, 2.5F).r, picture.name << " lacks the ball's shadow");
    // The lamps at 0, 120 and 240 degrees are red, green and blue, and tint the floor beside them.
    for (int channel = 0; channel < 3; ++channel) {
        const float angle = glm::radians(120.0F) * static_cast<float>(channel);
        const vec3 pool = floor_at(3.7F * std::cos(angle), 3.7F * std::sin(angle));
        BOOST_TEST(pool[channel] > 1.5F * std::max(pool[(channel + 1) % 3], pool[(channel + 2) % 3]),
                   picture.name << " lacks the light of lamp " << 4 * channel);
    }
}

// At speed 1, after 3 units of time, the part of the bar at radius r has turned by 3 / r.
void check_particles(const Picture& picture) {
    const Camera camera{{0, 2.3F, 2.6F}, {0, -0.15F, 0}};
    const auto light_at = [&](float radius, float angle) {
        return picture.around(camera.pixel_of(radius * vec3(std::cos(angle), 0, -std::sin(angle)))).b;
    };
    for (const float radius : {0.5F, 0.7F, 0.9F, 1.1F}) {
        for (const float arm : {3 / radius, 3 / radius + glm::radians(180.0F)}) {
            BOOST_TEST(light_at(radius, arm) > 2 * light_at(radius, arm + glm::radians(90.0F)),
                       picture.name << " lacks an arm at radius " << radius);
        }
    }
}

// The summit is 4.4 high and lies inside a patch, so only tessellation can raise it against the sky.
void check_terrain(const Picture& picture) {
    const Camera camera{{0, 4.5F, 19.5F}, {0, 0.8F, 0}};
    const auto sky_at = [](glm::ivec2 pixel) {
        const float haze = glm::smoothstep(-0.2F, 0.45F, (static_cast<float>(pixel.y) + 0.5F) / 540);
        return glm::mix(vec3(0.16F, 0.35F, 0.75F), vec3(0.55F, 0.68F, 0.85F), haze);
    };
    const glm::ivec2 above = camera.pixel_of({0, 4.7F, 0});
    const glm::ivec2 below = camera.pixel_of({0, 4.1F, 0});
    check_color(picture, above, sky_at(above));
    BOOST_TEST(glm::distance(picture.at(below), sky_at(below)) > 0.1F, picture.name << " has no summit");
    const vec3 sea = picture.around({20, 520});
    BOOST_TEST(sea.b > 3 * sea.r, picture.name << " has no sea");
}

// The middles of the checks on the top face, after a turn of 40 degrees. The target holds the shader's numbers as is.
[[maybe_unused]] void check_spinning_cube(const Picture& picture) {
    const Camera camera{{0, 3, 6}, {0, 0, 0}};
    const glm::mat3 turn = glm::rotate(glm::mat4(1), glm::radians(40.0F), {0, 1, 0});
    const float light = 0.4F + 0.7F * 3 / std::sqrt(14.0F);
    for (int index = 0; index < 16; ++index) {
        const glm::ivec2 cell(index % 4, index / 4);
        const vec3 color = (cell.x + cell.y) % 2 == 0 ? vec3(240, 120, 40) : vec3(250, 240, 230);
        const vec2 place = vec2(cell) / 2.0F - 0.75F;
        check_color(picture, camera.pixel_of(turn * vec3(place.x, 1, place.y)), decode_srgb(color * light));
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(the_triangle_in_c_blends_its_corners) {
    check_example("triangle-c", check_triangle);
}

BOOST_AUTO_TEST_CASE(the_triangle_in_cpp_blends_its_corners) {
    check_example("triangle", check_triangle);
}

BOOST_AUTO_TEST_CASE(the_cube_shows_each_tile_in_its_place) {
    check_example("cube", check_cube);
}

BOOST_AUTO_TEST_CASE(the_deferred_scene_has_its_shadow_and_its_lamps) {
    check_example("deferred", check_deferred);
}

BOOST_AUTO_TEST_CASE(the_particles_wind_up_into_a_spiral) {
    check_example("particles", check_particles);
}

BOOST_AUTO_TEST_CASE(the_terrain_rises_out_of_the_sea) {
    check_example("terrain", check_terrain);
}

#ifdef HAS_IMMEDIATE
BOOST_AUTO_TEST_CASE(the_immediate_cube_has_turned_and_is_lit) {
    check_example("immediate", check_spinning_cube);
}
#endif
