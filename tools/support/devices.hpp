#pragma once

#include <polygfx/polygfx.hpp>

#include <string>
#include <vector>

namespace pgfx::tools {

// Opens the backend that the user named, or the default one if `backend` is empty. It fills in the descriptor's
// backend, log and application.
Device open_device(const std::string& backend, pgfx_device_desc desc = {});

std::vector<std::string> feature_names(pgfx_features features);

} // namespace pgfx::tools
