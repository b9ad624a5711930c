// What can be learnt of a backend without opening it, in this process or through a child.
#pragma once

#include "core/errors.hpp"
#include "device/backend_string.hpp"

#include <polygfx/loader/registry.hpp>

#include <optional>

namespace pgfx::frontend {

struct Survey {
    bool loaded() const { return abi_version != 0; }

    std::string path;
    std::string name; // From here to the options, empty unless it is loaded.
    std::string description;
    uint32_t abi_version = 0;
    std::vector<BackendOption> options; // Each with its description for a value.
    std::vector<pgfx_adapter_info> adapters;
    std::optional<Refusal> problem; // Why it can't be loaded, or has no adapter.
};

struct SurveyPlan {
    static constexpr uint32_t default_time_limit_ms = 10000;

    std::span<const std::string> folders;
    bool isolate = false; // A linked backend is surveyed here all the same.
    bool adapters = false;
    uint32_t time_limit_ms = default_time_limit_ms;
};

// Each file of this name or path, up to the first that loads; never none. Refuses an unknown name.
std::vector<Survey> survey_files(const std::string& name, const SurveyPlan& plan);

// The one that loads, or else refuses with the first file's problem.
Survey survey_backend(const std::string& name, const SurveyPlan& plan);

} // namespace pgfx::frontend
