// Draws Dear ImGui through polygfx, on any backend. Link polygfx::imgui. Input is for one of ImGui's platform backends.
//
//     pgfx::ImGuiRenderer renderer(device, {.color = surface.format()});
//     ...
//     ImGui::Render();
//     renderer.upload(*ImGui::GetDrawData());
//     auto pass = frame.begin_render_pass(...);
//     renderer.draw(pass, *ImGui::GetDrawData());
#pragma once

#include <polygfx/polygfx.hpp>

#include <imgui.h>

namespace pgfx {

class ImGuiRenderer {
public:
    // The pass that it will draw in. It neither tests nor writes depth.
    struct Pass {
        pgfx_format color = PGFX_FORMAT_RGBA8_UNORM;
        pgfx_format depth = PGFX_FORMAT_NONE;
        uint32_t samples = 1;
    };

    // Uploads the fonts of the current ImGui context. The device must outlive the renderer.
    ImGuiRenderer(const Device& device, const Pass& pass);

    // For ImGui::Image: a 2D texture, read with linear filtering. Give texture_id(group) while the group lives.
    [[nodiscard]] BindGroup bind_texture(pgfx_texture texture) const;
    [[nodiscard]] static ImTextureID texture_id(pgfx_bind_group group);

    // Before the pass begins.
    void upload(const ImDrawData& data);

    // It leaves the pass's scissor on the whole of ImGui's display.
    void draw(RenderPass& pass, const ImDrawData& data) const;

private:
    void set_state(RenderPass& pass, const ImDrawData& data) const;

    const Device& device_;
    RenderPipeline pipeline_;
    Sampler sampler_;
    BindGroup fonts_;
    Buffer vertices_;
    Buffer indices_;
};

} // namespace pgfx
