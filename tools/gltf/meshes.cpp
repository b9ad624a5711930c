#include "gltf/meshes.hpp"

#include "gltf/accessors.hpp"
#include "support/failure.hpp"

#include <algorithm>
#include <numeric>

namespace pgfx::tools::gltf {
namespace {

enum Mode : uint32_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

pgfx_topology topology_of(const JsonNode& mode) {
    const uint32_t value = mode.integer_or(triangles);
    if (value > triangle_fan) {
        fail("{} is {}, which glTF does not define", mode.path(), value);
    }
    return value == points ? PGFX_TOPOLOGY_POINTS : value < triangles ? PGFX_TOPOLOGY_LINES : PGFX_TOPOLOGY_TRIANGLES;
}

// The same shapes as a plain list, without the vertices of an unfinished last one.
std::vector<uint32_t> as_list(std::vector<uint32_t> order, uint32_t mode) {
    const size_t count = order.size();
    if (mode == points || mode == lines || mode == triangles) {
        order.resize(count - count % (mode == points ? 1 : mode == lines ? 2 : 3));
        return order;
    }
    std::vector<uint32_t> list;
    for (size_t at = 0; at + 1 < count; ++at) {
        if (mode == line_loop || mode == line_strip) {
            list.insert(list.end(), {order[at], order[at + 1]});
        } else if (at + 2 < count && mode == triangle_strip) {
            list.insert(list.end(), {order[at], order[at + 1 + at % 2], order[at + 2 - at % 2]});
        } else if (at + 2 < count) {
            list.insert(list.end(), {order[at + 1], order[at + 2], order[0]});
        }
    }
    if (mode == line_loop && count > 1) {
        list.insert(list.end(), {order.back(), order.front()});
    }
    return list;
}

std::vector<uint32_t> read_vertex_order(Document& document, const JsonNode& reference, size_t vertex_count) {
    if (!reference) {
        std::vector<uint32_t> order(vertex_count);
        std::iota(order.begin(), order.end(), 0);
        return order;
    }
    std::vector<uint32_t> order = read_indices(document, reference);
    if (!order.empty() && std::ranges::max(order) >= vertex_count) {
        fail("{} names vertex {}, but there are only {}", reference.path(), std::ranges::max(order), vertex_count);
    }
    return order;
}

// Adds a morph target's displacements to the first three components, or both, of each value.
VertexStream displace(Document& document, const VertexStream& base, uint32_t width, const JsonNode& target,
                      double weight) {
    const uint32_t moved = std::min(width, 3U);
    const std::vector<float> offsets = read_floats(document, target, width, moved);
    if (offsets.size() != base->size()) {
        fail("{} has {} elements for {} vertices", target.path(), offsets.size() / width, base->size() / width);
    }
    std::vector<float> values = *base;
    for (size_t index = 0; index < values.size(); ++index) {
        values[index] += index % width < moved ? static_cast<float>(weight * offsets[index]) : 0;
    }
    return std::make_shared<const std::vector<float>>(std::move(values));
}

} // namespace

const std::vector<uint32_t>& MeshReader::read(uint32_t mesh, const JsonNode& weights) {
    const JsonNode source = document_["meshes"].at(mesh);
    Weights values;
    for (const JsonNode& weight : (weights ? weights : source["weights"]).items()) {
        values.push_back(weight.number());
    }
    const auto [place, is_new] = meshes_.try_emplace({mesh, values});
    if (is_new) {
        for (const JsonNode& part : source["primitives"].items()) {
            if (std::optional<Primitive> primitive = read_primitive(part, values)) {
                place->second.push_back(scene_.primitives.size());
                scene_.primitives.push_back(std::move(*primitive));
            }
        }
    }
    return place->second;
}

std::optional<Primitive> MeshReader::read_primitive(const JsonNode& source, const Weights& weights) {
    if (!source["attributes"]["POSITION"]) {
        document_.warn_once("is drawn without its primitives that have no POSITION");
        return std::nullopt;
    }
    const MaterialReader::Entry& material = materials_.read(source["material"]);
    std::vector<std::pair<Attribute, std::string>> names = {
        {attribute_position, "POSITION"}, {attribute_normal, "NORMAL"}, {attribute_color, "COLOR_0"}};
    if (scene_.materials[material.index].textures[role_normal] && source["attributes"]["NORMAL"]) {
        names.emplace_back(attribute_tangent, "TANGENT");
    }
    for (size_t slot = 0; slot < material.uv_sets.size(); ++slot) {
        names.emplace_back(slot == 0 ? attribute_first_uv : attribute_second_uv,
                           fmt::format("TEXCOORD_{}", material.uv_sets[slot]));
    }

    Primitive primitive = {.topology = topology_of(source["mode"]), .material = material.index};
    for (const auto& [attribute, name] : names) {
        const VertexStream& stream = primitive.attributes[attribute] = read_attribute(source, attribute, name, weights);
        if (stream && stream->size() / attribute_components[attribute] != primitive.vertex_count()) {
            fail("{} has {} elements for {} vertices", source["attributes"][name].path(),
                 stream->size() / attribute_components[attribute], primitive.vertex_count());
        }
    }
    primitive.indices = as_list(read_vertex_order(document_, source["indices"], primitive.vertex_count()),
                                source["mode"].integer_or(triangles));
    return primitive.indices.empty() ? std::nullopt : std::optional(std::move(primitive));
}

VertexStream MeshReader::read_attribute(const JsonNode& source, Attribute attribute, const std::string& name,
                                        const Weights& weights) {
    const JsonNode reference = source["attributes"][name];
    if (!reference) {
        return nullptr;
    }
    const uint32_t width = attribute_components[attribute];
    VertexStream& shared = streams_[{reference.integer(), attribute}];
    if (!shared) {
        shared = std::make_shared<const std::vector<float>>(
            read_floats(document_, reference, width, attribute == attribute_color ? 3 : width));
    }
    VertexStream stream = shared;
    for (size_t index = 0; index < weights.size(); ++index) {
        if (const JsonNode target = source["targets"].at(index)[name]; target && weights[index] != 0) {
            stream = displace(document_, stream, width, target, weights[index]);
        }
    }
    return stream;
}

} // namespace pgfx::tools::gltf
