#include "settings.hpp"

#include "runtime/platform.hpp"

#include <polygfx/sdk/adapter.hpp>
#include <polygfx/sdk/machine.hpp>
#include <polygfx/sdk/options.hpp>

#include <algorithm>

namespace pgfx::software {
namespace {

constexpr uint32_t max_threads = 256;

// A thread takes 8 MiB of addresses for its stack and 64 MiB for its heap, and most must be left to the program.
uint32_t default_threads() {
    constexpr uint64_t addresses_per_thread = uint64_t{256} << 20;
    const uint64_t affordable = std::clamp<uint64_t>(usable_addresses() / addresses_per_thread, 1, max_threads);
    return std::min(sdk::usable_processors(), static_cast<uint32_t>(affordable));
}

} // namespace

Settings::Settings() : engine{.isa = best_isa()}, threads(default_threads()) {}

Settings::Settings(const pgfx_open_desc& desc) : Settings() {
    const sdk::Options options(desc);
    threads = static_cast<uint32_t>(options.integer("threads", 1, max_threads).value_or(threads));
    engine.disk_cache = options.flag("cache").value_or(true);
    if (const auto chosen =
            options.choice("isa", {isa_name(Isa::portable), isa_name(Isa::avx2), isa_name(Isa::avx512)})) {
        engine.isa = static_cast<Isa>(*chosen);
    }
    if (!is_supported(engine.isa)) {
        throw sdk::Error(PGFX_ERROR_UNAVAILABLE, "isa_unsupported",
                         "this processor lacks " + std::string(isa_name(engine.isa)));
    }
}

pgfx_adapter_info Settings::adapter() const {
    pgfx_adapter_info adapter{.features = PGFX_FEATURE_ALL & ~PGFX_FEATURE_SURFACES,
                              .limits = sdk::maximum_limits(),
                              .kind = PGFX_ADAPTER_CPU,
                              .timestamp_period = 1};
    sdk::copy_text(adapter.name, "polygfx software (" + std::string(isa_name(engine.isa)) + ", " +
                                     std::to_string(threads) + (threads == 1 ? " thread)" : " threads)"));
    sdk::copy_text(adapter.driver, POLYGFX_DRIVER_NAME);
    return adapter;
}

} // namespace pgfx::software
