// Random fixed-function state. A batch shares a pipeline; each seed has its own geometry and dynamic state.
//
// Vertices lie on a grid of eighths of a pixel inside the viewport, and each primitive has one depth, so Vulkan fixes
// coverage, depth and stencil exactly. Only colours have a tolerance.
#include "random_support.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace pgfx::test {
namespace {

constexpr uint32_t width = 80;
constexpr uint32_t height = 72;
constexpr uint32_t primitive_count = 3;
constexpr uint32_t texture_side = 8;

struct ColorFormat {
    pgfx_format format;
    double step; ///< The largest between neighbouring values up to 1, or the error of interpolation if that is more.
};

constexpr ColorFormat color_formats[] = {{PGFX_FORMAT_RGBA8_UNORM, 1.0 / 255}, {PGFX_FORMAT_BGRA8_UNORM, 1.0 / 255},
                                         {PGFX_FORMAT_RGBA8_SRGB, 2.3 / 255},  {PGFX_FORMAT_R8_UNORM, 1.0 / 255},
                                         {PGFX_FORMAT_RG16_UNORM, 0x1p-13},    {PGFX_FORMAT_RGBA16_FLOAT, 0x1p-10},
                                         {PGFX_FORMAT_RGBA32_FLOAT, 0x1p-13}};
constexpr pgfx_format depth_formats[] = {PGFX_FORMAT_NONE, PGFX_FORMAT_D16_UNORM, PGFX_FORMAT_D32_FLOAT,
                                         PGFX_FORMAT_D32_FLOAT_S8_UINT, PGFX_FORMAT_D32_FLOAT_S8_UINT};
constexpr pgfx_topology topologies[] = {PGFX_TOPOLOGY_TRIANGLES, PGFX_TOPOLOGY_TRIANGLES, PGFX_TOPOLOGY_TRIANGLE_STRIP,
                                        PGFX_TOPOLOGY_POINTS};

const char* const vertex_source = R"(
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 tint;
layout(location = 0) QUALIFIER out vec4 shade;
void main() { gl_Position = position; gl_PointSize = 2 + (gl_VertexIndex & 3) * 5; shade = tint; })";

const char* const fragment_source = R"(
layout(binding = 0) uniform sampler2D pattern;
layout(location = 0) QUALIFIER in vec4 shade;
layout(location = 0) out vec4 color;
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    color = clamp(gl_FrontFacing ? shade : shade.wzyx, 0.0, 1.0);
#if EFFECTS & 1
    color *= textureLod(pattern, gl_FragCoord.xy / 37.0 - 0.6, 0.0);
#endif
#if EFFECTS & 2
    if ((pixel.x * 3 + pixel.y) % 5 == 0) discard;
#endif
#if EFFECTS & 4
    gl_FragDepth = float((pixel.x ^ pixel.y) & 7) * 0.125;
#endif
})";

struct Vertex {
    std::array<float, 4> position;
    std::array<uint8_t, 4> tint;
};

struct State {
    pgfx_render_pipeline_desc pipeline{};
    pgfx_sampler_desc sampler{};
    std::vector<uint32_t> vertex_code;
    std::vector<uint32_t> fragment_code;
    std::vector<uint32_t> texels;
    double tolerance = 0;
};

struct Scene {
    std::vector<Vertex> vertices;
    bool indexed = false;
    pgfx_viewport viewport{};
    pgfx_rect scissor{};
    pgfx_clear_color clear{};
    std::array<float, 4> blend_constant{};
    float depth = 0;
    uint32_t stencil = 0;
    uint32_t reference = 0;
};

struct Picture {
    std::vector<std::byte> color;
    std::vector<std::byte> depth;
    std::vector<std::byte> stencil;
    uint64_t samples_passed = 0;
};

pgfx_blend_equation make_equation(Random& random) {
    return {random.up_to(PGFX_FACTOR_SOURCE_ALPHA_SATURATE), random.up_to(PGFX_FACTOR_ONE_MINUS_CONSTANT),
            random.up_to(PGFX_BLEND_MAX)};
}

/// How much an error in the destination can grow in one blend.
double gain_of(const pgfx_blend_equation& equation) {
    const auto reads_destination = [](pgfx_blend_factor factor) {
        return factor == PGFX_FACTOR_DESTINATION || factor == PGFX_FACTOR_ONE_MINUS_DESTINATION ||
               factor == PGFX_FACTOR_DESTINATION_ALPHA || factor == PGFX_FACTOR_ONE_MINUS_DESTINATION_ALPHA ||
               factor == PGFX_FACTOR_SOURCE_ALPHA_SATURATE;
    };
    return 1.0 + (reads_destination(equation.source) ? 1 : 0) + (reads_destination(equation.destination) ? 1 : 0);
}

void choose_depth_and_stencil(Random& random, pgfx_render_pipeline_desc& pipeline) {
    const auto make_face = [&] {
        return pgfx_stencil_face{random.up_to(PGFX_COMPARE_ALWAYS), random.up_to(PGFX_STENCIL_DECREMENT_WRAP),
                                 random.up_to(PGFX_STENCIL_DECREMENT_WRAP), random.up_to(PGFX_STENCIL_DECREMENT_WRAP)};
    };
    if (const pgfx_format format = random.pick(depth_formats); format != PGFX_FORMAT_NONE) {
        pipeline.depth = {format, random.up_to(PGFX_COMPARE_ALWAYS), random.one_in(4)};
    }
    if (pipeline.depth.format == PGFX_FORMAT_D32_FLOAT_S8_UINT && !random.one_in(4)) {
        pipeline.stencil = {1, make_face(), make_face(), random.below(4), random.below(4) << 1};
    }
}

State make_state(uint32_t batch) {
    Random random(batch, 3);
    State state;
    pgfx_render_pipeline_desc& pipeline = state.pipeline;
    const ColorFormat& format = random.pick(color_formats);
    pipeline.attributes[0] = {PGFX_FORMAT_RGBA32_FLOAT, offsetof(Vertex, position)};
    pipeline.attributes[1] = {PGFX_FORMAT_RGBA8_UNORM, offsetof(Vertex, tint)};
    pipeline.primitive = {random.pick(topologies), random.one_in(2) ? PGFX_CULL_NONE : random.up_to(PGFX_CULL_BACK),
                          random.up_to(PGFX_WINDING_CLOCKWISE)};
    pipeline.samples = random.one_in(3) ? 4 : 1;
    pgfx_color_target& target = pipeline.colors[0] = {format.format};
    if (random.one_in(2)) {
        target = {format.format, 1, make_equation(random), make_equation(random)};
    }
    target.unwritten_channels = random.one_in(4) ? random.below(16) : 0;
    choose_depth_and_stencil(random, pipeline);

    const uint32_t effects = random.one_in(2) ? 0 : random.below(pipeline.depth.format == PGFX_FORMAT_NONE ? 4 : 8);
    const std::string defines = "#define EFFECTS " + std::to_string(effects) + "\n#define QUALIFIER " +
                                random.pick(std::array{"smooth", "smooth", "noperspective", "flat"});
    state.vertex_code = compile(PGFX_STAGE_VERTEX, defines + vertex_source);
    state.fragment_code = compile(PGFX_STAGE_FRAGMENT, defines + fragment_source);
    state.sampler = {.address_u = random.up_to(PGFX_ADDRESS_BORDER), .address_v = random.up_to(PGFX_ADDRESS_BORDER)};
    state.texels.resize(size_t{texture_side} * texture_side);
    std::ranges::generate(state.texels, [&] { return random.bits(); });

    // Each side may round the source and the result either way, and filter with 8 bits.
    const double each_write = 2 * format.step + ((effects & 1) != 0 ? 3.0 / 255 : 0);
    state.tolerance = format.step;
    for (uint32_t layer = 0; layer < primitive_count; ++layer) {
        state.tolerance =
            each_write +
            (target.blend != 0 ? state.tolerance * std::max(gain_of(target.color), gain_of(target.alpha)) : 0);
    }
    return state;
}

/// Whether the last three vertices make a triangle so thin that its interpolation is badly conditioned.
bool ends_in_sliver(const std::vector<Vertex>& vertices) {
    const auto at = [&](size_t back, size_t axis) {
        const Vertex& vertex = vertices[vertices.size() - 1 - back];
        return vertex.position[axis] / vertex.position[3];
    };
    return vertices.size() >= 3 && std::abs((at(1, 0) - at(0, 0)) * (at(2, 1) - at(0, 1)) -
                                            (at(2, 0) - at(0, 0)) * (at(1, 1) - at(0, 1))) < 0.125F;
}

std::vector<Vertex> make_vertices(Random& random, const pgfx_render_pipeline_desc& pipeline) {
    const pgfx_topology topology = pipeline.primitive.topology;
    const uint32_t per_primitive = topology == PGFX_TOPOLOGY_TRIANGLES ? 3 : 1;
    const bool is_strip = topology == PGFX_TOPOLOGY_TRIANGLE_STRIP;
    std::vector<Vertex> vertices;
    float depth = 0;
    while (vertices.size() < primitive_count * per_primitive + (is_strip ? 2 : 0)) {
        const bool starts = is_strip ? vertices.empty() : vertices.size() % per_primitive == 0;
        depth = starts ? static_cast<float>(1 + random.below(7)) / 8 : depth;
        // A multisampled pixel is shaded at its centre, where perspective could be extrapolated without bound.
        const auto w = static_cast<float>(pipeline.samples == 1 ? 1U << random.below(3) : 1);
        // Points stay clear of the viewport's edge, where implementations may clip them differently.
        const float reach = topology == PGFX_TOPOLOGY_POINTS ? 0.25F : 1.0F;
        const uint32_t steps = random.one_in(2) ? 64 : 256;
        const auto coordinate = [&] { return (2 * random.fraction(steps) - 1) * reach * w; };
        const auto channel = [&] { return static_cast<uint8_t>(random.bits()); };
        vertices.push_back({{coordinate(), coordinate(), depth * w, w}, {channel(), channel(), channel(), channel()}});
        if (ends_in_sliver(vertices) && topology != PGFX_TOPOLOGY_POINTS && (is_strip || vertices.size() % 3 == 0)) {
            vertices.resize(is_strip ? 0 : vertices.size() - 3);
        }
    }
    return vertices;
}

Scene make_scene(uint32_t seed, const State& state) {
    Random random(seed, 4);
    const auto fraction = [&] { return random.fraction(16); };
    Scene scene{.vertices = make_vertices(random, state.pipeline),
                .indexed = random.one_in(2),
                .viewport = {static_cast<float>(random.below(30)), static_cast<float>(random.below(20)),
                             random.one_in(2) ? 32.0F : 64.0F, 64},
                .scissor = {0, 0, width, height},
                .clear = {{fraction(), fraction(), fraction(), fraction()}},
                .blend_constant = {fraction(), fraction(), fraction(), fraction()},
                .depth = random.fraction(8),
                .stencil = random.pick(std::array{0U, 1U, 2U, 254U, 255U}),
                .reference = random.pick(std::array{0U, 1U, 2U, 3U, 255U})};
    if (random.one_in(4)) {
        scene.viewport.y += scene.viewport.height;
        scene.viewport.height = -scene.viewport.height;
    }
    // lavapipe 22 lets samples through that lie outside the scissor; later versions don't.
    if (random.one_in(3) && state.pipeline.samples == 1) {
        scene.scissor = {static_cast<int32_t>(random.below(40)), static_cast<int32_t>(random.below(40)),
                         random.below(70), random.below(70)};
    }
    return scene;
}

class Renderer {
public:
    Renderer(const Device& device, const State& state) : device_(device), desc_(state.pipeline) {
        const ShaderModule vertex = device.create_shader_module(state.vertex_code);
        const ShaderModule fragment = device.create_shader_module(state.fragment_code);
        const BindGroupLayout layout = device.create_bind_group_layout({{0, PGFX_BINDING_TEXTURE_SAMPLER}});
        desc_.vertex = {vertex};
        desc_.fragment = {fragment};
        desc_.layouts[0] = layout;
        pipeline_ = device.create_render_pipeline(desc_);
        const Texture texture = device.create_texture({.width = texture_side, .height = texture_side}, state.texels);
        const Sampler sampler = device.create_sampler(state.sampler);
        group_ = device.create_bind_group(layout, {{.texture = texture, .sampler = sampler}});
        color_ = make_target(desc_.colors[0].format, desc_.samples);
        resolved_ = make_target(desc_.samples == 1 ? PGFX_FORMAT_NONE : desc_.colors[0].format, 1);
        depth_ = make_target(desc_.depth.format, desc_.samples);
    }

    Picture render(const Scene& scene) const {
        const bool has_stencil = desc_.depth.format == PGFX_FORMAT_D32_FLOAT_S8_UINT;
        const QuerySet query = device_.create_query_set({.count = 1});
        const Buffer count = device_.create_buffer({.size = 8, .memory = PGFX_MEMORY_READBACK});
        pgfx_render_pass_desc pass_desc{.colors = {{.texture = color_, .clear = scene.clear, .resolve = resolved_}}};
        if (depth_) {
            pass_desc.depth = {.texture = depth_,
                               .has_clear = 1,
                               .clear = scene.depth,
                               .stencil_clear = has_stencil ? scene.stencil : 0};
        }
        Frame frame = device_.begin_frame();
        RenderPass pass = frame.begin_render_pass(pass_desc);
        pass.begin_query(query, 0);
        draw(pass, scene);
        pass.end_query();
        pass.end();
        frame.resolve_queries(query, 0, 1, count);
        frame.end();
        Picture picture{.color = (resolved_ ? resolved_ : color_).read(), .samples_passed = count.read<uint64_t>()[0]};
        if (depth_ && !resolved_) {
            picture.depth = depth_.read();
            picture.stencil = has_stencil ? depth_.read({.aspect = PGFX_ASPECT_STENCIL}) : picture.stencil;
        }
        return picture;
    }

private:
    Texture make_target(pgfx_format format, uint32_t samples) const {
        const pgfx_texture_desc desc{
            .width = width, .height = height, .samples = samples, .format = format, .usage = PGFX_TEXTURE_ATTACHMENT};
        return format == PGFX_FORMAT_NONE ? Texture() : device_.create_texture(desc);
    }

    void draw(RenderPass& pass, const Scene& scene) const {
        const uint32_t count = scene.vertices.size();
        std::vector<uint16_t> backwards(count + 1);
        for (uint32_t index = 0; index < count; ++index) {
            backwards[index] = count + 1 - index;
        }
        const Buffer vertices = device_.create_buffer({.usage = PGFX_BUFFER_VERTEX}, scene.vertices);
        const Buffer indices = device_.create_buffer({.usage = PGFX_BUFFER_INDEX}, backwards);
        const auto [red, green, blue, alpha] = scene.blend_constant;
        pass.set_pipeline(pipeline_);
        pass.set_bind_group(0, group_);
        pass.set_vertex_buffer(0, vertices);
        pass.set_index_buffer(indices, PGFX_INDEX_UINT16);
        pass.set_viewport(scene.viewport);
        pass.set_scissor(scene.scissor);
        pass.set_blend_constant(red, green, blue, alpha);
        pass.set_stencil_reference(scene.reference);
        scene.indexed ? pass.draw_indexed(count, 1, 0, -2) : pass.draw(count);
    }

    const Device& device_;
    pgfx_render_pipeline_desc desc_;
    RenderPipeline pipeline_;
    BindGroup group_;
    Texture color_;
    Texture resolved_;
    Texture depth_;
};

/// The value, in linear light, of the channel with this index in a packed picture.
double decode(pgfx_format format, const std::vector<std::byte>& bytes, size_t index) {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    const uint32_t size = info.block_bytes / info.channels;
    uint32_t bits = 0;
    std::memcpy(&bits, &bytes[index * size], size);
    if (info.numeric == PGFX_NUMERIC_FLOAT && size == 2) {
        const int exponent = static_cast<int>(bits >> 10 & 31);
        return std::ldexp((bits & 1023) + (exponent == 0 ? 0 : 1024), std::max(exponent, 1) - 25) *
               (bits > 0x7FFF ? -1 : 1);
    }
    if (info.numeric == PGFX_NUMERIC_FLOAT) {
        return std::bit_cast<float>(bits);
    }
    const double value = bits / (size == 1 ? 255.0 : 65535.0);
    if (info.numeric != PGFX_NUMERIC_SRGB || index % 4 == 3) {
        return value;
    }
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

/// Empty if the two agree.
std::string describe_difference(const State& state, const Picture& ours, const Picture& theirs) {
    const auto differ = [](const std::string& what, auto our_value, auto their_value) {
        return what + " is " + std::to_string(our_value) + ", and " + std::to_string(their_value) + " on lavapipe";
    };
    if (ours.samples_passed != theirs.samples_passed) {
        return differ("the number of samples", ours.samples_passed, theirs.samples_passed);
    }
    if (ours.stencil != theirs.stencil) {
        return "the stencil differs";
    }
    const bool has_16_bits = state.pipeline.depth.format == PGFX_FORMAT_D16_UNORM;
    for (size_t pixel = 0; ours.depth != theirs.depth && pixel < size_t{width} * height; ++pixel) {
        const pgfx_format format = has_16_bits ? PGFX_FORMAT_R16_UNORM : PGFX_FORMAT_R32_FLOAT;
        const double our_depth = decode(format, ours.depth, pixel);
        const double their_depth = decode(format, theirs.depth, pixel);
        if (std::abs(our_depth - their_depth) > (has_16_bits ? 1.5 / 65535 : 0)) {
            return differ("the depth of pixel " + std::to_string(pixel), our_depth, their_depth);
        }
    }
    const pgfx_format format = state.pipeline.colors[0].format;
    const uint32_t channels = pgfx_describe_format(format)->channels;
    const size_t size = pgfx_describe_format(format)->block_bytes / channels;
    for (size_t index = 0; index < ours.color.size() / size; ++index) {
        if (std::memcmp(&ours.color[index * size], &theirs.color[index * size], size) == 0) {
            continue;
        }
        const double our_value = decode(format, ours.color, index);
        const double their_value = decode(format, theirs.color, index);
        if (!(std::abs(our_value - their_value) <= state.tolerance * std::max(1.0, std::abs(their_value)))) {
            return differ("channel " + std::to_string(index % channels) + " of pixel " +
                              std::to_string(index / channels),
                          our_value, their_value);
        }
    }
    return {};
}

std::string describe(const pgfx_render_pipeline_desc& pipeline) {
    const pgfx_color_target& target = pipeline.colors[0];
    std::string text = std::string(pgfx_describe_format(target.format)->name) + ", " +
                       pgfx_describe_format(pipeline.depth.format)->name;
    for (const auto& [name, number] :
         std::initializer_list<std::pair<const char*, uint32_t>>{{"samples", pipeline.samples},
                                                                 {"topology", pipeline.primitive.topology},
                                                                 {"compare", pipeline.depth.compare},
                                                                 {"stencil", pipeline.stencil.enabled},
                                                                 {"source factor", target.color.source},
                                                                 {"destination factor", target.color.destination},
                                                                 {"operation", target.color.op}}) {
        text.append(", ").append(name).append(" ").append(std::to_string(number));
    }
    return text;
}

} // namespace

std::vector<std::string> compare_draws(const Devices& devices, uint32_t batch) {
    const State state = make_state(batch);
    const Renderer ours(devices.ours, state);
    const Renderer theirs(devices.reference, state);
    std::vector<std::string> differences;
    for (uint32_t seed = batch * batch_size; seed < (batch + 1) * batch_size; ++seed) {
        const Scene scene = make_scene(seed, state);
        if (const std::string difference = describe_difference(state, ours.render(scene), theirs.render(scene));
            !difference.empty()) {
            differences.push_back("seed " + std::to_string(seed) + " (" + describe(state.pipeline) +
                                  "): " + difference);
        }
    }
    return differences;
}

} // namespace pgfx::test
