#pragma once

#include <cstdint>
#include <string_view>

namespace pgfx::software {

/// Shader invocations in one vector, on every instruction set.
inline constexpr uint32_t lane_count = 16;

/// The instruction sets that the backend has code for. All give the same bytes.
enum class Isa : uint8_t { portable, avx2, avx512 };

std::string_view isa_name(Isa isa);

/// Whether this processor and its operating system can run it.
bool is_supported(Isa isa);

Isa best_isa();

} // namespace pgfx::software
