// What lowering makes of a shader: its summary, its simplifications and its refusals.
#include "compute_support.hpp"
#include "shader/ir/link.hpp"
#include "shader/ir/uniformity.hpp"

#include <boost/test/unit_test.hpp>

#include <set>

namespace pgfx::software::test {
namespace {

using ir::BuiltIn;
using ir::Op;
using ir::Stage;

const char* const fragment_interface = R"(
    layout(location = 0) in vec4 a;
    layout(location = 1) flat in int n;
    layout(location = 0) out vec4 color;
    layout(push_constant) uniform Push { vec4 p; int count; };
)";

/// Whether each operand is defined earlier in its own block or one around it.
bool is_well_scoped(const ir::Block& block, std::set<const ir::Node*> visible) {
    for (const ir::Node* node : block.nodes) {
        bool sound = std::ranges::all_of(node->operands, [&](const ir::Node* value) {
            return value == nullptr || value->op == Op::constant || value->op == Op::undefined ||
                   visible.contains(value);
        });
        std::set<const ir::Node*> inside = visible;
        inside.insert(node->parameters.begin(), node->parameters.end());
        for (const ir::Block* inner : {node->body, node->otherwise}) {
            sound = sound && (inner == nullptr || is_well_scoped(*inner, inside));
        }
        if (!sound) {
            return false;
        }
        visible.insert(node);
        visible.insert(node->results.begin(), node->results.end());
    }
    return true;
}

ir::Shader lower_glsl(Stage stage, const std::string& source, std::span<const pgfx_constant> constants = {}) {
    ir::Shader shader = ir::lower({.words = compile_glsl(stage, source), .stage = stage, .constants = constants});
    BOOST_CHECK_MESSAGE(is_well_scoped(shader.body(), {}), ir::to_text(shader));
    return shader;
}

ir::Shader lower_fragment(const std::string& body) {
    return lower_glsl(Stage::fragment, fragment_interface + ("void main() {" + body + "}"));
}

size_t count(const ir::Shader& shader, Op op) {
    size_t found = 0;
    ir::for_each_node(shader.body(), [&](const ir::Node& node) { found += node.op == op ? 1 : 0; });
    return found;
}

void check_refusal(Stage stage, const std::string& source, const std::string& words) {
    try {
        lower_glsl(stage, source);
        BOOST_ERROR("no refusal that names " << words);
    } catch (const ir::Unsupported& refusal) {
        BOOST_CHECK_MESSAGE(std::string(refusal.what()).find(words) != std::string::npos, refusal.what());
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(shader_ir)

BOOST_AUTO_TEST_CASE(code_is_simplified_as_it_is_built) {
    struct Case {
        const char* body;
        Op op;
        size_t expected;
    };
    const Case cases[] = {
        {"color = vec4(normalize(a.xyz), 1);", Op::inverse_sqrt, 1},
        {"color = vec4(normalize(a.xyz), 1);", Op::fdiv, 0},
        {"color = a / a.w;", Op::fdiv, 1},
        {"color = vec4(a.x / a.w, a.y / a.w, a.z / a.w, 1);", Op::fdiv, 1},
        {"color = a / 3.0;", Op::fdiv, 0},
        {"color = vec4(pow(a.x, 32.0));", Op::fmul, 5},
        {"color = vec4(a.xyz * a.w * a.w * p.x * 3.0, 1);", Op::fmul, 6},
        {"color = a * a + p;", Op::fma, 4},
        {"precise vec4 sum = a * a + p; color = sum;", Op::fma, 0},
        {"color = vec4(fract(a.x * a.y));", Op::fma, 0},
        {"color = vec4(sin(a.x) + sin(a.x));", Op::sin, 1},
        {"float unused = sin(a.x); color = a;", Op::sin, 0},
        {"color = a; if (a.x > 0) color.y = a.z;", Op::branch, 0},
        {"float t[3]; for (int i = 0; i < 3; ++i) t[i] = a[i]; color = vec4(t[0], t[1], t[2], 1);", Op::loop, 0},
        {"color = a; for (int i = 0; i < 1000; ++i) color = sin(color);", Op::sin, 4},
        {"color = a; for (int i = 0; i < 3; ++i) { if (color.x > 2) break; color *= a; }", Op::loop, 1},
        {"const float t[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}; color = vec4(t[n]);", Op::store, 0},
    };
    for (const Case& test : cases) {
        const ir::Shader shader = lower_fragment(test.body);
        BOOST_CHECK_MESSAGE(count(shader, test.op) == test.expected, test.body << '\n' << ir::to_text(shader));
    }
}

BOOST_AUTO_TEST_CASE(a_discard_hands_out_no_value_that_comes_after_it) {
    const ir::Shader shader =
        lower_fragment("if (count == 0) color = sin(a); else { if (a.x < 0) discard; color = cos(a); }");
    BOOST_CHECK(shader.summary.discards && shader.summary.outputs.size() == 4);
    BOOST_CHECK(count(lower_fragment("if (a.x < 0) color = sin(a); else discard;"), Op::sin) == 4);
}

BOOST_AUTO_TEST_CASE(work_that_does_not_change_leaves_its_loop) {
    const ir::Shader shader = lower_fragment("color = a; for (int i = 0; i < count; ++i) color.x *= sin(a.y);");
    BOOST_CHECK(std::ranges::count(shader.body().nodes, Op::sin, &ir::Node::op) == 1);
}

BOOST_AUTO_TEST_CASE(an_invariant_position_is_not_rewritten) {
    const ir::Shader shader = lower_glsl(Stage::vertex, R"(
        layout(location = 0) in vec4 a;
        invariant gl_Position;
        void main() { gl_Position = a * a + a / 3.0; })");
    BOOST_CHECK(count(shader, Op::fma) == 0 && count(shader, Op::fdiv) == 4);
}

BOOST_AUTO_TEST_CASE(the_summary_lists_what_a_fragment_shader_uses) {
    const ir::Summary summary = lower_glsl(Stage::fragment, R"(
        layout(early_fragment_tests) in;
        layout(location = 2, component = 1) noperspective centroid in vec2 uv;
        layout(location = 5) in vec4 unread;
        layout(location = 1) out uint id;
        layout(set = 1, binding = 3) uniform sampler2D maps[2];
        layout(binding = 0) uniform sampler2D unused;
        layout(push_constant) uniform Push { vec4 skipped; float limit; uint number; vec4 later; };
        void main() {
            if (texture(maps[1], uv).a < limit * gl_FragCoord.z) discard;
            id = number;
        })")
                                    .summary;
    const ir::Port u{
        .location = 2, .component = 1, .interpolation = ir::Interpolation::linear, .sampling = ir::Sampling::centroid};
    BOOST_REQUIRE(summary.inputs.size() == 3);
    BOOST_CHECK(summary.inputs[0] == u && summary.inputs[1].component == 2 && summary.reads(BuiltIn::frag_coord));
    BOOST_CHECK((summary.outputs == std::vector<ir::Port>{{.location = 1, .type = ir::Type::integer}}));
    BOOST_CHECK((summary.bindings == std::vector<ir::Binding>{{1, 3, 2, ir::BindingKind::combined}}));
    BOOST_CHECK(summary.push_constant_begin == 16 && summary.push_constant_end == 24);
    BOOST_CHECK(summary.discards && summary.takes_derivatives && summary.early_fragment_tests);
    BOOST_CHECK(!summary.has_side_effects && !summary.per_sample && !summary.has_loops);
}

BOOST_AUTO_TEST_CASE(the_summary_tells_control_points_from_the_patch) {
    const ir::Summary summary = lower_glsl(Stage::tess_control, R"(
        layout(vertices = 3) out;
        layout(location = 0) in float weight[];
        layout(location = 0) out float copy[];
        layout(location = 1) patch out float sums[2];
        void main() {
            copy[gl_InvocationID] = weight[gl_InvocationID];
            barrier();
            sums[1] = copy[0] + copy[2];
            gl_TessLevelOuter[2] = gl_in[1].gl_Position.x;
        })")
                                    .summary;
    const std::vector<ir::Port> outputs = {{.per_vertex = true},
                                           {.location = 2, .per_patch = true},
                                           {.built_in = BuiltIn::tess_level_outer, .component = 2, .per_patch = true}};
    BOOST_CHECK(summary.outputs == outputs);
    BOOST_CHECK(summary.has_barriers && summary.tessellation.output_vertices == 3 && summary.reads(BuiltIn::position));
}

BOOST_AUTO_TEST_CASE(constants_specialise_sizes_and_branches) {
    const pgfx_constant constants[] = {{0, {24}}, {1, {0}}};
    const ir::Summary summary = lower_glsl(Stage::compute, R"(
        layout(local_size_x_id = 0, local_size_y = 2) in;
        layout(constant_id = 1) const bool writes = true;
        layout(binding = 0) buffer Results { uint results[]; };
        shared uint table[gl_WorkGroupSize.x * 3];
        void main() { table[gl_LocalInvocationIndex] = 1; if (writes) results[0] = table[1]; })",
                                           constants)
                                    .summary;
    BOOST_CHECK((summary.workgroup_size == std::array<uint32_t, 3>{24, 2, 1}));
    BOOST_CHECK(summary.shared_bytes == 24 * 3 * 4 && summary.bindings.empty() && !summary.has_side_effects);
}

BOOST_AUTO_TEST_CASE(a_removed_output_takes_its_inputs_with_it) {
    ir::Shader shader = lower_glsl(Stage::vertex, R"(
        layout(location = 0) in vec4 position;
        layout(location = 1) in vec3 normal;
        layout(location = 0) out vec3 direction;
        void main() { gl_Position = position; direction = normalize(normal); })");
    BOOST_CHECK(shader.summary.inputs.size() == 7);
    ir::remove_outputs(shader, [](const ir::Port& port) { return port.built_in == BuiltIn::position; });
    BOOST_CHECK(shader.summary.inputs.size() == 4 && shader.summary.outputs.size() == 4);
    BOOST_CHECK(count(shader, Op::inverse_sqrt) == 0);
}

BOOST_AUTO_TEST_CASE(values_vary_only_where_invocations_can_disagree) {
    const ir::Shader shader = lower_fragment(R"(
        int same = 0, apart = 0;
        while (same * same < count) ++same;
        while (apart * apart < n) ++apart;
        color = vec4(same, apart, count > 2 ? sin(p.x) : tan(p.y), n > 2 ? cos(p.x) : exp(p.z));)");
    const ir::Uniformity uniformity(shader, [](const ir::Port&) { return false; });
    std::vector<bool> varies;
    for (const ir::Node* node : shader.body().nodes) {
        if (node->op == Op::store_output) {
            varies.push_back(uniformity.varies(node->operands[1]));
        }
    }
    BOOST_CHECK((varies == std::vector{false, true, false, true}));
}

BOOST_AUTO_TEST_CASE(what_is_not_supported_is_refused_by_name) {
    const std::string results = "layout(binding = 0) buffer Results { float r[]; };";
    check_refusal(Stage::compute, results + "void main() { r[0] = float(double(r[1]) * 3.0lf); }", "OpTypeFloat 64");
    check_refusal(Stage::compute,
                  "#extension GL_KHR_shader_subgroup_arithmetic : require\n" + results +
                      "void main() { r[0] = subgroupAdd(r[1]); }",
                  "OpGroupNonUniformFAdd");
    check_refusal(Stage::fragment, results + "void main() { r[0] = gl_Layer; }", "BuiltIn Layer");
    check_refusal(Stage::fragment, results + R"(
        layout(binding = 1, input_attachment_index = 0) uniform subpassInput previous;
        void main() { r[0] = subpassLoad(previous).x; })",
                  "SubpassData");
    check_refusal(Stage::compute, results + "void main() { float big[100000]; big[int(r[1])] = 1; r[0] = big[2]; }",
                  "65536 bytes");
}

BOOST_AUTO_TEST_CASE(calls_that_double_at_each_level_are_refused) {
    std::string source = "layout(binding = 0) buffer Results { float r[]; }; void f0() { r[0] += 1; }";
    for (int level = 1; level <= 40; ++level) {
        const std::string call = "f" + std::to_string(level - 1) + "();";
        source.append("void f").append(std::to_string(level)).append("() {").append(call).append(call).append("}");
    }
    check_refusal(Stage::compute, source + "void main() { f40(); }", "once inlined");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace pgfx::software::test
