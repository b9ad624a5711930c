// Checks a request against a backend's features, limits and formats, and notes what was asked.
#pragma once

#include "device/backend.hpp"

namespace pgfx::frontend {

class Checker {
public:
    // Without `needs`, nothing is noted.
    explicit Checker(const Backend& backend, Needs* needs = nullptr) : backend_(backend), needs_(needs) {}

    bool has(pgfx_features features) const { return backend_.has(features); }

    // `what` is the thing that needs them, such as "a cube array".
    void require(pgfx_features features, std::string_view what) const;
    void require_shaders(const char* what) const;
    void require_ability(pgfx_format format, pgfx_format_abilities abilities) const;

    // `what` is the quantity, such as "the size".
    void require_limit(uint64_t value, Limit limit, const char* what) const;

    // All that was noted when something was checked against another backend.
    void require_all(const Needs& needs) const;

private:
    const Backend& backend_;
    Needs* needs_;
};

} // namespace pgfx::frontend
