#pragma once

#include "pipeline/fragment_plan.hpp"
#include "pipeline/stage_source.hpp"

namespace pgfx::software {

/// Builds a FragmentRoutine: for each packet it interpolates, shades, runs any late tests, blends and writes.
void emit_fragment_routine(jit::Builder& builder, const StageSource& source, const FragmentPlan& plan);

} // namespace pgfx::software
