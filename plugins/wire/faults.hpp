// The two ways in which bytes can fail to be a record.
#pragma once

#include <polygfx/sdk/error.hpp>
#include <polygfx/wire/calls.hpp>

#include <algorithm>
#include <string>

namespace pgfx::wire {

[[noreturn]] inline void throw_bad(const std::string& fault) {
    throw sdk::Error(PGFX_ERROR_INVALID_ARGUMENT, "bad_record", fault);
}

[[noreturn]] inline void throw_newer(const std::string& what) {
    throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "newer_record", what + ", which this version of polygfx does not know");
}

inline bool all_zero(Bytes bytes) {
    return std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{}; });
}

} // namespace pgfx::wire
