// A render target with what most drawing cases need: pipelines that match it, and geometry given in its pixels.
#pragma once

#include "support/test.hpp"

namespace conformance {

// What Shaders::plain_vertex reads.
struct Vertex {
    float position[4];
    float color[4];
};

// A vertex as it lands on the target: in pixels from the top left, with its depth and clip-space w.
struct Point {
    double x;
    double y;
    Texel color = white;
    double z = 0;
    double w = 1;
};

using Points = std::vector<Point>;

Points operator+(Points first, const Points& second);

// Covers the pixels with left <= x < right and top <= y < bottom.
struct Box {
    int left;
    int top;
    int right;
    int bottom;

    [[nodiscard]] bool has(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }
};

// Two counter-clockwise triangles.
Points rectangle(Box box, const Texel& color = white, double z = 0);

pgfx_clear_color clear_color(pgfx_format format, const Texel& value);

// Source plus destination.
inline constexpr pgfx_color_target additive{
    .blend = true, .color = {PGFX_FACTOR_ONE, PGFX_FACTOR_ONE}, .alpha = {PGFX_FACTOR_ONE, PGFX_FACTOR_ONE}};

struct CanvasDesc {
    uint32_t width = 16;
    uint32_t height = 16;
    pgfx_format format = PGFX_FORMAT_RGBA8_UNORM; // May be none.
    pgfx_format depth = PGFX_FORMAT_NONE;
    uint32_t samples = 1;
};

class Canvas {
public:
    // Skips the case if the backend can't attach these formats.
    explicit Canvas(Test& test, const CanvasDesc& desc = {});

    const int width;
    const int height;
    pgfx::Texture color; // These may also be sampled.
    pgfx::Texture depth;
    pgfx::Texture resolved;          // Of multisampled colour that is not integer.
    pgfx_render_pass_desc pass = {}; // At first it clears colour to zero and depth to 1.

    // Makes later passes load every attachment instead.
    void keep();

    // Fills in the formats and the number of samples.
    pgfx::RenderPipeline pipeline(const Shaders& shaders = {}, pgfx_render_pipeline_desc desc = {});
    [[nodiscard]] pgfx::RenderBundleEncoder begin_bundle() const;

    [[nodiscard]] std::vector<Vertex> vertices(const Points& points) const;
    [[nodiscard]] Points everything(const Texel& fill = white, double z = 0) const;

    // Draws from a buffer that is made for the purpose and dropped at once.
    void draw(pgfx::RenderEncoder& encoder, const Points& points) const;
    // Binds a group 0 that is likewise made and dropped.
    void use(pgfx::RenderEncoder& encoder, const pgfx::RenderPipeline& used,
             pgfx::List<pgfx_bind_entry> bindings = {}) const;

    // One pass in the open frame, or in a frame of its own.
    void record(pgfx::Frame& frame, FunctionRef<void(pgfx::RenderPass&)> commands) const;
    void render(FunctionRef<void(pgfx::RenderPass&)> commands) const;

    // A frame with one draw: of these points, or of Shaders::cover_vertex.
    void paint(const pgfx::RenderPipeline& used, const Points& points, pgfx::List<pgfx_bind_entry> bindings = {}) const;
    void fill(const Shaders& shaders, pgfx::List<pgfx_bind_entry> bindings = {});

    [[nodiscard]] Image read() const;
    // Each sample of the colour or depth, fetched by a shader: sample s of pixel (x, y) is texel (4 * x + s, y).
    [[nodiscard]] Image read_samples(pgfx_aspect aspect = PGFX_ASPECT_COLOR) const;

    bool expect(Pattern expected, Tolerance tolerance = {}, const std::string& what = "the picture") const;
    bool expect_all(const Texel& expected, Tolerance tolerance = {}, const std::string& what = "the picture") const;
    bool expect_depth(Pattern expected, Tolerance tolerance = {}) const;
    bool expect_stencil(Pattern expected) const;

private:
    Test& test_;
    CanvasDesc desc_;
};

} // namespace conformance
