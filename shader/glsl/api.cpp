#include "compile.hpp"
#include "link.hpp"

#include <polygfx/sdk/headroom.hpp>

#include <algorithm>
#include <cstring>

namespace pgfx::glsl {
namespace {

class UnknownField : public Error {
public:
    UnknownField() : Error("error: the descriptor sets a field that this version of polygfx-glsl does not know") {}
};

pgfx_glsl_desc widen(const pgfx_glsl_desc* given, size_t size) {
    if (given == nullptr) {
        throw Error("error: the descriptor is null");
    }
    pgfx_glsl_desc desc{};
    const size_t known = std::min(size, sizeof desc);
    std::memcpy(&desc, given, known);
    const auto* bytes = reinterpret_cast<const char*>(given);
    if (desc.reserved != 0 || std::any_of(bytes + known, bytes + size, [](char byte) { return byte != 0; })) {
        throw UnknownField();
    }
    return desc;
}

struct OwnedOutput : pgfx_glsl_output {
    Output storage;

    void make(const pgfx_glsl_desc& desc) {
        storage = Compilation(desc, Dialect::vulkan).generate();
        code = storage.code.data();
        size = storage.code.size() * sizeof(uint32_t);
        stage = storage.stage;
    }
};

struct OwnedProgram : pgfx_glsl_program {
    Program storage;
    std::vector<pgfx_glsl_uniform> list;

    void make(const pgfx_glsl_desc& vertex, const pgfx_glsl_desc& fragment) {
        storage = link_program(vertex, fragment);
        for (const Uniform& uniform : storage.uniforms) {
            list.push_back(uniform.info);
            list.back().name = uniform.name.c_str();
            list.back().initial = uniform.initial.empty() ? nullptr : uniform.initial.data();
        }
        for (size_t stage = 0; stage < storage.code.size(); ++stage) {
            code[stage] = storage.code[stage].data();
            size[stage] = storage.code[stage].size() * sizeof(uint32_t);
        }
        uniforms = list.data();
        uniform_count = list.size();
    }
};

// Gives the caller an Owned, with a failure's cause as its messages.
template <class Owned, class Public, class Make>
pgfx_result deliver(const Public** output, const Make& make) try {
    if (output == nullptr) {
        return PGFX_ERROR_INVALID_ARGUMENT;
    }
    *output = nullptr;
    // glslang keeps state for the whole process, which a failed allocation would leave half made.
    if (!sdk::has_headroom(size_t{32} << 20)) {
        return PGFX_ERROR_OUT_OF_MEMORY;
    }
    auto owned = std::make_unique<Owned>();
    pgfx_result result = PGFX_OK;
    try {
        make(*owned);
    } catch (const std::runtime_error& error) {
        owned->storage.warnings = error.what();
        result =
            dynamic_cast<const UnknownField*>(&error) != nullptr ? PGFX_ERROR_UNSUPPORTED : PGFX_ERROR_INVALID_ARGUMENT;
    }
    owned->messages = owned->storage.warnings.c_str();
    *output = owned.release();
    return result;
} catch (const std::exception&) { // bad_alloc, or a container's length_error.
    return PGFX_ERROR_OUT_OF_MEMORY;
}

} // namespace
} // namespace pgfx::glsl

using namespace pgfx::glsl;

pgfx_result pgfx_glsl_compile_sized(const pgfx_glsl_desc* desc, size_t desc_size, const pgfx_glsl_output** output) {
    return deliver<OwnedOutput>(output, [&](OwnedOutput& owned) { owned.make(widen(desc, desc_size)); });
}

void pgfx_glsl_free(const pgfx_glsl_output* output) {
    delete static_cast<const OwnedOutput*>(output);
}

pgfx_result pgfx_glsl_link_sized(const pgfx_glsl_desc* vertex, const pgfx_glsl_desc* fragment, size_t desc_size,
                                 const pgfx_glsl_program** program) {
    return deliver<OwnedProgram>(
        program, [&](OwnedProgram& owned) { owned.make(widen(vertex, desc_size), widen(fragment, desc_size)); });
}

void pgfx_glsl_free_program(const pgfx_glsl_program* program) {
    delete static_cast<const OwnedProgram*>(program);
}

uint32_t pgfx_glsl_abi_version() {
    return PGFX_ABI_VERSION;
}
