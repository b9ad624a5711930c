// The last frame's command list, so that the next need be written only where it differs. Compressing would find the
// same repeats, but comparing is some twenty times as fast.
#pragma once

#include <polygfx/wire/capture_file.hpp>
#include <polygfx/wire/writer.hpp>

#include <functional>

namespace pgfx::capture {

class KeptList final : public wire::Placer {
public:
    // Calls `emit` with the patches that turn what is kept into `list`. A very small or large part is left out.
    void update(const pgfx_command_list& list, const std::function<void(const wire::Patch&)>& emit);

    // For the list last given.
    uint64_t place(wire::Bytes bulk) override;

private:
    std::array<std::vector<std::byte>, wire::place_count> kept_;
    std::array<wire::Bytes, wire::place_count> given_;
};

} // namespace pgfx::capture
