// How much of the machine this process may use. Linux only, so sdk.hpp doesn't include it.
#pragma once

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>

namespace pgfx::sdk {

// The control groups, of either version, that this process belongs to.
struct ControlGroups {
    std::string membership = "/proc/self/cgroup";
    std::string root = "/sys/fs/cgroup";

    // The least quota, rounded up to whole processors.
    [[nodiscard]] std::optional<uint64_t> processors() const {
        // Version 2 has "QUOTA PERIOD" or "max PERIOD" in one file. Version 1 has a file for each, and -1 for no quota.
        return least("cpu", [](const std::string& group) {
            int64_t quota = 0;
            int64_t period = 0;
            if (std::ifstream unified(group + "/cpu.max"); unified) {
                unified >> quota >> period;
            } else {
                std::ifstream(group + "/cpu.cfs_quota_us") >> quota;
                std::ifstream(group + "/cpu.cfs_period_us") >> period;
            }
            return quota > 0 && period > 0 ? (quota - 1) / period + 1 : 0;
        });
    }

    // The least limit, in bytes.
    [[nodiscard]] std::optional<uint64_t> memory() const {
        return least("memory", [](const std::string& group) {
            int64_t bytes = 0;
            if (std::ifstream unified(group + "/memory.max"); unified) {
                unified >> bytes;
            } else {
                std::ifstream(group + "/memory.limit_in_bytes") >> bytes;
            }
            return bytes;
        });
    }

private:
    // Over the groups and their ancestors. `read` gives no more than 0 for a group without a limit.
    std::optional<uint64_t> least(const std::string& controller, int64_t (*read)(const std::string& group)) const {
        std::optional<uint64_t> found;
        std::ifstream lines(membership);
        std::string number;
        std::string names;
        std::string path;
        while (std::getline(lines, number, ':') && std::getline(lines, names, ':') && std::getline(lines, path)) {
            if (!names.empty() && ("," + names + ",").find("," + controller + ",") == std::string::npos) {
                continue;
            }
            const std::string mount = root + "/" + names;
            for (size_t end = path.size(); end != std::string::npos; end = path.rfind('/')) {
                path.resize(end);
                if (const int64_t limit = read(mount + path); limit > 0) {
                    found = std::min<uint64_t>(limit, found.value_or(limit));
                }
            }
        }
        return found;
    }
};

// The processors that the process can keep busy: its affinity mask, capped by its groups' quota.
inline uint32_t usable_processors() {
    cpu_set_t allowed;
    const long count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return static_cast<uint32_t>(std::clamp<uint64_t>(ControlGroups().processors().value_or(count), 1, count));
}

// The bytes that the process can touch before the kernel kills it: the machine's memory, or its groups' limit.
inline uint64_t usable_memory() {
    const auto physical = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
    return std::min(physical, ControlGroups().memory().value_or(physical));
}

} // namespace pgfx::sdk
