// The rasteriser against Vulkan's rule, worked out for each sample in 64-bit integers.
#include "canvas.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace {

// Sub-pixel positions are then exact in clip space.
constexpr int64_t width = 1024;
constexpr int64_t height = 512;

struct Point {
    int64_t x;
    int64_t y;
};

using Triangle = std::array<Point, 3>;

bool covers(Triangle triangle, Point sample) {
    const auto edge = [](Point from, Point to, Point at) {
        return (to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x);
    };
    const int64_t area = edge(triangle[0], triangle[1], triangle[2]);
    if (area < 0) {
        std::swap(triangle[1], triangle[2]);
    }
    for (size_t corner = 0; corner < 3; ++corner) {
        const Point from = triangle[corner];
        const Point to = triangle[(corner + 1) % 3];
        const bool top_or_left = to.y < from.y || (to.y == from.y && to.x > from.x);
        if (edge(from, to, sample) < (top_or_left ? 0 : 1)) {
            return false;
        }
    }
    return area != 0;
}

// Of every size, and half of them with corners on a coarse grid, so that edges run through samples.
std::vector<Triangle> random_triangles() {
    std::mt19937 random(7);
    std::vector<Triangle> triangles(12000);
    for (size_t index = 0; index < triangles.size(); ++index) {
        const int64_t reach = index % 3000 == 1 ? 7000 * 256 : index % 400 == 2 ? 150 * 256 : 256 << (index % 4);
        const int64_t grid = random() % 2 == 0 ? 32 : 1;
        const int64_t spread = index % 2 == 0 ? 16 : 1; // Half crowd into one tile, and overflow its table.
        const Point centre{static_cast<int64_t>(random() % (width * 256 / spread)),
                           static_cast<int64_t>(random() % (height * 256 / spread))};
        const auto near = [&](int64_t middle) {
            return (middle + static_cast<int64_t>(random() % (2 * reach)) - reach) / grid * grid;
        };
        for (Point& corner : triangles[index]) {
            corner = {near(centre.x), near(centre.y)};
        }
    }
    return triangles;
}

float value_of(size_t triangle) {
    return static_cast<float>(1 + triangle % 61);
}

struct Pictures {
    std::vector<float> sums = std::vector<float>(width * height);
    std::vector<float> lasts = sums;
};

Pictures expected_pictures(const std::vector<Triangle>& triangles, const std::vector<Point>& samples) {
    Pictures pictures;
    for (const Point sample : samples) {
        std::vector<float> last(width * height);
        for (size_t index = 0; index < triangles.size(); ++index) {
            const auto& [a, b, c] = triangles[index];
            const auto [left, right] = std::minmax({a.x / 256, b.x / 256, c.x / 256});
            const auto [top, bottom] = std::minmax({a.y / 256, b.y / 256, c.y / 256});
            for (int64_t y = std::max<int64_t>(top, 0); y <= std::min(bottom, height - 1); ++y) {
                for (int64_t x = std::max<int64_t>(left, 0); x <= std::min(right, width - 1); ++x) {
                    if (covers(triangles[index], {256 * x + sample.x, 256 * y + sample.y})) {
                        last[y * width + x] = value_of(index) / static_cast<float>(samples.size());
                        pictures.sums[y * width + x] += last[y * width + x];
                    }
                }
            }
        }
        std::ranges::transform(pictures.lasts, last, pictures.lasts.begin(), std::plus());
    }
    return pictures;
}

void check_coverage(const std::vector<Point>& samples) {
    const std::vector<Triangle> triangles = random_triangles();
    std::vector<Corner> corners;
    for (size_t index = 0; index < triangles.size(); ++index) {
        for (const Point point : triangles[index]) {
            corners.push_back({{static_cast<float>(point.x) / (128 * width) - 1,
                                static_cast<float>(point.y) / (128 * height) - 1, 0, 1},
                               value_of(index)});
        }
    }
    const Pictures expected = expected_pictures(triangles, samples);
    for (const char* backend : {"software:threads=3", "software:isa=portable"}) {
        BOOST_TEST_CONTEXT(backend) {
            const Canvas canvas({.backend = backend}, width, height, static_cast<uint32_t>(samples.size()));
            BOOST_CHECK(canvas.draw(canvas.pipeline(true), corners) == expected.sums);
            BOOST_CHECK(canvas.draw(canvas.pipeline(false), corners) == expected.lasts);
            BOOST_CHECK(canvas.draw(canvas.pipeline(false, "result = value + dFdx(value);"), corners) ==
                        expected.lasts);
        }
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(coverage)

BOOST_AUTO_TEST_CASE(random_triangles_cover_exactly_their_pixels_in_order) {
    check_coverage({{128, 128}});
}

BOOST_AUTO_TEST_CASE(random_triangles_cover_exactly_their_samples_in_order) {
    check_coverage({{96, 32}, {224, 96}, {32, 160}, {160, 224}});
}

BOOST_AUTO_TEST_CASE(a_closed_surface_round_the_eye_covers_each_pixel_once) {
    const Canvas canvas({.backend = "software"}, 333, 257);
    const auto pipeline = canvas.pipeline(true);
    std::mt19937 random(3);
    const auto number = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    for (int round = 0; round < 40; ++round) {
        // A skewed octahedron, through a lens so long that most corners are behind the eye or past the guard band.
        const float zoom = round % 2 == 0 ? 1 : 300;
        std::array<std::array<Corner, 2>, 3> tips;
        for (size_t axis = 0; axis < 3; ++axis) {
            std::array<float, 3> direction = {number() / 3, number() / 3, number() / 3};
            direction[axis] = 1;
            for (const size_t end : {0, 1}) {
                const float length = (end == 0 ? 1 : -1) * (3 + 2 * number());
                tips[axis][end] = {{zoom * length * direction[0], zoom * length * direction[1],
                                    length * direction[2] - 0.001F, length * direction[2]}};
            }
        }
        std::vector<Corner> corners;
        for (size_t face = 0; face < 8; ++face) {
            corners.insert(corners.end(), {tips[0][face & 1], tips[1][(face >> 1) & 1], tips[2][face >> 2]});
        }
        const std::vector<float> counts = canvas.draw(pipeline, corners);
        BOOST_TEST(std::ranges::count(counts, 1.0F) == std::ssize(counts), "round " << round);
    }
}

BOOST_AUTO_TEST_CASE(an_uploaded_negative_zero_depth_equals_zero) {
    const Canvas canvas({.backend = "software"}, 3, 1);
    const auto& device = canvas.device;
    const auto vertex = canvas.shader(
        PGFX_STAGE_VERTEX,
        "void main() { gl_Position = vec4((gl_VertexIndex & 1) * 4 - 1, (gl_VertexIndex & 2) * 2 - 1, 0, 1); }");
    const auto fragment =
        canvas.shader(PGFX_STAGE_FRAGMENT, "layout(location = 0) out float one; void main() { one = 1; }");
    const auto pipeline =
        device.create_render_pipeline({.vertex = {vertex},
                                       .fragment = {fragment},
                                       .colors = {{.format = PGFX_FORMAT_R32_FLOAT}},
                                       .depth = {.format = PGFX_FORMAT_D32_FLOAT, .compare = PGFX_COMPARE_EQUAL}});
    const auto depth =
        device.create_texture({.width = 3, .format = PGFX_FORMAT_D32_FLOAT, .usage = PGFX_TEXTURE_ATTACHMENT},
                              std::vector{0.0F, -0.0F, 0.5F});
    auto frame = device.begin_frame();
    auto pass = frame.begin_render_pass(
        {.colors = {{.texture = canvas.picture}}, .depth = {.texture = depth, .load = PGFX_LOAD_KEEP}});
    pass.set_pipeline(pipeline);
    pass.draw(3);
    pass.end();
    frame.end();
    BOOST_CHECK(canvas.picture.read<float>() == std::vector({1.0F, 1.0F, 0.0F}));
}

BOOST_AUTO_TEST_SUITE_END()
