// Whole files in and out. A failure gives the cause alone, and the caller names the file.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pgfx::tools {

using ByteVector = std::vector<uint8_t>;
using ByteSpan = std::span<const uint8_t>;

inline std::string_view as_text(ByteSpan bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

constexpr uint64_t largest_file_bytes = uint64_t{4} << 30; // A GLB file can say no more of itself.

// Refuses a larger file, and all but a regular one, since a device or a pipe may never end.
ByteVector read_file(const std::string& path);

// The file appears whole or not at all. A device, a pipe, or an open file such as /dev/stdout, is written in place.
void write_file(const std::string& path, ByteSpan contents);

// A command that writes its output there prints no report.
bool is_standard_output(const std::string& path);

// Removes what a process that was killed while writing `path` left behind.
void remove_partial_file(const std::string& path, int process);

} // namespace pgfx::tools
