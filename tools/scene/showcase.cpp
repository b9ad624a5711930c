#include "scene/showcase.hpp"

#include "support/angles.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <functional>

namespace pgfx::tools {
namespace {

constexpr double plinth_radius = 2.1; // Of its top, which is the plane y = 0.
constexpr double plinth_rounding = 0.09;
constexpr double shadow_radius = 2.7;
constexpr double tube_radius = 0.2;
constexpr double ball_radius = 0.3;

struct Finish {
    glm::vec3 color;
    float metallic;
    float roughness;
};

constexpr Finish gold = {{1.0, 0.66, 0.2}, 1, 0.22F};
constexpr std::array<Finish, 8> ball_finishes = {{
    {{0.95, 0.96, 0.97}, 1, 0.05F},
    {{0.7, 0.025, 0.02}, 0, 0.15F},
    {{0.02, 0.16, 0.7}, 0, 0.25F},
    {{0.95, 0.5, 0.33}, 1, 0.4F},
    {{0.8, 0.78, 0.72}, 0, 0.8F},
    {{0.3, 0.06, 0.55}, 0, 0.3F},
    {{0.015, 0.015, 0.02}, 0, 0.1F},
    {{0.01, 0.42, 0.27}, 0, 0.35F},
}};

glm::dvec3 around_y(double radius, double turns, double height) {
    return {radius * sine(full_turn * turns), height, radius * cosine(full_turn * turns)};
}

glm::dvec3 ball_center(size_t index) {
    return around_y(1.6, (static_cast<double>(index) + 0.25) / ball_finishes.size(), ball_radius);
}

// The centre line of a trefoil that stands on two of its lobes.
glm::dvec3 knot_center(double turns) {
    const double angle = full_turn * turns;
    const glm::dvec3 point = {sine(angle) + 2 * sine(2 * angle), 2 * cosine(2 * angle) - cosine(angle),
                              sine(3 * angle)};
    return 0.36 * point + glm::dvec3(0, 0.36 * 2.0625 + tube_radius, 0);
}

glm::dvec3 knot_point(double along, double round) {
    const glm::dvec3 center = knot_center(along);
    const glm::dvec3 ahead = glm::normalize(knot_center(along + 1e-4) - knot_center(along - 1e-4));
    const glm::dvec3 side = glm::normalize(glm::cross(ahead, glm::dvec3(0, 0, 1)));
    return center +
           tube_radius * (sine(full_turn * round) * side + cosine(full_turn * round) * glm::cross(ahead, side));
}

// The two surfaces of revolution run from the bottom up. They stop just short of the axis, where they have no normal.
glm::dvec3 ball_point(double round, double up) {
    const double angle = full_turn / 2 * glm::mix(1e-3, 1 - 1e-3, up);
    return around_y(ball_radius * sine(angle), round, -ball_radius * cosine(angle));
}

glm::dvec3 rim_point(double round, double up) {
    const double angle = full_turn / 2 * up;
    return around_y(plinth_radius + plinth_rounding * sine(angle), round, -plinth_rounding * (1 + cosine(angle)));
}

using SurfaceFunction = std::function<glm::dvec3(double, double)>;

SurfaceFunction disc(double radius, double height) {
    return [=](double round, double inward) { return around_y(radius * (1 - inward * 0.9999), round, height); };
}

// A grid over the unit square of a surface's parameters. Its texture lies flat, over `texture_radius` round the axis.
Primitive tessellate(const SurfaceFunction& surface, uint32_t columns, uint32_t rows, double texture_radius = 1) {
    std::vector<float> positions;
    std::vector<float> normals;
    std::vector<float> coordinates;
    Primitive primitive;
    for (uint32_t row = 0; row <= rows; ++row) {
        for (uint32_t column = 0; column <= columns; ++column) {
            constexpr double step = 1e-5;
            const double u = static_cast<double>(column % columns) / columns;
            const double v = static_cast<double>(row) / rows;
            const glm::vec3 point = surface(u, v);
            const glm::vec3 normal = glm::normalize(
                glm::cross(surface(u + step, v) - surface(u - step, v), surface(u, v + step) - surface(u, v - step)));
            const glm::vec2 uv = glm::dvec2(point.x, point.z) / (2 * texture_radius) + 0.5;
            positions.insert(positions.end(), {point.x, point.y, point.z});
            normals.insert(normals.end(), {normal.x, normal.y, normal.z});
            coordinates.insert(coordinates.end(), {uv.x, uv.y});
            if (row < rows && column < columns) {
                const uint32_t low = row * (columns + 1) + column;
                const uint32_t high = low + columns + 1;
                primitive.indices.insert(primitive.indices.end(), {low, low + 1, high, high, low + 1, high + 1});
            }
        }
    }
    primitive.attributes[attribute_position] = std::make_shared<const std::vector<float>>(std::move(positions));
    primitive.attributes[attribute_normal] = std::make_shared<const std::vector<float>>(std::move(normals));
    primitive.attributes[attribute_first_uv] = std::make_shared<const std::vector<float>>(std::move(coordinates));
    return primitive;
}

// Paints the square of that radius about the axis, as `color` gives it for each point of the plane y = 0.
Image paint(uint32_t side, double radius, const std::function<glm::dvec4(const glm::dvec3&)>& color) {
    Image image({side, side});
    for (uint32_t y = 0; y < side; ++y) {
        for (uint32_t x = 0; x < side; ++x) {
            const glm::dvec4 value = color(radius * glm::dvec3((2 * x + 1.0) / side - 1, 0, (2 * y + 1.0) / side - 1));
            for (int channel = 0; channel < 4; ++channel) {
                image.pixel(x, y)[channel] =
                    static_cast<uint8_t>(std::lround(255 * glm::clamp(value[channel], 0.0, 1.0)));
            }
        }
    }
    return image;
}

Image paint_tiles() {
    return paint(512, plinth_radius, [](const glm::dvec3& point) {
        const double weave = 1.9 * (point.x + point.z);
        const double warp = 1.9 * (point.x - point.z);
        const auto wave = [](double tiles) {
            return glm::clamp(50 * (std::abs(glm::mod(tiles, 2.0) - 1) - 0.5), -1.0, 1.0);
        };
        const glm::dvec3 tile =
            glm::mix(glm::dvec3(0.6, 0.63, 0.68), glm::dvec3(0.8, 0.79, 0.77), 0.5 + 0.5 * wave(weave) * wave(warp));
        return glm::dvec4(tile, 1);
    });
}

// How much of the sky the plinth sees past the balls, and past the knot as a chain of spheres.
Image paint_occlusion() {
    constexpr int knot_spheres = 40;
    std::vector<std::pair<glm::dvec3, double>> spheres;
    for (size_t index = 0; index < ball_finishes.size() + knot_spheres; ++index) {
        const bool is_ball = index < ball_finishes.size();
        spheres.emplace_back(is_ball ? ball_center(index) : knot_center(static_cast<double>(index) / knot_spheres),
                             is_ball ? ball_radius * 1.25 : tube_radius);
    }
    return paint(160, plinth_radius, [&](const glm::dvec3& point) {
        double open = 1;
        for (const auto& [center, radius] : spheres) {
            const double distance = glm::distance(center, point);
            open *= std::max(1 - radius * radius * center.y / (distance * distance * distance), 0.0);
        }
        return glm::dvec4(open);
    });
}

Image paint_shadow() {
    return paint(128, shadow_radius, [](const glm::dvec3& point) {
        const double darkness = 1 - glm::smoothstep(plinth_radius - 0.3, shadow_radius, glm::length(point));
        return glm::dvec4(0, 0, 0, darkness * darkness);
    });
}

Material material_of(const Finish& finish) {
    return {.base_color = {finish.color, 1}, .metallic = finish.metallic, .roughness = finish.roughness};
}

Instance& add(Scene& scene, const char* name, Primitive primitive, const Material& material) {
    scene.nodes.push_back({.name = name});
    primitive.material = scene.materials.size();
    scene.materials.push_back(material);
    scene.primitives.push_back(std::move(primitive));
    const auto index = static_cast<uint32_t>(scene.instances.size());
    return scene.instances.emplace_back(Instance{.primitive = index, .node = index});
}

TextureUse add(Scene& scene, Image image) {
    scene.images.push_back(std::move(image));
    return {.image = static_cast<uint32_t>(scene.images.size() - 1),
            .sampling = {.address_u = PGFX_ADDRESS_CLAMP, .address_v = PGFX_ADDRESS_CLAMP}};
}

} // namespace

Scene make_showcase() {
    Scene scene;
    add(scene, "knot", tessellate(knot_point, 360, 40), material_of(gold));
    add(scene, "rim", tessellate(rim_point, 160, 12), material_of({{0.12, 0.13, 0.15}, 1, 0.3F}));

    const Primitive ball = tessellate(ball_point, 64, 32);
    for (size_t index = 0; index < ball_finishes.size(); ++index) {
        add(scene, "ball", ball, material_of(ball_finishes[index])).transform[3] = {ball_center(index), 1};
    }

    Material tiles = material_of({{1, 1, 1}, 0, 0.5F});
    tiles.textures[role_base_color] = add(scene, paint_tiles());
    tiles.textures[role_occlusion] = add(scene, paint_occlusion());
    add(scene, "plinth", tessellate(disc(plinth_radius, 0), 160, 1, plinth_radius), tiles);

    Material shadow = {.alpha_mode = AlphaMode::blend, .unlit = true};
    shadow.textures[role_base_color] = add(scene, paint_shadow());
    add(scene, "shadow", tessellate(disc(shadow_radius, -2.2 * plinth_rounding), 48, 1, shadow_radius), shadow)
        .scenery = true;
    return scene;
}

} // namespace pgfx::tools
