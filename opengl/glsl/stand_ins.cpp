#include "stand_ins.hpp"

#include <iterator>

namespace pgfx::opengl::glsl {
namespace {

// A definition with $f, $i and $u is repeated for the float, int and uint types of each length.
struct StandIn {
    std::string_view name;
    std::string_view definition;
};

// Each may call those before it.
constexpr StandIn stand_ins[] = {
    {"fma", "$f fma($f a, $f b, $f c) { return a * b + c; }\n"},
    {"ldexp", R"($f ldexp($f x, $i e) {
    e = clamp(e, -252, 254);
    return x * intBitsToFloat(((e >> 1) + 127) << 23) * intBitsToFloat((e - (e >> 1) + 127) << 23);
}
)"},
    {"frexp", R"($f frexp($f x, out $i e) {
    $u bits = floatBitsToUint(x);
    $u biased = (bits >> 23) & 255u;
    $u normal = min(biased, 1u);
    e = ($i(biased) - 126) * $i(normal);
    return uintBitsToFloat((bits & 0x80000000u) | (((bits & 0x7FFFFFu) | 0x3F000000u) * normal));
}
)"},
    {"bitCount", R"($i bitCount($u v) {
    v -= (v >> 1) & 0x55555555u;
    v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
    return $i((((v + (v >> 4)) & 0x0F0F0F0Fu) * 0x01010101u) >> 24);
}
$i bitCount($i v) { return bitCount($u(v)); }
)"},
    {"findMSB", R"($i findMSB($u v) {
    for (int shift = 1; shift < 32; shift *= 2) v |= v >> shift;
    return bitCount(v) - 1;
}
$i findMSB($i v) { return findMSB($u(v ^ (v >> 31))); }
)"},
    {"findLSB", R"($i findLSB($u v) { return findMSB(v & (0u - v)); }
$i findLSB($i v) { return findLSB($u(v)); }
)"},
    {"bitfieldReverse", R"($u bitfieldReverse($u v) {
    v = ((v >> 1) & 0x55555555u) | ((v & 0x55555555u) << 1);
    v = ((v >> 2) & 0x33333333u) | ((v & 0x33333333u) << 2);
    v = ((v >> 4) & 0x0F0F0F0Fu) | ((v & 0x0F0F0F0Fu) << 4);
    v = ((v >> 8) & 0x00FF00FFu) | ((v & 0x00FF00FFu) << 8);
    return (v >> 16) | (v << 16);
}
$i bitfieldReverse($i v) { return $i(bitfieldReverse($u(v))); }
)"},
    {"bitfieldExtract",
     R"($u bitfieldExtract($u v, int at, int n) { return n == 0 ? $u(0) : (v << (32 - at - n)) >> (32 - n); }
$i bitfieldExtract($i v, int at, int n) { return n == 0 ? $i(0) : (v << (32 - at - n)) >> (32 - n); }
)"},
    {"bitfieldInsert", R"($u bitfieldInsert($u base, $u field, int at, int n) {
    uint mask = n == 0 ? 0u : (0xFFFFFFFFu >> (32 - n)) << at;
    return (base & ~mask) | ((field << at) & mask);
}
$i bitfieldInsert($i base, $i field, int at, int n) { return $i(bitfieldInsert($u(base), $u(field), at, n)); }
)"},
    {"uaddCarry", R"($u uaddCarry($u x, $u y, out $u carry) {
    carry = ((x & y) | ((x | y) & ~(x + y))) >> 31;
    return x + y;
}
)"},
    {"usubBorrow", R"($u usubBorrow($u x, $u y, out $u borrow) {
    borrow = ((~x & y) | (~(x ^ y) & (x - y))) >> 31;
    return x - y;
}
)"},
    {"umulExtended", R"(void umulExtended($u x, $u y, out $u high, out $u low) {
    $u first = (x >> 16) * (y & 0xFFFFu) + (((x & 0xFFFFu) * (y & 0xFFFFu)) >> 16);
    $u second = (x & 0xFFFFu) * (y >> 16) + (first & 0xFFFFu);
    high = (x >> 16) * (y >> 16) + (first >> 16) + (second >> 16);
    low = x * y;
}
)"},
    {"imulExtended", R"(void imulExtended($i x, $i y, out $i high, out $i low) {
    $u top, bottom;
    umulExtended($u(x), $u(y), top, bottom);
    high = $i(top) - ((x >> 31) & y) - ((y >> 31) & x);
    low = $i(bottom);
}
)"},
    {"packUnorm4x8", R"(uint packUnorm4x8(vec4 v) {
    uvec4 n = uvec4(round(clamp(v, 0.0, 1.0) * 255.0)) << uvec4(0, 8, 16, 24);
    return n.x | n.y | n.z | n.w;
}
)"},
    {"packSnorm4x8", R"(uint packSnorm4x8(vec4 v) {
    uvec4 n = (uvec4(ivec4(round(clamp(v, -1.0, 1.0) * 127.0))) & 255u) << uvec4(0, 8, 16, 24);
    return n.x | n.y | n.z | n.w;
}
)"},
    {"packUnorm2x16", R"(uint packUnorm2x16(vec2 v) {
    uvec2 n = uvec2(round(clamp(v, 0.0, 1.0) * 65535.0));
    return n.x | (n.y << 16);
}
)"},
    {"packSnorm2x16", R"(uint packSnorm2x16(vec2 v) {
    uvec2 n = uvec2(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0)));
    return (n.x & 0xFFFFu) | (n.y << 16);
}
)"},
    {"packHalf2x16", R"(uint half_bits(float value) {
    uint bits = floatBitsToUint(value) & 0x7FFFFFFFu;
    uint rounded = (bits - 0x38000000u + 0xFFFu + ((bits >> 13) & 1u)) >> 13;
    uint magnitude = bits > 0x7F800000u ? 0x7E00u
                   : bits < 0x38800000u ? uint(roundEven(abs(value) * 16777216.0)) : min(rounded, 0x7C00u);
    return magnitude | ((floatBitsToUint(value) >> 16) & 0x8000u);
}
uint packHalf2x16(vec2 v) { return half_bits(v.x) | (half_bits(v.y) << 16); }
)"},
    {"unpackUnorm4x8",
     "vec4 unpackUnorm4x8(uint p) { return vec4((uvec4(p) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0; }\n"},
    {"unpackSnorm4x8",
     "vec4 unpackSnorm4x8(uint p) { return max(vec4((ivec4(p) << ivec4(24, 16, 8, 0)) >> 24) / 127.0, -1.0); }\n"},
    {"unpackUnorm2x16", "vec2 unpackUnorm2x16(uint p) { return vec2(p & 0xFFFFu, p >> 16) / 65535.0; }\n"},
    {"unpackSnorm2x16",
     "vec2 unpackSnorm2x16(uint p) { return max(vec2((ivec2(p) << ivec2(16, 0)) >> 16) / 32767.0, -1.0); }\n"},
    {"unpackHalf2x16", R"(float half_value(uint bits) {
    uint magnitude = bits & 0x7FFFu;
    uint wide = magnitude < 0x400u ? floatBitsToUint(float(magnitude) / 16777216.0)
                                   : (magnitude << 13) + (magnitude < 0x7C00u ? 0x38000000u : 0x70000000u);
    return uintBitsToFloat(wide | ((bits & 0x8000u) << 16));
}
vec2 unpackHalf2x16(uint p) { return vec2(half_value(p), half_value(p >> 16)); }
)"},
};

std::string for_length(std::string_view definition, size_t length) {
    constexpr std::string_view types[][4] = {
        {"float", "vec2", "vec3", "vec4"}, {"int", "ivec2", "ivec3", "ivec4"}, {"uint", "uvec2", "uvec3", "uvec4"}};
    std::string text(definition);
    for (size_t at = 0; (at = text.find('$', at)) != std::string::npos;) {
        text.replace(at, 2, types[std::string_view("fiu").find(text[at + 1])][length - 1]);
    }
    return text;
}

} // namespace

std::string stand_ins_for(std::string_view text) {
    std::string all;
    for (size_t index = std::size(stand_ins); index-- > 0;) {
        const auto& [name, definition] = stand_ins[index];
        const std::string call = std::string(name) + "(";
        if (text.find(call) == std::string::npos && all.find(call) == std::string::npos) {
            continue;
        }
        // Under another name, since some drivers have the built-in whatever the version.
        std::string own = std::string("#define ").append(name).append(" own_").append(name).append("\n");
        const size_t lengths = definition.find('$') != std::string::npos ? 4 : 1;
        for (size_t length = 1; length <= lengths; ++length) {
            own += for_length(definition, length);
        }
        all.insert(0, own);
    }
    return all;
}

} // namespace pgfx::opengl::glsl
