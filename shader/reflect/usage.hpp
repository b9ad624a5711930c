// What an entry point's call tree does with the module's global variables.
#pragma once

#include "constants.hpp"

#include <map>
#include <set>

namespace pgfx::shader {

struct VariableUse {
    bool written = false; // As a whole, if it holds structs.
    bool atomic = false;
    bool dynamically_indexed = false; // In its outermost array.
    std::set<uint32_t> written_members;

    bool writes_any() const { return written || !written_members.empty(); }
};

struct Usage {
    std::map<uint32_t, VariableUse> variables; // By result id; only those that are used.
    std::vector<Sampling> samplings;           // Between result ids, not yet indices.
    bool gathers = false;
    bool queries_lod = false;
};

// Throws Error if a texture or sampler can't be traced to its binding.
Usage find_usage(const Instructions& instructions, const Constants& constants, uint32_t function);

} // namespace pgfx::shader
