// Expected sizes and locations follow "Offset and Stride Assignment" and "Location Assignment" in the Vulkan
// specification.
#include "modules.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>

using namespace pgfx::shader;

namespace {

constexpr const char* scalar_names[] = {"-", "float", "uint", "int", "bool"};

std::shared_ptr<const EntryPoint> reflect(pgfx_stages stage, const std::string& body, uint32_t minor_version = 3) {
    return load(compile(stage, body, minor_version)).entry_points()[0];
}

std::string describe(const pgfx_variable_info* variables, uint32_t count) {
    std::ostringstream text;
    for (const pgfx_variable_info& variable : std::span(variables, count)) {
        text << variable.location << '.' << variable.first_component << ' ' << (variable.per_patch ? "patch " : "")
             << scalar_names[variable.scalar_type] << variable.component_count << ' ' << variable.name << "; ";
    }
    return text.str();
}

std::string inputs_of(const EntryPoint& entry) {
    return describe(entry.info.inputs, entry.info.input_count);
}

std::string outputs_of(const EntryPoint& entry) {
    return describe(entry.info.outputs, entry.info.output_count);
}

std::string describe(const pgfx_binding_info& binding) {
    constexpr const char* kinds[] = {"",        "uniform", "storage",  "texels", "storage-texels",
                                     "texture", "sampler", "combined", "image"};
    constexpr const char* dimensions[] = {"", " 1d", " 1d-array", " 2d", " 2d-array", " cube", " cube-array", " 3d"};
    const pgfx_layout_entry& entry = binding.entry;
    std::ostringstream text;
    text << kinds[entry.kind] << dimensions[entry.dimension];
    if (entry.scalar_type != 0) {
        text << ' ' << scalar_names[entry.scalar_type];
    }
    if (entry.format != 0) {
        text << ' ' << pgfx_describe_format(entry.format)->name;
    }
    if (binding.min_bytes != 0) {
        text << ' ' << binding.min_bytes;
    }
    if (entry.count != 1) {
        text << " x" << entry.count;
    }
    text << (entry.multisampled ? " multisampled" : "") << (entry.read_only ? " read-only" : "")
         << (binding.compares ? " compares" : "") << (binding.atomic ? " atomic" : "");
    return text.str();
}

std::string samplings_of(const EntryPoint& entry) {
    std::string text;
    for (const Sampling& sampling : entry.samplings) {
        text.append(entry.bindings.at(sampling.texture).name).append(sampling.compares ? "<" : "+");
        text.append(entry.bindings.at(sampling.sampler).name).append(" ");
    }
    return text;
}

std::string workgroup_of(const EntryPoint& entry) {
    std::ostringstream text;
    const auto [x, y, z] = entry.info.workgroup_size;
    text << x << 'x' << y << 'x' << z << ' ' << entry.info.workgroup_bytes;
    return text.str();
}

} // namespace

BOOST_AUTO_TEST_SUITE(reflection)

BOOST_AUTO_TEST_CASE(each_kind_of_binding_gives_the_least_layout_entry) {
    const struct {
        const char* declaration;
        const char* use;
        const char* expected;
    } cases[] = {
        {") uniform U { vec3 a; float b; mat4 c; } r", "r.b", "uniform 80"},
        {") uniform U { float a[3]; } r", "r.a[0]", "uniform 48"},
        {") uniform U { vec4 a; vec2 b; } r[3]", "r[1].b.x", "uniform 24 x3"},
        {") uniform U { mat2x4 a; } r", "r.a[0].x", "uniform 32"},
        {", row_major) uniform U { mat2x4 a; } r", "r.a[0].x", "uniform 64"},
        {") buffer B { uint n; vec4 rest[]; } r", "r.rest.length()", "storage 16"},
        {") readonly buffer B { float a[3]; } r", "r.a[0]", "storage 12 read-only"},
        {") buffer B { readonly float a; float b; } r", "r.a", "storage 8"},
        {") buffer B { uint n; } r", "atomicAdd(r.n, 1)", "storage 4 atomic"},
        {") uniform sampler1DArray r", "texture(r, vec2(0)).x", "combined 1d-array float"},
        {") uniform usampler3D r", "texture(r, vec3(0)).x", "combined 3d uint"},
        {") uniform isamplerCube r[2]", "texture(r[1], vec3(0)).x", "combined cube int x2"},
        {") uniform samplerCubeArrayShadow r", "texture(r, vec4(0), 0)", "combined cube-array float compares"},
        {") uniform sampler2DMSArray r", "texelFetch(r, ivec3(0), 0).x", "combined 2d-array float multisampled"},
        {") uniform texture2D r", "textureSize(r, 0).x", "texture 2d float"},
        {") uniform usamplerBuffer r", "texelFetch(r, 0).x", "texels uint"},
        {") uniform textureBuffer r", "texelFetch(r, 0).x", "texels float"},
        {", rg16f) readonly uniform image2D r", "imageLoad(r, ivec2(0)).x", "image 2d float RG16_FLOAT read-only"},
        {", rgb10_a2ui) uniform uimage1D r", "imageLoad(r, 0).x", "image 1d uint RGB10A2_UINT"},
        {", r32i) uniform iimageBuffer r", "imageAtomicAdd(r, 0, 1)", "storage-texels int R32_SINT atomic"},
        {") writeonly uniform image3D r", "imageSize(r).x", "image 3d float"},
    };
    // SPIR-V 1.0 spells a storage buffer differently, and from 1.4 the interface lists unused bindings.
    for (const uint32_t version : {0, 6}) {
        for (const auto& [declaration, use, expected] : cases) {
            const auto entry = reflect(PGFX_STAGE_FRAGMENT,
                                       std::string("#extension GL_EXT_samplerless_texture_functions : require\n"
                                                   "layout(binding = 9) uniform sampler2D unused;"
                                                   "layout(location = 0) out float o; layout(set = 2, binding = 5") +
                                           declaration + "; void main() { o = float(" + use + "); }",
                                       version);
            BOOST_TEST_REQUIRE(entry->info.binding_count == 1U);
            const pgfx_binding_info& binding = entry->info.bindings[0];
            BOOST_TEST(describe(binding) == expected);
            BOOST_TEST((binding.group == 2 && binding.entry.binding == 5 && binding.entry.stages == entry->info.stage));
        }
    }
}

BOOST_AUTO_TEST_CASE(every_storage_format_is_named_as_glsl_names_it) {
    size_t checked = 0;
    for (uint32_t value = 1; value < PGFX_FORMAT_COUNT; ++value) {
        const pgfx_format_info& format = *pgfx_describe_format(static_cast<pgfx_format>(value));
        if (format.layout != PGFX_LAYOUT_PLAIN || format.channels == 3 || format.numeric == PGFX_NUMERIC_SRGB) {
            continue;
        }
        constexpr const char* suffixes[] = {"", "", "_snorm", "ui", "i", "f"};
        constexpr const char* prefixes[] = {"", "", "", "u", "i", ""};
        std::ostringstream source;
        source << "layout(binding = 0, " << std::string("rgba", format.channels)
               << format.block_bytes * 8 / format.channels << suffixes[format.numeric] << ") uniform "
               << prefixes[format.numeric] << "image2D r; void main() { imageLoad(r, ivec2(0)); }";
        BOOST_TEST(reflect(PGFX_STAGE_COMPUTE, source.str())->bindings.at(0).entry.format == value, format.name);
        ++checked;
    }
    BOOST_TEST(checked == 36U);
}

BOOST_AUTO_TEST_CASE(varyings_are_listed_by_location) {
    const auto entry = reflect(PGFX_STAGE_VERTEX, R"(
        layout(location = 4) in mat2x3 m;
        layout(location = 0) in ivec2 i;
        layout(location = 0, component = 3) in int j;
        struct S { vec2 a; uint b[2]; };
        layout(location = 1) flat out S s;
        out Block { layout(location = 7) vec4 late; layout(location = 5, component = 2) vec2 early; } block;
        void main() { gl_Position = vec4(m[0], gl_VertexIndex); })");
    BOOST_TEST(inputs_of(*entry) == "0.0 int2 i; 0.3 int1 j; 4.0 float3 m[0]; 5.0 float3 m[1]; ");
    BOOST_TEST(outputs_of(*entry) == "1.0 float2 s.a; 2.0 uint1 s.b[0]; 3.0 uint1 s.b[1]; 5.2 float2 block.early; "
                                     "7.0 float4 block.late; ");
}

BOOST_AUTO_TEST_CASE(tessellation_stages_lose_their_per_vertex_array_and_give_their_modes) {
    const auto control = reflect(PGFX_STAGE_TESS_CONTROL, R"(
        layout(vertices = 5) out;
        layout(location = 0) in vec3 a[];
        layout(location = 0) out vec2 b[][2];
        layout(location = 2) patch out float c[2];
        layout(location = 4) patch out P { int d; } p;
        void main() { gl_out[gl_InvocationID].gl_Position = vec4(0); })");
    BOOST_TEST(inputs_of(*control) == "0.0 float3 a; ");
    BOOST_TEST(outputs_of(*control) == "0.0 float2 b[0]; 1.0 float2 b[1]; 2.0 patch float1 c[0]; "
                                       "3.0 patch float1 c[1]; 4.0 patch int1 p.d; ");
    BOOST_TEST(control->info.output_control_points == 5U);
    BOOST_TEST((control->writes.position && !control->writes.point_size));
    BOOST_TEST((control->tessellation.domain == TessellationModes::Domain::unset));

    const auto evaluation = reflect(PGFX_STAGE_TESS_EVALUATION, R"(
        layout(quads, fractional_odd_spacing, cw, point_mode) in;
        layout(location = 0) in vec2 b[];
        layout(location = 0) out float e[2];
        void main() {})");
    BOOST_TEST(inputs_of(*evaluation) == "0.0 float2 b; ");
    BOOST_TEST(outputs_of(*evaluation) == "0.0 float1 e[0]; 1.0 float1 e[1]; ");
    const TessellationModes modes = evaluation->tessellation;
    BOOST_TEST((modes.domain == TessellationModes::Domain::quads && modes.point_mode));
    BOOST_TEST((modes.spacing == TessellationModes::Spacing::fractional_odd));
    BOOST_TEST((modes.order == TessellationModes::Order::clockwise));
}

BOOST_AUTO_TEST_CASE(a_built_in_counts_as_written_only_if_it_is_stored_to) {
    const auto plain = reflect(PGFX_STAGE_VERTEX, "void main() { gl_Position = vec4(gl_PointSize); }")->writes;
    BOOST_TEST((plain.position && !plain.point_size && plain.clip_distances == 0));
    const auto points = reflect(PGFX_STAGE_VERTEX, R"(
        void size() { gl_PointSize = 2; }
        void main() { size(); gl_ClipDistance[2] = 0; gl_CullDistance[1] = 0; })")
                            ->writes;
    BOOST_TEST((!points.position && points.point_size && points.clip_distances == 3 && points.cull_distances == 2));
    const auto depth = reflect(PGFX_STAGE_FRAGMENT, "void main() { gl_FragDepth = gl_SampleMaskIn[0]; }")->writes;
    BOOST_TEST((depth.depth && !depth.sample_mask));
    const auto mask = reflect(PGFX_STAGE_FRAGMENT, "void main() { gl_SampleMask[0] = 1; }")->writes;
    BOOST_TEST((!mask.depth && mask.sample_mask));
}

BOOST_AUTO_TEST_CASE(textures_and_samplers_are_paired_for_each_call) {
    const auto entry = reflect(PGFX_STAGE_FRAGMENT, R"(
        layout(binding = 0) uniform texture2D a;
        layout(binding = 1) uniform texture2D b[2];
        layout(binding = 2) uniform sampler s;
        layout(binding = 3) uniform sampler t;
        layout(binding = 4) uniform sampler2D combined;
        layout(binding = 5) uniform sampler2D fetched;
        layout(location = 0) out vec4 o;
        vec4 inner(texture2D x, sampler y) { return texture(sampler2D(x, y), vec2(0)); }
        vec4 outer(texture2D x) { return inner(x, t); }
        void main() {
            o = texture(combined, vec2(0)) + texelFetch(fetched, ivec2(0), 0) + texelFetch(sampler2D(a, t), ivec2(0), 0);
            o += texture(sampler2DShadow(b[0], s), vec3(0)) + inner(a, s) + outer(b[1]);
        })");
    std::istringstream pairs(samplings_of(*entry));
    const std::multiset<std::string> found(std::istream_iterator<std::string>(pairs), {});
    BOOST_TEST(found == (std::multiset<std::string>{"a+s", "b+t", "b<s", "combined+combined"}),
               boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(two_variables_may_share_a_binding) {
    const auto entry = reflect(PGFX_STAGE_FRAGMENT, R"(
        layout(binding = 0) uniform sampler s;
        layout(binding = 0) uniform texture3D t;
        layout(binding = 1) readonly buffer Small { float small; };
        layout(binding = 1) buffer Large { vec4 large; };
        void main() { large = texture(sampler3D(t, s), vec3(small)); })");
    BOOST_TEST_REQUIRE(entry->bindings.size() == 2U);
    BOOST_TEST(describe(entry->bindings[0]) == "combined 3d float");
    BOOST_TEST(describe(entry->bindings[1]) == "storage 16");
    BOOST_TEST(samplings_of(*entry) == "t+t ");
}

BOOST_AUTO_TEST_CASE(what_a_shader_does_decides_its_features) {
    constexpr pgfx_features draw = PGFX_FEATURE_DRAW;
    const std::string declarations = R"(
        layout(binding = 0) uniform sampler2D t[2];
        layout(binding = 1) buffer B { int n[4]; };
        layout(push_constant) uniform P { int i; };
        layout(constant_id = 0) const int k = 1;
        void main() {)";
    const struct {
        pgfx_stages stage;
        const char* body;
        pgfx_features expected;
    } cases[] = {
        {PGFX_STAGE_FRAGMENT, "texture(t[k], vec2(0));", draw},
        {PGFX_STAGE_FRAGMENT, "texture(t[i], vec2(0));", draw | PGFX_FEATURE_DYNAMIC_BINDING_INDEX},
        {PGFX_STAGE_FRAGMENT, "textureGather(t[0], vec2(0));", draw | PGFX_FEATURE_TEXTURE_GATHER},
        {PGFX_STAGE_FRAGMENT, "textureQueryLod(t[0], vec2(0));", draw | PGFX_FEATURE_TEXTURE_GATHER},
        {PGFX_STAGE_FRAGMENT, "dFdxFine(gl_FragCoord.x);", draw | PGFX_FEATURE_DERIVATIVE_CONTROL},
        {PGFX_STAGE_FRAGMENT, "gl_FragDepth = gl_SampleID;", draw | PGFX_FEATURE_SAMPLE_SHADING},
        {PGFX_STAGE_FRAGMENT, "gl_SampleMask[0] = 1;", draw | PGFX_FEATURE_SAMPLE_MASK},
        {PGFX_STAGE_FRAGMENT, "if (gl_HelperInvocation) discard;", draw | PGFX_FEATURE_DERIVATIVE_CONTROL},
        {PGFX_STAGE_FRAGMENT, "n[i] = 1;", draw | PGFX_FEATURE_STORAGE_BUFFERS | PGFX_FEATURE_FRAGMENT_STORAGE},
        {PGFX_STAGE_VERTEX, "n[i] = 1;", draw | PGFX_FEATURE_STORAGE_BUFFERS | PGFX_FEATURE_VERTEX_STORAGE},
        {PGFX_STAGE_VERTEX, "gl_CullDistance[0] = 1;", draw | PGFX_FEATURE_CULL_DISTANCE},
        {PGFX_STAGE_VERTEX, "gl_PointSize = gl_DrawID;", draw | PGFX_FEATURE_DRAW_PARAMETERS},
        {PGFX_STAGE_COMPUTE, "", PGFX_FEATURE_COMPUTE},
        {PGFX_STAGE_COMPUTE, "n[i] = 1;", PGFX_FEATURE_COMPUTE | PGFX_FEATURE_STORAGE_BUFFERS},
    };
    for (const auto& [stage, body, expected] : cases) {
        BOOST_TEST(reflect(stage, declarations + body + "}")->info.features == expected, body);
    }
    const Module module = load(compile(PGFX_STAGE_VERTEX, "void main() { gl_CullDistance[0] = 1; }"));
    BOOST_TEST_REQUIRE(module.requirements().size() == 1U);
    BOOST_TEST(module.requirements()[0].cause == "the SPIR-V capability CullDistance");
}

BOOST_AUTO_TEST_CASE(push_constants_reach_to_the_end_of_the_furthest_member) {
    const std::string block = "layout(push_constant) uniform P { layout(offset = 64) vec3 far; "
                              "layout(offset = 4) float near; };";
    BOOST_TEST(reflect(PGFX_STAGE_VERTEX, block + "void main() { gl_PointSize = near; }")->info.push_constant_bytes ==
               76U);
    BOOST_TEST(reflect(PGFX_STAGE_VERTEX, block + "void main() {}")->info.push_constant_bytes == 0U);
}

BOOST_AUTO_TEST_CASE(specialisation_changes_every_size_that_depends_on_it) {
    const std::string source = R"(
        layout(local_size_x = 8, local_size_y = 2, local_size_x_id = 0) in;
        layout(constant_id = 1) const int count = 3;
        layout(constant_id = 2) const bool twice = true;
        layout(constant_id = 7) const float scale = 0.5;
        shared vec3 tile[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
        shared float unused[1000];
        layout(binding = 0) uniform sampler2D maps[twice ? count * 2 : count];
        layout(binding = 1) uniform U { vec4 values[count + 1]; };
        void main() { tile[0] = textureLod(maps[0], values[0].xy, scale).xyz; })";
    for (const uint32_t version : {3, 6}) {
        const Module module = load(compile(PGFX_STAGE_COMPUTE, source, version));
        const auto plain = module.specialize(0, {});
        BOOST_TEST(plain == module.entry_points()[0]);
        BOOST_TEST(workgroup_of(*plain) == "8x2x1 4256");
        BOOST_TEST(describe(plain->bindings.at(0)) + describe(plain->bindings.at(1)) ==
                   "combined 2d float x6uniform 64");
        std::ostringstream constants;
        for (const pgfx_constant_info& constant : plain->constants) {
            constants << constant.id << ' ' << scalar_names[constant.scalar_type] << ' ' << constant.name << '='
                      << std::hex << constant.default_value.u32 << "; ";
        }
        BOOST_TEST(constants.str() == "0 uint =8; 1 int count=3; 2 bool twice=1; 7 float scale=3f000000; ");

        const pgfx_constant values[] = {{0, {32}}, {1, {5}}, {2, {0}}, {99, {1}}};
        const auto changed = module.specialize(0, values);
        BOOST_TEST(workgroup_of(*changed) == "32x2x1 5024");
        BOOST_TEST(changed->bindings.at(0).entry.count == 5U);
        BOOST_TEST(changed->bindings.at(1).min_bytes == 96U);

        const pgfx_constant huge[] = {{0, {1U << 30}}};
        BOOST_TEST(module.specialize(0, huge)->info.workgroup_bytes == UINT32_MAX);
        for (const pgfx_constant& bad : {pgfx_constant{0, {0}}, pgfx_constant{1, {.i32 = -2}}}) {
            BOOST_CHECK_THROW(module.specialize(0, {&bad, 1}), Error);
        }
    }
}

BOOST_AUTO_TEST_CASE(an_entry_point_is_not_held_to_what_belongs_to_another) {
    const Module module = load(assemble(R"(
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %mine OpEntryPoint GLCompute %other "other" %theirs
        OpExecutionMode %main LocalSize 1 1 1 OpExecutionModeId %other LocalSizeId %n %1u %1u OpDecorate %n SpecId 0)",
                                        R"(
        %n = OpSpecConstant %uint 1 %pointer = OpTypePointer Workgroup %uint %mine = OpVariable %pointer Workgroup
        %theirs = OpVariable %pointer Workgroup %nobodys = OpVariable %pointer Workgroup
        %other = OpFunction %void None %function %label = OpLabel OpStore %theirs %1u OpReturn OpFunctionEnd)",
                                        "OpStore %mine %1u"));
    const pgfx_constant zero{0, {0}};
    BOOST_TEST(workgroup_of(*module.specialize(0, {&zero, 1})) == "1x1x1 8");
    BOOST_CHECK_THROW(module.specialize(1, {&zero, 1}), Error);
}

BOOST_AUTO_TEST_CASE(operations_on_constants_are_folded_as_the_specification_defines) {
    const struct {
        const char* operation;
        uint32_t expected;
    } cases[] = {
        {"%uint SMod %minus7 %5u", 3},
        {"%uint SRem %minus7 %5u", 0U - 2},
        {"%uint SDiv %minus7 %2u", 0U - 3},
        {"%uint UDiv %minus7 %2u", 0x7FFFFFFC},
        {"%uint UMod %5u %2u", 1},
        {"%uint ShiftRightArithmetic %minus7 %1u", 0U - 4},
        {"%uint ShiftRightLogical %minus7 %1u", 0x7FFFFFFC},
        {"%uint ShiftLeftLogical %5u %2u", 20},
        {"%uint SNegate %minus7", 7},
        {"%uint Not %minus7", 6},
        {"%uint BitwiseXor %5u %1u", 4},
        {"%uint Select %signed_less %5u %2u", 5},
        {"%uint Select %unsigned_less %5u %2u", 2},
        {"%uint CompositeExtract %sum 1", 10},
        {"%uint CompositeExtract %shuffled 0", 10},
        {"%uint CompositeExtract %shuffled 1", 2},
        {"%uint CompositeExtract %inserted 1", 5},
    };
    for (const auto& [operation, expected] : cases) {
        const Words words = assemble(
            R"(OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
               OpExecutionModeId %main LocalSizeId %result %1u %2u)",
            std::string(R"(%bool = OpTypeBool %uvec2 = OpTypeVector %uint 2 %null = OpConstantNull %uvec2
               %5u = OpSpecConstant %uint 5 %minus7 = OpSpecConstant %uint 4294967289
               %signed_less = OpSpecConstantOp %bool SLessThan %minus7 %5u
               %unsigned_less = OpSpecConstantOp %bool ULessThan %minus7 %5u
               %pair = OpSpecConstantComposite %uvec2 %2u %5u %sum = OpSpecConstantOp %uvec2 IAdd %pair %pair
               %shuffled = OpSpecConstantOp %uvec2 VectorShuffle %pair %sum 3 0
               %inserted = OpSpecConstantOp %uvec2 CompositeInsert %5u %null 1
               %result = OpSpecConstantOp )") +
                operation,
            "");
        BOOST_TEST(load(words).entry_points()[0]->info.workgroup_size[0] == expected, operation);
    }
}

BOOST_AUTO_TEST_CASE(each_entry_point_has_its_own_interface) {
    const Module module = load(assemble(R"(
        OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %vertex "same" %size
        OpEntryPoint Fragment %fragment "same" %color
        OpExecutionMode %fragment OriginUpperLeft
        OpDecorate %size BuiltIn PointSize OpDecorate %color Location 3
        %void = OpTypeVoid %function = OpTypeFunction %void %float = OpTypeFloat 32 %one = OpConstant %float 1
        %pointer = OpTypePointer Output %float
        %size = OpVariable %pointer Output %one %color = OpVariable %pointer Output
        %vertex = OpFunction %void None %function %a = OpLabel OpReturn OpFunctionEnd
        %fragment = OpFunction %void None %function %b = OpLabel OpStore %color %one OpReturn OpFunctionEnd)"));
    BOOST_TEST_REQUIRE(module.entry_points().size() == 2U);
    const EntryPoint& vertex = *module.entry_points()[0];
    const EntryPoint& fragment = *module.entry_points()[1];
    BOOST_TEST((vertex.info.stage == PGFX_STAGE_VERTEX && vertex.writes.point_size && vertex.outputs.empty()));
    BOOST_TEST((fragment.info.stage == PGFX_STAGE_FRAGMENT && !fragment.writes.point_size));
    BOOST_TEST(outputs_of(fragment) == "3.0 float1 ; ");
    BOOST_TEST(fragment.info.name == std::string("same"));
}

BOOST_AUTO_TEST_CASE(any_version_byte_order_and_alignment_loads) {
    for (uint32_t version = 0; version <= 6; ++version) {
        const Words words = compile(PGFX_STAGE_VERTEX, "layout(location = 2) in vec3 where; void main() {}", version);
        BOOST_TEST(words[1] == (0x10000 | version << 8));
        std::vector<std::byte> bytes(1);
        for (const uint32_t word : words) {
            for (int shift = 24; shift >= 0; shift -= 8) {
                bytes.push_back(static_cast<std::byte>(word >> shift));
            }
        }
        const Module module({bytes.begin() + 1, bytes.end()});
        BOOST_TEST(std::ranges::equal(module.words(), words));
        BOOST_TEST(inputs_of(*module.entry_points()[0]) == "2.0 float3 where; ");
    }
}

BOOST_AUTO_TEST_CASE(a_module_from_slang_loads) {
    // 11 is Slang, in an OpSource of three words.
    const Module module =
        load(assemble("OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" OpSource !11 1", "", ""));
    BOOST_TEST(module.entry_points().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_name_is_always_utf8) {
    const Module module = load(assemble("OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" %in "
                                        "OpName %in \"\xC3\xA9\xC3 \xED\xA0\x80\xC0\xAF\" OpDecorate %in Location 0",
                                        "%pointer = OpTypePointer Input %float %in = OpVariable %pointer Input", ""));
    BOOST_TEST(module.entry_points()[0]->inputs.at(0).name == "\xC3\xA9? " + std::string(5, '?'));
}

BOOST_AUTO_TEST_SUITE_END()
