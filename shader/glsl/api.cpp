#include "compile.hpp"

#include <algorithm>
#include <cstring>

namespace pgfx::glsl {
namespace {

struct OwnedOutput : pgfx_glsl_output {
    Output storage;
};

pgfx_result compile_into(const pgfx_glsl_desc* given, size_t size, Output& output) {
    if (given == nullptr) {
        output.warnings = "error: the descriptor is null";
        return PGFX_ERROR_INVALID_ARGUMENT;
    }
    pgfx_glsl_desc desc{};
    const size_t known = std::min(size, sizeof desc);
    std::memcpy(&desc, given, known);
    const auto* bytes = reinterpret_cast<const char*>(given);
    if (desc.reserved != 0 || std::any_of(bytes + known, bytes + size, [](char byte) { return byte != 0; })) {
        output.warnings = "error: the descriptor sets a field that this version of polygfx-glsl does not know";
        return PGFX_ERROR_UNSUPPORTED;
    }
    try {
        output = run_compiler(desc);
        return PGFX_OK;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        output.warnings = error.what();
        return PGFX_ERROR_INVALID_ARGUMENT;
    }
}

} // namespace
} // namespace pgfx::glsl

pgfx_result pgfx_glsl_compile_sized(const pgfx_glsl_desc* desc, size_t desc_size, const pgfx_glsl_output** output) {
    if (output == nullptr) {
        return PGFX_ERROR_INVALID_ARGUMENT;
    }
    *output = nullptr;
    try {
        auto owned = std::make_unique<pgfx::glsl::OwnedOutput>();
        const pgfx_result result = pgfx::glsl::compile_into(desc, desc_size, owned->storage);
        owned->code = result == PGFX_OK ? owned->storage.code.data() : nullptr;
        owned->size = owned->storage.code.size() * sizeof(uint32_t);
        owned->stage = owned->storage.stage;
        owned->messages = owned->storage.warnings.c_str();
        *output = owned.release();
        return result;
    } catch (const std::bad_alloc&) {
        return PGFX_ERROR_OUT_OF_MEMORY;
    }
}

void pgfx_glsl_free(const pgfx_glsl_output* output) {
    delete static_cast<const pgfx::glsl::OwnedOutput*>(output);
}
