// What the tests of layers and of isolation both ask of a device.
#pragma once

#include "rig.hpp"

#include <boost/test/unit_test.hpp>

namespace pgfx::test {

// "ID: MESSAGE", or "ok".
inline std::string outcome_of(pgfx_result result) {
    return result == PGFX_OK ? "ok" : error_of(result) + ": " + pgfx_last_error()->message;
}

inline std::string outcome_of_opening(const pgfx_device_desc& desc) {
    Events events;
    const pgfx_device_desc attached = events.attach(desc);
    pgfx_device device{};
    const pgfx_result result = pgfx_open_device(&attached, &device);
    return outcome_of(result == PGFX_OK ? pgfx_close_device(device) : result);
}

inline void check_holds(const std::string& text, std::initializer_list<std::string> parts) {
    for (const std::string& part : parts) {
        BOOST_TEST(text.find(part) != std::string::npos, '"' << text << "\" lacks \"" << part << '"');
    }
}

// "NAME=VALUE" for each.
inline Lines counters_of(pgfx_device device) {
    Lines lines;
    const auto add = [](void* user, const char* name, uint64_t value) {
        static_cast<Lines*>(user)->push_back(name + ("=" + std::to_string(value)));
    };
    ok(pgfx_read_counters(device, add, &lines));
    return lines;
}

// "FROM > TO: CAUSE" for each.
inline Lines changes_of(pgfx_device device) {
    Lines lines;
    const auto add = [](void* user, const pgfx_backend_change* change) {
        static_cast<Lines*>(user)->push_back(std::string(change->from) + " > " + change->to + ": " + change->cause);
    };
    ok(pgfx_take_backend_changes(device, add, &lines));
    return lines;
}

} // namespace pgfx::test
