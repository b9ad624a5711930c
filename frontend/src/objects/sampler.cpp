#include "objects/creation.hpp"

#include <cmath>

namespace pgfx::frontend {
namespace {

constexpr float no_max_lod = 1000;

void resolve_lod(pgfx_sampler_desc& desc) {
    if (desc.has_max_lod == 0) {
        desc.max_lod = no_max_lod;
    }
    desc.has_max_lod = 1;
    if (!(desc.min_lod >= 0 && desc.min_lod <= desc.max_lod) || std::isinf(desc.min_lod)) {
        refuse(ErrorId::bad_sampler, "the LOD range is {} to {}, and must rise from 0 or more", desc.min_lod,
               desc.max_lod);
    }
    desc.min_lod = std::min(desc.min_lod, no_max_lod);
    desc.max_lod = std::min(desc.max_lod, no_max_lod);
}

void resolve_anisotropy(const Checker& checker, pgfx_sampler_desc& desc) {
    resolve_default(desc.anisotropy, 1);
    if (desc.anisotropy == 1) {
        return;
    }
    if (desc.min_filter != PGFX_FILTER_LINEAR || desc.mag_filter != PGFX_FILTER_LINEAR ||
        desc.mip_filter != PGFX_FILTER_LINEAR) {
        refuse(ErrorId::bad_sampler, "an anisotropy of {} needs all three filters linear", desc.anisotropy);
    }
    checker.require(PGFX_FEATURE_ANISOTROPY, "an anisotropy above 1");
    checker.require_limit(desc.anisotropy, Limit::anisotropy, "the anisotropy");
}

} // namespace

void build(Device& device, Sampler& sampler) {
    pgfx_sampler_desc& desc = sampler.desc;
    const Checker checker = checker_for(device, sampler);
    checker.require_shaders("a sampler");
    resolve_enum(desc.min_filter, PGFX_FILTER_LINEAR, PGFX_FILTER_LINEAR, "min_filter");
    resolve_enum(desc.mag_filter, PGFX_FILTER_LINEAR, PGFX_FILTER_LINEAR, "mag_filter");
    resolve_enum(desc.mip_filter, PGFX_FILTER_LINEAR, PGFX_FILTER_LINEAR, "mip_filter");
    resolve_enum(desc.address_u, PGFX_ADDRESS_REPEAT, PGFX_ADDRESS_BORDER, "address_u");
    resolve_enum(desc.address_v, PGFX_ADDRESS_REPEAT, PGFX_ADDRESS_BORDER, "address_v");
    resolve_enum(desc.address_w, PGFX_ADDRESS_REPEAT, PGFX_ADDRESS_BORDER, "address_w");
    resolve_enum(desc.border, PGFX_BORDER_TRANSPARENT, PGFX_BORDER_WHITE, "border");
    resolve_enum(desc.compare, PGFX_COMPARE_DEFAULT, PGFX_COMPARE_ALWAYS, "compare");
    resolve_lod(desc);
    resolve_anisotropy(checker, desc);

    const DeviceLock lock(device.mutex);
    create_in_backend(device, sampler);
}

} // namespace pgfx::frontend

pgfx_result pgfx_create_sampler_sized(pgfx_device device, const pgfx_sampler_desc* desc, size_t desc_size,
                                      pgfx_sampler* created) {
    using namespace pgfx::frontend;
    return create_call<Sampler>("create_sampler", device, desc, desc_size, created);
}
