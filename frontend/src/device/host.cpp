#include "device/host.hpp"

#include "core/arguments.hpp"
#include "core/text.hpp"
#include "device/log.hpp"

#include <polygfx/present.h>

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>

namespace pgfx::frontend {
namespace {

thread_local char reported_reason[64];
thread_local char reported_message[4096];

void host_log(void* context, const pgfx_log_event* event) {
    if (event == nullptr) {
        return;
    }
    if (context != nullptr) {
        static_cast<Log*>(context)->emit(*event);
    } else {
        Log().emit(*event);
    }
}

void host_report_error(const char* reason, const char* message) {
    std::snprintf(reported_reason, sizeof reported_reason, "%s", or_empty(reason));
    std::snprintf(reported_message, sizeof reported_message, "%s", or_empty(message));
}

constexpr pgfx_host host{sizeof(pgfx_host), PGFX_ABI_VERSION, host_log, host_report_error};

template <size_t Size>
void end_text(char (&text)[Size]) {
    text[Size - 1] = '\0';
}

pgfx_backend_info describe_backend(const loader::Listing& listing, std::span<const pgfx_adapter_info> adapters,
                                   std::span<const pgfx_field> options, const std::string& reason) {
    return {.name = listing.name.c_str(),
            .description = listing.plugin != nullptr ? listing.plugin->table.description : "",
            .path = listing.path.c_str(),
            .reason = reason.c_str(),
            .adapters = adapters.data(),
            .options = options.data(),
            .adapter_count = static_cast<uint32_t>(adapters.size()),
            .option_count = static_cast<uint32_t>(options.size()),
            .abi_version = listing.plugin != nullptr ? listing.plugin->table.abi_version : 0,
            .usable = !adapters.empty()};
}

void report_backend(const loader::Listing& listing, pgfx_backend_callback callback, void* user) {
    std::vector<pgfx_adapter_info> adapters;
    std::vector<pgfx_field> options;
    std::string reason = printable(listing.problem);
    if (listing.plugin != nullptr) {
        const pgfx_backend& table = listing.plugin->table;
        for (const pgfx_option_info& option : std::span(table.options, table.option_count)) {
            options.push_back({option.name, option.description});
        }
        try {
            adapters = list_adapters(*listing.plugin);
        } catch (const Refusal& refusal) {
            reason = refusal.message;
        }
    }
    const pgfx_backend_info info = describe_backend(listing, adapters, options, reason);
    callback(user, &info);
}

const pgfx_present& load_present_file(const std::string& path) {
    try {
        loader::check_elf(path);
    } catch (const loader::Error& error) {
        refuse(ErrorId::surface_unavailable, "{}", printable(error.what()));
    }
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library == nullptr) {
        refuse(ErrorId::surface_unavailable, "a present module can't be linked: {}", printable(or_empty(dlerror())));
    }
    const auto entry = reinterpret_cast<pgfx_present_entry_function>(dlsym(library, PGFX_PRESENT_ENTRY_NAME));
    dlclose(library);
    const pgfx_present* table = entry != nullptr ? entry(&host) : nullptr;
    if (table == nullptr || table->size < sizeof *table ||
        PGFX_VERSION_MAJOR(table->abi_version) != PGFX_VERSION_MAJOR(PGFX_ABI_VERSION)) {
        refuse(ErrorId::surface_unavailable, "{} is not a present module of this version", printable(path));
    }
    return *table;
}

} // namespace

const pgfx_present& load_present_module(std::span<const std::string> folders, pgfx_window_system system) {
    const char* name = system == PGFX_WINDOW_WAYLAND ? "wayland" : system == PGFX_WINDOW_KMS ? "kms" : "x11";
    std::string searched;
    for (const std::string& folder : folders) {
        const std::string path = fmt::format("{}/polygfx-present-{}.so", folder, name);
        if (access(path.c_str(), F_OK) == 0) {
            return load_present_file(path);
        }
        add_to_list(searched, folder);
    }
    refuse(ErrorId::surface_unavailable, "polygfx-present-{}.so was not found in {}", name, printable(searched));
}

loader::Registry& plugin_registry() {
    // Never destroyed: a device may still be open while the process exits.
    static auto* const registry = new loader::Registry(host);
    return *registry;
}

std::vector<std::string> search_folders(const pgfx_search_desc* search) {
    if (search == nullptr) {
        return loader::search_folders();
    }
    require_reserved(search->reserved, "pgfx_search_desc");
    if (search->folder_count != 0) {
        require_pointer(search->folders, "folders");
    }
    const std::span folders(search->folders, search->folder_count);
    for (const char* folder : folders) {
        require_pointer(folder, "folders[]");
    }
    return loader::search_folders(folders);
}

Refusal take_backend_report(ErrorId id) {
    Refusal refusal{id, reported_message[0] != '\0' ? printable(reported_message) : "it gave no cause",
                    printable(reported_reason)};
    reported_reason[0] = '\0';
    reported_message[0] = '\0';
    return refusal;
}

pgfx_adapter_info accept_adapter(const pgfx_adapter_info& adapter, size_t size) {
    pgfx_adapter_info result{};
    std::memcpy(&result, &adapter, std::min(size, sizeof result));
    end_text(result.name);
    end_text(result.driver);
    end_text(result.options);
    result.features &= PGFX_FEATURE_ALL;
    result.kind = result.kind <= PGFX_ADAPTER_TEST ? result.kind : PGFX_ADAPTER_UNKNOWN;
    std::memset(result.reserved, 0, sizeof result.reserved);
    std::memset(result.limits.reserved, 0, sizeof result.limits.reserved);
#define PGFX_CAP_LIMIT(field, most)                                                                                    \
    result.limits.field = std::min<decltype(pgfx_limits::field)>(result.limits.field, most);
    PGFX_LIMITS(PGFX_CAP_LIMIT)
#undef PGFX_CAP_LIMIT
    return result;
}

std::vector<pgfx_adapter_info> list_adapters(const loader::Plugin& plugin) {
    struct Receiver {
        std::vector<pgfx_adapter_info> adapters;
        pgfx_result result = PGFX_OK;
    } receiver;
    const auto receive = [](void* user, const pgfx_adapter_info* adapter, size_t size) {
        auto& into = *static_cast<Receiver*>(user);
        const auto add = [&] { into.adapters.push_back(accept_adapter(*adapter, size)); };
        into.result = std::max(into.result, guarded("list_adapters", add));
    };
    if (plugin.table.list_adapters(receive, &receiver) != PGFX_OK || receiver.adapters.empty()) {
        throw take_backend_report(ErrorId::backend_unavailable);
    }
    if (receiver.result != PGFX_OK) {
        throw std::bad_alloc();
    }
    for (const pgfx_adapter_info& adapter : receiver.adapters) {
        require_functions(plugin, adapter.features);
    }
    return std::move(receiver.adapters);
}

void require_functions(const loader::Plugin& plugin, pgfx_features features) {
    if (const char* function = loader::missing_function(plugin.table, features)) {
        refuse(ErrorId::bad_plugin, "{} reports a feature that needs {}, and has no such function",
               plugin.path.empty() ? plugin.table.name : printable(plugin.path), function);
    }
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_list_backends_sized(const pgfx_list_desc* desc, size_t desc_size, pgfx_backend_callback callback,
                                     void* user) {
    return guarded("list_backends", [&] {
        require_pointer(callback, "callback");
        const pgfx_list_desc list = desc != nullptr ? read_desc(desc, desc_size) : pgfx_list_desc{};
        for (const pgfx::loader::Listing& listing : plugin_registry().list(search_folders(&list.search))) {
            report_backend(listing, callback, user);
        }
    });
}

pgfx_result pgfx_register_backend(pgfx_backend_entry_function entry) {
    return guarded("register_backend", [&] {
        require_pointer(entry, "entry");
        try {
            plugin_registry().link(entry);
        } catch (const pgfx::loader::Error& error) {
            refuse(ErrorId::bad_registration, "{}", printable(error.what()));
        }
    });
}
