// The shading language: arithmetic, control flow, specialisation, entry points and SPIR-V's versions.
#include "support/canvas.hpp"
#include "support/probe.hpp"

#include <bit>

namespace conformance {
namespace {

struct Formula {
    const char* name;
    const char* glsl; // Of the floats x, y and z.
    Texel (*value)(double x, double y, double z);
    double tolerance = 0; // What the specification's "Precision of Individual Operations" allows for these inputs.
};

double fract(double x) {
    return x - std::floor(x);
}

#define FORMULA(...)                                                                                                   \
    []([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double z) { return Texel{__VA_ARGS__}; }

// x is from -3 to 3, y from 0.5 to 4 and z from 0 to 1, all in sixteenths, so sums and products are exact.
constexpr Formula formulas[] = {
    {"arithmetic", "x + y, x - y, x * y, fma(x, y, -z)", FORMULA(x + y, x - y, x* y, x* y - z)},
    {"division", "x / y, mod(x + 1.0 / 32.0, y), sqrt(y), inversesqrt(y)",
     FORMULA(x / y, y* fract((x + 1 / 32.0) / y), std::sqrt(y), 1 / std::sqrt(y)), 2e-6},
    {"rounding", "floor(x), ceil(x), trunc(x), roundEven(x)",
     FORMULA(std::floor(x), std::ceil(x), std::trunc(x), std::nearbyint(x))},
    {"parts", "abs(x), sign(x), fract(x), float(int(x))",
     FORMULA(std::abs(x), (x > 0) - (x < 0), fract(x), std::trunc(x))},
    {"ranges", "min(x, y), max(x, y), clamp(x, -z, y), step(z, x)",
     FORMULA(std::min(x, y), std::max(x, y), std::clamp(x, -z, y), x >= z)},
    {"mixing", "mix(x, y, z), smoothstep(0.0, 1.0, z), mix(x, y, x < z), ldexp(x, int(y))",
     FORMULA(x + (y - x) * z, z* z * (3 - 2 * z), x < z ? y : x, std::ldexp(x, static_cast<int>(y))), 1e-6},
    {"trigonometry", "sin(x), cos(x), radians(x), degrees(z) / 64.0",
     FORMULA(std::sin(x), std::cos(x), x* M_PI / 180, z * 180 / M_PI / 64), 1 / 2048.0},
    {"tangents", "tan(z), atan(x), atan(y, x), atan(x, y)",
     FORMULA(std::tan(z), std::atan(x), std::atan2(y, x), std::atan2(x, y)), 2.5e-3},
    {"arcs", "asin(z), acos(-z), asinh(x), acosh(y + 1.0)",
     FORMULA(std::asin(z), std::acos(-z), std::asinh(x), std::acosh(y + 1)), 1e-3},
    {"exponentials", "exp(x), exp2(x), log(y), log2(y)", FORMULA(std::exp(x), std::exp2(x), std::log(y), std::log2(y)),
     2e-5},
    {"hyperbolic", "pow(y, x), sinh(x), cosh(x), tanh(x)",
     FORMULA(std::pow(y, x), std::sinh(x), std::cosh(x), std::tanh(x)), 2e-4},
    {"lengths", "length(a.xyz), distance(a.xy, a.yz), normalize(a.xyz).y, dot(a.xyz, a.yzx)",
     FORMULA(std::hypot(x, y, z), std::hypot(x - y, y - z), y / std::hypot(x, y, z), x* y + y * z + z * x), 4e-6},
    {"directions",
     "cross(a.xyz, vec3(1, 2, 3)).x, reflect(a.xyz, vec3(0, 1, 0)).y, faceforward(y, x, 1.0), refract(vec2(0.6, -0.8), "
     "vec2(0, 1), z).y",
     FORMULA(3 * y - 2 * z, -y, x < 0 ? y : -y, -std::sqrt(1 - z * z * 0.36)), 1e-6},
    {"matrices", "mat2(x, y, z, 1) * vec2(2, 3), vec2(2, 3) * (transpose(mat2(x, y, z, 1)) * mat2(0, 1, 1, 0))",
     FORMULA(2 * x + 3 * z, 2 * y + 3, 2 * y + 3, 2 * x + 3 * z)},
    {"inverses",
     "determinant(mat3(x, y, z, 0, 2, 1, 1, 0, 4)), inverse(mat2(y, x, 0, 2))[0][1], (inverse(mat4(y) + "
     "outerProduct(vec4(1, 0, 0, 0), vec4(0, x, z, 1))) * vec4(0, 0, 1, 0)).xz",
     FORMULA(8 * x + y - 2 * z, -x / (2 * y), -z / (y * y), 1 / y), 1e-5},
    {"logic", "x < z, x >= z && y != 2.0, any(equal(a.xy, a.zz)), all(not(lessThanEqual(a.xy, vec2(z, 1))))",
     FORMULA(x<z, x >= z && y != 2, x == z || y == z, x> z&& y > 1)},
    {"packing",
     "unpackHalf2x16(packHalf2x16(a.xy)), unpackUnorm4x8(packUnorm4x8(vec4(0, x, 0, 0))).y, "
     "unpackSnorm2x16(packSnorm2x16(a.yx)).y",
     FORMULA(x, y, x == 0.5 ? any : std::round(std::clamp(x, 0.0, 1.0) * 255) / 255, std::clamp(x, -1.0, 1.0)), 2e-5},
    {"classes",
     "isinf(uintBitsToFloat(0x7F800000u * uint(z))), isnan(x), floatBitsToInt(y) >> 23, frexp(y, exponent) + "
     "float(exponent)",
     FORMULA(z == 1, 0, std::ilogb(y) + 127, std::ldexp(y, -std::ilogb(y) - 1) + std::ilogb(y) + 1)},
};

TABLE(shader, floats, formulas, draws) {
    Random random;
    const Inputs inputs = make_inputs(256, [&](int) {
        return Input{{random.grid(-3, 3, 0.0625), random.grid(0.5, 4, 0.0625), random.grid(0, 1, 0.0625)}};
    });
    expect_results(test, {"", text("float x = a.x, y = a.y, z = a.z; int exponent; return vec4(", row.glsl, ");")}, {},
                   inputs, [&](const Input& input) { return row.value(input.a[0], input.a[1], input.a[2]); },
                   {.absolute = row.tolerance});
}

struct Routine {
    const char* name;
    const char* glsl; // Of the uints x and y, their signed twins i and j, and n from 0 to 31.
    Texel (*value)(uint32_t x, uint32_t y, uint32_t n);
    const char* functions = "";
};

constexpr int32_t as_int(uint32_t bits) {
    return static_cast<int32_t>(bits);
}

constexpr uint32_t as_uint(int64_t value) {
    return static_cast<uint32_t>(value);
}

uint32_t reversed(uint32_t bits) {
    uint32_t result = 0;
    for (int bit = 0; bit < 32; ++bit) {
        result |= (bits >> bit & 1) << (31 - bit);
    }
    return result;
}

uint32_t collatz_steps(uint32_t value) {
    uint32_t steps = 0;
    for (; value != 1; ++steps) {
        value = value % 2 == 0 ? value / 2 : 3 * value + 1;
    }
    return steps;
}

#undef FORMULA
#define FORMULA(...)                                                                                                   \
    []([[maybe_unused]] uint32_t x, [[maybe_unused]] uint32_t y, [[maybe_unused]] uint32_t n) {                        \
        return Texel{__VA_ARGS__};                                                                                     \
    }

constexpr Routine routines[] = {
    {"wrapping", "return uvec4(x + y, x - y, x * y, -i);", FORMULA(x + y, x - y, x* y, 0U - x)},
    {"division", "return uvec4(x / (n + 1), x % (n + 1), i / int(n + 2), (i & 0x7FFFFFFF) % int(n + 1));",
     FORMULA(x / (n + 1), x % (n + 1), as_uint(as_int(x) / as_int(n + 2)), (x & 0x7FFFFFFF) % (n + 1))},
    {"shifts", "return uvec4(x << n, x >> n, i >> n, (x & y) ^ (~x | n));",
     FORMULA(x << n, x >> n, as_uint(as_int(x) >> n), (x & y) ^ (~x | n))},
    {"order", "return uvec4(min(x, y), max(i, j), int(x < y) + 2 * int(i < j), abs(i >> 1) * sign(j));",
     FORMULA(std::min(x, y), as_uint(std::max(as_int(x), as_int(y))), (x < y) + 2 * (as_int(x) < as_int(y)),
             as_uint(std::abs(as_int(x) >> 1) * ((as_int(y) > 0) - (as_int(y) < 0))))},
    {"bit_counts", "return uvec4(bitCount(x), findLSB(x << n), findMSB(x >> n), findMSB(i >> n));",
     FORMULA(std::popcount(x), as_uint(x << n == 0 ? -1 : std::countr_zero(x << n)),
             as_uint(31 - std::countl_zero(x >> n)), as_uint(31 - std::countl_zero((as_int(x) < 0 ? ~x : x) >> n)))},
    {"bit_fields",
     "int at = int(n / 2); return uvec4(bitfieldReverse(x), bitfieldExtract(x, at, 9), bitfieldExtract(i, at, 9), "
     "bitfieldInsert(x, y, at, 9));",
     FORMULA(reversed(x), x >> n / 2 & 511, as_uint(as_int(x << (23 - n / 2)) >> 23),
             (x & ~(511U << n / 2)) | (y & 511) << n / 2)},
    {"extended",
     "uvec4 r; uint low; int high, signed_low; umulExtended(x, y, r.x, low); imulExtended(i, j, high, signed_low);"
     "r.y = high; uaddCarry(x, y, r.z); usubBorrow(x, y, r.w); return r;",
     FORMULA(uint64_t{x} * y >> 32, as_uint(int64_t{as_int(x)} * as_int(y) >> 32), x + y < x, x < y)},
    {"conversions",
     "return uvec4(uint(float(x & 0xFFFFFF00u)), int(float(i >> 8)), bool(n & 4), uint(float(n) * 0.75));",
     FORMULA(x & 0xFFFFFF00, as_uint(as_int(x) >> 8), n >> 2 & 1, n * 3 / 4)},
    {"divergent_loops", R"(
        uvec4 r = uvec4(0);
        for (uint v = n + 1; v != 1; ++r.x) v = v % 2 == 0 ? v / 2 : 3 * v + 1;
        for (uint k = 0; ; ++k) { if (k == n) break; if (k % 2 == 1) continue; for (uint m = 0; m < k; ++m) ++r.y; }
        do r.z += 3; while (r.z < n);
        return r;)",
     FORMULA(collatz_steps(n + 1), (n + 1) / 2 * ((n + 1) / 2 - 1), std::max((n + 2) / 3 * 3, 3U))},
    {"switches", R"(
        uvec4 r = uvec4(0);
        switch (n % 6) { case 0: r.x = 1; case 1: r.y = 1; break; case 4: return uvec4(9); default: r.z = 1; case 5: r.w = 1; }
        return r;)",
     [](uint32_t, uint32_t, uint32_t n) {
         return n % 6 == 4 ? white * 9.0 : Texel{n % 6 == 0, n % 6 < 2, n % 6 / 2 == 1, n % 6 >= 2};
     }},
    {"calls",
     "uint tries = 0; uint found = first_set(x, tries); bool either = n < 16 || bump(); return uvec4(found, tries, "
     "bumps, either);",
     FORMULA(std::countr_zero(x), std::min(std::countr_zero(x) + 1, 32), n >= 16, n < 16),
     R"(uint bumps = 0;
        bool bump() { ++bumps; return false; }
        uint first_set(uint bits, inout uint tries) {
            for (uint k = 0; k < 32; ++k) { ++tries; if ((bits >> k & 1) != 0) return k; }
            return 32;
        })"},
    {"arrays", R"(
        const uint primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
        Item items[8];
        for (uint k = 0; k < 8; ++k) items[(k + n) % 8] = Item(k, uvec3(x + k));
        items[y % 8].values[n % 3] = 1;
        Item copy = items[y % 8];
        uvec4 r = uvec4(items[0].key, copy.values[n % 3] + copy.values[(n + 1) % 3], primes[n % 8] % 2, 0);
        r[3 - n % 2] += 10;
        return r;)",
     FORMULA((32 - n) % 8, 1 + x + (y - n) % 8, (n % 8 != 0) + n % 2 * 10, (1 - n % 2) * 10),
     "struct Item { uint key; uvec3 values; };"},
};
#undef FORMULA

void check_routine(Test& test, const Routine& routine, pgfx_stages stage) {
    Random random;
    constexpr uint32_t edges[] = {0, 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    const Inputs inputs = make_inputs(200, [&](int index) { // In halves, which floats hold exactly.
        const uint32_t x = index < 25 ? edges[index % 5] : random.word();
        const uint32_t y = index < 25 ? edges[index / 5] : random.word();
        return Input{{x >> 16, x & 0xFFFF, y >> 16, y & 0xFFFF}, random.below(32)};
    });
    const Probe probe{routine.functions,
                      text("uint x = uint(a.x) << 16 | uint(a.y), y = uint(a.z) << 16 | uint(a.w), n = uint(b.x);",
                           "int i = int(x), j = int(y);\n", routine.glsl),
                      PGFX_SCALAR_UINT, stage};
    expect_results(test, probe, {}, inputs, [&](const Input& input) {
        const auto word = [&](size_t high) { return static_cast<uint32_t>(input.a[high] * 65536 + input.a[high + 1]); };
        return routine.value(word(0), word(2), static_cast<uint32_t>(input.b[0]));
    });
}

constexpr std::span control_flow = std::span(routines).last(4);

TABLE(shader, integers, routines, draws) {
    check_routine(test, row, PGFX_STAGE_FRAGMENT);
}

TABLE(shader, in_a_vertex_shader, control_flow, draws) {
    check_routine(test, row, PGFX_STAGE_VERTEX);
}

TABLE(shader, in_a_compute_shader, control_flow, computes) {
    check_routine(test, row, PGFX_STAGE_COMPUTE);
}

CASE(shader, specialisation_constants, draws) {
    Canvas canvas(test, {.format = PGFX_FORMAT_RGBA32_FLOAT});
    const Shaders shaders = cover("float list[count + 1]; result = vec4(scale, negative * 2, flag, list.length());", R"(
        layout(constant_id = 0) const float scale = 1.5;
        layout(constant_id = 7) const int negative = -1;
        layout(constant_id = 8) const bool flag = false;
        layout(constant_id = 900) const uint count = 2;)");
    canvas.fill(shaders);
    canvas.expect_all({1.5, -2, 0, 3}, {}, "with the defaults, the picture");
    const pgfx_constant constants[] = {{900, {.u32 = 6}}, {8, {.u32 = 1}}, {0, {.f32 = 0.25F}}};
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline(shaders, {.fragment = {.constants = constants, .constant_count = 3}}));
        pass.draw(3);
    });
    canvas.expect_all({0.25, -2, 1, 7});
}

constexpr Named<uint32_t> versions[] = {{"1.0", 0}, {"1.3", 3}, {"1.4", 4}, {"1.6", 6}};

// The versions differ in how they declare buffers, list an interface, copy structs and discard.
TABLE(shader, spirv, versions, draws) {
    Canvas canvas(test);
    const Words code = Test::compile(
        PGFX_STAGE_FRAGMENT,
        fragment("Pair pair = block.pair; if (gl_FragCoord.x < 8.0) discard; result = pair.second;",
                 "struct Pair { float first; vec4 second; }; layout(binding = 0) uniform Block { Pair pair; } block;"),
        row.value);
    const pgfx::RenderPipeline pipeline =
        test.device.create_render_pipeline({.vertex = {test.device.create_shader_module(
                                                Test::compile(PGFX_STAGE_VERTEX, Shaders::plain_vertex, row.value))},
                                            .fragment = {test.device.create_shader_module(code)},
                                            .attributes = {{PGFX_FORMAT_RGBA32_FLOAT}, {PGFX_FORMAT_RGBA32_FLOAT, 16}},
                                            .colors = {{.format = PGFX_FORMAT_RGBA8_UNORM}}});
    canvas.paint(pipeline, canvas.everything(),
                 {{.buffer = test.buffer(PGFX_BUFFER_UNIFORM, std::vector<float>{0, 0, 0, 0, 0, 1, 0, 1})}});
    canvas.expect([](int x, int) { return x < 8 ? blank : green; });
}

// A module with the fragment shaders "one" and "two", which write 1 and 2. GLSL can't make one.
Words two_entry_points() {
    enum Id : uint32_t {
        void_type = 1,
        function_type,
        uint_type,
        pointer_type,
        output,
        values,
        functions = values + 2,
        labels = functions + 2,
        bound = labels + 2
    };
    Words code = {0x07230203, 0x00010000, 0, bound, 0};
    const auto add = [&](uint32_t opcode, const Words& operands) {
        code.push_back(static_cast<uint32_t>(operands.size() + 1) << 16 | opcode);
        code.insert(code.end(), operands.begin(), operands.end());
    };
    add(17, {1});                                  // OpCapability Shader
    add(14, {0, 1});                               // OpMemoryModel Logical GLSL450
    add(15, {4, functions, 0x656E6F, output});     // OpEntryPoint Fragment "one"
    add(15, {4, functions + 1, 0x6F7774, output}); // OpEntryPoint Fragment "two"
    add(16, {functions, 7});                       // OpExecutionMode OriginUpperLeft
    add(16, {functions + 1, 7});
    add(71, {output, 30, 0});              // OpDecorate Location
    add(19, {void_type});                  // OpTypeVoid
    add(33, {function_type, void_type});   // OpTypeFunction
    add(21, {uint_type, 32, 0});           // OpTypeInt
    add(32, {pointer_type, 3, uint_type}); // OpTypePointer Output
    add(59, {pointer_type, output, 3});    // OpVariable
    add(43, {uint_type, values, 1});       // OpConstant
    add(43, {uint_type, values + 1, 2});
    for (const uint32_t index : {0, 1}) {
        add(54, {void_type, functions + index, 0, function_type}); // OpFunction
        add(248, {labels + index});                                // OpLabel
        add(62, {output, values + index});                         // OpStore
        add(253, {});                                              // OpReturn
        add(56, {});                                               // OpFunctionEnd
    }
    return code;
}

CASE(shader, entry_points_are_chosen_by_name, draws) {
    const Canvas canvas(test, {.format = PGFX_FORMAT_R32_UINT});
    const pgfx::ShaderModule module = test.device.create_shader_module(two_entry_points());
    const pgfx::ShaderModule& vertex = test.shader(
        PGFX_STAGE_VERTEX, "layout(location = 0) in vec4 position; void main() { gl_Position = position; }");
    for (const auto& [name, value] : {std::pair{"two", 2}, {"one", 1}}) {
        canvas.paint(test.device.create_render_pipeline({.vertex = {vertex},
                                                         .fragment = {module, name},
                                                         .vertex_buffers = {{.stride = sizeof(Vertex)}},
                                                         .attributes = {{PGFX_FORMAT_RGBA32_FLOAT}},
                                                         .colors = {{.format = PGFX_FORMAT_R32_UINT}}}),
                     canvas.everything());
        canvas.expect_all(value, {}, name);
    }
}

} // namespace
} // namespace conformance
