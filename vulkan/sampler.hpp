#pragma once

#include "device.hpp"

#include <polygfx/resources.h>

#include <array>
#include <cstddef>
#include <map>
#include <memory>

namespace pgfx::vulkan {

using SharedSampler = std::shared_ptr<const OwnedSampler>;

OwnedSampler make_sampler(const Device& device, const pgfx_sampler_desc& desc);

// A driver may allow as few as 4000 samplers, and a program may make one for each texture. So equal ones are shared.
class Samplers {
public:
    explicit Samplers(const Device& device) : device_(device) {}

    // Throws out of memory at the driver's limit.
    SharedSampler find_or_make(const pgfx_sampler_desc& desc);

private:
    using State = std::array<std::byte, offsetof(pgfx_sampler_desc, label)>;

    const Device& device_;
    std::map<State, std::weak_ptr<const OwnedSampler>> known_;
};

} // namespace pgfx::vulkan
