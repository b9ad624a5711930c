#include "support/case.hpp"

namespace conformance {

std::vector<Case>& all_cases() {
    static std::vector<Case> cases;
    return cases;
}

bool add_case(const char* name, pgfx_features features, void (*run)(Test&, size_t)) {
    all_cases().push_back({name, features, run, 0});
    return true;
}

std::vector<pgfx_format> formats_where(bool (*applies)(const pgfx_format_info& info)) {
    std::vector<pgfx_format> formats;
    for (uint32_t value = 1; value < PGFX_FORMAT_COUNT; ++value) {
        if (const auto format = static_cast<pgfx_format>(value); applies(info_of(format))) {
            formats.push_back(format);
        }
    }
    return formats;
}

std::string row_name(pgfx_format format) {
    return lower_case(info_of(format).name);
}

} // namespace conformance
