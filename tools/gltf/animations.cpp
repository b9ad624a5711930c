#include "gltf/animations.hpp"

#include "gltf/accessors.hpp"
#include "support/failure.hpp"

#include <algorithm>

namespace pgfx::tools::gltf {
namespace {

// In the order of Channel's enums.
constexpr std::array<std::string_view, 4> property_names = {"translation", "rotation", "scale", "weights"};
constexpr std::array<uint32_t, 4> property_widths = {3, 4, 3, 1};
constexpr std::array<std::string_view, 3> interpolation_names = {"LINEAR", "STEP", "CUBICSPLINE"};

Channel read_channel(Document& document, const JsonNode& target, const JsonNode& sampler) {
    const size_t property = target["path"].choice(property_names);
    Channel channel = {
        .node = target["node"].index_in(document["nodes"]),
        .property = static_cast<Channel::Property>(property),
        .interpolation =
            static_cast<Channel::Interpolation>(sampler["interpolation"].choice_or_first(interpolation_names)),
        .times = read_floats(document, sampler["input"], 1),
        .values = read_floats(document, sampler["output"], property_widths[property]),
    };
    if (channel.times.empty() || !std::ranges::is_sorted(channel.times)) {
        fail("{} must be times in ascending order", sampler["input"].path());
    }
    const size_t keys = channel.times.size() * (channel.interpolation == Channel::Interpolation::cubic_spline ? 3 : 1);
    const size_t elements = channel.values.size() / property_widths[property];
    if (channel.property == Channel::Property::weights ? elements % keys != 0 : elements != keys) {
        fail("{} has {} elements for {} times", sampler["output"].path(), elements, channel.times.size());
    }
    return channel;
}

} // namespace

Skin read_skin(Document& document, const JsonNode& source) {
    Skin skin;
    for (const JsonNode& joint : source["joints"].items()) {
        skin.joints.push_back(joint.index_in(document["nodes"]));
    }
    skin.inverse_bind_matrices.resize(skin.joints.size(), glm::dmat4(1));
    if (const JsonNode reference = source["inverseBindMatrices"]) {
        const std::vector<float> values = read_floats(document, reference, 16);
        if (values.size() < 16 * skin.joints.size()) {
            fail("{} has {} matrices for {} joints", reference.path(), values.size() / 16, skin.joints.size());
        }
        for (size_t index = 0; index < 16 * skin.joints.size(); ++index) {
            const auto entry = static_cast<int>(index % 16);
            skin.inverse_bind_matrices[index / 16][entry / 4][entry % 4] = values[index];
        }
    }
    if (skin.joints.empty()) {
        fail("{} has no joints", source.path());
    }
    return skin;
}

Animation read_animation(Document& document, const JsonNode& source) {
    Animation animation = {.name = std::string(source["name"].text_or(""))};
    for (const JsonNode& channel : source["channels"].items()) {
        if (const JsonNode target = channel["target"]; target["node"]) {
            animation.channels.push_back(
                read_channel(document, target, channel["sampler"].element_of(source["samplers"])));
            animation.duration = std::max<double>(animation.duration, animation.channels.back().times.back());
        }
    }
    return animation;
}

} // namespace pgfx::tools::gltf
