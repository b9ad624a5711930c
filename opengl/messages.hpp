#pragma once

#include "functions.hpp"

#include <mutex>
#include <string>
#include <vector>

namespace pgfx::opengl {

// What KHR_debug has said of a device's contexts. Any thread may use it.
class Messages {
public:
    // Listens to the current context.
    void listen(const Functions& gl);
    std::vector<std::string> take();

private:
    std::mutex mutex_;
    std::vector<std::string> texts_;
};

} // namespace pgfx::opengl
