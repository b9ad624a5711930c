#include "modules.hpp"

#include <boost/test/unit_test.hpp>

#include <random>

using namespace pgfx::shader;

namespace {

// "invalid: MESSAGE", "unsupported: MESSAGE" or "accepted".
std::string verdict(std::span<const std::byte> code) {
    try {
        const Module module(code);
        return "accepted";
    } catch (const Error& error) {
        return std::string(error.result() == PGFX_ERROR_UNSUPPORTED ? "unsupported: " : "invalid: ") + error.what();
    }
}

std::string verdict(const Words& words) {
    return verdict(std::as_bytes(std::span(words)));
}

void check_verdict(const Words& words, std::string_view start, std::string_view part = "") {
    const std::string text = verdict(words);
    BOOST_TEST((text.starts_with(start) && text.find(part) != std::string::npos), text << " lacks " << start << part);
}

Words varied_shader() {
    return compile(PGFX_STAGE_FRAGMENT, R"(
        layout(constant_id = 0) const int count = 2;
        struct Light { mat3 frame; vec2 range[2]; };
        layout(binding = 0) uniform U { Light lights[count + 1]; };
        layout(binding = 1) buffer B { uint total; float rest[]; };
        layout(binding = 2) uniform texture2D maps[count];
        layout(binding = 3) uniform sampler filtered;
        layout(location = 0) in Block { vec2 uv; flat int index; } block;
        layout(location = 0) out vec4 colors[2];
        vec4 look_up(texture2D map) { return texture(sampler2D(map, filtered), block.uv); }
        void main() {
            for (int i = 0; i < count; ++i) {
                colors[i] = look_up(maps[block.index]) * lights[i].range[1].x + rest[atomicAdd(total, 1)];
            }
        })");
}

const std::string compute_header = R"(
    OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1 )";

} // namespace

BOOST_AUTO_TEST_SUITE(refusals)

BOOST_AUTO_TEST_CASE(what_no_device_offers_is_refused_by_name) {
    check_verdict(assemble(compute_header, "", ""), "accepted");
    for (const std::string name : {"Float64", "Int64", "Int16", "Float16", "Int8", "Geometry", "GroupNonUniform",
                                   "VariablePointers", "InputAttachment", "MultiView", "Kernel", "Linkage"}) {
        BOOST_TEST(verdict(assemble(("OpCapability " + name).append(compute_header), "", "")) ==
                   "unsupported: the SPIR-V capability " + name + " is not supported");
    }
    Words unknown = assemble(compute_header, "", "");
    unknown[6] = 987654;
    check_verdict(unknown, "unsupported", "capability 987654");
    check_verdict(assemble("OpExtension \"SPV_KHR_ray_query\"" + compute_header, "", ""), "unsupported",
                  "extension SPV_KHR_ray_query");
    check_verdict(assemble("OpExtension \"Shader\"" + compute_header, "", ""), "unsupported", "extension Shader");
    check_verdict(assemble("%set = OpExtInstImport \"OpenCL.std\"" + compute_header, "", ""), "unsupported",
                  "instruction set OpenCL.std");
    check_verdict(
        compile(PGFX_STAGE_VERTEX, "layout(location = 0) in dvec2 d; void main() { gl_PointSize = float(d); }"),
        "unsupported", "Float64");
}

BOOST_AUTO_TEST_CASE(what_needs_no_capability_but_more_than_a_device_offers_is_refused) {
    const auto check_fragment = [](const std::string& text, std::string_view start, std::string_view part) {
        check_verdict(compile(PGFX_STAGE_FRAGMENT, "layout(location = 0) out vec4 color;" + text), start, part);
    };
    const std::string gather = "layout(binding = 0) uniform sampler2D map;"
                               "void main() { color = textureGatherOffset(map, vec2(0), ";
    check_fragment(gather + "ivec2(-8, 7)); }", "accepted", "");
    check_fragment(gather + "ivec2(0, 8)); }", "unsupported", "offset of 8");
    check_fragment("layout(binding = 0) uniform sampler2D map; void main() { color = textureGatherOffsets(map, vec2(0),"
                   "ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3, -9))); }",
                   "unsupported", "offset of -9");
    check_fragment("layout(binding = 0, r32f) uniform image2D map;"
                   "void main() { color.x = imageAtomicExchange(map, ivec2(0), 1.0); }",
                   "unsupported", "atomic operation on a float");
    check_fragment("layout(location = 0, index = 1) out vec4 second; void main() {}", "unsupported", "dual-source");
}

BOOST_AUTO_TEST_CASE(image_instructions_keep_the_rules_that_the_validator_leaves_out) {
    const auto with = [](const std::string& image, const std::string& body) {
        return assemble(R"(OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" %x
                           OpExecutionMode %main LocalSize 1 1 1 OpDecorate %x DescriptorSet 0 OpDecorate %x Binding 0)",
                        "%image = OpTypeImage %uint 2D 0 0 0 " + image + R"(
                         %pointer = OpTypePointer UniformConstant %image %x = OpVariable %pointer UniformConstant
                         %uvec2 = OpTypeVector %uint 2 %uvec4 = OpTypeVector %uint 4 %8u = OpConstant %uint 8
                         %near = OpConstantComposite %uvec2 %1u %2u %far = OpConstantComposite %uvec2 %1u %8u)",
                        "%loaded = OpLoad %image %x " + body);
    };
    const std::string fetch = "%texel = OpImageFetch %uvec4 %loaded %near Lod|ConstOffset %8u ";
    check_verdict(with("1 Unknown", fetch + "%near"), "accepted");
    check_verdict(with("1 Unknown", fetch + "%far"), "unsupported", "offset of 8");
    check_verdict(with("2 R32ui", "OpImageWrite %loaded %near %1u"), "accepted");
    check_verdict(with("2 Rgba32ui", "OpImageWrite %loaded %near %near"), "invalid", "2 components");
}

BOOST_AUTO_TEST_CASE(an_interface_that_no_layout_could_match_is_refused) {
    check_verdict(compile(PGFX_STAGE_FRAGMENT, R"(
        layout(set = 1, binding = 2) uniform sampler2D flat_map;
        layout(set = 1, binding = 2) uniform sampler3D deep_map;
        void main() { gl_FragDepth = texture(flat_map, vec2(0)).x + texture(deep_map, vec3(0)).x; })"),
                  "unsupported", "binding 2 of group 1 as two different types");
    check_verdict(compile(PGFX_STAGE_FRAGMENT, "layout(location = 0) in float many[2][3000]; void main() {}"), "",
                  "many");
}

BOOST_AUTO_TEST_CASE(a_huge_array_is_judged_without_visiting_its_elements) {
    const std::string huge = "%length = OpConstant %uint 200000000 %element = OpTypeStruct %float "
                             "%array = OpTypeArray %element %length %block = OpTypeStruct %array ";
    const std::string vertex = "OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" %x ";
    check_verdict(assemble(vertex + "OpDecorate %x Location 0",
                           huge + "%pointer = OpTypePointer Output %array %x = OpVariable %pointer Output", ""),
                  "unsupported", "input or output");
    check_verdict(assemble(vertex + R"(OpDecorate %x DescriptorSet 0 OpDecorate %x Binding 0 OpDecorate %block Block
                                       OpMemberDecorate %block 0 Offset 0 OpMemberDecorate %element 0 Offset 0
                                       OpDecorate %array ArrayStride 16)",
                           huge + "%pointer = OpTypePointer Uniform %block %x = OpVariable %pointer Uniform", ""),
                  "accepted");
}

BOOST_AUTO_TEST_CASE(a_bad_header_is_named) {
    const Words good = assemble(compute_header, "", "");
    const auto with = [&](size_t index, uint32_t word) {
        Words words = good;
        words[index] = word;
        return words;
    };
    check_verdict({}, "invalid", "empty");
    check_verdict(with(0, 0x72657623), "invalid", "not SPIR-V");
    check_verdict(with(1, 0x00010700), "unsupported", "SPIR-V 1.7");
    check_verdict(with(1, 0x00020000), "unsupported", "SPIR-V 2.0");
    check_verdict(with(1, 0), "invalid", "version");
    check_verdict(with(3, UINT32_MAX), "unsupported", "bound");
    check_verdict(with(5, 17), "invalid", "word 5 has no length");
}

BOOST_AUTO_TEST_CASE(the_rules_are_vulkans) {
    check_verdict(assemble(R"(OpMemoryModel Logical GLSL450 OpEntryPoint Fragment %main "main"
                              OpExecutionMode %main OriginLowerLeft)",
                           "", ""),
                  "invalid", "OriginLowerLeft");
    check_verdict(assemble(compute_header, "", "%sum = OpFAdd %float %1u %2u"), "invalid", "FAdd");
    check_verdict(assemble(compute_header, "", "%again = OpFunctionCall %void %main"), "invalid", "OpFunctionCall");
    check_verdict(assemble(compute_header, R"(%pointer = OpTypePointer Private %uint %x = OpVariable %pointer Private
                                              %n = OpSpecConstantOp %uint IAdd %1u %x %array = OpTypeArray %float %n)",
                           ""),
                  "invalid", "not a constant");
    check_verdict(assemble("OpMemoryModel Logical GLSL450", "", ""), "invalid", "OpEntryPoint");
    check_verdict(assemble(R"(OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
                              OpExecutionMode %main LocalSize 4 0 1)",
                           "", ""),
                  "invalid", "4 x 0 x 1");
    check_verdict(assemble(R"(OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "twin"
                              OpEntryPoint Vertex %main "twin")",
                           "", ""),
                  "invalid", "twin");
}

BOOST_AUTO_TEST_CASE(every_truncation_is_invalid) {
    const Words words = varied_shader();
    const auto bytes = std::as_bytes(std::span(words));
    BOOST_TEST_REQUIRE(verdict(bytes) == "accepted");
    for (size_t size = 0; size < bytes.size(); ++size) {
        const std::string text = verdict(bytes.first(size));
        BOOST_TEST_REQUIRE(text.starts_with("invalid: the SPIR-V is "), size << " bytes: " << text);
    }
}

BOOST_AUTO_TEST_CASE(damage_to_any_word_gives_a_module_or_one_line) {
    const Words words = varied_shader();
    std::mt19937 random(1);
    size_t accepted = 0;
    size_t tried = 0;
    for (size_t index = 0; index < words.size(); ++index) {
        const uint32_t other_id = random() % words[3];
        const uint32_t one_bit_off = words[index] ^ 1U << random() % 32;
        for (const uint32_t word : {0U, UINT32_MAX, words[index] + 1, other_id, one_bit_off}) {
            Words damaged = words;
            damaged[index] = word;
            const std::string text = verdict(damaged);
            BOOST_TEST_REQUIRE((text.size() < 600 && text.find('\n') == std::string::npos), text);
            accepted += text == "accepted" ? 1 : 0;
            ++tried;
        }
    }
    // Some damage, as to a name or an offset, passes validation and so tries reflection too.
    BOOST_TEST((accepted > 0 && accepted < tried / 2), accepted << " of " << tried << " were accepted");
}

BOOST_AUTO_TEST_CASE(a_compute_shader_has_no_inputs_but_built_ins) {
    const auto reader = [](const std::string& decoration) {
        return assemble(R"(OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" %input
                           OpExecutionMode %main LocalSize 1 1 1 )" +
                            decoration,
                        "%pointer = OpTypePointer Input %uint %input = OpVariable %pointer Input",
                        "%value = OpLoad %uint %input");
    };
    check_verdict(reader("OpDecorate %input BuiltIn LocalInvocationIndex"), "accepted");
    check_verdict(reader("OpDecorate %input Location 0"), "invalid", "not a built-in");
    check_verdict(reader(""), "invalid", "not a built-in");
}

BOOST_AUTO_TEST_SUITE_END()
