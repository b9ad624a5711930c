#include "core/arguments.hpp"

#include <algorithm>
#include <cmath>

namespace pgfx::frontend {

bool all_zero(const void* bytes, size_t size) {
    const auto* first = static_cast<const char*>(bytes);
    return std::all_of(first, first + size, [](char byte) { return byte == 0; });
}

std::string_view read_label(const char* label) {
    const size_t length = label != nullptr ? strnlen(label, most_label_bytes + 1) : 0;
    if (length > most_label_bytes) {
        refuse(ErrorId::limit_exceeded, "the label is longer than the limit of {} bytes", most_label_bytes);
    }
    return {label, length};
}

void require_room_for_debug_group(uint32_t open) {
    require_at_most(open + 1, most_open_debug_groups, "the number of open debug groups", "on their nesting");
}

void require_float_range(float value, float least, float most, const char* name) {
    if (!(value >= least && value <= most)) {
        refuse(ErrorId::bad_value, "{} is {}, and must be from {} to {}", name, value, least, most);
    }
}

void require_finite(float value, const char* name) {
    if (!std::isfinite(value)) {
        refuse(ErrorId::bad_value, "{} is {}, and must be finite", name, value);
    }
}

void require_known_flags(uint64_t flags, uint64_t known, const char* name) {
    if ((flags & ~known) != 0) {
        refuse(ErrorId::unknown_value, "`{}` has the bits {:#x}, which this version doesn't know", name,
               flags & ~known);
    }
}

void resolve_samples(uint32_t& samples) {
    resolve_default(samples, 1);
    if (samples != 1 && samples != 4) {
        refuse(ErrorId::bad_value, "`samples` is {}, and must be 1 or 4", samples);
    }
}

void read_sized(void* ours, size_t our_size, const void* theirs, size_t their_size) {
    require_pointer(theirs, "desc");
    if (their_size > our_size && !all_zero(static_cast<const char*>(theirs) + our_size, their_size - our_size)) {
        refuse(ErrorId::unknown_field, "the descriptor has {} bytes, and sets a field beyond this version's {}",
               their_size, our_size);
    }
    std::memset(ours, 0, our_size);
    std::memcpy(ours, theirs, std::min(our_size, their_size));
}

void write_sized(void* theirs, size_t their_size, const void* ours, size_t our_size, const char* name) {
    require_pointer(theirs, name);
    std::memset(theirs, 0, their_size);
    std::memcpy(theirs, ours, std::min(our_size, their_size));
}

} // namespace pgfx::frontend
