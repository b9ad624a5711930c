#pragma once

#include "virgl/object_cache.hpp"

#include <polygfx/resources.h>

namespace pgfx::virgl {

SharedObject make_sampler(ObjectCache& cache, const pgfx_sampler_desc& desc);

} // namespace pgfx::virgl
