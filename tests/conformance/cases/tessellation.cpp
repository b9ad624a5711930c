// Both tessellation stages, by the Vulkan specification's "Tessellation" chapter.
#include "support/coverage.hpp"
#include "support/probe.hpp"

namespace conformance {
namespace {

constexpr pgfx_features tessellates = draws | PGFX_FEATURE_TESSELLATION;
const char* const no_vertex_work = "void main() {}";

struct Levels {
    float outer[4];
    float inner[2];
};

const char* const levels_from_constants = R"(
    layout(vertices = 1) out;
    layout(push_constant) uniform Levels { float outer[4]; float inner[2]; };
    void main() { gl_TessLevelOuter = outer; gl_TessLevelInner = inner; })";

struct Mode {
    const char* name;
    std::string_view domain;
    std::string_view spacing;
};

constexpr Mode modes[] = {
    {"triangles_equal", "triangles", "equal_spacing"},
    {"triangles_even", "triangles", "fractional_even_spacing"},
    {"triangles_odd", "triangles", "fractional_odd_spacing"},
    {"quads_equal", "quads", "equal_spacing"},
    {"quads_even", "quads", "fractional_even_spacing"},
    {"quads_odd", "quads", "fractional_odd_spacing"},
    {"isolines_equal", "isolines", "equal_spacing"},
    {"isolines_even", "isolines", "fractional_even_spacing"},
    {"isolines_odd", "isolines", "fractional_odd_spacing"},
};
constexpr std::span surface_modes(modes, 6);

int segments(std::string_view spacing, double level) {
    const int whole = static_cast<int>(std::ceil(std::clamp(level, 1.0, 64.0)));
    if (spacing == "fractional_even_spacing") {
        return whole + whole % 2;
    }
    return spacing == "equal_spacing" ? whole : std::min(whole | 1, 63);
}

// All but the last of the points that cut an edge into equal parts.
void add_edge(std::vector<Texel>& points, const Texel& from, const Texel& to, int count) {
    for (int index = 0; index < count; ++index) {
        points.push_back(mix(from, to, static_cast<double>(index) / count));
    }
}

// Their (u, v, w), if every edge is cut into equal parts.
std::vector<Texel> expected_vertices(const Mode& mode, const Levels& levels) {
    const auto outer = [&](int index) { return segments(mode.spacing, levels.outer[index]); };
    const bool is_whole =
        *std::max_element(levels.outer, levels.outer + 4) <= 1 && levels.inner[0] <= 1 && levels.inner[1] <= 1;
    const auto inner = [&](int index) {
        return segments(mode.spacing, std::max<double>(levels.inner[index], is_whole ? 1 : 1.01));
    };
    std::vector<Texel> points;
    if (mode.domain == "isolines") {
        const int lines = segments("equal_spacing", levels.outer[0]);
        for (int line = 0; line < lines; ++line) {
            const double v = static_cast<double>(line) / lines;
            add_edge(points, {0, v}, {1, v}, outer(1));
            points.emplace_back(1, v);
        }
    } else if (mode.domain == "quads") {
        const Texel corners[] = {{0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}};
        for (int edge = 0; edge < 4; ++edge) {
            add_edge(points, corners[edge], corners[edge + 1], outer(edge));
        }
        for (int index = 0; index < (inner(0) - 1) * (inner(1) - 1); ++index) {
            const int line = index / (inner(0) - 1);
            points.emplace_back((index % (inner(0) - 1) + 1.0) / inner(0), (line + 1.0) / inner(1));
        }
    } else {
        for (int ring = 0; 2 * ring <= inner(0); ++ring) {
            const double low = 2.0 * ring / (3 * inner(0));
            const double high = 1 - 2 * low;
            const Texel corners[] = {{low, high, low}, {low, low, high}, {high, low, low}, {low, high, low}};
            for (int edge = 0; edge < 3; ++edge) { // The innermost ring may be one point.
                add_edge(points, corners[edge], corners[edge + 1],
                         ring == 0 ? outer(edge) : std::max(inner(0) - 2 * ring, edge == 0 ? 1 : 0));
            }
        }
    }
    return points;
}

// Draws each vertex as a point whose colour is its coordinates, and reads them back, by row and then by column.
std::vector<Texel> actual_vertices(const pgfx::RenderPipeline& pipeline, const Canvas& canvas, const Levels& levels) {
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(pipeline);
        pass.set_push_constants(levels);
        pass.draw(1);
    });
    std::vector<Texel> points;
    const std::vector<float> texels = canvas.color.read<float>();
    for (size_t index = 0; index < texels.size(); index += 4) {
        if (texels[index + 3] != 0) {
            points.emplace_back(texels[index], texels[index + 1], texels[index + 2]);
        }
    }
    return points;
}

constexpr CanvasDesc plot{.width = 129, .height = 129, .format = PGFX_FORMAT_RGBA32_FLOAT};

pgfx::RenderPipeline point_pipeline(Test& test, Canvas& canvas, const Mode& mode) {
    test.require(PGFX_FEATURE_LARGE_POINTS); // Without it a tessellation stage may not write a size.
    return canvas.pipeline(
        {no_vertex_work, levels_from_constants, text("layout(", mode.domain, ", ", mode.spacing, R"(, point_mode) in;
        layout(location = 0) out vec4 color;
        void main() {
            color = vec4(gl_TessCoord, 1);
            gl_Position = vec4((round(gl_TessCoord.xy * 128.0) + 0.5) / 64.5 - 1.0, 0, 1);
            gl_PointSize = 1.0;
        })")},
        {.primitive = {.patch_control_points = 1}});
}

constexpr double coordinate_precision = 1e-3; // Tessellators commonly work in 16 bits, and add up steps.

// With a fractional level, an edge has two shorter parts that lie symmetrically, and the rest are equal.
void expect_fractional_edge(Test& test, const std::vector<Texel>& points, int count) {
    std::vector<double> lengths;
    for (size_t index = 1; index < points.size() && points[index][1] == 0; ++index) {
        lengths.push_back(points[index][0] - points[index - 1][0]);
    }
    if (!test.expect_equal(lengths.size(), count, "the number of parts in the edge v = 0")) {
        return;
    }
    for (int index = 0; index < count; ++index) {
        test.expect_equal(lengths[index], lengths[count - 1 - index], "a part's length, by its mirror image,",
                          coordinate_precision);
    }
    std::sort(lengths.begin(), lengths.end());
    test.expect_equal(lengths[2], lengths.back(), "the third shortest part, by the longest,", coordinate_precision);
    test.expect(lengths[1] < lengths[2] - coordinate_precision, "two parts are shorter than the rest");
}

TABLE(tessellation, vertices, modes, tessellates) {
    Canvas canvas(test, plot);
    const pgfx::RenderPipeline pipeline = point_pipeline(test, canvas, row);
    const Levels by_spacing[3][3] = {
        {{{1.5F, 3, 4.01F, 6}, {4.5F, 2.2F}}, {{2, 3, 1, 4}, {1, -5}}, {{999, 64, 1, 2}, {2, 999}}},
        {{{2, 8, 4, 6}, {6, 4}}, {{2, 4, 1, 4}, {1, -5}}, {{999, 64, 2, 2}, {2, 999}}},
        {{{3, 7, 1, 5}, {5, 3}}, {{1, 3, 9, 1}, {3, 7}}, {{999, 64, 1, 3}, {3, 999}}}};
    const auto& exact = by_spacing[(&row - modes) % 3];
    for (const Levels& levels : {exact[0], exact[1], exact[2], Levels{{1, 1, 0.5F, 1}, {1, 0}}}) {
        const std::vector<Texel> actual = actual_vertices(pipeline, canvas, levels);
        const std::vector<Texel> expected = expected_vertices(row, levels);
        const std::string which =
            text(" with outer levels ", describe({levels.outer[0], levels.outer[1], levels.outer[2], levels.outer[3]}));
        test.expect_equal(actual.size(), expected.size(), "the number of vertices" + which);
        for (const Texel& wanted : expected) {
            const auto is_it = [&](const Texel& point) {
                return std::abs(point[0] - wanted[0]) + std::abs(point[1] - wanted[1]) +
                           std::abs(point[2] - wanted[2]) <
                       coordinate_precision;
            };
            test.expect(std::any_of(actual.begin(), actual.end(), is_it),
                        text("there is a vertex at ", describe(wanted), which));
        }
    }
    if (row.spacing != "equal_spacing") {
        const Levels fractional{{3.5F, 6.3F, 2.7F, 4.4F}, {4.6F, 3.6F}};
        const std::vector<Texel> actual = actual_vertices(pipeline, canvas, fractional);
        test.expect_equal(actual.size(), expected_vertices(row, fractional).size(),
                          "the number of vertices at fractional levels");
        expect_fractional_edge(test, actual, segments(row.spacing, 6.3));
    }
}

// Lays the domain over the target, with u to the right and v down.
Shaders surface(const Mode& mode, const char* order) {
    return {no_vertex_work, levels_from_constants,
            text("layout(", mode.domain, ", ", mode.spacing, ", ", order, R"() in;
        layout(location = 0) out vec4 color;
        void main() {
            color = vec4(gl_TessCoord.xy, 0, 1);
            gl_Position = vec4(gl_TessCoord.xy * 2.0 - 1.0, 0, 1);
        })"),
            fragment("result = vec4(color.xy, gl_FrontFacing ? 0.2 : 0.6, dFdy(gl_FragCoord.y) * 0.2);")};
}

TABLE(tessellation, fills_the_domain_once_in_the_order_asked, surface_modes, tessellates) {
    Canvas canvas(test, {.width = 32, .height = 15}); // No pixel's centre is near the diagonal.
    const bool is_clockwise = (&row - modes) % 2 != 0;
    const pgfx::RenderPipeline pipeline = canvas.pipeline(
        surface(row, is_clockwise ? "cw" : "ccw"), {.primitive = {.patch_control_points = 1}, .colors = {additive}});
    for (const Levels& levels : {Levels{{1, 1, 1, 1}, {1, 1}},
                                 {{3.5F, 6.3F, 1, 4.4F}, {4.6F, 2.6F}},
                                 {{5, 1, 2, 9}, {1, 1}},
                                 {{1, 1, 1, 1}, {8, 1}}}) {
        canvas.render([&](pgfx::RenderPass& pass) {
            pass.set_pipeline(pipeline);
            pass.set_push_constants(levels);
            pass.draw(1);
        });
        canvas.expect(
            [&](int x, int y) {
                const Texel inside{(x + 0.5) / 32, (y + 0.5) / 15, is_clockwise ? 0.6 : 0.2, 0.2};
                const double past_diagonal = row.domain == "quads" ? -1 : inside[0] + inside[1] - 1;
                return std::abs(past_diagonal) < 0.005 ? anything : (past_diagonal < 0 ? inside : blank);
            },
            {.steps = 2}, text("the picture at inner level ", levels.inner[0]));
    }
}

CASE(tessellation, a_flipped_viewport_turns_the_facing_and_not_the_fragments_coordinates, tessellates) {
    Canvas canvas(test, {.format = PGFX_FORMAT_RGBA32_FLOAT});
    Shaders shaders = surface(modes[3], "ccw");
    shaders.fragment = fragment("result = vec4(gl_FragCoord.xy, gl_FrontFacing, dFdy(color.y));");
    const pgfx::RenderPipeline pipeline = canvas.pipeline(shaders, {.primitive = {.patch_control_points = 1}});
    for (const bool flipped : {false, true}) {
        canvas.render([&](pgfx::RenderPass& pass) {
            pass.set_pipeline(pipeline);
            pass.set_viewport({0, flipped ? 16.0F : 0, 16, flipped ? -16.0F : 16});
            pass.set_push_constants(Levels{{2, 2, 2, 2}, {2, 2}});
            pass.draw(1);
        });
        canvas.expect([&](int x, int y) { return Texel{x + 0.5, y + 0.5, flipped ? 0 : 1, (flipped ? -1 : 1) / 16.0}; },
                      {.absolute = 1e-4}, flipped ? "with y flipped" : "the picture");
    }
}

CASE(tessellation, points_face_the_front_and_have_coordinates_from_the_top_left,
     tessellates | PGFX_FEATURE_LARGE_POINTS) {
    Canvas canvas(test, {.width = 4, .height = 4});
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline({no_vertex_work, levels_from_constants, R"(
            layout(quads, cw, point_mode) in;
            layout(location = 0) out vec4 color;
            void main() { color = vec4(1); gl_Position = vec4(gl_TessCoord.xy - 0.5, 0, 1); gl_PointSize = 2.0; })",
                                           fragment("result = vec4(gl_PointCoord, gl_FrontFacing, 1);")},
                                          {.primitive = {.cull = PGFX_CULL_BACK, .patch_control_points = 1}}));
        pass.set_push_constants(Levels{{1, 1, 1, 1}, {1, 1}});
        pass.draw(1);
    });
    canvas.expect([](int x, int y) { return Texel{0.25 + x % 2 * 0.5, 0.25 + y % 2 * 0.5, 1, 1}; });
}

CASE(tessellation, isolines_are_drawn_as_lines, tessellates) {
    Canvas canvas(test);
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline({no_vertex_work, levels_from_constants, R"(
            layout(isolines) in;
            layout(location = 0) out vec4 color;
            void main() {
                color = vec4(gl_TessCoord.xy, 0, 1);
                gl_Position = vec4(gl_TessCoord.xy * 2.0 - 1.0 + vec2(0, 1.0 / 16.0), 0, 1);
            })"},
                                          {.primitive = {.patch_control_points = 1}}));
        pass.set_push_constants(Levels{{4, 8}});
        pass.draw(1);
    });
    canvas.expect([](int x, int y) { return y % 4 == 0 ? Texel{(x + 0.5) / 16, y / 16.0, 0, 1} : blank; });
}

constexpr Mode domains[] = {modes[0], modes[3], modes[6]};

TABLE(tessellation, an_outer_level_of_zero_drops_the_patch, domains, tessellates) {
    Canvas canvas(test, plot);
    const pgfx::RenderPipeline pipeline = point_pipeline(test, canvas, row);
    const int used_levels = row.domain == "quads" ? 4 : (row.domain == "triangles" ? 3 : 2);
    for (int edge = 0; edge < 4; ++edge) {
        Levels levels{{2, 2, 2, 2}, {2, 2}};
        levels.outer[edge] = edge == 1 ? -1 : 0;
        test.expect(actual_vertices(pipeline, canvas, levels).empty() == (edge < used_levels),
                    text("outer level ", edge, edge < used_levels ? " drops the patch" : " is ignored"));
    }
}

// Patch p of instance i fills pixel (p, i) with what its stages worked out from all its control points.
Shaders summing_patches(uint32_t output_points) {
    return {R"(
        layout(location = 0) out int index;
        layout(location = 1) out int instance;
        void main() { index = gl_VertexIndex; instance = gl_InstanceIndex; })",
            text("layout(vertices = ", output_points, R"() out;
        layout(location = 0) in int index[];
        layout(location = 1) in int instance[];
        layout(location = 0) out int squared[];
        layout(location = 1) patch out ivec3 summary;
        void main() {
            int own = index[gl_InvocationID % gl_PatchVerticesIn];
            squared[gl_InvocationID] = own * own;
            gl_out[gl_InvocationID].gl_Position = vec4(gl_InvocationID);
            barrier();
            if (gl_InvocationID == 0) {
                int sum = 0;
                for (int i = 0; i < squared.length(); ++i) sum += squared[i];
                summary = ivec3(gl_PrimitiveID, instance[0], sum);
                gl_TessLevelOuter = float[](1, 2, 3, 4);
                gl_TessLevelInner = float[](5, 6);
            }
        })"),
            R"(
        layout(quads) in;
        layout(location = 0) in int squared[];
        layout(location = 1) patch in ivec3 summary;
        layout(location = 0) out vec4 color;
        void main() {
            int last = gl_PatchVerticesIn - 1;
            color = vec4(summary.z, squared[last], gl_in[last].gl_Position.x, gl_TessLevelOuter[2] + gl_TessLevelInner[1]);
            gl_Position = vec4((vec2(gl_PrimitiveID + summary.x, 2 * summary.y) / 2.0 + gl_TessCoord.xy) / 2.0 - 1.0, 0, 1);
        })"};
}

struct PatchSize {
    const char* name;
    uint32_t in;
    uint32_t out;
};

constexpr PatchSize patch_sizes[] = {{"3_to_3", 3, 3}, {"5_to_2", 5, 2}, {"2_to_17", 2, 17}, {"32_to_32", 32, 32}};

TABLE(tessellation, stages_share_a_patch, patch_sizes, tessellates) {
    Canvas canvas(test, {.width = 4, .height = 4, .format = PGFX_FORMAT_RGBA32_FLOAT});
    const uint32_t count = 4 * row.in - 1; // The last patch is not whole.
    const Words indices = make_words(count, [&](uint32_t index) { return index * 7 % 11; });
    canvas.render([&](pgfx::RenderPass& pass) {
        pass.set_pipeline(canvas.pipeline(summing_patches(row.out), {.primitive = {.patch_control_points = row.in}}));
        pass.set_index_buffer(test.buffer(PGFX_BUFFER_INDEX, indices));
        pass.draw_indexed(count, 2, 0, 0, 1);
    });
    canvas.expect(
        [&](int x, int y) {
            Texel expected{0, 0, row.out - 1, 9};
            for (uint32_t point = 0; point < row.out && x < 3; ++point) {
                expected[1] = std::pow(indices[x * row.in + point % row.in], 2);
                expected[0] += expected[1];
            }
            return x < 3 && (y == 1 || y == 2) ? expected : blank;
        },
        {.absolute = 1e-3});
}

CASE(tessellation, stages_read_resources_and_clip, tessellates) {
    Canvas canvas(test);
    const Shaders shaders{no_vertex_work, R"(
        layout(vertices = 1) out;
        layout(binding = 0) uniform Tint { vec4 tint; };
        layout(location = 0) patch out vec4 patch_tint;
        void main() { patch_tint = tint; gl_TessLevelOuter = float[](3, 3, 3, 3); gl_TessLevelInner = float[](3, 3); })",
                          R"(
        layout(quads, ccw) in;
        layout(binding = 1) uniform sampler2D source;
        layout(location = 0) patch in vec4 patch_tint;
        layout(location = 0) out vec4 color;
        void main() {
            color = patch_tint * textureLod(source, gl_TessCoord.xy, 0.0);
            gl_Position = vec4(gl_TessCoord.xy * 2.0 - 1.0, 0, 1);
            gl_ClipDistance[0] = gl_TessCoord.y - 0.25;
        })"};
    const pgfx::RenderPipeline pipeline =
        canvas.pipeline(shaders, {.primitive = {.cull = PGFX_CULL_BACK, .patch_control_points = 1}});
    canvas.render([&](pgfx::RenderPass& pass) {
        canvas.use(pass, pipeline,
                   {{.buffer = test.buffer(PGFX_BUFFER_UNIFORM, std::vector<float>{0.2F, 0.4F, 0.6F, 1})},
                    {.binding = 1,
                     .texture = test.device.create_texture({.width = 1}, Words{0xFFFF00FF}),
                     .sampler = test.device.create_sampler()}});
        pass.draw(1);
    });
    canvas.expect([](int, int y) { return y >= 4 ? Texel{0.2, 0, 0.6, 1} : blank; });
}

} // namespace
} // namespace conformance
