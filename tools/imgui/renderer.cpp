#include <polygfx/imgui.hpp>

#include "imgui.frag.h"
#include "imgui.vert.h"

#include <algorithm>
#include <array>
#include <bit>

namespace pgfx {
namespace {

RenderPipeline make_pipeline(const Device& device, const ImGuiRenderer::Pass& pass) {
    const pgfx_constant srgb = {.id = 0,
                                .value = {.u32 = pgfx_describe_format(pass.color)->numeric == PGFX_NUMERIC_SRGB}};
    const pgfx_depth_state untouched = {.format = pass.depth, .compare = PGFX_COMPARE_ALWAYS, .read_only = true};
    return device.create_render_pipeline({
        .vertex = {.module = device.create_shader_module(imgui_vert, "imgui.vert"),
                   .constants = &srgb,
                   .constant_count = 1},
        .fragment = {device.create_shader_module(imgui_frag, "imgui.frag")},
        .vertex_buffers = {{.stride = sizeof(ImDrawVert)}},
        .attributes = {{PGFX_FORMAT_RG32_FLOAT, offsetof(ImDrawVert, pos)},
                       {PGFX_FORMAT_RG32_FLOAT, offsetof(ImDrawVert, uv)},
                       {PGFX_FORMAT_RGBA8_UNORM, offsetof(ImDrawVert, col)}},
        .colors = {{.format = pass.color,
                    .blend = true,
                    .color = {PGFX_FACTOR_SOURCE_ALPHA, PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA},
                    .alpha = {PGFX_FACTOR_ONE, PGFX_FACTOR_ONE_MINUS_SOURCE_ALPHA}}},
        .depth = pass.depth != PGFX_FORMAT_NONE ? untouched : pgfx_depth_state(),
        .samples = pass.samples,
        .label = "imgui",
    });
}

void reserve(const Device& device, Buffer& buffer, uint64_t bytes, pgfx_buffer_usage usage) {
    if (!buffer || buffer.size() < bytes) {
        buffer = device.create_buffer({.size = std::bit_ceil(std::max<uint64_t>(bytes, 1 << 16)),
                                       .usage = usage,
                                       .memory = PGFX_MEMORY_STREAM,
                                       .label = "imgui"});
    }
}

// From ImGui's left, top, right and bottom to pixels.
pgfx_rect scissor_of(const ImVec4& box, const ImDrawData& data) {
    const auto pixel = [](float place, float origin, float size, float scale) {
        return static_cast<int32_t>(std::clamp(place - origin, 0.0F, size) * scale);
    };
    const auto column = [&](float x) {
        return pixel(x, data.DisplayPos.x, data.DisplaySize.x, data.FramebufferScale.x);
    };
    const auto row = [&](float y) { return pixel(y, data.DisplayPos.y, data.DisplaySize.y, data.FramebufferScale.y); };
    return {column(box.x), row(box.y), static_cast<uint32_t>(std::max(column(box.z) - column(box.x), 0)),
            static_cast<uint32_t>(std::max(row(box.w) - row(box.y), 0))};
}

} // namespace

ImGuiRenderer::ImGuiRenderer(const Device& device, const Pass& pass)
    : device_(device), pipeline_(make_pipeline(device, pass)),
      sampler_(device.create_sampler({.address_u = PGFX_ADDRESS_CLAMP, .address_v = PGFX_ADDRESS_CLAMP})) {
    ImGuiIO& io = ImGui::GetIO();
    io.BackendRendererName = "polygfx";
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    unsigned char* texels = nullptr;
    int width = 0;
    int height = 0;
    io.Fonts->GetTexDataAsRGBA32(&texels, &width, &height);
    fonts_ = bind_texture(device.create_texture({.width = static_cast<uint32_t>(width),
                                                 .height = static_cast<uint32_t>(height),
                                                 .data = texels,
                                                 .label = "imgui's fonts"}));
    io.Fonts->SetTexID(texture_id(fonts_));
}

BindGroup ImGuiRenderer::bind_texture(pgfx_texture texture) const {
    return device_.create_bind_group(pipeline_.layout(), {{.texture = texture, .sampler = sampler_}}, "imgui");
}

ImTextureID ImGuiRenderer::texture_id(pgfx_bind_group group) {
    return std::bit_cast<ImTextureID>(group);
}

void ImGuiRenderer::upload(const ImDrawData& data) {
    reserve(device_, vertices_, data.TotalVtxCount * sizeof(ImDrawVert), PGFX_BUFFER_VERTEX);
    reserve(device_, indices_, data.TotalIdxCount * sizeof(ImDrawIdx), PGFX_BUFFER_INDEX);
    uint64_t vertex_offset = 0;
    uint64_t index_offset = 0;
    for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
        vertices_.write(Bytes(list->VtxBuffer.Data, list->VtxBuffer.size_in_bytes()), vertex_offset);
        indices_.write(Bytes(list->IdxBuffer.Data, list->IdxBuffer.size_in_bytes()), index_offset);
        vertex_offset += list->VtxBuffer.size_in_bytes();
        index_offset += list->IdxBuffer.size_in_bytes();
    }
}

void ImGuiRenderer::set_state(RenderPass& pass, const ImDrawData& data) const {
    pass.set_pipeline(pipeline_);
    pass.set_vertex_buffer(0, vertices_);
    pass.set_index_buffer(indices_, sizeof(ImDrawIdx) == 2 ? PGFX_INDEX_UINT16 : PGFX_INDEX_UINT32);
    pass.set_push_constants(std::array{data.DisplayPos, data.DisplaySize});
}

void ImGuiRenderer::draw(RenderPass& pass, const ImDrawData& data) const {
    if (data.DisplaySize.x <= 0 || data.DisplaySize.y <= 0) {
        return;
    }
    set_state(pass, data);
    uint32_t first_vertex = 0;
    uint32_t first_index = 0;
    for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            if (command.UserCallback == nullptr) {
                pass.set_scissor(scissor_of(command.ClipRect, data));
                pass.set_bind_group(0, std::bit_cast<pgfx_bind_group>(command.GetTexID()));
                pass.draw_indexed(command.ElemCount, 1, first_index + command.IdxOffset,
                                  static_cast<int32_t>(first_vertex + command.VtxOffset));
            } else if (command.UserCallback == ImDrawCallback_ResetRenderState) { // NOLINT(performance-no-int-to-ptr)
                set_state(pass, data);
            } else {
                command.UserCallback(list, &command);
            }
        }
        first_vertex += list->VtxBuffer.Size;
        first_index += list->IdxBuffer.Size;
    }
    pass.set_scissor(scissor_of({-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX}, data));
}

} // namespace pgfx
