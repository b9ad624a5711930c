#include "frame/recording.hpp"

#include "core/errors.hpp"

namespace pgfx::frontend {

void Budget::require(uint64_t bytes) const {
    if (bytes > left()) {
        refuse(ErrorId::frame_full, "it needs {} bytes, and only {} are left of the {} that `frame_bytes` allows",
               bytes, left(), cap_);
    }
}

void Recording::copy_to(ByteBuffer& their_commands, ByteBuffer& their_uploads, uint32_t first_use) const {
    const size_t base = their_commands.size();
    their_commands.append(commands.data(), commands.size());
    for (const size_t offset : scopes) {
        their_commands.at<ScopedCommand>(base + offset).scope.first_use += first_use;
    }
    if (uploads.size() == 0) {
        return;
    }
    const uint64_t first_upload = add_upload(their_uploads, uploads.size()).offset;
    std::memcpy(their_uploads.data() + first_upload, uploads.data(), uploads.size());
    for (const size_t offset : names) {
        their_commands.at<pgfx_cmd_push_debug_group>(base + offset).name.offset += first_upload;
    }
}

} // namespace pgfx::frontend
