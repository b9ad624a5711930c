#include "discovery.hpp"

#include "shared_object.hpp"

#include <polygfx/loader/registry.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace pgfx::loader {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view suffix = ".so";

std::string prefix_of(const PluginKind& kind) {
    return std::string("polygfx-") + kind.word + "-";
}

// To a shell an empty entry is the working directory, where a plugin should never be found by accident.
void add_folder(std::vector<std::string>& folders, std::string_view folder) {
    if (folder.empty()) {
        return;
    }
    const std::string path = absolute_path(folder);
    const auto is_same = [&](const std::string& other) {
        std::error_code ignored;
        return other == path || fs::equivalent(other, path, ignored);
    };
    if (std::ranges::none_of(folders, is_same)) {
        folders.push_back(path);
    }
}

} // namespace

bool is_plugin_name(std::string_view name) {
    return !name.empty() && name.size() < 64 &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
}

std::string absolute_path(std::string_view path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path, error);
    if (error) {
        return std::string(path);
    }
    // ".." stays: after a link it does not undo the step before it.
    fs::path tidy;
    for (const fs::path& step : absolute) {
        if (step != "." && !step.empty()) {
            tidy /= step;
        }
    }
    return tidy;
}

std::string plugin_path(const PluginKind& kind, const std::string& folder, std::string_view name) {
    return fs::path(absolute_path(folder)) / prefix_of(kind).append(name).append(suffix);
}

bool exists(const std::string& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

std::vector<std::string> names_in(const PluginKind& kind, const std::string& folder) {
    const std::string prefix = prefix_of(kind);
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const std::string file = entry->path().filename();
        if (file.starts_with(prefix) && file.ends_with(suffix)) {
            names.push_back(file.substr(prefix.size(), file.size() - prefix.size() - suffix.size()));
        }
    }
    return names;
}

std::vector<std::string> search_folders(std::span<const char* const> program_folders) {
    std::vector<std::string> folders;
    for (const char* folder : program_folders) {
        add_folder(folders, folder != nullptr ? folder : "");
    }
    const char* variable = secure_getenv("POLYGFX_BACKEND_PATH");
    for (std::string_view rest = variable != nullptr ? variable : ""; !rest.empty();) {
        const size_t length = std::min(rest.find(':'), rest.size());
        add_folder(folders, rest.substr(0, length));
        rest.remove_prefix(std::min(length + 1, rest.size()));
    }
    add_folder(folders, own_folder());
    return folders;
}

} // namespace pgfx::loader
