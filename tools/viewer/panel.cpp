#include "viewer/panel.hpp"

#include "support/failure.hpp"
#include "support/statistics.hpp"

#include <imgui.h>

#include <algorithm>

namespace pgfx::tools {
namespace {

constexpr float panel_width = 270;

void show_text(const std::string& text) {
    ImGui::TextWrapped("%s", text.c_str());
}

void show_backend(Controls& controls, const pgfx_device_info& info) {
    if (ImGui::BeginCombo("##backend", info.backend)) {
        for (const std::string& name : drawing_backends()) {
            if (ImGui::Selectable(name.c_str(), name == info.backend)) {
                controls.wanted_backend = name;
            }
        }
        ImGui::EndCombo();
    }
    show_text(fmt::format("{}{}", info.adapter.name, info.degraded != 0 ? " (degraded)" : ""));
    if (!controls.notice.empty()) {
        show_text(controls.notice);
    }
}

void show_frame_times(const std::vector<float>& times) {
    if (!times.empty()) {
        const std::string caption = fmt::format("{:.1f} ms a frame", median({times.begin(), times.end()}));
        ImGui::PlotLines("##times", times.data(), static_cast<int>(times.size()), 0, caption.c_str(), 0,
                         1.5F * std::ranges::max(times), {0, 56});
    }
}

void show_statistics(const pgfx_statistics& counts) {
    constexpr double mebibyte = 1 << 20;
    const auto row = [](std::string_view name, const std::string& value) {
        show_text(fmt::format("{:<14}{:>20}", name, value));
    };
    const auto size = [](uint64_t bytes) { return fmt::format("{:.2f} MiB", static_cast<double>(bytes) / mebibyte); };
    row("Draws", std::to_string(counts.draws));
    row("Triangles", std::to_string(counts.triangles));
    row("Uploads", size(counts.upload_bytes));
    row("Pipelines", std::to_string(counts.live.render_pipelines));
    row("Buffers", fmt::format("{}, {}", counts.live.buffers, size(counts.buffer_bytes)));
    row("Textures", fmt::format("{}, {}", counts.live.textures, size(counts.color_bytes + counts.depth_bytes)));
}

void show_animations(Controls& controls, const std::vector<Animation>& animations) {
    const auto label = [&](size_t index) { return fmt::format("{} {}", index, printable(animations[index].name)); };
    if (ImGui::BeginCombo("##animation", label(controls.animation).c_str())) {
        for (size_t index = 0; index < animations.size(); ++index) {
            if (ImGui::Selectable(label(index).c_str(), index == controls.animation)) {
                controls.animation = index;
                controls.seconds = 0;
            }
        }
        ImGui::EndCombo();
    }
    ImGui::Checkbox("Play", &controls.is_playing);
    ImGui::SameLine();
    const auto duration = static_cast<float>(animations[controls.animation].duration);
    controls.is_playing &= !ImGui::SliderFloat("##time", &controls.seconds, 0, duration, "%.2f s");
}

} // namespace

const std::vector<std::string>& drawing_backends() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> found;
        list_backends([&](const pgfx_backend_info& backend) {
            const auto draws = [](const pgfx_adapter_info& adapter) {
                return adapter.kind != PGFX_ADAPTER_TEST && (adapter.features & PGFX_FEATURE_DRAW) != 0;
            };
            if (backend.usable != 0 && std::ranges::any_of(std::span(backend.adapters, backend.adapter_count), draws)) {
                found.emplace_back(backend.name);
            }
        });
        return found;
    }();
    return names;
}

void show_panel(Controls& controls, const Device& device, const Scene& scene, const pgfx_statistics& last_frame) {
    ImGui::SetNextWindowPos({10, 10}, ImGuiCond_Once);
    ImGui::SetNextWindowSize({panel_width, 0});
    if (ImGui::Begin("polygfx", nullptr, ImGuiWindowFlags_NoResize)) {
        ImGui::PushItemWidth(-FLT_MIN);
        show_backend(controls, device.info());
        show_frame_times(controls.frame_ms);
        show_statistics(last_frame);
        if (!scene.animations.empty()) {
            ImGui::Separator();
            show_animations(controls, scene.animations);
        }
        ImGui::Separator();
        ImGui::TextDisabled("Drag: orbit    Right drag: pan\nWheel: zoom    F: frame\nB: backend     Tab: panel");
        ImGui::PopItemWidth();
    }
    ImGui::End();
}

} // namespace pgfx::tools
