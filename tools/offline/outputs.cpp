#include "offline/outputs.hpp"

#include "support/failure.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

namespace pgfx::tools {
namespace {

// Version 1.0 of NumPy's format: a magic string, and a Python dictionary padded to a multiple of 64 bytes.
void save_npy(const std::string& path, std::string_view type, Size size, std::string_view last_axis, Bytes values) {
    constexpr std::string_view magic("\x93NUMPY\x01\x00", 8);
    constexpr size_t header_bytes = 118;
    const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}", type,
                                           size.height, size.width, last_axis);
    const std::string start = fmt::format("{}{:c}{:c}{:<{}}\n", magic, header_bytes, 0, header, header_bytes - 1);
    ByteVector file(start.size() + values.size());
    std::ranges::copy(start, file.begin());
    std::memcpy(&file[start.size()], values.data(), values.size());
    concerning(path, [&] { write_file(path, file); });
}

void save_depth(const std::string& path, const std::vector<float>& geometry, Size size, const Camera& camera) {
    std::vector<float> depths(size.area());
    for (size_t pixel = 0; pixel < depths.size(); ++pixel) {
        depths[pixel] = static_cast<float>(geometry[4 * pixel + 3] * camera.far);
    }
    save_npy(path, "<f4", size, "", depths);
}

void save_normals(const std::string& path, const std::vector<float>& geometry, Size size, const Camera& camera) {
    const glm::mat3 to_scene(camera.right, camera.up, camera.back);
    std::vector<glm::vec3> normals(size.area());
    for (size_t pixel = 0; pixel < normals.size(); ++pixel) {
        normals[pixel] = to_scene * glm::vec3(geometry[4 * pixel], geometry[4 * pixel + 1], geometry[4 * pixel + 2]);
    }
    if (has_extension(path, ".npy")) {
        save_npy(path, "<f4", size, ", 3", normals);
        return;
    }
    Image image(size);
    for (size_t pixel = 0; pixel < normals.size(); ++pixel) {
        for (int channel = 0; channel < 4 && normals[pixel] != glm::vec3(0); ++channel) {
            const float value = channel < 3 ? std::clamp(normals[pixel][channel], -1.0F, 1.0F) : 1;
            image.bytes[4 * pixel + channel] = static_cast<uint8_t>(std::lround(127.5F * (value + 1)));
        }
    }
    save_png(path, image);
}

void save_ids(const std::string& path, const std::vector<uint32_t>& ids, Size size) {
    if (has_extension(path, ".npy")) {
        save_npy(path, "<u4", size, "", ids);
        return;
    }
    Image image(size);
    for (size_t index = 0; index < image.bytes.size(); ++index) {
        image.bytes[index] = static_cast<uint8_t>((ids[index / 4] | 0xFF000000) >> (8 * (index % 4)));
    }
    save_png(path, image);
}

Json vector_json(const double* values, size_t count) {
    std::vector<Json> items(count);
    std::transform(values, values + count, items.begin(), Json::exact);
    return items;
}

Json rows_json(const glm::dmat4& matrix) {
    const glm::dmat4 rows = glm::transpose(matrix);
    return std::vector{vector_json(&rows[0].x, 4), vector_json(&rows[1].x, 4), vector_json(&rows[2].x, 4),
                       vector_json(&rows[3].x, 4)};
}

} // namespace

void save_data(const ViewFiles& files, const DataTarget& target, Size size, const Camera& camera) {
    const bool wants_geometry = !files.depth.empty() || !files.normals.empty();
    const std::vector<float> geometry = wants_geometry ? target.read_geometry() : std::vector<float>();
    if (!files.depth.empty()) {
        save_depth(files.depth, geometry, size, camera);
    }
    if (!files.normals.empty()) {
        save_normals(files.normals, geometry, size, camera);
    }
    if (!files.ids.empty()) {
        save_ids(files.ids, target.read_ids(), size);
    }
}

Json camera_json(const Camera& camera, Size size) {
    const glm::dvec2 center = glm::dvec2(size.width, size.height) / 2.0;
    const glm::dvec2 focal = center / camera.half_size;
    return Json::object(
        {{"type", camera.orthographic ? "orthographic" : "perspective"},
         {"eye", vector_json(&camera.eye.x, 3)},
         {"near", Json::exact(camera.near)},
         {"far", Json::exact(camera.far)},
         {"view_matrix", rows_json(camera.view_matrix())},
         {"projection_matrix", rows_json(camera.projection_matrix())},
         {"intrinsics",
          Json::object(
              {{"fx", Json::exact(focal.x)}, {"fy", Json::exact(focal.y)}, {"cx", center.x}, {"cy", center.y}})}});
}

Json ids_json(const Scene& scene) {
    std::set<uint32_t> nodes;
    for (const Instance& instance : scene.instances) {
        if (!instance.scenery) {
            nodes.insert(instance.node);
        }
    }
    std::vector<Json> list;
    list.reserve(nodes.size());
    for (const uint32_t node : nodes) {
        list.push_back(Json::object({{"id", node + 1}, {"node", node}, {"name", scene.nodes[node].name}}));
    }
    return list;
}

} // namespace pgfx::tools
