// Runs a batch of random programs in one shader, of a stage that the batch's number picks.
#include "random_program.hpp"

#include <bit>
#include <cmath>

namespace pgfx::test {
namespace {

constexpr uint32_t max_invocations = 128;
constexpr uint32_t words_per_seed = 4 * (max_invocations + 1);
constexpr uint32_t data_words = 512;
constexpr uint32_t target_width = 7; ///< Odd, so that there are helper invocations.
constexpr uint32_t target_height = 9;
constexpr uint32_t vertex_count = 60;

constexpr std::array stages = {PGFX_STAGE_COMPUTE, PGFX_STAGE_FRAGMENT, PGFX_STAGE_COMPUTE,     PGFX_STAGE_VERTEX,
                               PGFX_STAGE_COMPUTE, PGFX_STAGE_FRAGMENT, PGFX_STAGE_TESS_CONTROL};
constexpr std::array<uint32_t, 3> workgroups[] = {{64, 1, 1}, {8, 8, 1}, {1, 1, 1},  {4, 1, 1},
                                                  {5, 5, 1},  {3, 2, 7}, {16, 2, 2}, {37, 1, 1}};

const char* const common_functions = R"(
void start(uint number) { id = number; a = data[id]; b = id; c = pushed[0]; d = 5u; v = uvec3(a, 1, 2); flag = a > c; f = 0.0; }
void finish() {
    result.x = ((((a * 31u + b) * 31u + c) * 31u + d) * 31u + v.x) * 31u + v.y * 7u + v.z + uint(flag);
    result.z = floatBitsToUint(f);
})";

const char* const compute_main = R"(
const uint volume = gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z;
shared uint posts[volume];
void main() {
    start(gl_WorkGroupID.x * volume + gl_LocalInvocationIndex);
    for (uint round = 0u; round <= (pushed[1] & 1u); ++round) {
        work();
#if SHARES
        posts[gl_LocalInvocationIndex] = a + b;
        barrier();
        c ^= posts[(gl_LocalInvocationIndex + 3u) % volume] + posts[d % volume];
        barrier();
#endif
    }
    finish();
})";

const char* const fragment_main = R"(
void main() {
    start(uint(gl_FragCoord.y) * 7u + uint(gl_FragCoord.x));
    d = uint(dFdxFine(float(id * id)) + dFdyFine(gl_FragCoord.x * gl_FragCoord.y) * 2.0);
    work();
    finish();
    gl_FragDepth = float(a & 255u) / 256.0;
})";

const char* const vertex_main = R"(
void main() { start(gl_VertexIndex); work(); finish(); gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; })";

const char* const control_main = R"(
layout(vertices = 5) out;
layout(location = 0) out uint posts[];
void main() {
    start(gl_PrimitiveID * 5 + gl_InvocationID);
    work();
    posts[gl_InvocationID] = a + b;
    barrier();
    c ^= posts[(gl_InvocationID + 2) % 5] + posts[d % 5u];
    finish();
    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1.0;
})";

const char* const covering_triangle = R"(
void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); })";

const char* const plain_evaluation = R"(
layout(isolines) in;
layout(location = 0) in uint posts[];
void main() { gl_Position = vec4(gl_TessCoord.x, posts[0] & 1u, 0, 1); })";

struct Batch {
    pgfx_stages stage = 0;
    uint32_t workgroup_count = 0;
    std::vector<RandomProgram> programs;
    std::vector<uint32_t> code;
    std::vector<uint32_t> data;
};

Batch make_batch(uint32_t number) {
    Random random(number, 2);
    Batch batch{.stage = stages[number % stages.size()], .data = std::vector<uint32_t>(data_words)};
    std::string source = random_prelude;
    std::string cases;
    for (uint32_t seed = number * batch_size; seed < (number + 1) * batch_size; ++seed) {
        source += batch.programs.emplace_back(make_random_program(seed, batch.stage)).text;
        cases += "case " + std::to_string(seed % batch_size) + "u: work_" + std::to_string(seed) + "(); break;\n";
    }
    source += "void work() { switch (slot) {\n" + cases + "} }" + common_functions;
    if (batch.stage == PGFX_STAGE_COMPUTE) {
        const auto [x, y, z] = random.pick(workgroups);
        batch.workgroup_count = max_invocations / (x * y * z);
        source += "\n#define SHARES " + std::to_string(random.below(2)) +
                  "\nlayout(local_size_x = " + std::to_string(x) + ", local_size_y = " + std::to_string(y) +
                  ", local_size_z = " + std::to_string(z) + ") in;" + compute_main;
    } else {
        source += batch.stage == PGFX_STAGE_FRAGMENT ? fragment_main
                                                     : (batch.stage == PGFX_STAGE_VERTEX ? vertex_main : control_main);
    }
    batch.code = compile(batch.stage, source, random.below(7));
    for (uint32_t& word : batch.data) {
        const uint32_t bits = random.bits();
        word = random.one_in(3) ? bits % 8 : bits;
    }
    return batch;
}

RenderPipeline make_render_pipeline(const Device& device, const Batch& batch, const ShaderModule& module,
                                    const BindGroupLayout& layout) {
    static const std::vector<uint32_t> vertex_code = compile(PGFX_STAGE_VERTEX, covering_triangle);
    static const std::vector<uint32_t> evaluation_code = compile(PGFX_STAGE_TESS_EVALUATION, plain_evaluation);
    const ShaderModule vertex = device.create_shader_module(vertex_code);
    const ShaderModule evaluation = device.create_shader_module(evaluation_code);
    pgfx_render_pipeline_desc desc{.vertex = {vertex}, .layouts = {layout}, .depth = {.format = PGFX_FORMAT_D32_FLOAT}};
    if (batch.stage == PGFX_STAGE_FRAGMENT) {
        desc.fragment = {module};
    } else if (batch.stage == PGFX_STAGE_VERTEX) {
        desc.vertex = {module};
        desc.primitive.topology = PGFX_TOPOLOGY_POINTS;
    } else {
        desc.tess_control = {module};
        desc.tess_evaluation = {evaluation};
        desc.primitive.patch_control_points = 3;
    }
    desc.depth.compare = PGFX_COMPARE_ALWAYS;
    return device.create_render_pipeline(desc);
}

std::vector<uint32_t> run(const Device& device, const Batch& batch) {
    const Buffer results =
        device.create_buffer({.size = uint64_t{4} * words_per_seed * batch_size, .usage = PGFX_BUFFER_STORAGE});
    const Buffer data = device.create_buffer({.usage = PGFX_BUFFER_STORAGE | PGFX_BUFFER_UNIFORM}, batch.data);
    const BindGroupLayout layout =
        device.create_bind_group_layout({{0, PGFX_BINDING_STORAGE_BUFFER},
                                         {.binding = 1, .kind = PGFX_BINDING_STORAGE_BUFFER, .read_only = 1},
                                         {2, PGFX_BINDING_UNIFORM_BUFFER}});
    const BindGroup group = device.create_bind_group(
        layout, {{.binding = 0, .buffer = results}, {.binding = 1, .buffer = data}, {.binding = 2, .buffer = data}});
    const ShaderModule module = device.create_shader_module(batch.code);
    const auto record = [&](auto pass, const auto& pipeline, const auto& launch) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group);
        for (uint32_t slot = 0; slot < batch_size; ++slot) {
            pass.set_push_constants(std::array{slot, batch.data[slot], batch.data[slot + 8], batch.data[slot + 16]});
            launch(pass);
        }
        pass.end();
    };
    Frame frame = device.begin_frame();
    if (batch.stage == PGFX_STAGE_COMPUTE) {
        record(frame.begin_compute_pass(), device.create_compute_pipeline({.compute = {module}, .layouts = {layout}}),
               [&](ComputePass& pass) { pass.dispatch(batch.workgroup_count); });
    } else {
        const Texture depth = device.create_texture({.width = target_width,
                                                     .height = target_height,
                                                     .format = PGFX_FORMAT_D32_FLOAT,
                                                     .usage = PGFX_TEXTURE_ATTACHMENT});
        record(frame.begin_render_pass({.depth = {depth}}), make_render_pipeline(device, batch, module, layout),
               [&](RenderPass& pass) { pass.draw(batch.stage == PGFX_STAGE_FRAGMENT ? 3 : vertex_count); });
    }
    frame.end();
    return results.read<uint32_t>();
}

/// Empty if the two agree.
std::string describe_difference(std::span<const uint32_t> ours, std::span<const uint32_t> theirs, double tolerance) {
    for (uint32_t word = 0; word < ours.size(); ++word) {
        const bool is_real = word % 4 == 2;
        const auto number = [&](uint32_t bits) { return is_real ? double{std::bit_cast<float>(bits)} : double(bits); };
        if (!(std::abs(number(ours[word]) - number(theirs[word])) <= (is_real ? tolerance : 0))) {
            return "word " + std::to_string(word % 4) + " of invocation " + std::to_string(word / 4) + " is " +
                   std::to_string(number(ours[word])) + ", and " + std::to_string(number(theirs[word])) +
                   " on lavapipe";
        }
    }
    return {};
}

} // namespace

std::vector<std::string> compare_shaders(const Devices& devices, uint32_t number) {
    const Batch batch = make_batch(number);
    const std::vector<uint32_t> ours = run(devices.ours, batch);
    const std::vector<uint32_t> theirs = run(devices.reference, batch);
    std::vector<std::string> differences;
    if (std::ranges::all_of(theirs, [](uint32_t word) { return word == 0; })) {
        differences.push_back("the batch from seed " + std::to_string(number * batch_size) + " wrote nothing");
    }
    for (uint32_t slot = 0; slot < batch_size; ++slot) {
        const auto part = [&](const std::vector<uint32_t>& words) {
            return std::span(words).subspan(size_t{slot} * words_per_seed, words_per_seed);
        };
        const RandomProgram& program = batch.programs[slot];
        // The two may err in opposite directions.
        if (const std::string difference = describe_difference(part(ours), part(theirs), 2 * program.error);
            !difference.empty()) {
            differences.push_back("seed " + std::to_string(number * batch_size + slot) + ", stage " +
                                  std::to_string(batch.stage) + ": " + difference + "\n" + program.text);
        }
    }
    return differences;
}

} // namespace pgfx::test
