#pragma once

#include <polygfx/polygfx.hpp>

#include <string>
#include <vector>

namespace pgfx::tools {

// Opens the backend that the user named, or the default one if `backend` is empty.
Device open_device(const std::string& backend, pgfx_features required_features);

std::vector<std::string> feature_names(pgfx_features features);

} // namespace pgfx::tools
