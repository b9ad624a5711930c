#pragma once

#include <polygfx/polygfx.hpp>

#include <string>
#include <vector>

namespace pgfx::tools {

// Opens the backend that the user named, or the default one if `backend` is empty. `capture` is as in pgfx_device_desc.
Device open_device(const std::string& backend, pgfx_features required_features, const char* capture = nullptr);

std::vector<std::string> feature_names(pgfx_features features);

} // namespace pgfx::tools
