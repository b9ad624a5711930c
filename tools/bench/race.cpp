#include "bench/race.hpp"

#include "image/difference.hpp"
#include "support/failure.hpp"
#include "support/process.hpp"
#include "support/statistics.hpp"

namespace pgfx::tools::bench {
namespace {

// One entrant's copy of the scene, and its times.
class Runner {
public:
    Runner(const Device& device, const WorkloadMaker& make) : device_(device) {
        const double start = process_ms();
        workload_ = make(device);
        run_frame();
        result_.first_frame_at_ms = process_ms();
        result_.first_frame_ms = result_.first_frame_at_ms - start;
        run_frame();
        frame_ms_.clear();
        record_ms_.clear();
    }

    void run_frame() {
        const double start = process_ms();
        Frame frame = device_.begin_frame();
        draws_ = workload_->record(frame);
        const double recorded = process_ms();
        device_.wait_frame(frame.end());
        frame_ms_.push_back(process_ms() - start);
        record_ms_.push_back(recorded - start);
    }

    Result finish() {
        result_.median_ms = median(frame_ms_);
        result_.min_ms = std::ranges::min(frame_ms_);
        result_.record_ns_per_draw = median(record_ms_) * 1e6 / static_cast<double>(draws_);
        result_.picture = workload_->picture();
        result_.hash = hash_pixels(result_.picture);
        return std::move(result_);
    }

    const Workload& workload() const { return *workload_; }
    size_t draws() const { return draws_; }

private:
    const Device& device_;
    std::unique_ptr<Workload> workload_;
    size_t draws_ = 0;
    std::vector<double> frame_ms_;
    std::vector<double> record_ms_;
    Result result_;
};

bool is_black(const Image& image) {
    for (size_t index = 0; index < image.bytes.size(); ++index) {
        if (index % 4 != 3 && image.bytes[index] != 0) {
            return false;
        }
    }
    return true;
}

void judge_against_others(Result& result, const std::vector<Result>& results) {
    size_t agreeing = 0;
    for (const Result& other : results) {
        if (&other != &result) {
            const double psnr = measure_difference(result.picture, other.picture).psnr;
            result.psnr = std::max(result.psnr.value_or(0), psnr);
            agreeing += psnr >= agreeing_psnr;
        }
    }
    if (is_black(result.picture)) {
        result.fault = "drew nothing";
    } else if (2 * agreeing < results.size() - 1) {
        result.fault = fmt::format("differs from the other backends (the closest is at {:.1f} dB)", *result.psnr);
    }
}

} // namespace

void judge_pictures(std::vector<Result>& results, const Image& exact) {
    for (Result& result : results) {
        if (exact.bytes.empty()) {
            judge_against_others(result, results);
            continue;
        }
        const Difference difference = measure_difference(result.picture, exact);
        result.psnr = difference.psnr;
        if (difference.differing_pixels != 0) {
            result.fault = fmt::format("has {} wrong values", difference.differing_pixels);
        }
    }
}

Race run_race(const std::string& name, const WorkloadMaker& make, const std::vector<Entrant>& entrants,
              const Schedule& schedule) {
    const auto for_each_entrant = [&](const std::string& step, const std::function<void(size_t)>& action) {
        for (size_t index = 0; index < entrants.size(); ++index) {
            const std::string subject = fmt::format("{} on {}", name, entrants[index].backend);
            show_progress(fmt::format("{}: {}", subject, step));
            concerning(subject, [&] { action(index); });
        }
        show_progress("");
    };

    std::vector<Runner> runners;
    for_each_entrant("warming up", [&](size_t index) { runners.emplace_back(entrants[index].device, make); });
    for (uint32_t round = 1; round <= schedule.rounds; ++round) {
        for_each_entrant(fmt::format("round {} of {}", round, schedule.rounds), [&](size_t index) {
            for (uint32_t frame = 0; frame < schedule.frames; ++frame) {
                runners[index].run_frame();
            }
        });
    }

    Race race = {.name = name, .draws = runners[0].draws(), .peak_memory_mib = peak_memory_mib()};
    for_each_entrant("checking", [&](size_t index) { race.results.push_back(runners[index].finish()); });
    judge_pictures(race.results, runners[0].workload().exact_picture());
    return race;
}

} // namespace pgfx::tools::bench
