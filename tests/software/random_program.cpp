#include "random_program.hpp"

#include <utility>

namespace pgfx::test {

const char* const random_prelude = R"(
struct Record { uvec2 pair; uint list[3]; };
layout(binding = 0) buffer Results { uvec4 results[8][129]; };
layout(binding = 1) readonly buffer Data { uint data[256]; uvec4 vectors[32]; Record records[16]; };
layout(binding = 2) uniform Parameters { uvec4 parameters[8]; };
layout(push_constant) uniform Push { uint slot; uint pushed[3]; };
const uint primes[16] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
uint id, a, b, c, d;
uvec3 v;
bool flag;
float f;
#define result results[slot][id]
#define counter results[slot][128].x
float quarters(uint n) { return float(int(n & 255u) - 128) * 0.25; }
float unit(uint n) { return float(int(n & 1023u) - 512) / 512.0; }
)";

namespace {

// In a pattern, $u is a uint, $i an int, $b a bool and $v a uvec3; $n is a variable or literal, and $k a small number.
// $x is a float of 8 significant bits, and $e one made from those without rounding. $f is a float from -1 to 1.
// $l is something to assign to, $s a statement, $S a statement in a loop, and $c that loop's counter.
// clang-format off
constexpr const char* leaves[] = {
    "a", "b", "c", "d", "a", "b", "id", "v.x", "v.z", "$ku", "$ku", "pushed[1]", "parameters[2].y", "data[id]", "$C", "$C"};
constexpr const char* unsigneds[] = {
    "($u + $u)", "($u + $u)", "($u - $u)", "($u * $u)", "($u * $ku + $ku)", "($u ^ $u)", "($u & $u)", "($u | $u)", "(~$u)",
    "($u << ($u & 31u))", "($u >> ($u & 31u))", "($u >> $k)", "($u / ($ku + 1u))", "($u % ($ku + 1u))",
    "min($u, $u)", "max($u, $u)", "($b ? $u : $u)", "($b ? $u : $u)", "uint($i)", "uint($i)", "uint($b)",
    "uint(int($e * 16.0))", "uint(int($e * 16.0))", "uint(abs($x))", "uint(bitCount($u))", "bitfieldReverse($u)",
    "bitfieldExtract($u, int($n & 15u), int($n % 17u))", "bitfieldInsert($u, $u, int($n & 15u), $k)",
    "packHalf2x16(vec2($x, $x) + 0.125)", "packUnorm4x8(unpackUnorm4x8($u).wzyx)", "($v)[$u % 3u]",
    "data[$u & 255u]", "data[(id + $n) & 255u]", "data[id + $ku]", "data[id / 4u * 3u + (id & 3u)]", "vectors[$u & 31u].z",
    "records[$u & 15u].list[$n % 3u]", "parameters[$u & 7u][$n & 3u]", "pushed[$u % 3u]", "primes[$u & 15u]"};
constexpr const char* signeds[] = {
    "int($u)", "(-int($u))", "abs($i)", "sign($i)", "min($i, $i)", "max($i, $i)", "clamp($i, -$k, $k)",
    "($i >> ($u & 31u))", "($i / ($k + 1))", "(int($u >> 1) % ($k + 1))", "findMSB($i)", "findMSB($u)", "findLSB($u)",
    "bitfieldExtract($i, $k, int($n % 17u))"};
constexpr const char* booleans[] = {
    "($u < $u)", "($u >= $u)", "($i < $i)", "($i <= $i)", "(($u & 3u) == 0u)", "(($u & 1u) != 0u)", "(id < $ku * 5u)",
    "(pushed[0] % 3u == $ku % 3u)", "($e < $x)", "($x >= $x)", "($b && $b)", "($b || $b)", "(!$b)", "($b != flag)", "flag",
    "any(lessThan($v, $v))"};
constexpr const char* vectors[] = {
    "v", "v.zxy", "uvec3($u, $n, $n)", "($v + $v)", "($v * $n)", "vectors[id & 31u].xyw", "vectors[$u & 31u].yzw",
    "mix($v, v, bvec3($b, flag, true))", "uvec3(ivec3(cross(vec3($x, 1, $x), vec3(2, $x, 3)) * 16.0))"};
constexpr const char* exacts[] = {
    "($x * $x + $x)", "($x - $x)", "min($x, $x)", "max($x, $x)", "floor($x)", "ceil($x)", "trunc($x)", "fract($x)",
    "roundEven($x)", "sign($x)", "step($x, $x)", "clamp($x, -3.0, 8.5)", "mix($x, $x, 0.25)", "fma($x, $x, $x)",
    "ldexp($x, int($n & 3u) - 2)", "dot(vec2($x, $x), vec2($x, 3))", "determinant(mat2($x, $x, 2, $x))",
    "(mat2x3($x, 1, 2, $x, $x, 3) * vec2($x, 2))[$n % 3u]", "(transpose(outerProduct(vec2($x, 1), vec2($x, 2))) * mat2(3))[0][1]"};

/// A function from -1 to 1. Its result moves by at most `slope` times its operands' errors, and it adds `error`.
struct Approximation {
    const char* pattern;
    double slope;
    double error;
};
constexpr double ulp = 0x1p-23;
constexpr Approximation approximations[] = {
    {"($f * $f)", 2, ulp}, {"(($f + $f) * 0.5)", 1, ulp}, {"($f / ($f + 2.0))", 2, 4 * ulp},
    {"sin($f * 3.0)", 3, 0x1p-11}, {"cos($f * 3.0)", 3, 0x1p-11}, {"tan($f * 0.5)", 0.7, 0x1p-10},
    {"asin($f * 0.5)", 0.6, 0x1p-11}, {"(acos($f * 0.5) * 0.25)", 0.2, 0x1p-11}, {"atan($f)", 1, 0x1p-11},
    {"(atan($f * 0.5 + 1.0, $f) * 0.25)", 1, 0x1p-11}, {"(exp2($f) * 0.5)", 0.7, 6 * ulp}, {"exp($f - 1.0)", 1, 8 * ulp},
    {"log2($f * 0.25 + 1.25)", 0.4, 6 * ulp}, {"log($f * 0.25 + 1.25)", 0.3, 6 * ulp}, {"sqrt($f * 0.25 + 0.75)", 0.2, 5 * ulp},
    {"inversesqrt($f + 2.0)", 0.5, 3 * ulp}, {"pow($f * 0.25 + 0.75, $f + 2.0)", 1.2, 20 * ulp},
    {"pow($f * 0.25 + 0.75, 5.0)", 1.3, 32 * ulp}, {"tanh($f)", 1, 16 * ulp}, {"(sinh($f) * 0.5)", 0.8, 12 * ulp},
    {"asinh($f)", 1, 24 * ulp}, {"atanh($f * 0.5)", 0.7, 16 * ulp}, {"smoothstep(-1.0, 1.0, $f)", 0.8, 16 * ulp},
    {"mix($f, $f, abs($f))", 3, 4 * ulp}, {"normalize(vec3($f, $f, 1)).x", 2, 12 * ulp},
    {"(distance(vec2($f, $f), vec2(0, 2)) * 0.25)", 0.5, 8 * ulp}, {"(reflect(vec2($f, $f), vec2(0.6, 0.8)).x * 0.5)", 0.7, 6 * ulp},
    {"refract(vec2($f * 0.5, -0.8), vec2(0, 1), 0.75).x", 0.4, 4 * ulp}, {"inverse(mat3(3, $f, 0, $f, 3, 1, 0, 1, 3))[1][0]", 0.5, 16 * ulp}};

constexpr const char* targets[] = {"a", "b", "c", "d", "a", "b", "v.y", "v[$n % 3u]"};
constexpr const char* simple_statements[] = {
    "$l = $u;", "$l += $u;", "$l ^= $u;", "$l += $u;", "v = $v;", "flag = $b;", "result.y += $u;", "if ($b) f = $f;",
    "c += uaddCarry($n, $n, d);", "umulExtended($n, $n, a, b);", "d = a / ($n | 1u);"};
constexpr const char* compound_statements[] = {
    "if ($b) {\n$s $s}", "if ($b) {\n$s} else {\n$s}", "if ($b) {\n$s} else {\n$s}", "if ($b) {\n$s return;}",
    "for (uint $c = 0u; $c < 3u; ++$c) {\n$S}", "for (uint $c = 0u; $c < pushed[2] % 5u; ++$c) {\n$S $S}",
    "for (uint $c = id & 3u; $c < 6u; $c += 2u) {\n$S $S}", "for (uint $c = $u % 4u; $c != 0u; --$c) {\n$S $S}",
    "{ uint $c = 0u; do {\n$S $S} while (++$c < 4u && $b); }",
    "{ uint $c = $n & 3u; while (true) { if (++$c > 4u) break;\n$S} a += $c; }",
    "switch ($u & 3u) { case 0u: $s case 2u: $s break; default: $s}",
    "switch ($u % 5u) { default: $s break; case 1u: case 3u: $s case 4u: $s}",
    "{ uint t[3] = {$n, $n, $n}; t[$u % 3u] = $u; b += t[$n % 3u]; }",
    "{ uint t[9] = {a, b, c, d, a, b, c, d, id}; if ($b) t[$u % 9u] = $n; a = t[$n % 9u]; }",
    "{ Record r = records[$u & 15u]; r.list[$n % 3u] = $n; if ($b) r.pair = v.xy; c ^= r.list[1] + r.pair.y; }"};
constexpr const char* jumps[] = {"if ($b) break;", "if ($b) continue;", "if ($b) {\n$s break;}", "if ($b) {\n$s continue;}"};
// clang-format on

class Generator {
public:
    Generator(uint32_t seed, pgfx_stages stage) : random_(seed, 1), stage_(stage), name_(std::to_string(seed)) {}

    RandomProgram run() {
        std::string text = "void help_" + name_ + "(inout uint x) {\n" + expand("x += $n; $s x ^= $n;}\n", 2);
        may_call_ = true;
        text += "void work_" + name_ + "() {\n";
        text += expand("$s $s", random_.pick(std::array{2, 2, 3, 3, 3, 4}));
        text += expand("f = f * 0.5 + $f * 0.5;}\n", random_.one_in(4) ? 3 : 2);
        // A compute shader may run the function twice, which then halves the first error and adds to it.
        return {text, 2 * (largest_error_ + ulp)};
    }

private:
    std::string expand(std::string_view pattern, int depth) {
        const std::string counter =
            pattern.find("$c") == std::string::npos ? "" : "i" + std::to_string(++counters_made_);
        std::string text;
        for (size_t index = 0; index < pattern.size(); ++index) {
            const char kind = pattern[index] == '$' ? pattern[++index] : '\0';
            if (kind == 'S') {
                counters_.push_back(counter);
                text += statement(depth - 1);
                counters_.pop_back();
            } else {
                text += kind == '\0' ? std::string(1, pattern[index]) : (kind == 'c' ? counter : part(kind, depth - 1));
            }
        }
        return text;
    }

    // clang-format off
    std::string part(char kind, int depth) {
        const bool stops = depth <= 0 || random_.one_in(4);
        switch (kind) {
        case 'u': return expand(stops ? "$n" : random_.pick(unsigneds), depth);
        case 'i': return expand(stops ? "int($n)" : random_.pick(signeds), depth);
        case 'b': return expand(depth < 0 ? "(($n & 2u) == 0u)" : random_.pick(booleans), depth);
        case 'v': return expand(stops ? "v" : random_.pick(vectors), depth);
        case 'e': return expand(random_.pick(exacts), 0);
        case 'x': return expand("quarters($n)", 0);
        case 'n': return expand(random_.pick(leaves), 0);
        case 'l': return expand(random_.pick(targets), 0);
        case 'k': return std::to_string(random_.below(14));
        case 'C': return counters_.empty() ? "c" : random_.pick(counters_);
        case 'f': return approximation(depth);
        default: return statement(depth);
        }
    }
    // clang-format on

    std::string approximation(int depth) {
        if (depth <= 0) {
            return expand("unit($n)", 0);
        }
        const Approximation& chosen = random_.pick(approximations);
        const double siblings_error = std::exchange(operand_error_, 0);
        std::string text = expand(chosen.pattern, depth);
        const double error = chosen.slope * operand_error_ + chosen.error;
        largest_error_ = std::max(largest_error_, error);
        operand_error_ = std::max(siblings_error, error);
        return text;
    }

    std::string statement(int depth) {
        if (!counters_.empty() && random_.one_in(3)) {
            return expand(random_.pick(jumps), std::min(depth, 1) + (depth > 0 ? 1 : 0)) + '\n';
        }
        if (depth > 0 && !random_.one_in(3)) {
            return expand(random_.pick(compound_statements), depth) + '\n';
        }
        if (may_call_ && random_.one_in(6)) {
            may_call_ = random_.one_in(3);
            return "{ uint x = a; help_" + name_ + "(x); d += x; }\n";
        }
        if (stage_ == PGFX_STAGE_FRAGMENT && random_.one_in(16)) {
            return expand("if ($b && $b) discard;\n", 1);
        }
        if (random_.one_in(16)) {
            return expand("atomicAdd(counter, $u);\n", 2);
        }
        const int size = random_.one_in(3) ? 3 : 2;
        return expand(random_.pick(simple_statements), size) + '\n';
    }

    Random random_;
    pgfx_stages stage_;
    std::string name_;
    std::vector<std::string> counters_; ///< Of the loops around the current position.
    uint32_t counters_made_ = 0;
    bool may_call_ = false;
    double operand_error_ = 0;
    double largest_error_ = 0;
};

} // namespace

RandomProgram make_random_program(uint32_t seed, pgfx_stages stage) {
    return Generator(seed, stage).run();
}

} // namespace pgfx::test
