#include "gltf/meshes.hpp"

#include "gltf/accessors.hpp"
#include "gltf/compression.hpp"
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

VertexStream share(std::vector<float> values) {
    return std::make_shared<const std::vector<float>>(std::move(values));
}

void check_length(const JsonNode& reference, const VertexStream& stream, uint32_t width, size_t vertex_count) {
    if (stream && stream->size() / width != vertex_count) {
        fail("{} has {} elements for {} vertices", reference.path(), stream->size() / width, vertex_count);
    }
}

// The glTF names of the attributes that a material draws with.
using AttributeNames = std::vector<std::pair<Attribute, std::string>>;

AttributeNames name_attributes(const JsonNode& source, const Material& material, const std::vector<uint32_t>& uv_sets) {
    AttributeNames names = {
        {attribute_position, "POSITION"}, {attribute_normal, "NORMAL"}, {attribute_color, "COLOR_0"}};
    if (material.textures[role_normal] && source["attributes"]["NORMAL"]) {
        names.emplace_back(attribute_tangent, "TANGENT");
    }
    for (size_t slot = 0; slot < uv_sets.size(); ++slot) {
        names.emplace_back(slot == 0 ? attribute_first_uv : attribute_second_uv,
                           fmt::format("TEXCOORD_{}", uv_sets[slot]));
    }
    return names;
}

// The fourth component, a tangent's handedness or a colour's alpha, stays as it is unless the target has one.
VertexStreams read_target(Document& document, const JsonNode& target, const AttributeNames& names,
                          const Primitive& primitive) {
    VertexStreams offsets;
    for (const auto& [attribute, name] : names) {
        if (target[name] && primitive.attributes[attribute]) {
            const uint32_t width = attribute_components[attribute];
            offsets[attribute] = share(read_floats(document, target[name], width, std::min(width, 3U), 0));
            check_length(target[name], offsets[attribute], width, primitive.vertex_count());
        }
    }
    return offsets;
}

} // namespace

// The vertices and indices of one primitive, from its accessors or from its Draco stream.
class MeshReader::Source {
public:
    Source(MeshReader& reader, const JsonNode& primitive)
        : reader_(reader), primitive_(primitive), compressed_(primitive["extensions"]["KHR_draco_mesh_compression"]) {
        if (compressed_) {
            Document& document = reader.document_;
            draco_.emplace(compressed_,
                           document.view_bytes(compressed_["bufferView"].element_of(document["bufferViews"])),
                           document.allowances().geometry);
        }
    }

    // Null if it is absent. The first one read sets the number of vertices.
    VertexStream attribute(const std::string& name, uint32_t width, uint32_t least_width) {
        const JsonNode reference = primitive_["attributes"][name];
        if (!reference) {
            return nullptr;
        }
        VertexStream stream;
        if (const JsonNode id = compressed_["attributes"][name]) {
            const bool normalized =
                reference.element_of(reader_.document_["accessors"])["normalized"].boolean_or(false);
            stream = share(draco_->attribute(id, normalized, width, least_width));
        } else {
            VertexStream& shared = reader_.streams_[{reference.integer(), name}];
            stream = shared = shared ? shared : share(read_floats(reader_.document_, reference, width, least_width, 1));
        }
        vertex_count_ = vertex_count_.value_or(stream->size() / width);
        check_length(reference, stream, width, *vertex_count_);
        return stream;
    }

    std::vector<uint32_t> list_indices() const {
        const JsonNode reference = primitive_["indices"];
        std::vector<uint32_t> order;
        if (draco_) {
            order = draco_->indices();
        } else if (reference) {
            order = read_indices(reader_.document_, reference);
        } else {
            reader_.document_.allowances().geometry.take(sizeof(uint32_t) * *vertex_count_);
            order.resize(*vertex_count_);
            std::iota(order.begin(), order.end(), 0);
        }
        if (!order.empty() && std::ranges::max(order) >= *vertex_count_) {
            fail("{} names vertex {}, but there are only {}", reference.path(), std::ranges::max(order),
                 *vertex_count_);
        }
        if (draco_) {
            return order;
        }
        const size_t stored = order.size();
        order = as_list(std::move(order), primitive_["mode"].integer_or(triangles));
        reader_.document_.allowances().geometry.take(sizeof(uint32_t) * (std::max(order.size(), stored) - stored));
        return order;
    }

private:
    MeshReader& reader_;
    JsonNode primitive_;
    JsonNode compressed_;
    std::optional<DracoMesh> draco_;
    std::optional<size_t> vertex_count_;
};

const std::vector<MeshReader::Part>& MeshReader::read(uint32_t mesh) {
    const auto [place, is_new] = meshes_.try_emplace(mesh);
    if (is_new) {
        for (const JsonNode& primitive : document_["meshes"].at(mesh)["primitives"].items()) {
            if (!primitive["attributes"]["POSITION"]) {
                document_.warn_once("is drawn without its primitives that have no POSITION");
            } else if (Part part = read_part(primitive); !scene_.primitives.back().indices.empty()) {
                place->second.push_back(std::move(part));
            } else {
                scene_.primitives.pop_back();
            }
        }
    }
    return place->second;
}

MeshReader::Part MeshReader::read_part(const JsonNode& json) {
    const MaterialReader::Entry& material = materials_.read(json["material"]);
    const AttributeNames names = name_attributes(json, scene_.materials[material.index], material.uv_sets);
    Source source(*this, json);
    Primitive primitive = {.topology = topology_of(json["mode"]), .material = material.index};
    for (const auto& [attribute, name] : names) {
        const uint32_t width = attribute_components[attribute];
        primitive.attributes[attribute] = source.attribute(name, width, attribute == attribute_color ? 3 : width);
    }
    primitive.indices = source.list_indices();

    Part part = {.primitive = static_cast<uint32_t>(scene_.primitives.size()),
                 .deformer = {.rest = primitive.attributes}};
    for (const JsonNode& target : json["targets"].items()) {
        part.deformer.targets.push_back(read_target(document_, target, names, primitive));
    }
    for (size_t set = 0; document_["skins"]; ++set) {
        const Deformer::Influences influences = {source.attribute(fmt::format("JOINTS_{}", set), 4, 4),
                                                 source.attribute(fmt::format("WEIGHTS_{}", set), 4, 4)};
        if (!influences.joints || !influences.weights) {
            break;
        }
        part.deformer.influences.push_back(influences);
    }
    scene_.primitives.push_back(std::move(primitive));
    return part;
}

} // namespace pgfx::tools::gltf
