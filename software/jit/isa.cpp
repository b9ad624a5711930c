#include "jit/isa.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace pgfx::software {

std::string_view isa_name(Isa isa) {
    switch (isa) {
    case Isa::avx2:
        return "avx2";
    case Isa::avx512:
        return "avx512";
    default:
        return "portable";
    }
}

bool is_supported(Isa isa) {
#ifdef __x86_64__
    // For the features that older compilers have no name for.
    const auto has_bits = [](unsigned leaf, unsigned bits) {
        unsigned ecx = 0;
        unsigned other = 0;
        return __get_cpuid(leaf, &other, &other, &ecx, &other) != 0 && (ecx & bits) == bits;
    };
    // Generated code may use all of x86-64-v3 or v4, and a virtual machine may hide any part of them.
    const bool level3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                        __builtin_cpu_supports("popcnt") && has_bits(1, bit_F16C | bit_MOVBE) &&
                        has_bits(0x80000001, bit_LZCNT);
    const bool level4 = level3 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl");
    return isa == Isa::portable || (isa == Isa::avx2 ? level3 : level4);
#else
    return isa == Isa::portable;
#endif
}

Isa best_isa() {
    if (is_supported(Isa::avx512)) {
        return Isa::avx512;
    }
    return is_supported(Isa::avx2) ? Isa::avx2 : Isa::portable;
}

} // namespace pgfx::software
