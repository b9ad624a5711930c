// What this process holds of the things that can leak.
#pragma once

#include <array>
#include <cstdint>

namespace endurance {

enum Measure { heap_kib, resident_kib, mapped_kib, code_kib, mappings, files, threads, measure_count };

constexpr const char* measure_names[measure_count] = {"heap KiB", "resident KiB", "mapped KiB", "code KiB",
                                                      "mappings", "files",        "threads"};

using Usage = std::array<int64_t, measure_count>;

// `code_kib` is executable memory with no file behind it: what compilers have generated.
Usage measure_usage();

} // namespace endurance
