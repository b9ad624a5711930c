#pragma once

#include "support/files.hpp"

namespace pgfx::tools::gltf {

// The bytes of a data URI, or of a file relative to the model at `model_path`. Nothing is ever fetched.
ByteVector read_uri(std::string_view uri, const std::string& model_path, bool allow_outside_files);

} // namespace pgfx::tools::gltf
