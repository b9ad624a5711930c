// How a backend fails: it throws, and the table's functions turn that into a result and a report to the host.
#pragma once

#include <polygfx/base.h>

#include <stdexcept>
#include <string>

namespace pgfx::sdk {

class Error : public std::runtime_error {
public:
    // `reason` is a string literal that programs may test, such as "no_loader"; `message` is a sentence for people.
    Error(pgfx_result result, const char* reason, const std::string& message)
        : std::runtime_error(message), result_(result), reason_(reason) {}

    [[nodiscard]] pgfx_result result() const noexcept { return result_; }
    [[nodiscard]] const char* reason() const noexcept { return reason_; }

private:
    pgfx_result result_;
    const char* reason_;
};

} // namespace pgfx::sdk
