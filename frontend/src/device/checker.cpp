#include "device/checker.hpp"

#include "core/arguments.hpp"
#include "core/formats.hpp"
#include "core/text.hpp"

namespace pgfx::frontend {
namespace {

// By the bit of pgfx_format_abilities.
constexpr const char* ability_phrases[ability_count] = {
    "in a texture",          "for sampling",      "with a linear filter",     "as an attachment",
    "with blending",         "with 4 samples",    "as a storage texture",     "for atomic operations",
    "as a vertex attribute", "in a texel buffer", "in a storage texel buffer"};

struct LimitRow {
    const char* name;
    uint64_t (*value)(const pgfx_limits& limits);
};

constexpr LimitRow limit_rows[] = {
#define PGFX_LIMIT_ROW(field, most) {#field, [](const pgfx_limits& limits) -> uint64_t { return limits.field; }},
    PGFX_LIMITS(PGFX_LIMIT_ROW)
#undef PGFX_LIMIT_ROW
};

std::string feature_names(pgfx_features features) {
    std::string names;
#define PGFX_NAME_FEATURE(upper, name)                                                                                 \
    if ((features & PGFX_FEATURE_##upper) != 0) {                                                                      \
        add_to_list(names, name);                                                                                      \
    }
    PGFX_FEATURES(PGFX_NAME_FEATURE)
#undef PGFX_NAME_FEATURE
    return names;
}

} // namespace

void Checker::require(pgfx_features features, std::string_view what) const {
    if (!has(features)) {
        refuse(ErrorId::missing_feature, "{} needs the feature {}, which this {} device lacks", what,
               feature_names(features & ~backend_.adapter().features), backend_.name());
    }
    if (needs_ != nullptr) {
        needs_->features |= features;
    }
}

void Checker::require_shaders(const char* what) const {
    require(has(PGFX_FEATURE_COMPUTE) && !has(PGFX_FEATURE_DRAW) ? PGFX_FEATURE_COMPUTE : PGFX_FEATURE_DRAW, what);
}

void Checker::require_ability(pgfx_format format, pgfx_format_abilities abilities) const {
    require_known(format);
    if (const pgfx_format_abilities missing = abilities & ~backend_.abilities(format); missing != 0) {
        refuse(ErrorId::format_unsupported, "this {} device can't use the format {} {}", backend_.name(),
               format_name(format), ability_phrases[std::countr_zero(missing)]);
    }
    for (; needs_ != nullptr && abilities != 0; abilities &= abilities - 1) {
        needs_->formats_for(abilities) |= format_bit(format);
    }
}

void Checker::require_limit(uint64_t value, Limit limit, const char* what) const {
    const auto index = static_cast<size_t>(limit);
    require_at_most(value, limit_rows[index].value(backend_.limits()), what, limit_rows[index].name);
    if (needs_ != nullptr) {
        needs_->limits[index] = std::max(needs_->limits[index], static_cast<uint32_t>(value));
    }
}

void Checker::require_all(const Needs& needs) const {
    require(needs.features, "it");
    for (size_t index = 0; index < needs.limits.size(); ++index) {
        require_limit(needs.limits[index], static_cast<Limit>(index), "what it needs");
    }
    for (size_t bit = 0; bit < ability_count; ++bit) {
        for (FormatSet rest = needs.formats[bit]; rest != 0; rest &= rest - 1) {
            require_ability(first_format(rest), pgfx_format_abilities{1} << bit);
        }
    }
}

} // namespace pgfx::frontend
