// A user's program with Dear ImGui. It uploads the fonts.
#include <polygfx/imgui.hpp>

int main() {
    const auto device = pgfx::Device::open();
    ImGui::CreateContext();
    const pgfx::ImGuiRenderer renderer(device, {});
    return ImGui::GetIO().Fonts->TexID != ImTextureID() ? 0 : 1;
}
