// The files and the JSON that describe a view beside its picture.
#pragma once

#include "offline/job.hpp"
#include "renderer/target.hpp"
#include "support/json.hpp"

namespace pgfx::tools {

// Writes those of the depth, the normals and the ids that `files` names.
void save_data(const ViewFiles& files, const DataTarget& target, Size size, const Camera& camera);

Json camera_json(const Camera& camera, Size size);

// What each id stands for.
Json ids_json(const Scene& scene);

} // namespace pgfx::tools
