// The backend that every program runs on. It passes calls to a real plugin, and makes all plugins look alike: they get
// the same features, formats and small limits, and the same faults.
#pragma once

#include <polygfx/backend.h>
#include <polygfx/polygfx.h>

#include <array>
#include <string>
#include <vector>

namespace random_programs {

struct Capabilities {
    pgfx_features features = 0;
    pgfx_limits limits{};
    std::array<pgfx_format_abilities, PGFX_FORMAT_COUNT> abilities{};
    bool thin_volumes = true; // A 3D texture may have two or more levels beyond what its width and height give.
};

// What a poll of an unfinished frame finds. Only the first depends on timing.
enum class Pace { natural, never_ready, always_ready };

// The `countdown`th call from now that can fail gives `result`.
struct Fault {
    uint32_t countdown = 0;
    pgfx_result result = PGFX_OK;
};

struct ProxyControls {
    std::vector<std::string> backends; // The strings of the real ones.
    Capabilities capabilities;
    Pace pace = Pace::natural;
    std::array<Fault, 2> faults;        // The second counts once the first has struck.
    bool spares_frames = false;         // No fault strikes where any failure loses the device.
    bool writes_before_failing = false; // Breaks the contract, to show that this is noticed.
    uint64_t faults_struck = 0;
    std::vector<std::string> complaints; // Validation messages that were left when a device closed.
};

// There is one set, since a backend's table has no state of its own.
ProxyControls& proxy_controls();

// Sets the controls' backends, and the capabilities that they all have. Throws if one doesn't open.
void set_up_proxies(const std::vector<std::string>& backends);

struct ProxyChoice {
    size_t backend = 0;
    bool bare = false; // Without mipmaps and bundles of its own, so that every backend gets the very same calls.
    bool poor = false; // Without compute, queries and views, so that a switch to it may be refused.
};

std::string backend_string(const ProxyChoice& choice);

// An entry point that is already registered.
pgfx_backend_entry_function proxy_entry();

} // namespace random_programs
