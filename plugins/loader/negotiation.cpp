#include "negotiation.hpp"

#include "discovery.hpp"
#include "shared_object.hpp"

#include <algorithm>
#include <cstring>

namespace pgfx::loader {
namespace {

constexpr pgfx_features always = ~pgfx_features{0};
constexpr pgfx_features optional = 0;
constexpr pgfx_features shaders = PGFX_FEATURE_DRAW | PGFX_FEATURE_COMPUTE;
constexpr pgfx_features queries = PGFX_FEATURE_OCCLUSION_QUERIES | PGFX_FEATURE_TIMESTAMPS;

struct Function {
    const char* name;
    bool (*is_present)(const pgfx_backend& table);
    pgfx_features needed_by; // Any of them.
    bool pairs_with_next = false;
};

#define FUNCTION(name, ...) {#name, [](const pgfx_backend& table) { return table.name != nullptr; }, __VA_ARGS__}
#define OBJECT(kind, needed_by) FUNCTION(create_##kind, needed_by, true), FUNCTION(destroy_##kind, needed_by)

// Those of an open device.
constexpr Function functions[] = {
    FUNCTION(close_device, always),
    FUNCTION(format_abilities, always),
    OBJECT(buffer, always),
    OBJECT(texture, always),
    FUNCTION(write_buffer, always),
    FUNCTION(write_texture, always),
    FUNCTION(read_buffer, always),
    FUNCTION(read_texture, always),
    FUNCTION(begin_frame, always),
    FUNCTION(end_frame, always),
    FUNCTION(wait_frame, always),
    OBJECT(sampler, shaders),
    OBJECT(bind_group_layout, shaders),
    OBJECT(bind_group, shaders),
    OBJECT(shader_module, shaders),
    OBJECT(render_pipeline, PGFX_FEATURE_DRAW),
    OBJECT(compute_pipeline, PGFX_FEATURE_COMPUTE),
    OBJECT(render_bundle, optional),
    OBJECT(query_set, queries),
    OBJECT(surface, PGFX_FEATURE_SURFACES),
    FUNCTION(surface_format, PGFX_FEATURE_SURFACES),
    FUNCTION(surface_size, PGFX_FEATURE_SURFACES),
    FUNCTION(acquire_surface_texture, PGFX_FEATURE_SURFACES),
};

#undef FUNCTION
#undef OBJECT

std::string describe_version(uint32_t version) {
    return std::to_string(PGFX_VERSION_MAJOR(version)) + "." + std::to_string(PGFX_VERSION_MINOR(version));
}

// An older plugin's table is shorter than ours, and a newer one's longer.
template <class Table>
Table widen(const Table* theirs, const std::string& path) {
    const uint32_t size = theirs->size;
    if (size < offsetof(Table, option_count) + sizeof theirs->option_count || size % alignof(Table) != 0) {
        refuse_plugin("bad_table", path, "gives its table the impossible size " + std::to_string(size));
    }
    Table table{};
    std::memcpy(&table, theirs, std::min<size_t>(size, sizeof table));
    table.size = sizeof table;
    if (table.description == nullptr) {
        table.description = "";
    }
    return table;
}

template <class Table>
void check_texts(const Table& table, const std::string& path) {
    if (table.name == nullptr || !is_plugin_name(table.name)) {
        refuse_plugin("bad_table", path, "needs a name of 1 to 63 lower-case letters, digits, '-' and '_'");
    }
    for (uint64_t index = 0; index < table.option_count; ++index) {
        if (table.options == nullptr || table.options[index].name == nullptr ||
            table.options[index].description == nullptr) {
            refuse_plugin("bad_table", path, "lacks the name or description of its option " + std::to_string(index));
        }
    }
}

void require_function(bool present, const char* name, const std::string& path) {
    if (!present) {
        refuse_plugin("bad_table", path, std::string("lacks the required function ") + name);
    }
}

void check_functions(const pgfx_backend& table, const std::string& path) {
    const char* missing = missing_function(table, 0);
    require_function(missing == nullptr, missing, path);
    for (size_t index = 0; index + 1 < std::size(functions); ++index) {
        const Function& create = functions[index];
        const Function& destroy = functions[index + 1];
        if (create.pairs_with_next && create.is_present(table) && !destroy.is_present(table)) {
            refuse_plugin("bad_table", path, std::string("has ") + create.name + " but lacks " + destroy.name);
        }
    }
}

template <class Table>
Table ask_for_table(const Table* (*entry)(const pgfx_host*), const pgfx_host& host, const std::string& path) {
    const Table* theirs = entry != nullptr ? entry(&host) : nullptr;
    if (theirs == nullptr) {
        refuse_plugin("bad_table", path, "returned no table");
    }
    if (PGFX_VERSION_MAJOR(theirs->abi_version) != PGFX_VERSION_MAJOR(host.abi_version)) {
        refuse_plugin("abi_mismatch", path,
                      "is built for ABI " + describe_version(theirs->abi_version) + ", and this library has ABI " +
                          describe_version(host.abi_version) + "; the major versions must match");
    }
    const Table table = widen(theirs, path);
    check_texts(table, path);
    return table;
}

} // namespace

const char* missing_function(const pgfx_backend& table, pgfx_features features) {
    for (const Function& function : functions) {
        if ((function.needed_by == always || (function.needed_by & features) != 0) && !function.is_present(table)) {
            return function.name;
        }
    }
    return nullptr;
}

void check_features(const pgfx_backend& table, pgfx_features features, const std::string& path) {
    if (const char* name = missing_function(table, features)) {
        refuse_plugin("bad_table", path,
                      std::string("reports a feature that needs ") + name + ", and has no such function");
    }
}

void check_options(std::span<const pgfx_option_info> known, std::span<const pgfx_field> given) {
    for (const pgfx_field& option : given) {
        const std::string_view name = option.name;
        if (std::ranges::find(known, name, &pgfx_option_info::name) == known.end()) {
            std::vector<std::string> names(known.size());
            std::ranges::transform(known, names.begin(), &pgfx_option_info::name);
            throw Error("unknown_option",
                        "it has no option \"" + std::string(name) + "\"; its options are: " + join(names));
        }
    }
}

void check_name(std::string_view own_name, std::string_view name_or_path, const std::string& path) {
    if (!is_path(name_or_path) && own_name != name_or_path) {
        refuse_plugin("bad_table", path,
                      "calls itself \"" + std::string(own_name) + "\", which is not the name in its file name");
    }
}

pgfx_backend accept_device_table(const pgfx_backend& table, const std::string& path) {
    const pgfx_backend accepted = widen(&table, path);
    check_texts(accepted, path);
    check_functions(accepted, path);
    return accepted;
}

Plugin negotiate(pgfx_backend_entry_function entry, const pgfx_host& host, const std::string& path) {
    const pgfx_backend table = ask_for_table(entry, host, path);
    require_function(table.list_adapters != nullptr, "list_adapters", path);
    require_function(table.open_device != nullptr, "open_device", path);
    check_functions(table, path);
    return {path, entry, table};
}

LayerPlugin negotiate(pgfx_layer_entry_function entry, const pgfx_host& host, const std::string& path) {
    const pgfx_layer table = ask_for_table(entry, host, path);
    require_function(table.open_device != nullptr, "open_device", path);
    return {path, entry, table};
}

} // namespace pgfx::loader
