// What the rewrites do to a module's text. The backends' tests run the results.
#include "modules.hpp"

#include <polygfx/shader/robust.hpp>

#include <boost/test/unit_test.hpp>

namespace {

// The rewritten module must be valid.
std::string robust_text(const std::string& decorations, const std::string& globals, const std::string& body) {
    const std::string header = R"(
        OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" %buffers OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %buffers DescriptorSet 0 OpDecorate %buffers Binding 0 OpMemberDecorate %block 0 Offset 0 )";
    const std::string declarations = R"(
        %vec3 = OpTypeVector %float 3 %block = OpTypeStruct %vec3 %array = OpTypeArray %block %2u
        %to_array = OpTypePointer Uniform %array %to_vec3 = OpTypePointer Uniform %vec3
        %buffers = OpVariable %to_array Uniform %wild = OpConstant %uint 99 )";
    const Words words = pgfx::shader::make_robust(assemble(header + decorations, declarations + globals, body));
    load(words);
    std::string text;
    spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(words, &text);
    return text;
}

bool has(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

} // namespace

BOOST_AUTO_TEST_SUITE(robust)

BOOST_AUTO_TEST_CASE(a_promise_of_bounds_is_withdrawn) {
    const std::string text =
        robust_text("OpDecorate %block Block", "", "%p = OpInBoundsAccessChain %to_vec3 %buffers %0u %0u");
    BOOST_TEST((has(text, "OpAccessChain") && !has(text, "InBounds")), text);
}

BOOST_AUTO_TEST_CASE(an_array_of_blocks_is_clamped_however_they_are_decorated) {
    for (const char* decoration :
         {"OpDecorate %block Block",
          "OpDecorate %group Block %group = OpDecorationGroup OpGroupDecorate %group %block"}) {
        const std::string text = robust_text(decoration, "", "%p = OpAccessChain %to_vec3 %buffers %wild %0u");
        BOOST_TEST(!has(text, "%uint_99 %uint_0"), text);
    }
}

BOOST_AUTO_TEST_CASE(an_index_into_a_vector_value_is_clamped) {
    const std::string text = robust_text("OpDecorate %block Block", "%v = OpConstantNull %vec3", R"(
        %index = OpIAdd %uint %wild %1u %x = OpVectorExtractDynamic %float %v %index
        %w = OpVectorInsertDynamic %vec3 %v %x %index)");
    BOOST_TEST((has(text, "UMin") && text.find("UMin") != text.rfind("UMin")), text);
}

BOOST_AUTO_TEST_SUITE_END()
