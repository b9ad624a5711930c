// What libFuzzer and a target ask of each other.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <source_location>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's names.
#pragma GCC visibility push(default)
extern "C" {
int LLVMFuzzerInitialize(int* argument_count, char*** arguments);
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

namespace pgfx::fuzz {

// A broken promise is a finding, as a crash is.
inline void expect(bool holds, std::string_view promise, std::source_location place = std::source_location::current()) {
    if (!holds) {
        std::fprintf(stderr, "%s:%u: not so: %.*s\n", place.file_name(), place.line(), static_cast<int>(promise.size()),
                     promise.data());
        std::abort();
    }
}

inline std::string_view as_text(const uint8_t* data, size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

} // namespace pgfx::fuzz
