#include "support/canvas.hpp"

namespace conformance {

Points operator+(Points first, const Points& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Points rectangle(Box box, const Texel& color, double z) {
    const auto corner = [&](double x, double y) { return Point{x, y, color, z}; };
    return {corner(box.left, box.top),  corner(box.left, box.bottom), corner(box.right, box.top),
            corner(box.right, box.top), corner(box.left, box.bottom), corner(box.right, box.bottom)};
}

pgfx_clear_color clear_color(pgfx_format format, const Texel& value) {
    pgfx_clear_color clear{};
    for (size_t channel = 0; channel < 4; ++channel) {
        if (scalar_type_of(format) == PGFX_SCALAR_FLOAT) {
            clear.f32[channel] = static_cast<float>(value[channel]);
        } else {
            clear.u32[channel] = static_cast<uint32_t>(static_cast<int64_t>(value[channel]));
        }
    }
    return clear;
}

Canvas::Canvas(Test& test, const CanvasDesc& desc)
    : width(static_cast<int>(desc.width)), height(static_cast<int>(desc.height)), test_(test), desc_(desc) {
    const auto attachment = [&](pgfx_format format, uint32_t samples, const char* label) {
        test.require(format, PGFX_CAN_ATTACH | PGFX_CAN_SAMPLE | (samples > 1 ? PGFX_CAN_MULTISAMPLE : 0));
        return test.device.create_texture({.width = desc.width,
                                           .height = desc.height,
                                           .samples = samples,
                                           .format = format,
                                           .usage = PGFX_TEXTURE_ATTACHMENT | PGFX_TEXTURE_SAMPLED,
                                           .label = label});
    };
    if (desc.format != PGFX_FORMAT_NONE) {
        color = attachment(desc.format, desc.samples, "canvas colour");
        if (desc.samples > 1 && scalar_type_of(desc.format) == PGFX_SCALAR_FLOAT) {
            resolved = attachment(desc.format, 1, "canvas resolve");
        }
    }
    if (desc.depth != PGFX_FORMAT_NONE) {
        depth = attachment(desc.depth, desc.samples, "canvas depth");
    }
    pass.colors[0] = {.texture = color, .resolve = resolved};
    pass.depth = {.texture = depth};
}

void Canvas::keep() {
    pass.colors[0].load = color ? PGFX_LOAD_KEEP : PGFX_LOAD_DEFAULT;
    pass.depth.load = depth ? PGFX_LOAD_KEEP : PGFX_LOAD_DEFAULT;
    pass.depth.stencil_load = desc_.depth == PGFX_FORMAT_D32_FLOAT_S8_UINT ? PGFX_LOAD_KEEP : PGFX_LOAD_DEFAULT;
}

pgfx::RenderPipeline Canvas::pipeline(const Shaders& shaders, pgfx_render_pipeline_desc desc) {
    if (desc.colors[0].blend != 0) {
        test_.require(desc_.format, PGFX_CAN_BLEND);
    }
    desc.colors[0].format = desc_.format;
    desc.depth.format = desc_.depth;
    desc.samples = desc_.samples;
    return test_.pipeline(shaders, desc);
}

pgfx::RenderBundleEncoder Canvas::begin_bundle() const {
    return test_.device.begin_render_bundle({.colors = {desc_.format}, .depth = desc_.depth, .samples = desc_.samples});
}

std::vector<Vertex> Canvas::vertices(const Points& points) const {
    std::vector<Vertex> result;
    result.reserve(points.size());
    for (const Point& point : points) {
        const Texel position = Texel{2 * point.x / width - 1, 2 * point.y / height - 1, point.z, 1} * point.w;
        Vertex& vertex = result.emplace_back();
        for (size_t channel = 0; channel < 4; ++channel) {
            vertex.position[channel] = static_cast<float>(position[channel]);
            vertex.color[channel] = static_cast<float>(point.color[channel]);
        }
    }
    return result;
}

Points Canvas::everything(const Texel& fill, double z) const {
    return rectangle({0, 0, width, height}, fill, z);
}

void Canvas::draw(pgfx::RenderEncoder& encoder, const Points& points) const {
    encoder.set_vertex_buffer(0, test_.buffer(PGFX_BUFFER_VERTEX, vertices(points)));
    encoder.draw(static_cast<uint32_t>(points.size()));
}

void Canvas::use(pgfx::RenderEncoder& encoder, const pgfx::RenderPipeline& used,
                 pgfx::List<pgfx_bind_entry> bindings) const {
    encoder.set_pipeline(used);
    if (!bindings.empty()) {
        encoder.set_bind_group(0, test_.device.create_bind_group(used.layout(), bindings));
    }
}

void Canvas::record(pgfx::Frame& frame, FunctionRef<void(pgfx::RenderPass&)> commands) const {
    pgfx::RenderPass open = frame.begin_render_pass(pass);
    commands(open);
    open.end();
}

void Canvas::render(FunctionRef<void(pgfx::RenderPass&)> commands) const {
    test_.frame([&](pgfx::Frame& frame) { record(frame, commands); });
}

void Canvas::paint(const pgfx::RenderPipeline& used, const Points& points, pgfx::List<pgfx_bind_entry> bindings) const {
    render([&](pgfx::RenderPass& open) {
        use(open, used, bindings);
        draw(open, points);
    });
}

void Canvas::fill(const Shaders& shaders, pgfx::List<pgfx_bind_entry> bindings) {
    const bool is_plain = !depth && desc_.samples == 1;
    const pgfx::RenderPipeline own = is_plain ? pgfx::RenderPipeline() : pipeline(shaders);
    render([&](pgfx::RenderPass& open) {
        use(open, is_plain ? test_.shared_pipeline(shaders, desc_.format, PGFX_TOPOLOGY_TRIANGLES) : own, bindings);
        open.draw(3);
    });
}

Image Canvas::read() const {
    return read_image(resolved ? resolved : color);
}

Image Canvas::read_samples(pgfx_aspect aspect) const {
    const bool is_color = aspect == PGFX_ASPECT_COLOR;
    const pgfx_format format = is_color ? desc_.format : aspect_format(desc_.depth, aspect);
    const pgfx_scalar_type type = scalar_type_of(format);
    const pgfx_format wide[] = {PGFX_FORMAT_RGBA32_FLOAT, PGFX_FORMAT_RGBA32_UINT, PGFX_FORMAT_RGBA32_SINT};
    Canvas samples(test_, {.width = 4 * desc_.width, .height = desc_.height, .format = wide[type - PGFX_SCALAR_FLOAT]});
    const char* prefix = glsl_prefix(type);
    samples.fill(
        {.vertex = Shaders::cover_vertex,
         .fragment = text("layout(binding = 0) uniform ", prefix, "sampler2DMS source;",
                          "layout(location = 0) in vec4 color; layout(location = 0) out ", prefix, R"(vec4 result;
                      void main() {
                          ivec2 at = ivec2(gl_FragCoord.xy);
                          result = texelFetch(source, ivec2(at.x / 4, at.y), at.x % 4);
                      })")},
        {{.texture = is_color ? color : depth,
          .view = {.aspect = aspect},
          .sampler = test_.device.create_sampler({PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST, PGFX_FILTER_NEAREST})}});
    Image image = samples.read();
    image.format = format;
    return image;
}

bool Canvas::expect(Pattern expected, Tolerance tolerance, const std::string& what) const {
    return test_.expect_image(read(), expected, what, tolerance);
}

bool Canvas::expect_all(const Texel& expected, Tolerance tolerance, const std::string& what) const {
    return expect([&](int, int) { return expected; }, tolerance, what);
}

bool Canvas::expect_depth(Pattern expected, Tolerance tolerance) const {
    return test_.expect_image(read_image(depth), expected, "the depth", tolerance);
}

bool Canvas::expect_stencil(Pattern expected) const {
    return test_.expect_image(read_image(depth, {.aspect = PGFX_ASPECT_STENCIL}), expected, "the stencil");
}

} // namespace conformance
