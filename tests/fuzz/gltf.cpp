// A model, read and posed as `polygfx render` does it. Whatever is accepted must be safe to hand to a device.
#include "fuzz.hpp"
#include "scratch_folder.hpp"

#include "gltf/reader.hpp"
#include "scene/camera.hpp"
#include "scene/pose.hpp"
#include "support/failure.hpp"

#include <algorithm>

using namespace pgfx::fuzz;
using namespace pgfx::tools;

namespace {

// Small, so that a model which is merely large costs no time.
constexpr GltfLimits limits = {
    .geometry_bytes = 1U << 20, .image_bytes = 1U << 22, .draws = 1U << 10, .vertices = 1U << 16, .node_depth = 8};

void expect_drawable(const Scene& scene, const Primitive& primitive) {
    expect(primitive.material < scene.materials.size(), "a primitive's material exists");
    expect(!primitive.indices.empty() && primitive.attributes[attribute_position], "a primitive has vertices");
    const size_t last = std::ranges::max(primitive.indices);
    for (uint32_t attribute = 0; attribute < attribute_count; ++attribute) {
        const VertexStream& values = primitive.attributes[attribute];
        expect(!values || last < values->size() / attribute_components[attribute], "indices are within attributes");
    }
    for (const std::optional<TextureUse>& use : scene.materials[primitive.material].textures) {
        if (use) {
            const Image& image = scene.images.at(use->image);
            expect(!image.bytes.empty() && image.bytes.size() == image.size.area() * 4, "a texture has its pixels");
        }
    }
}

void expect_drawable(const Scene& scene) {
    expect(!scene.instances.empty(), "a scene is never empty");
    for (const Instance& instance : scene.instances) {
        expect_drawable(scene, scene.primitives.at(instance.primitive));
    }
}

// The reader turns every exception into a Failure, also one that no check of ours threw. A message may quote
// the model, so words that the model holds prove nothing.
void expect_deliberate(std::string_view message, std::string_view model) {
    for (const char* sign : {"out of memory", "_M_range_check", "::at", "vector::", "basic_string", "bad optional"}) {
        expect(message.find(sign) == std::string_view::npos || model.find(sign) != std::string_view::npos,
               "a refusal is deliberate; " + std::string(message));
    }
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const ScratchFolder folder; // The model may read no file outside it.
    try {
        const std::string path = folder.write("model.glb", std::string(as_text(data, size)));
        Scene scene = read_gltf(path, {.warn = [](const std::string&) {}, .animations = true, .limits = limits});
        expect_drawable(scene);
        for (const Animation& animation : scene.animations) {
            apply_pose(scene, &animation, animation.duration / 3);
            expect_drawable(scene);
        }
        choose_cameras(scene, {.model_camera = scene.cameras.empty() ? "" : std::to_string(scene.cameras[0].number)},
                       1);
    } catch (const Failure& failure) {
        expect_deliberate(failure.what(), as_text(data, size));
    }
    return 0;
}
