// Checks that a long life leaves the process no larger. docs/testing.md says what is measured.
#include "usage.hpp"
#include "workload.hpp"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace endurance {
namespace {

constexpr const char* usage_text = R"(Usage: test-endurance frames COUNT PERIOD BACKEND
         COUNT frames, with new pipelines in every PERIOD of them
       test-endurance switches COUNT BACKEND...
         COUNT switches round the backends, with a frame on each
       test-endurance leak COUNT PERIOD BACKEND
         Like frames, but it keeps a sampler from each, to show that this is noticed
)";

// The first half fills the caches and pools, and the second must leave them as they are.
constexpr uint32_t sample_count = 10;

// None depends on the length of the run. Address space comes and goes by thread stacks and the allocator's arenas.
constexpr Usage allowances = {128, 1024, 160 << 10, 64, 16, 0, 0};

void print_row(const char* name, const Usage& usage) {
    std::printf("%10s", name);
    for (const int64_t value : usage) {
        std::printf(" %12" PRId64, value);
    }
    std::puts("");
    std::fflush(stdout);
}

// A leak raises even the least of the last samples. A passing peak, such as a thread that is ending, does not.
bool is_flat(const std::vector<Usage>& samples) {
    Usage growth{};
    bool flat = true;
    for (size_t measure = 0; measure < measure_count; ++measure) {
        const auto least = [&](size_t last) { return std::min(samples[last - 1][measure], samples[last][measure]); };
        growth[measure] = least(sample_count - 1) - least(sample_count / 2 - 1);
        if (growth[measure] > allowances[measure]) {
            std::printf("FAILED: %s grew by %" PRId64 "\n", measure_names[measure], growth[measure]);
            flat = false;
        }
    }
    print_row("growth", growth);
    return flat;
}

template <class Round>
bool endure(Workload& workload, uint32_t count, const Round& round) {
    std::printf("%10s", "after");
    for (const char* name : measure_names) {
        std::printf(" %12s", name);
    }
    std::puts("");
    std::vector<Usage> samples(sample_count);
    for (uint32_t done = 0, sample = 0; sample < sample_count; ++sample) {
        while (done < uint64_t{count} * (sample + 1) / sample_count) {
            round(done++);
        }
        workload.device().wait_idle();
        workload.check();
        samples[sample] = measure_usage();
        print_row(std::to_string(done).c_str(), samples[sample]);
    }
    return is_flat(samples);
}

bool run_frames(uint32_t count, uint32_t period, const char* backend, bool leaks) {
    // Samplers that never repeat show a cache without a bound, but Mesa's takes 4096 of them to reach its own.
    Workload workload(backend, count >= 10000 ? count : 64);
    std::vector<pgfx::Sampler> leaked;
    return endure(workload, count, [&](uint32_t frame) {
        if (frame % period == 0) {
            workload.renew_pipelines();
        }
        workload.run_frame();
        if (leaks) {
            leaked.push_back(workload.device().create_sampler());
        }
    });
}

// Each sample is taken on the first backend.
bool run_switches(uint32_t count, std::span<char*> backends) {
    Workload workload(backends[0], 1);
    workload.renew_pipelines();
    return endure(workload, std::max<uint32_t>(count / backends.size(), sample_count), [&](uint32_t) {
        for (size_t index = 1; index <= backends.size(); ++index) {
            workload.device().switch_backend(backends[index % backends.size()]);
            workload.run_frame();
        }
        (void)workload.device().take_backend_changes();
    });
}

// Zero if it is not a number.
uint32_t read_count(const char* text) {
    char* end = nullptr;
    const unsigned long count = std::strtoul(text, &end, 10);
    return *end == '\0' && count <= UINT32_MAX ? count : 0;
}

} // namespace
} // namespace endurance

int main(int argument_count, char** arguments) {
    using namespace endurance;
    const std::string_view mode = argument_count > 3 ? arguments[1] : "";
    const uint32_t count = argument_count > 3 ? read_count(arguments[2]) : 0;
    // Mesa's disk cache starts more threads whenever it falls behind.
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    try {
        if (count >= sample_count && mode == "switches") {
            return run_switches(count, {arguments + 3, arguments + argument_count}) ? 0 : 1;
        }
        if (count >= sample_count && (mode == "frames" || mode == "leak") && argument_count == 5 &&
            read_count(arguments[3]) != 0) {
            return run_frames(count, read_count(arguments[3]), arguments[4], mode == "leak") ? 0 : 1;
        }
    } catch (const std::exception& error) {
        std::printf("FAILED: %s\n", error.what());
        return 1;
    }
    std::fputs(usage_text, stderr);
    return 2;
}
