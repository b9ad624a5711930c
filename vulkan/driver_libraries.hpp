// The drivers' shared objects, which the Vulkan loader unloads with the last instance.
#pragma once

namespace pgfx::vulkan {

// Keeps those that are loaded now for the life of the process. A driver that has had a device leaves memory behind each
// time that it is unloaded: lavapipe, a heap of 10 MiB for generated code.
void keep_drivers_loaded() noexcept;

} // namespace pgfx::vulkan
