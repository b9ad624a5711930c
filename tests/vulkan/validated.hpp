// What the Vulkan backend's tests share.
#pragma once

#include <polygfx/polygfx.hpp>

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <numeric>

constexpr uint64_t mebibyte = 1 << 20;

// A device whose validation layer must have nothing to say at the end.
struct Validated : pgfx::Device {
    explicit Validated(const char* backend) : Device(open({.backend = backend, .driver_validation = true})) {}

    ~Validated() {
        for (const std::string& message : take_validation_messages()) {
            BOOST_ERROR(message);
        }
    }

    [[nodiscard]] uint64_t counter(std::string_view name) const {
        const std::vector<pgfx::Counter> all = counters();
        const auto found = std::find_if(all.begin(), all.end(), [&](const auto& one) { return one.name == name; });
        BOOST_REQUIRE(found != all.end());
        return found->value;
    }
};

inline std::vector<uint32_t> counting(uint64_t bytes) {
    std::vector<uint32_t> values(bytes / sizeof(uint32_t));
    std::iota(values.begin(), values.end(), 1U);
    return values;
}
