#include "objects/creation.hpp"
#include "objects/pipeline_layout.hpp"
#include "objects/shader_module.hpp"

namespace pgfx::frontend {
namespace {

void check_workgroup(const Checker& checker, const pgfx_entry_point_info& info) {
    const auto [x, y, z] = info.workgroup_size;
    if (x == 0 || y == 0 || z == 0) {
        refuse(ErrorId::invalid_shader, "the workgroup of {} x {} x {} is empty", x, y, z);
    }
    checker.require_limit(x, Limit::workgroup_size_x, "the workgroup's x size");
    checker.require_limit(y, Limit::workgroup_size_y, "the workgroup's y size");
    checker.require_limit(z, Limit::workgroup_size_z, "the workgroup's z size");
    checker.require_limit(uint64_t{x} * y * z, Limit::workgroup_invocations, "the workgroup's size");
    checker.require_limit(info.workgroup_bytes, Limit::workgroup_bytes, "the size of its shared memory");
}

} // namespace

void build(Device& device, ComputePipeline& pipeline) {
    pgfx_compute_pipeline_desc& desc = pipeline.desc;
    const Checker checker = checker_for(device, pipeline);
    checker.require(PGFX_FEATURE_COMPUTE, "a compute pipeline");
    const shader::EntryPoint* entry = add_stage(device, pipeline, desc.compute, PGFX_STAGE_COMPUTE);
    if (entry == nullptr) {
        refuse(ErrorId::missing_stage, "the compute stage has no module");
    }
    check_workgroup(checker, entry->info);
    resolve_layouts(device, pipeline, desc.layouts);
    create_in_backend(device, pipeline);
}

} // namespace pgfx::frontend

pgfx_result pgfx_create_compute_pipeline_sized(pgfx_device device, const pgfx_compute_pipeline_desc* desc,
                                               size_t desc_size, pgfx_compute_pipeline* created) {
    using namespace pgfx::frontend;
    return create_call<ComputePipeline>("create_compute_pipeline", device, desc, desc_size, created);
}
