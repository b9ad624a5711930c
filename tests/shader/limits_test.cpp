// Each stated limit admits a module that is at it, and refuses one that is past it.
#include "modules.hpp"

#include <polygfx/shader/limits.hpp>

#include <boost/test/unit_test.hpp>

#include <functional>

namespace limits = pgfx::shader::limits;

namespace {

const std::string compute_header = R"(
    OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1 )";

// The text once for each number below the count, with that number for '#' and the next for '+'.
std::string repeat(uint32_t count, std::string_view text) {
    std::string all;
    for (uint32_t number = 0; number < count; ++number) {
        for (const char character : text) {
            all += character == '#' ? std::to_string(number)
                                    : (character == '+' ? std::to_string(number + 1) : std::string(1, character));
        }
        all += '\n';
    }
    return all;
}

Words compute(const std::string& globals, const std::string& body = "") {
    return assemble(compute_header, globals, body);
}

void check_refused(const std::function<void()>& action, std::string_view part) {
    try {
        action();
        BOOST_ERROR("no refusal that names " << part);
    } catch (const pgfx::shader::LimitError& error) {
        BOOST_TEST(std::string_view(error.what()).find(part) != std::string_view::npos, error.what());
    }
}

void check_refused(const Words& words, std::string_view part) {
    check_refused([&] { load(words); }, part);
}

void check_edge(const std::function<Words(uint32_t)>& make, uint32_t limit, std::string_view part) {
    BOOST_CHECK_NO_THROW(load(make(limit)));
    check_refused(make(limit + 1), part);
}

// %f0 does nothing, and each later function makes these calls of the one before.
Words call_tree(uint32_t depth, const std::string& calls) {
    return compute("%f0 = OpFunction %void None %function %first = OpLabel OpReturn OpFunctionEnd\n" +
                       repeat(depth - 1, "%f+ = OpFunction %void None %function %l# = OpLabel " + calls +
                                             " OpReturn OpFunctionEnd"),
                   "%call = OpFunctionCall %void %f" + std::to_string(depth - 1));
}

std::string array_of(uint32_t length, const std::string& storage) {
    return "%n = OpConstant %uint " + std::to_string(length) +
           " %array = OpTypeArray %float %n %pointer = OpTypePointer " + storage + " %array ";
}

} // namespace

BOOST_AUTO_TEST_SUITE(module_limits)

BOOST_AUTO_TEST_CASE(bytes_and_ids) {
    Words words = compute("");
    const auto with_bound = [&](uint32_t bound) {
        Words changed = words;
        changed[3] = bound;
        return changed;
    };
    check_edge(with_bound, limits::id_bound, "bound of the ids");
    words.resize(limits::module_bytes / 4 + 1);
    check_refused(words, "bytes reaches 16777220");
}

BOOST_AUTO_TEST_CASE(entry_points_and_functions) {
    const auto with_entry_points = [](uint32_t count) {
        return assemble("OpMemoryModel Logical GLSL450" + repeat(count, " OpEntryPoint Vertex %main \"e#\""), "", "");
    };
    check_edge(with_entry_points, limits::entry_points, "entry points");
    const auto with_functions = [](uint32_t count) {
        return compute(repeat(count - 1, "%f# = OpFunction %void None %function %l# = OpLabel OpReturn OpFunctionEnd"));
    };
    check_edge(with_functions, limits::functions, "number of functions");
}

BOOST_AUTO_TEST_CASE(calls_count_as_inlined) {
    // A function of depth N comes to 10 * 2^(N - 1) - 6 instructions.
    const auto doubling = [](uint32_t depth) {
        return call_tree(depth, "%a# = OpFunctionCall %void %f# %b# = OpFunctionCall %void %f#");
    };
    check_edge(doubling, 16, "inlined reaches 655354");
    check_refused(doubling(200), "inlined");
}

BOOST_AUTO_TEST_CASE(a_large_value_counts_as_many_instructions) {
    const auto loads = [](uint32_t count) {
        return compute(array_of(16000, "Function"),
                       "%x = OpVariable %pointer Function " + repeat(count - 1, "%v# = OpLoad %array %x"));
    };
    check_edge(loads, 499, "inlined reaches 500004");
}

BOOST_AUTO_TEST_CASE(calls_and_control_flow_nest_together) {
    check_edge([](uint32_t depth) { return call_tree(depth, "%a# = OpFunctionCall %void %f#"); }, limits::nesting,
               "nesting of calls");
    const auto chain = [](uint32_t depth) {
        return compile(PGFX_STAGE_COMPUTE, "shared uint x; void f() { while (x > 0) { if (x == 3) break; x--; } }"
                                           "void main() { switch (x) { default:" +
                                               repeat(depth - 4, "if (x == #) x = +; else") + "f(); } }");
    };
    check_edge(chain, limits::nesting, "nesting of calls");
    BOOST_CHECK_NO_THROW(load(compile(
        PGFX_STAGE_COMPUTE, "shared uint x; void main() {" + repeat(300, "if (x == #) { while (x > 1) x--; }") + "}")));
}

BOOST_AUTO_TEST_CASE(blocks) {
    check_refused(compute("", repeat(limits::function_blocks, "OpBranch %b# %b# = OpLabel")), "blocks in a function");
}

BOOST_AUTO_TEST_CASE(types) {
    const auto nested = [](std::string_view declaration) {
        return [=](uint32_t depth) { return compute("%t0 = OpTypeVector %float 2 " + repeat(depth, declaration)); };
    };
    check_edge(nested("%t+ = OpTypeArray %t# %1u"), limits::type_nesting, "nesting of arrays");
    check_edge(nested("%t+ = OpTypeStruct %t#"), limits::type_nesting, "nesting of arrays");
    check_edge(nested("%t+ = OpTypeStruct %t# %t#"), 13, "members in a structure and those in it reaches 32766");
}

BOOST_AUTO_TEST_CASE(variables_and_constants) {
    const auto global = [](uint32_t length) {
        return compute(array_of(length, "Private") + "%x = OpVariable %pointer Private");
    };
    const auto local = [](uint32_t length) {
        return compute(array_of(length, "Function"), "%x = OpVariable %pointer Function");
    };
    const auto constant = [](uint32_t length) {
        return compute(array_of(length, "Private") + "%x = OpConstantNull %array");
    };
    check_edge(global, limits::value_scalars, "in a variable");
    check_edge(local, limits::value_scalars, "in a variable");
    check_edge(constant, limits::value_scalars, "in a constant");
    check_refused(global(UINT32_MAX), "in a variable");

    const auto variables = [](uint32_t count) {
        return compute(array_of(16384, "Function") + "%shared = OpTypePointer Private %array " +
                           repeat(count - 1, "%p# = OpVariable %shared Private"),
                       "%x = OpVariable %pointer Function");
    };
    check_edge(variables, limits::variable_scalars / 16384, "invocation's variables");
    const auto constants = [](uint32_t count) {
        return compute(array_of(16384, "Private") + repeat(count, "%c# = OpConstantNull %array"));
    };
    check_edge(constants, limits::constant_scalars / 16384 - 1, "all constants");
}

BOOST_AUTO_TEST_CASE(a_specialised_length_counts) {
    const pgfx::shader::Module module = load(compile(
        PGFX_STAGE_COMPUTE, "layout(constant_id = 0) const uint n = 1; vec4 a[n]; void main() { a[0].x = 1; }"));
    const pgfx_constant lengths[] = {{0, {4096}}, {0, {4097}}};
    BOOST_CHECK_NO_THROW(module.specialize(0, {&lengths[0], 1}));
    check_refused([&] { module.specialize(0, {&lengths[1], 1}); }, "in a variable reaches 16388");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(glsl_limits)

namespace {

std::string verdict(const std::string& body) {
    try {
        compile(PGFX_STAGE_COMPUTE, body);
        return "compiled";
    } catch (const pgfx::glsl::Error& error) {
        return error.what();
    }
}

std::string times(uint32_t count, std::string_view text) {
    std::string all;
    while (count-- > 0) {
        all += text;
    }
    return all;
}

const std::string too_much = "<source>: error: the shader has more than ";

} // namespace

BOOST_AUTO_TEST_CASE(macros_that_double_are_stopped) {
    const std::string refusal = too_much + "1000000 tokens of macros to expand";
    const auto macros = [](uint32_t count) {
        std::string text = "#define M0\n";
        for (uint32_t number = 0; number < count; ++number) {
            text += "#define M" + std::to_string(number + 1) + times(2, " M" + std::to_string(number)) + "\n";
        }
        return text;
    };
    BOOST_TEST(verdict(macros(16) + "void main() { M16 }") == "compiled");
    BOOST_TEST(verdict(macros(60) + "void main() { M60 }") == refusal);
    BOOST_TEST(verdict(macros(60) + "#if M60 1\n#endif\nvoid main() {}") == refusal);
    BOOST_TEST(verdict("#define D(x) x x\nvoid main() {" + times(60, "D(") + ";" + times(60, ")") + "}") == refusal);
    BOOST_TEST(verdict("void main() {}") == "compiled");
}

BOOST_AUTO_TEST_CASE(a_long_or_deep_expression_is_refused_before_it_overflows_the_stack) {
    const auto assign = [](const std::string& value) {
        return verdict("shared float x; void main() { x = " + value + "; }");
    };
    const std::string too_long = too_much + "2048 operators in one expression";
    BOOST_TEST(assign("x" + times(2047, " + x")) == "compiled");
    BOOST_TEST(assign("x" + times(200000, " + x")) == too_long);
    BOOST_TEST(assign("(x" + times(200000, ", x") + ")") == too_long);
    BOOST_TEST(assign(times(200, "(") + "x" + times(200, times(1000, " + x") + ")")) == too_long);
    BOOST_TEST(assign("float[](x" + times(5000, ", -x * 2") + ")[7]") == "compiled");
    BOOST_TEST(assign(times(255, "(") + "x" + times(255, ")")) == "compiled");
    BOOST_TEST(assign(times(256, "(") + "x" + times(256, ")")) == too_much + "256 brackets inside each other");
}

BOOST_AUTO_TEST_CASE(a_long_text_is_refused) {
    BOOST_TEST(verdict("void main() {" + times(1'000'000, ";") + "}") == too_much + "1000000 tokens");
    BOOST_TEST(verdict(std::string(16 << 20, ' ')) == "<source>: error: the text is longer than 16 MiB");
}

BOOST_AUTO_TEST_SUITE_END()
