#include "device/host.hpp"

#include "core/arguments.hpp"
#include "core/text.hpp"
#include "device/log.hpp"

#include <polygfx/present.h>

#include <dlfcn.h>
#include <pthread.h>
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

constexpr pgfx_host host{sizeof(pgfx_host), PGFX_ABI_VERSION, host_log, report_to_host};

template <size_t Size>
void end_text(char (&text)[Size]) {
    text[Size - 1] = '\0';
}

// A child process gives the loader's reasons too.
ErrorId error_of_reason(std::string_view reason, ErrorId otherwise) {
    for (const ErrorId id : {ErrorId::unknown_backend, ErrorId::unknown_layer, ErrorId::unknown_option}) {
        if (reason == error_name(id)) {
            return id;
        }
    }
    return loader::blames_plugin(reason) ? ErrorId::bad_plugin : otherwise;
}

template <class Call>
auto call_loader(const Call& call) {
    try {
        return call();
    } catch (const loader::Error& error) {
        throw to_refusal(error);
    }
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
    static auto* const registry = [] {
        auto made = std::make_unique<loader::Registry>(host);
        const auto release = [] { plugin_registry().mutex().unlock(); };
        if (pthread_atfork([] { plugin_registry().mutex().lock(); }, release, release) != 0) {
            throw std::bad_alloc();
        }
        return made.release();
    }();
    return *registry;
}

Refusal to_refusal(const loader::Error& error) {
    return {error_of_reason(error.reason(), ErrorId::bad_plugin), printable(error.what()), error.reason()};
}

const loader::Plugin& load_backend(const std::string& name, std::span<const std::string> folders) {
    return *call_loader([&] { return &plugin_registry().load(name, folders); });
}

const loader::LayerPlugin& load_layer(const std::string& name, std::span<const std::string> folders) {
    return *call_loader([&] { return &plugin_registry().load_layer(name, folders); });
}

std::vector<std::string> find_backend_files(const std::string& name, std::span<const std::string> folders) {
    return call_loader([&] { return plugin_registry().files(name, folders); });
}

void require_known_options(std::span<const pgfx_option_info> known, std::span<const pgfx_field> given) {
    call_loader([&] { loader::check_options(known, given); });
}

void require_name(const char* own_name, const std::string& name_or_path, const std::string& path) {
    call_loader([&] { loader::check_name(own_name, name_or_path, path); });
}

std::vector<std::string> search_folders(const pgfx_search_desc& search) {
    require_reserved(search.reserved, "pgfx_search_desc");
    if (search.folder_count != 0) {
        require_pointer(search.folders, "folders");
    }
    const std::span folders(search.folders, search.folder_count);
    for (const char* folder : folders) {
        require_pointer(folder, "folders[]");
    }
    return loader::search_folders(folders);
}

Refusal take_backend_report(ErrorId id) {
    Refusal refusal{id, "out of memory", "out_of_memory"}; // These are short enough to need no allocation.
    try {
        refusal = {id, reported_message[0] != '\0' ? printable(reported_message) : "it gave no cause",
                   printable(reported_reason)};
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): a loss must be noted even without its cause.
    }
    reported_reason[0] = '\0';
    reported_message[0] = '\0';
    return refusal;
}

Refusal take_open_report(pgfx_result result, ErrorId otherwise) {
    const ErrorId id = result == PGFX_ERROR_INVALID_ARGUMENT ? ErrorId::bad_option
                       : result == PGFX_ERROR_OUT_OF_MEMORY  ? ErrorId::out_of_memory
                                                             : otherwise;
    return take_backend_report(error_of_reason(reported_reason, id));
}

void report_to_host(const char* reason, const char* message) {
    std::snprintf(reported_reason, sizeof reported_reason, "%s", or_empty(reason));
    std::snprintf(reported_message, sizeof reported_message, "%s", or_empty(message));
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

} // namespace pgfx::frontend

using namespace pgfx::frontend;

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
