// The scene `interface`: translucent windows of buttons and text, drawn as an immediate-mode toolkit draws them.
#include "bench/workload.hpp"

#include "interface.frag.h"
#include "interface.vert.h"

#include <array>
#include <random>

namespace pgfx::tools::bench {
namespace {

constexpr uint32_t window_count = 100;
constexpr Size window_size = {280, 200};
constexpr Size glyph_size = {7, 11};
constexpr uint32_t row_height = 18;
constexpr uint32_t margin = 4;

// The atlas is a square of cells with one glyph in each. The first is solid, for plain rectangles.
constexpr uint32_t cell_side = 16;
constexpr uint32_t cells_across = 16;
constexpr uint32_t atlas_side = cell_side * cells_across;

// The standard fixes this engine's sequence, though not that of any distribution.
using Random = std::minstd_rand;

struct Vertex {
    std::array<float, 2> position;
    std::array<float, 2> uv;
    uint32_t color;
};

// The push constants of interface.vert.
struct WindowConstants {
    std::array<float, 2> pixel_size;
    std::array<float, 2> corner;
};

// A run of quads under one scissor.
struct Batch {
    WindowConstants constants;
    pgfx_rect scissor;
    uint32_t first_quad;
    uint32_t quad_count;
};

Texture make_atlas(const Device& device) {
    constexpr std::array<uint8_t, 5> coverages = {0, 0, 0, 128, 255};
    Random random;
    Image atlas({atlas_side, atlas_side});
    std::ranges::fill(atlas.bytes, 255);
    for (uint32_t y = 0; y < atlas_side; ++y) {
        for (uint32_t x = y < cell_side ? cell_side : 0; x < atlas_side; ++x) {
            const bool inked = x % cell_side + 1 < glyph_size.width && y % cell_side < glyph_size.height;
            atlas.pixel(x, y)[3] = inked ? coverages[random() % coverages.size()] : 0;
        }
    }
    return device.create_texture({.width = atlas_side, .height = atlas_side, .label = "atlas"}, atlas.bytes);
}

// Lays windows out as quads, in pixels from each window's corner.
class Layout {
public:
    Layout(Size target, uint32_t windows) : target_(target) {
        for (uint32_t index = 0; index < windows; ++index) {
            add_window();
        }
    }

    std::vector<Vertex> vertices;
    std::vector<Batch> batches;

private:
    uint32_t pick(uint32_t count) { return random_() % count; }

    void add_window() {
        left_ = static_cast<int32_t>(pick(target_.width) - window_size.width / 2);
        top_ = static_cast<int32_t>(pick(target_.height) - window_size.height / 2);
        const uint32_t accent = 0xC0402010 + (pick(1U << 24) & 0x7F7F7F);

        begin_batch(0, 0, window_size);
        add_box(0, 0, window_size, 0xD8201C18);
        add_box(0, 0, {window_size.width, row_height}, accent);
        add_text(margin, margin, 8 + pick(16));

        // The rows run past the right and the bottom, where the scissor cuts them.
        const uint32_t body = row_height + margin;
        begin_batch(margin, body, {window_size.width - 2 * margin, window_size.height - body - margin});
        for (uint32_t y = body; y < window_size.height; y += row_height) {
            const uint32_t button_width = 30 + pick(60);
            add_box(margin, y, {button_width, row_height - 2}, accent & 0x7FFFFFFF);
            add_text(2 * margin, y + 2, button_width / glyph_size.width - 1);
            add_text(3 * margin + button_width, y + 2, 12 + pick(24));
        }
    }

    void begin_batch(uint32_t x, uint32_t y, Size size) {
        const WindowConstants constants = {
            {2.0F / static_cast<float>(target_.width), 2.0F / static_cast<float>(target_.height)},
            {static_cast<float>(left_), static_cast<float>(top_)}};
        const pgfx_rect scissor = {left_ + static_cast<int32_t>(x), top_ + static_cast<int32_t>(y), size.width,
                                   size.height};
        batches.push_back({constants, scissor, static_cast<uint32_t>(vertices.size() / 4), 0});
    }

    void add_box(uint32_t x, uint32_t y, Size size, uint32_t color) {
        add_quad(x, y, size, cell_side / 2, cell_side / 2, {0, 0}, color);
    }

    void add_text(uint32_t x, uint32_t y, uint32_t length) {
        for (uint32_t index = 0; index < length; ++index) {
            const uint32_t cell = 1 + pick(cells_across * cells_across - 1);
            add_quad(x + index * glyph_size.width, y, glyph_size, cell % cells_across * cell_side,
                     cell / cells_across * cell_side, glyph_size, 0xFFF0F0F0);
        }
    }

    void add_quad(uint32_t x, uint32_t y, Size size, uint32_t u, uint32_t v, Size texels, uint32_t color) {
        for (const uint32_t down : {0, 1}) {
            for (const uint32_t right : {0, 1}) {
                vertices.push_back(
                    {{static_cast<float>(x + right * size.width), static_cast<float>(y + down * size.height)},
                     {static_cast<float>(u + right * texels.width) / atlas_side,
                      static_cast<float>(v + down * texels.height) / atlas_side},
                     color});
            }
        }
        ++batches.back().quad_count;
    }

    Size target_;
    Random random_;
    int32_t left_ = 0;
    int32_t top_ = 0;
};

Buffer make_quad_indices(const Device& device, uint32_t quads) {
    std::vector<uint16_t> indices;
    for (uint32_t quad = 0; quad < quads; ++quad) {
        for (const uint32_t corner : {0, 2, 1, 1, 2, 3}) {
            indices.push_back(static_cast<uint16_t>(4 * quad + corner));
        }
    }
    return device.create_buffer({.usage = PGFX_BUFFER_INDEX}, indices);
}

class Interface final : public DrawingWorkload {
public:
    Interface(const Device& device, const Settings& settings) : DrawingWorkload(device, settings.size) {
        Layout layout(settings.size, settings.scaled(window_count));
        batches_ = std::move(layout.batches);
        vertices_ = device.create_buffer({.usage = PGFX_BUFFER_VERTEX}, layout.vertices);
        indices_ = make_quad_indices(device, std::ranges::max(batches_, {}, &Batch::quad_count).quad_count);
        pipeline_ = device.create_render_pipeline({
            .vertex = {device.create_shader_module(interface_vert, "interface.vert")},
            .fragment = {device.create_shader_module(interface_frag, "interface.frag")},
            .attributes = {{PGFX_FORMAT_RG32_FLOAT, offsetof(Vertex, position)},
                           {PGFX_FORMAT_RG32_FLOAT, offsetof(Vertex, uv)},
                           {PGFX_FORMAT_RGBA8_UNORM, offsetof(Vertex, color)}},
            .colors = {blended_target(color_format)},
            .depth = depth_ignored,
            .label = "interface",
        });
        resources_ = device.create_bind_group(pipeline_.layout(),
                                              {{.texture = make_atlas(device), .sampler = device.create_sampler()}});
    }

private:
    size_t draw(RenderPass& pass) const override {
        pass.set_pipeline(pipeline_);
        pass.set_bind_group(0, resources_);
        pass.set_vertex_buffer(0, vertices_);
        pass.set_index_buffer(indices_, PGFX_INDEX_UINT16);
        for (const Batch& batch : batches_) {
            pass.set_scissor(batch.scissor);
            pass.set_push_constants(batch.constants);
            pass.draw_indexed(6 * batch.quad_count, 1, 0, static_cast<int32_t>(4 * batch.first_quad));
        }
        return batches_.size();
    }

    std::vector<Batch> batches_;
    Buffer vertices_;
    Buffer indices_;
    RenderPipeline pipeline_;
    BindGroup resources_;
};

} // namespace

std::unique_ptr<Workload> make_interface(const Device& device, const Settings& settings) {
    return std::make_unique<Interface>(device, settings);
}

} // namespace pgfx::tools::bench
