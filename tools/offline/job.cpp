#include "offline/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace pgfx::tools {
namespace {

std::string with_view_number(const std::string& path, const RenderSettings& settings, uint32_t view) {
    if (!settings.numbered || path.empty()) {
        return path;
    }
    const std::string extension = std::filesystem::path(path).extension();
    const size_t digits = std::max<size_t>(std::to_string(settings.camera.views - 1).size(), 3);
    return fmt::format("{}-{:0{}}{}", path.substr(0, path.size() - extension.size()), view, digits, extension);
}

} // namespace

ViewFiles::ViewFiles(const RenderSettings& settings, const Job& job, uint32_t view)
    : picture(with_view_number(job.output, settings, view)) {
    const auto expand = [&](std::string pattern) {
        const size_t place = pattern.find("{}");
        return place == std::string::npos
                   ? with_view_number(pattern, settings, view)
                   : pattern.replace(place, 2, std::filesystem::path(picture).replace_extension());
    };
    depth = expand(settings.depth);
    normals = expand(settings.normals);
    ids = expand(settings.ids);
}

std::vector<std::string> files_of(const RenderSettings& settings, const Job& job) {
    std::vector<std::string> paths;
    for (uint32_t view = 0; view < settings.camera.views; ++view) {
        const ViewFiles files(settings, job, view);
        paths.insert(paths.end(), {files.picture, files.depth, files.normals, files.ids});
    }
    std::erase(paths, "");
    return paths;
}

bool has_extension(std::string_view path, std::string_view extension) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return path.size() >= extension.size() &&
           std::ranges::equal(path.substr(path.size() - extension.size()), extension, {}, lower);
}

} // namespace pgfx::tools
