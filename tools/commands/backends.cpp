#include "commands/commands.hpp"
#include "support/devices.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"

#include <array>
#include <cmath>
#include <sstream>

namespace pgfx::tools {
namespace {

std::string_view kind_name(pgfx_adapter_kind kind) {
    constexpr std::array<std::string_view, 6> names = {"unknown", "discrete", "integrated", "virtual", "cpu", "test"};
    return names[kind < names.size() ? kind : PGFX_ADAPTER_UNKNOWN];
}

std::string version_text(uint32_t version) {
    return fmt::format("{}.{}", PGFX_VERSION_MAJOR(version), PGFX_VERSION_MINOR(version));
}

Json features_json(pgfx_features features) {
    const std::vector<std::string> names = feature_names(features);
    return std::vector<Json>(names.begin(), names.end());
}

Json adapter_json(const pgfx_adapter_info& adapter) {
#define LIMIT_MEMBER(field, maximum) {#field, adapter.limits.field},
    const Json limits = Json::object({PGFX_LIMITS(LIMIT_MEMBER)});
#undef LIMIT_MEMBER
    return Json::object({{"name", adapter.name},
                         {"kind", kind_name(adapter.kind)},
                         {"driver", adapter.driver},
                         {"options", adapter.options},
                         {"features", features_json(adapter.features)},
                         {"limits", limits}});
}

Json backend_json(const pgfx_backend_info& backend) {
    std::vector<Json> adapters;
    for (const pgfx_adapter_info& adapter : std::span(backend.adapters, backend.adapter_count)) {
        adapters.push_back(adapter_json(adapter));
    }
    std::vector<Json> options;
    for (const pgfx_field& option : std::span(backend.options, backend.option_count)) {
        options.push_back(Json::object({{"name", option.name}, {"description", option.value}}));
    }
    return Json::object({{"name", backend.name},
                         {"description", backend.description},
                         {"path", backend.path},
                         {"abi_version", backend.abi_version != 0 ? Json(version_text(backend.abi_version)) : Json()},
                         {"usable", backend.usable != 0},
                         {"reason", backend.reason},
                         {"adapters", adapters},
                         {"features", features_json(adapters.empty() ? 0 : backend.adapters[0].features)},
                         {"options", options}});
}

void print_row(std::string_view heading, std::string_view text) {
    fmt::print("  {:<10}{}\n", heading, printable(text));
}

void print_features(pgfx_features features) {
    constexpr size_t width = 88;
    std::string_view heading = "features";
    std::string line;
    for (const std::string& name : feature_names(features)) {
        if (line.size() + name.size() >= width) {
            print_row(std::exchange(heading, ""), std::exchange(line, ""));
        }
        line += (line.empty() ? "" : " ") + name;
    }
    print_row(heading, line.empty() ? "none" : line);
}

void print_backend(const pgfx_backend_info& backend) {
    fmt::print("{}{}{}\n", printable(backend.name), *backend.description != '\0' ? ": " : "",
               printable(backend.description));
    print_row("path", *backend.path != '\0' ? backend.path : "linked into the program");
    if (backend.abi_version != 0) {
        print_row("ABI", version_text(backend.abi_version));
    }
    if (backend.usable == 0) {
        print_row("unusable", backend.reason);
    }
    for (const pgfx_adapter_info& adapter : std::span(backend.adapters, backend.adapter_count)) {
        const std::string choice =
            *adapter.options != '\0' ? fmt::format("; --backend '{}:{}'", backend.name, adapter.options) : "";
        print_row("adapter",
                  fmt::format("{} ({}; {}){}", adapter.name, kind_name(adapter.kind), adapter.driver, choice));
        print_features(adapter.features);
    }
    for (const pgfx_field& option : std::span(backend.options, backend.option_count)) {
        print_row("option", fmt::format("{}: {}", option.name, option.value));
    }
}

// What a backend string opens, which may be a file outside the folders that are searched.
struct Choice {
    std::string name;
    std::string folder;
};

// The folder of the first entry that is a path to this backend's file; empty if an entry names it before, or none does.
std::string folder_in(const std::string& backend, const std::string& name) {
    std::istringstream entries(backend);
    for (std::string entry; std::getline(entries >> std::ws, entry, ',');) {
        if (const size_t file = entry.find("/polygfx-backend-" + name + ".so"); file != std::string::npos) {
            return entry.substr(0, std::max<size_t>(file, 1));
        }
        if (entry.substr(0, entry.find_first_of(": ")) == name) {
            break;
        }
    }
    return {};
}

// The device is isolated, so that this process loads no plugin.
Choice resolve(const std::string& backend, uint32_t time_limit_ms) {
    const Device device = open_device(backend, {.time_limit_ms = time_limit_ms, .capture = "", .layers = "isolate"});
    const std::string name = device.info().backend;
    return {name, folder_in(backend, name)};
}

} // namespace

void backends_command(CommandLine& line) {
    std::string only;
    double timeout_seconds = 10;
    bool json = false;
    line.text("--backend", only, "Show only the backend that this name, path or list opens");
    line.number("--timeout", timeout_seconds, 0.001, 1e6, "Seconds after which a plugin counts as hung");
    line.json(json);
    line.parse();

    const auto time_limit_ms = static_cast<uint32_t>(std::lround(timeout_seconds * 1000));
    const Choice choice = only.empty() ? Choice() : resolve(only, time_limit_ms);
    const char* folder = choice.folder.c_str();
    std::vector<Json> found;
    const auto visit = [&](const pgfx_backend_info& backend) {
        if (!only.empty() && choice.name != backend.name) {
            return;
        }
        if (!json) {
            fmt::print("{}", found.empty() ? "" : "\n");
            print_backend(backend);
        }
        found.push_back(backend_json(backend));
    };
    list_backends(visit, {.search = {.folders = &folder, .folder_count = choice.folder.empty() ? 0U : 1U},
                          .isolate = 1,
                          .time_limit_ms = time_limit_ms});
    if (json) {
        Json(found).print();
    } else if (found.empty()) {
        fmt::print("No backend was found in POLYGFX_BACKEND_PATH or beside libpolygfx.\n");
    }
}

} // namespace pgfx::tools
