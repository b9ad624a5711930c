#include "objects.hpp"

#include <algorithm>

namespace pgfx::immediate {
namespace {

using namespace detail;

static_assert(sizeof(MeshBuilder::Vertex) == 40);

void add_attribute(const Device& device, const Attribute& attribute, VertexLayout& layout) {
    const auto refuse_attribute = [&](const auto&... parts) {
        refuse("bad_layout", "Mesh: the attribute at location ", attribute.location, parts...);
    };
    if (attribute.location >= layout.attributes.size()) {
        refuse_attribute(" is beyond the last location, ", layout.attributes.size() - 1);
    }
    if (layout.attributes[attribute.location].format != PGFX_FORMAT_NONE) {
        refuse_attribute(" is given twice");
    }
    const pgfx_format_info& format = *pgfx_describe_format(attribute.format);
    if (format.channels == 0 || (device.format_abilities(attribute.format) & PGFX_CAN_VERTEX) == 0) {
        refuse_attribute(" has the format ", format.name, ", which is not one for vertices");
    }
    if (uint64_t{attribute.offset} + format.block_bytes > layout.stride) {
        refuse_attribute(" has ", format.block_bytes, " bytes at offset ", attribute.offset, ", past the stride of ",
                         layout.stride);
    }
    const uint32_t alignment = format.layout == PGFX_LAYOUT_PACKED ? 4 : format.block_bytes / format.channels;
    if (attribute.offset % alignment != 0 || layout.stride % alignment != 0) {
        refuse_attribute(" needs an offset and a stride that are multiples of ", alignment);
    }
    layout.attributes[attribute.location] = {attribute.format, attribute.offset};
}

VertexLayout make_layout(const Device& device, const MeshDesc& desc) {
    if (desc.stride == 0 || desc.stride > PGFX_MAX_VERTEX_STRIDE) {
        refuse("bad_layout", "Mesh: the stride is ", desc.stride, ", and must be from 1 to ", PGFX_MAX_VERTEX_STRIDE);
    }
    if (desc.topology >= PGFX_TOPOLOGY_PATCHES || desc.memory > PGFX_MEMORY_STREAM) {
        refuse("bad_value", "Mesh: it is points, lines or triangles, in static, dynamic or stream memory");
    }
    VertexLayout layout{desc.stride, desc.topology == PGFX_TOPOLOGY_DEFAULT ? PGFX_TOPOLOGY_TRIANGLES : desc.topology};
    for (const Attribute& attribute : desc.attributes) {
        add_attribute(device, attribute, layout);
    }
    return layout;
}

template <class Index>
size_t check_indices(Bytes bytes, size_t vertex_count) {
    const std::span indices(reinterpret_cast<const Index*>(bytes.data()), bytes.size() / sizeof(Index));
    const auto bad = std::ranges::find_if(indices, [&](Index index) { return index >= vertex_count; });
    if (bad != indices.end()) {
        refuse("index_out_of_range", "Mesh: index ", bad - indices.begin(), " is ", *bad, ", and there are ",
               vertex_count, " vertices");
    }
    return indices.size();
}

// Gives the number of indices, or else of vertices.
uint32_t check_contents(const VertexLayout& layout, Bytes vertices, const Indices& indices) {
    if (vertices.size() % layout.stride != 0) {
        refuse("wrong_size", "Mesh: ", vertices.size(), " bytes are not a whole number of vertices of ", layout.stride);
    }
    size_t count = vertices.size() / layout.stride;
    if (indices.format != PGFX_INDEX_DEFAULT) {
        count = indices.format == PGFX_INDEX_UINT16 ? check_indices<uint16_t>(indices.bytes, count)
                                                    : check_indices<uint32_t>(indices.bytes, count);
    }
    const uint32_t corners = layout.topology == PGFX_TOPOLOGY_TRIANGLES ? 3
                             : layout.topology == PGFX_TOPOLOGY_LINES   ? 2
                                                                        : 1;
    if (count % corners != 0) {
        refuse("wrong_size", "Mesh: ", count, " corners are not a whole number of primitives of ", corners);
    }
    return count;
}

// A new buffer if this one is too small, else none.
Buffer make_room(const MeshState& mesh, const Buffer& buffer, pgfx_buffer_usage usage, uint64_t size) {
    const uint64_t capacity = buffer ? buffer.size() : 0;
    if (size <= capacity) {
        return {};
    }
    const uint64_t grown = std::min(capacity + capacity / 2, mesh.device.limits().buffer_bytes);
    return mesh.device.create_buffer(
        {.size = std::max(size, grown), .usage = usage, .memory = mesh.memory, .label = "immediate mesh"});
}

void fill(Buffer& buffer, Buffer larger, Bytes bytes) {
    if (larger) {
        buffer = std::move(larger);
    }
    if (!bytes.empty()) {
        buffer.write(bytes);
    }
}

} // namespace

Mesh::Mesh(pgfx_device device, const MeshDesc& desc, Bytes vertices, Indices indices)
    : state_(std::make_shared<MeshState>(device)) {
    state_->layout = make_layout(state_->device, desc);
    state_->memory = desc.memory == PGFX_MEMORY_DEFAULT ? PGFX_MEMORY_STATIC : desc.memory;
    state_->versions.push_back(std::make_shared<Geometry>());
    upload(vertices, indices);
}

void Mesh::upload(Bytes vertices, Indices indices) {
    MeshState& mesh = not_moved(state_, "Mesh::upload");
    const uint32_t count = check_contents(mesh.layout, vertices, indices);

    const size_t next = (mesh.current + 1) % mesh.versions.size();
    const bool is_reused = mesh.memory != PGFX_MEMORY_STATIC && mesh.versions[next].use_count() == 1;
    const auto geometry = is_reused ? mesh.versions[next] : std::make_shared<Geometry>();
    Buffer more_vertices = make_room(mesh, geometry->vertices, PGFX_BUFFER_VERTEX, vertices.size());
    Buffer more_indices = make_room(mesh, geometry->indices, PGFX_BUFFER_INDEX, indices.bytes.size());
    geometry->count = 0; // If a write fails, half of the old contents must not be drawn.
    fill(geometry->vertices, std::move(more_vertices), vertices);
    fill(geometry->indices, std::move(more_indices), indices.bytes);
    geometry->index_format = indices.format;
    geometry->count = count;

    if (is_reused) {
        mesh.current = next;
    } else if (mesh.memory == PGFX_MEMORY_STATIC) {
        mesh.versions[0] = geometry;
    } else {
        mesh.versions.insert(mesh.versions.begin() + mesh.current + 1, geometry);
        ++mesh.current;
    }
}

uint32_t MeshBuilder::vertex(Vec3 position, Vec3 normal, Vec2 uv) {
    vertices_.push_back({{position[0], position[1], position[2], 1}, {normal[0], normal[1], normal[2], 0}, uv});
    return vertices_.size() - 1;
}

void MeshBuilder::triangle(uint32_t a, uint32_t b, uint32_t c) {
    indices_.insert(indices_.end(), {a, b, c});
}

void MeshBuilder::quad(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    indices_.insert(indices_.end(), {a, b, c, a, c, d});
}

Mesh MeshBuilder::finish(pgfx_device device, pgfx_memory memory) {
    Mesh mesh(device,
              {.stride = sizeof(Vertex),
               .attributes = {{0, PGFX_FORMAT_RGBA32_FLOAT, offsetof(Vertex, position)},
                              {1, PGFX_FORMAT_RGBA32_FLOAT, offsetof(Vertex, normal)},
                              {2, PGFX_FORMAT_RG32_FLOAT, offsetof(Vertex, uv)}},
               .memory = memory},
              vertices_, indices_.empty() ? Indices() : Indices(indices_));
    vertices_.clear();
    indices_.clear();
    return mesh;
}

} // namespace pgfx::immediate
