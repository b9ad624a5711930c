#include "support/test.hpp"

#include <polygfx/glsl.hpp>

#include <map>

namespace conformance {
namespace {

struct Name {
    uint64_t bit;
    const char* name;
};

#define FEATURE_NAME(upper, lower) {PGFX_FEATURE_##upper, lower},
constexpr Name feature_names[] = {PGFX_FEATURES(FEATURE_NAME)};
#undef FEATURE_NAME

constexpr Name ability_names[] = {
    {PGFX_CAN_COPY, "copy"},
    {PGFX_CAN_SAMPLE, "sample"},
    {PGFX_CAN_FILTER, "filter"},
    {PGFX_CAN_ATTACH, "attach"},
    {PGFX_CAN_BLEND, "blend"},
    {PGFX_CAN_MULTISAMPLE, "multisample"},
    {PGFX_CAN_STORE, "store"},
    {PGFX_CAN_ATOMIC, "atomic"},
    {PGFX_CAN_VERTEX, "vertex"},
    {PGFX_CAN_TEXEL_BUFFER, "texel_buffer"},
    {PGFX_CAN_STORAGE_TEXEL_BUFFER, "storage_texel_buffer"},
};

std::string join_names(uint64_t bits, std::span<const Name> names) {
    std::string joined;
    for (const Name& name : names) {
        if ((bits & name.bit) != 0) {
            joined += text(joined.empty() ? "" : ", ", name.name);
        }
    }
    return joined;
}

void add_plain_attributes(const pgfx::ShaderModule& vertex, pgfx_render_pipeline_desc& desc) {
    for (const pgfx_vertex_attribute& attribute : desc.attributes) {
        if (attribute.format != PGFX_FORMAT_NONE) {
            return;
        }
    }
    const pgfx_entry_point_info entry = vertex.entry_points().at(0);
    for (const pgfx_variable_info& input : std::span(entry.inputs, entry.input_count)) {
        if (input.location < 2) {
            desc.attributes[input.location] = {.format = PGFX_FORMAT_RGBA32_FLOAT, .offset = input.location * 16};
            desc.vertex_buffers[0].stride = 32;
        }
    }
}

} // namespace

const char* const Shaders::plain_vertex = R"(
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 vertex_color;
    layout(location = 0) out vec4 color;
    void main() {
        gl_Position = position;
        gl_PointSize = 1.0;
        color = vertex_color;
    })";

const char* const Shaders::cover_vertex = R"(
    layout(location = 0) out vec4 color;
    void main() {
        color = vec4(gl_VertexIndex << 1 & 2, gl_VertexIndex & 2, 0, 1);
        gl_Position = vec4(color.xy * 2.0 - 1.0, 0, 1);
    })";

const char* const Shaders::plain_fragment = R"(
    layout(location = 0) in vec4 color;
    layout(location = 0) out vec4 result;
    void main() { result = color; })";

std::string fragment(const std::string& body, const std::string& declarations) {
    return text(declarations, "\nlayout(location = 0) in vec4 color;\nlayout(location = 0) out vec4 result;\n",
                "void main() {\n", body, "\n}\n");
}

Shaders cover(const std::string& body, const std::string& declarations) {
    return {.vertex = Shaders::cover_vertex, .fragment = fragment(body, declarations)};
}

struct Test::Caches {
    std::map<std::string, pgfx::ShaderModule> shaders;
    std::map<std::string, pgfx::RenderPipeline> render_pipelines;
    std::map<std::string, pgfx::ComputePipeline> compute_pipelines;
};

Test::Test(std::string backend_string, Reporter& reporter)
    : backend(std::move(backend_string)), device(open_device({.driver_validation = true})), reporter_(reporter),
      caches_(std::make_unique<Caches>()) {}

Test::~Test() = default;

pgfx::Device Test::open_device(pgfx_device_desc desc) const {
    desc.backend = backend.empty() ? nullptr : backend.c_str();
    desc.application = "polygfx-conformance";
    return pgfx::Device::open(desc);
}

void Test::require(pgfx_features features) const {
    if (const pgfx_features missing = features & ~device.info().adapter.features; missing != 0) {
        throw Skip{"the backend does not claim " + join_names(missing, feature_names)};
    }
}

void Test::require(pgfx_format format, pgfx_format_abilities abilities) const {
    if (const pgfx_format_abilities missing = abilities & ~device.format_abilities(format); missing != 0) {
        throw Skip{
            text("the backend does not claim ", join_names(missing, ability_names), " for ", info_of(format).name)};
    }
}

Words Test::compile(pgfx_stages stage, const std::string& source, uint32_t minor_version) {
    const std::string whole = source.starts_with("#version") ? source : "#version 450\n" + source;
    return pgfx::glsl::compile(
               {.source = whole.c_str(), .stage = stage, .spirv_version = PGFX_MAKE_VERSION(1U, minor_version)})
        .code;
}

const pgfx::ShaderModule& Test::shader(pgfx_stages stage, const std::string& source) {
    pgfx::ShaderModule& module = caches_->shaders[text(stage, source)];
    if (!module && !source.empty()) {
        module = device.create_shader_module(compile(stage, source));
    }
    return module;
}

pgfx::RenderPipeline Test::pipeline(const Shaders& shaders, pgfx_render_pipeline_desc desc) {
    desc.vertex.module = shader(PGFX_STAGE_VERTEX, shaders.vertex);
    desc.tess_control.module = shader(PGFX_STAGE_TESS_CONTROL, shaders.control);
    desc.tess_evaluation.module = shader(PGFX_STAGE_TESS_EVALUATION, shaders.evaluation);
    desc.fragment.module = shader(PGFX_STAGE_FRAGMENT, shaders.fragment);
    add_plain_attributes(shader(PGFX_STAGE_VERTEX, shaders.vertex), desc);
    return device.create_render_pipeline(desc);
}

pgfx::ComputePipeline Test::compute_pipeline(const std::string& source, pgfx_compute_pipeline_desc desc) {
    desc.compute.module = shader(PGFX_STAGE_COMPUTE, source);
    return device.create_compute_pipeline(desc);
}

const pgfx::RenderPipeline& Test::shared_pipeline(const Shaders& shaders, pgfx_format format, pgfx_topology topology) {
    pgfx::RenderPipeline& shared = caches_->render_pipelines[text(
        format, " ", topology, shaders.vertex, shaders.control, shaders.evaluation, shaders.fragment)];
    if (!shared) {
        shared = pipeline(shaders, {.primitive = {.topology = topology}, .colors = {{.format = format}}});
    }
    return shared;
}

const pgfx::ComputePipeline& Test::shared_compute_pipeline(const std::string& source) {
    pgfx::ComputePipeline& shared = caches_->compute_pipelines[source];
    if (!shared) {
        shared = compute_pipeline(source);
    }
    return shared;
}

pgfx::Buffer Test::buffer(pgfx_buffer_usage usage, pgfx::Bytes data) const {
    return device.create_buffer({.usage = usage}, data);
}

void Test::frame(FunctionRef<void(pgfx::Frame&)> record) const {
    pgfx::Frame open = device.begin_frame();
    record(open);
    open.end();
}

void Test::compute(FunctionRef<void(pgfx::ComputePass&)> record) const {
    frame([&](pgfx::Frame& open) {
        pgfx::ComputePass pass = open.begin_compute_pass();
        record(pass);
        pass.end();
    });
}

void Test::dispatch(const std::string& source, pgfx::List<pgfx_bind_entry> bindings, uint32_t x, uint32_t y,
                    uint32_t z) {
    const pgfx::ComputePipeline& shared = shared_compute_pipeline(source);
    compute([&](pgfx::ComputePass& pass) {
        pass.set_pipeline(shared);
        pass.set_bind_group(0, device.create_bind_group(shared.layout(), bindings));
        pass.dispatch(x, y, z);
    });
}

} // namespace conformance
