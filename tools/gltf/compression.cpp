#include "gltf/compression.hpp"

#include "support/failure.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace pgfx::tools::gltf {
namespace {

enum MeshoptMode : size_t { mode_attributes, mode_triangles, mode_indices };
constexpr std::array<std::string_view, 3> mode_names = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
constexpr std::array<decltype(&meshopt_decodeVertexBuffer), 3> mode_decoders = {
    meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};

enum MeshoptFilter : size_t { filter_none, filter_octahedral, filter_quaternion, filter_exponential };
constexpr std::array<std::string_view, 4> filter_names = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};
constexpr std::array filter_decoders = {meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};

// The codecs spend at least two bits on each 16 bytes.
constexpr size_t best_meshopt_ratio = 64;

// The library asserts these rules rather than checking them.
bool is_valid_layout(size_t mode, size_t filter, size_t count, size_t stride) {
    if (mode != mode_attributes) {
        return filter == filter_none && (stride == 2 || stride == 4) && (mode == mode_indices || count % 3 == 0);
    }
    return stride != 0 && stride % 4 == 0 && stride <= 256 && (filter != filter_octahedral || stride <= 8) &&
           (filter != filter_quaternion || stride == 8);
}

} // namespace

ByteVector decode_meshopt(const JsonNode& extension, ByteSpan compressed, Allowance& bytes_left) {
    const size_t mode = extension["mode"].choice(mode_names);
    const size_t filter = extension["filter"].choice_or_first(filter_names);
    const size_t count = extension["count"].integer();
    const size_t stride = extension["byteStride"].integer();
    if (!is_valid_layout(mode, filter, count, stride)) {
        fail("{} has {} elements of {} bytes, which its mode and filter don't allow", extension.path(), count, stride);
    }
    if (count * stride > compressed.size() * best_meshopt_ratio) {
        fail("{} can't hold {} elements in {} bytes", extension.path(), count, compressed.size());
    }
    bytes_left.take(count * stride);
    ByteVector bytes(count * stride);
    if (mode_decoders.at(mode)(bytes.data(), count, stride, compressed.data(), compressed.size()) != 0) {
        fail("{} has damaged data", extension.path());
    }
    if (filter != filter_none) {
        filter_decoders.at(filter - 1)(bytes.data(), count, stride);
    }
    return bytes;
}

DracoMesh::DracoMesh(const JsonNode& extension, ByteSpan compressed, Allowance& bytes_left) : bytes_left_(bytes_left) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(compressed.data()), compressed.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        fail("{} has damaged data ({})", extension.path(), decoded.status().error_msg_string());
    }
    mesh_ = std::move(decoded).value();
}

DracoMesh::~DracoMesh() = default;

std::vector<float> DracoMesh::attribute(const JsonNode& id, bool normalized, uint32_t width, uint32_t least_width) {
    const int32_t position = mesh_->GetAttributeIdByUniqueId(id.integer());
    draco::PointAttribute* source = position >= 0 ? mesh_->attribute(position) : nullptr;
    if (source == nullptr || source->num_components() < least_width || source->num_components() > width) {
        fail("{} names no attribute of {} components in the Draco data", id.path(), width);
    }
    source->set_normalized(normalized);
    bytes_left_.take(sizeof(float) * mesh_->num_points() * width);
    std::vector<float> values(size_t{mesh_->num_points()} * width, 1);
    for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
        float* value = &values[size_t{point.value()} * width];
        const bool is_mapped = source->is_mapping_identity() || point.value() < source->indices_map_size();
        if (!is_mapped || source->mapped_index(point).value() >= source->size() ||
            !source->ConvertValue(source->mapped_index(point), static_cast<int8_t>(source->num_components()), value) ||
            !std::all_of(value, value + width, [](float component) { return std::isfinite(component); })) {
            fail("{} has a damaged value for vertex {}", id.path(), point.value());
        }
    }
    return values;
}

std::vector<uint32_t> DracoMesh::indices() const {
    bytes_left_.take(3 * sizeof(uint32_t) * mesh_->num_faces());
    std::vector<uint32_t> list;
    list.reserve(size_t{3} * mesh_->num_faces());
    for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh_->face(face)) {
            list.push_back(corner.value());
        }
    }
    return list;
}

} // namespace pgfx::tools::gltf
