#include "objects/creation.hpp"
#include "objects/pipeline_layout.hpp"
#include "objects/shader_module.hpp"

namespace pgfx::frontend {
namespace {

void check_workgroup(const pgfx_limits& limits, const pgfx_entry_point_info& info) {
    const auto [x, y, z] = info.workgroup_size;
    if (x == 0 || y == 0 || z == 0) {
        refuse(ErrorId::invalid_shader, "the workgroup of {} x {} x {} is empty", x, y, z);
    }
    require_limit(x, limits.workgroup_size_x, "the workgroup's x size", "workgroup_size_x");
    require_limit(y, limits.workgroup_size_y, "the workgroup's y size", "workgroup_size_y");
    require_limit(z, limits.workgroup_size_z, "the workgroup's z size", "workgroup_size_z");
    require_limit(uint64_t{x} * y * z, limits.workgroup_invocations, "the workgroup's size", "workgroup_invocations");
    require_limit(info.workgroup_bytes, limits.workgroup_bytes, "the size of its shared memory", "workgroup_bytes");
}

} // namespace

void build(Device& device, ComputePipeline& pipeline) {
    pgfx_compute_pipeline_desc& desc = pipeline.desc;
    device.backend->require(PGFX_FEATURE_COMPUTE, "a compute pipeline");
    const shader::EntryPoint* entry = add_stage(device, pipeline, desc.compute, PGFX_STAGE_COMPUTE);
    if (entry == nullptr) {
        refuse(ErrorId::missing_stage, "the compute stage has no module");
    }
    check_workgroup(device.backend->limits(), entry->info);
    resolve_layouts(device, pipeline, desc.layouts);
    create_in_backend(device, pipeline, &pgfx_backend::create_compute_pipeline, desc);
}

} // namespace pgfx::frontend

pgfx_result pgfx_create_compute_pipeline_sized(pgfx_device device, const pgfx_compute_pipeline_desc* desc,
                                               size_t desc_size, pgfx_compute_pipeline* created) {
    using namespace pgfx::frontend;
    return create_call<ComputePipeline>("create_compute_pipeline", device, desc, desc_size, created);
}
