#pragma once

#include <polygfx/commands.h>
#include <polygfx/sdk/regions.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace pgfx::software {

/// A command list of the backend's own, for what is asked between frames and has to wait its turn.
class Staging {
public:
    template <class Record>
    void add(pgfx_opcode opcode, Record record) {
        record.header = {opcode, sizeof record};
        const auto bytes = std::as_bytes(std::span(&record, 1));
        commands_.insert(commands_.end(), bytes.begin(), bytes.end());
    }

    pgfx_upload keep(std::span<const std::byte> bytes) {
        uploads_.resize(sdk::align_up(uploads_.size(), 16));
        const pgfx_upload upload{uploads_.size(), bytes.size()};
        uploads_.insert(uploads_.end(), bytes.begin(), bytes.end());
        return upload;
    }

    size_t size() const { return commands_.size() + uploads_.size(); }
    pgfx_command_list list() const { return {commands_.data(), commands_.size(), uploads_.data(), uploads_.size()}; }

    void clear() {
        commands_.clear();
        uploads_.clear();
    }

private:
    std::vector<std::byte> commands_;
    std::vector<std::byte> uploads_;
};

} // namespace pgfx::software
