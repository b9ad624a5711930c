#pragma once

#include "context.hpp"
#include "glsl/translate.hpp"
#include "messages.hpp"

#include <polygfx/sdk/driver_thread.hpp>

namespace pgfx::opengl {

// Links programs in a context and on a thread of its own, so that frames go on meanwhile. Any thread may call it.
class Linker {
public:
    // The context must share its objects with the device's.
    Linker(const ContextDesc& desc, Messages* messages);
    ~Linker();

    // Hands a linked program to `take`, which runs in that context. The device's can use it once this returns.
    void link(std::span<const glsl::Source> sources, const std::function<void(const Functions&, GLuint)>& take);

private:
    Context context_;
    sdk::DriverThread thread_{"polygfx-gl-link"};
};

} // namespace pgfx::opengl
