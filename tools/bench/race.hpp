// Runs one scene on several backends, and judges their pictures.
#pragma once

#include "bench/workload.hpp"

#include <functional>
#include <optional>
#include <string>

namespace pgfx::tools::bench {

// Two pictures of a scene agree from this PSNR up.
constexpr double agreeing_psnr = 40;

struct Entrant {
    std::string backend; // As the user wrote it.
    Device device;
};

struct Schedule {
    uint32_t rounds = 3;
    uint32_t frames = 5; // In each round.
};

// A frame's time runs from its beginning until it has finished.
struct Result {
    double median_ms = 0;
    double min_ms = 0;
    double record_ns_per_draw = 0; // From the frame's beginning to the end of its pass.
    double first_frame_ms = 0;     // With the scene's set-up and compiling.
    double first_frame_at_ms = 0;  // When that frame finished, from the start of the process.
    Image picture;
    std::string hash;
    std::optional<double> psnr; // Against the exact picture if there is one, else the closest other backend's.
    std::string fault;          // Empty if the picture passes.
};

struct Race {
    std::string name;
    size_t draws = 0;
    double peak_memory_mib = 0;  // Of the process so far, before the pictures were read.
    std::vector<Result> results; // One for each entrant.
};

using WorkloadMaker = std::function<std::unique_ptr<Workload>(const Device&)>;

// After two frames to warm up, the entrants take turns, a round each, so that a busy spell costs them all alike.
Race run_race(const std::string& name, const WorkloadMaker& make, const std::vector<Entrant>& entrants,
              const Schedule& schedule);

// Fills in each result's psnr and fault. A picture must equal `exact`, unless that is empty. Otherwise it must show
// something, and agree with at least half of the others: of two that differ, both fail.
void judge_pictures(std::vector<Result>& results, const Image& exact);

} // namespace pgfx::tools::bench
