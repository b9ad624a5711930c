#include "support/probe.hpp"

#include "support/canvas.hpp"

namespace conformance {
namespace {

constexpr size_t most_inputs = 512;

pgfx_format result_format(const Probe& probe) {
    const pgfx_format formats[] = {PGFX_FORMAT_RGBA32_FLOAT, PGFX_FORMAT_RGBA32_UINT, PGFX_FORMAT_RGBA32_SINT};
    return formats[probe.type - PGFX_SCALAR_FLOAT];
}

// Declares the type Result and the function result_for(index).
std::string common_source(const Probe& probe) {
    return text(probe.declarations, "\n#define Result ", glsl_prefix(probe.type), "vec4\n",
                "layout(set = 1, binding = 0) uniform Inputs { vec4 inputs[", 2 * most_inputs, "]; };\n",
                "layout(push_constant) uniform Count { int input_count; };\n", "Result evaluate(vec4 a, vec4 b) {\n",
                probe.body, "\n}\n",
                "Result result_for(int i) { return evaluate(inputs[2 * i], inputs[2 * i + 1]); }\n");
}

Shaders drawing_shaders(const Probe& probe) {
    if (probe.stage == PGFX_STAGE_FRAGMENT) {
        return {
            .vertex =
                "void main() { gl_Position = vec4((gl_VertexIndex << 2 & 4) - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }",
            .fragment = common_source(probe) + R"(
            layout(location = 0) out Result result;
            void main() { result = result_for(min(int(gl_FragCoord.x), input_count - 1)); })"};
    }
    return {.vertex = common_source(probe) + R"(
            layout(location = 0) flat out Result value;
            void main() {
                value = result_for(gl_VertexIndex);
                gl_Position = vec4(float(2 * gl_VertexIndex + 1) / float(input_count) - 1.0, 0, 0, 1);
                gl_PointSize = 1.0;
            })",
            .fragment = text("#define Result ", glsl_prefix(probe.type), R"(vec4
            layout(location = 0) flat in Result value;
            layout(location = 0) out Result result;
            void main() { result = value; })")};
}

pgfx::Buffer input_buffer(Test& test, const Inputs& inputs) {
    std::vector<float> values(8 * most_inputs);
    for (size_t index = 0; index < 8 * inputs.size(); ++index) {
        const Input& input = inputs[index / 8];
        values.at(index) = static_cast<float>(index % 8 < 4 ? input.a[index % 4] : input.b[index % 4]);
    }
    return test.buffer(PGFX_BUFFER_UNIFORM, values);
}

Image evaluate_by_drawing(Test& test, const Probe& probe, pgfx::List<pgfx_bind_entry> bindings, const Inputs& inputs) {
    test.require(draws);
    const auto count = static_cast<uint32_t>(inputs.size());
    const bool in_vertices = probe.stage == PGFX_STAGE_VERTEX;
    const Canvas canvas(test, {.width = count, .height = 1, .format = result_format(probe)});
    const pgfx::RenderPipeline& pipeline = test.shared_pipeline(
        drawing_shaders(probe), result_format(probe), in_vertices ? PGFX_TOPOLOGY_POINTS : PGFX_TOPOLOGY_TRIANGLES);
    const pgfx::BindGroup group =
        test.device.create_bind_group(pipeline.layout(1), {{.buffer = input_buffer(test, inputs)}});
    canvas.render([&](pgfx::RenderPass& pass) {
        canvas.use(pass, pipeline, bindings);
        pass.set_bind_group(1, group);
        pass.set_push_constants(count);
        pass.draw(in_vertices ? count : 3);
    });
    return canvas.read();
}

Image evaluate_by_dispatch(Test& test, const Probe& probe, pgfx::List<pgfx_bind_entry> bindings, const Inputs& inputs) {
    test.require(computes);
    const auto count = static_cast<uint32_t>(inputs.size());
    const pgfx::ComputePipeline& pipeline = test.shared_compute_pipeline(common_source(probe) + R"(
        layout(local_size_x = 24) in;
        layout(set = 1, binding = 1) writeonly buffer Results { Result results[]; };
        void main() {
            int i = int(gl_GlobalInvocationID.x);
            if (i < input_count) results[i] = result_for(i);
        })");
    const pgfx::Buffer results = test.device.create_buffer({.size = 16 * inputs.size(), .usage = PGFX_BUFFER_STORAGE});
    const pgfx::BindGroup group = test.device.create_bind_group(
        pipeline.layout(1), {{.buffer = input_buffer(test, inputs)}, {.binding = 1, .buffer = results}});
    test.compute([&](pgfx::ComputePass& pass) {
        pass.set_pipeline(pipeline);
        if (!bindings.empty()) {
            pass.set_bind_group(0, test.device.create_bind_group(pipeline.layout(), bindings));
        }
        pass.set_bind_group(1, group);
        pass.set_push_constants(count);
        pass.dispatch((count + 23) / 24);
    });
    return decode_image(result_format(probe), static_cast<int>(count), results.read());
}

} // namespace

Inputs make_inputs(int count, FunctionRef<Input(int)> input) {
    Inputs inputs;
    inputs.reserve(count);
    for (int index = 0; index < count; ++index) {
        inputs.push_back(input(index));
    }
    return inputs;
}

Image evaluate(Test& test, const Probe& probe, pgfx::List<pgfx_bind_entry> bindings, const Inputs& inputs) {
    return probe.stage == PGFX_STAGE_COMPUTE ? evaluate_by_dispatch(test, probe, bindings, inputs)
                                             : evaluate_by_drawing(test, probe, bindings, inputs);
}

bool expect_results(Test& test, const Probe& probe, pgfx::List<pgfx_bind_entry> bindings, const Inputs& inputs,
                    FunctionRef<Texel(const Input&)> expected, Tolerance tolerance) {
    const Image results = evaluate(test, probe, bindings, inputs);
    std::string what = text("the results of `", probe.body.substr(0, 100), "`");
    for (size_t index = 0; index < inputs.size(); ++index) {
        if (!matches(results.format, results.texels[index], expected(inputs[index]), tolerance)) {
            what += text(", first wrong for a = ", describe(inputs[index].a), ", b = ", describe(inputs[index].b));
            break;
        }
    }
    return test.expect_image(results, [&](int x, int) { return expected(inputs[x]); }, what, tolerance);
}

} // namespace conformance
