#include "configuration.hpp"

#include <polygfx/sdk/adapter.hpp>
#include <polygfx/sdk/options.hpp>

#include <limits>
#include <vector>

namespace pgfx::mock {
namespace {

struct Feature {
    std::string_view name;
    pgfx_features bit;
};

constexpr Feature features[] = {
#define PGFX_FEATURE_ROW(upper, name) {name, PGFX_FEATURE_##upper},
    PGFX_FEATURES(PGFX_FEATURE_ROW)
#undef PGFX_FEATURE_ROW
};

std::vector<std::string_view> split(std::string_view list) {
    std::vector<std::string_view> items;
    while (!list.empty()) {
        items.push_back(list.substr(0, list.find('+')));
        list.remove_prefix(std::min(items.back().size() + 1, list.size()));
    }
    return items;
}

pgfx_features choose_features(const sdk::Options& options) {
    pgfx_features chosen = PGFX_FEATURE_ALL & ~PGFX_FEATURE_SURFACES;
    for (const std::string_view name : split(options.text("without").value_or(""))) {
        const auto* feature = std::ranges::find(features, name, &Feature::name);
        if (feature == std::end(features)) {
            sdk::Options::refuse("without", name, "the name of a feature, such as tessellation");
        }
        chosen &= ~feature->bit;
    }
    return chosen;
}

pgfx_limits choose_limits(const sdk::Options& options) {
    pgfx_limits limits{};
#define PGFX_CHOOSE_LIMIT(field, maximum)                                                                              \
    limits.field = options.integer(#field, 0, std::numeric_limits<decltype(limits.field)>::max()).value_or(maximum);
    PGFX_LIMITS(PGFX_CHOOSE_LIMIT)
#undef PGFX_CHOOSE_LIMIT
    return limits;
}

// Those of a generous desktop GPU.
pgfx_format_abilities abilities_of(pgfx_format format, pgfx_features device_features) {
    const pgfx_format_info& info = *pgfx_describe_format(format);
    const pgfx_format_abilities sampled = PGFX_CAN_COPY | PGFX_CAN_SAMPLE;
    const pgfx_format_abilities attached = sampled | PGFX_CAN_ATTACH | PGFX_CAN_MULTISAMPLE;
    if (info.layout == PGFX_LAYOUT_COMPRESSED) {
        return (device_features & PGFX_FEATURE_BC_TEXTURES) != 0 ? sampled | PGFX_CAN_FILTER : 0;
    }
    if (info.layout == PGFX_LAYOUT_DEPTH || info.layout == PGFX_LAYOUT_DEPTH_STENCIL) {
        return attached | PGFX_CAN_FILTER;
    }
    if (info.layout == PGFX_LAYOUT_PLAIN && info.channels == 3) {
        return PGFX_CAN_VERTEX;
    }
    const bool is_integer = info.numeric == PGFX_NUMERIC_UINT || info.numeric == PGFX_NUMERIC_SINT;
    pgfx_format_abilities abilities = is_integer ? attached : attached | PGFX_CAN_FILTER | PGFX_CAN_BLEND;
    if (info.numeric == PGFX_NUMERIC_SRGB) {
        return abilities;
    }
    abilities |= PGFX_CAN_VERTEX | PGFX_CAN_TEXEL_BUFFER;
    if ((device_features & PGFX_FEATURE_STORAGE_TEXTURES) != 0 && info.layout != PGFX_LAYOUT_BGRA) {
        const bool is_atomic = format == PGFX_FORMAT_R32_UINT || format == PGFX_FORMAT_R32_SINT;
        abilities |= PGFX_CAN_STORE | PGFX_CAN_STORAGE_TEXEL_BUFFER | (is_atomic ? PGFX_CAN_ATOMIC : 0);
    }
    return abilities;
}

size_t find_format(std::string_view name) {
    for (uint32_t format = 1; format < PGFX_FORMAT_COUNT; ++format) {
        if (name == pgfx_describe_format(static_cast<pgfx_format>(format))->name) {
            return format;
        }
    }
    sdk::Options::refuse("without_formats", name, "the name of a format, such as R8_SNORM");
}

} // namespace

Configuration configure(const pgfx_open_desc& desc) {
    const sdk::Options options(desc);
    if (const auto failure = options.choice("fail_open", {"unavailable", "out_of_memory", "device_lost"})) {
        constexpr pgfx_result results[] = {PGFX_ERROR_UNAVAILABLE, PGFX_ERROR_OUT_OF_MEMORY, PGFX_ERROR_DEVICE_LOST};
        throw sdk::Error(results[*failure], "mock_failure", "the mock was told not to open");
    }
    Configuration configuration{.adapter = {.features = choose_features(options),
                                            .limits = choose_limits(options),
                                            .kind = PGFX_ADAPTER_TEST,
                                            .timestamp_period = 1},
                                .formats = {},
                                .logging = options.flag("log").value_or(true)};
    sdk::copy_text(configuration.adapter.name, "Mock");
    sdk::copy_text(configuration.adapter.driver, "none");
    for (uint32_t format = 1; format < PGFX_FORMAT_COUNT; ++format) {
        configuration.formats[format] = abilities_of(static_cast<pgfx_format>(format), configuration.adapter.features);
    }
    for (const std::string_view name : split(options.text("without_formats").value_or(""))) {
        configuration.formats[find_format(name)] = 0;
    }
    return configuration;
}

} // namespace pgfx::mock
