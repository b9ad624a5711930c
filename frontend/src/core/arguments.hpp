// Taking in a caller's structs, lists and enums by the ABI's rules for growth, and the checks that all calls share.
#pragma once

#include "core/errors.hpp"
#include "core/limits.hpp"

#include <polygfx/sdk/regions.hpp>

#include <cstring>
#include <vector>

namespace pgfx::frontend {

using sdk::align_up;

// Whether `size` units from `offset` end within `total`. It can't overflow.
constexpr bool fits(uint64_t offset, uint64_t size, uint64_t total) {
    return offset <= total && size <= total - offset;
}

bool all_zero(const void* bytes, size_t size);

template <class T>
bool is_zero(const T& value) {
    return all_zero(&value, sizeof value);
}

template <class Pointer>
void require_pointer(Pointer pointer, const char* name) {
    if (pointer == nullptr) {
        refuse(ErrorId::null_pointer, "`{}` is null", name);
    }
}

template <class T>
void require_reserved(const T& field, const char* owner) {
    if (!is_zero(field)) {
        refuse(ErrorId::unknown_field, "a reserved field of {} is not zero", owner);
    }
}

// For a field that means nothing in this `context`, such as "a sampler".
template <class T>
void require_unset(const T& field, const char* name, const char* context) {
    if (!is_zero(field)) {
        refuse(ErrorId::field_not_applicable, "`{}` is set, and doesn't apply to {}", name, context);
    }
}

inline void require_multiple(uint64_t value, uint64_t multiple, const char* name) {
    if (value % multiple != 0) {
        refuse(ErrorId::misaligned, "{} is {}, which is not a multiple of {}", name, value, multiple);
    }
}

inline void require_range(uint64_t value, uint64_t least, uint64_t most, const char* name) {
    if (value < least || value > most) {
        refuse(ErrorId::bad_value, "{} is {}, and must be from {} to {}", name, value, least, most);
    }
}

// For a bound that is the same on every device. `name` is its constant, or says what it is a limit on.
inline void require_at_most(uint64_t value, uint64_t most, const char* what, const char* name) {
    if (value > most) {
        refuse(ErrorId::limit_exceeded, "{} is {}, above the limit {} of {}", what, value, name, most);
    }
}

// A label or the name of a debug group, which may be null.
std::string_view read_label(const char* label);

// Refuses a further debug group where `open` are open already.
void require_room_for_debug_group(uint32_t open);

// NaN is in no range.
void require_float_range(float value, float least, float most, const char* name);
void require_finite(float value, const char* name);
void require_known_flags(uint64_t flags, uint64_t known, const char* name);

// Gives 1 for 0, and refuses all but 1 and 4.
void resolve_samples(uint32_t& samples);

template <class T>
void resolve_default(T& value, std::type_identity_t<T> fallback) {
    if (value == T{}) {
        value = fallback;
    }
}

template <class Enum>
void resolve_enum(Enum& value, Enum fallback, Enum last, const char* name) {
    if (value > last) {
        refuse(ErrorId::unknown_value, "`{}` is {}, and this version knows values up to {}", name, uint32_t{value},
               uint32_t{last});
    }
    resolve_default(value, fallback);
}

inline void resolve_bool(pgfx_bool& value) {
    value = value != 0 ? 1 : 0;
}

// Fields that the caller's version lacks read as zero. Those that ours lacks must be zero.
void read_sized(void* ours, size_t our_size, const void* theirs, size_t their_size);

// Writes exactly `their_size` bytes.
void write_sized(void* theirs, size_t their_size, const void* ours, size_t our_size, const char* name);

template <class T>
T read_desc(const T* desc, size_t size) {
    T result;
    read_sized(&result, sizeof result, desc, size);
    return result;
}

template <class T>
void write_output(T* output, size_t size, const T& value, const char* name) {
    write_sized(output, size, &value, sizeof value, name);
}

template <class T>
std::vector<T> read_list(const T* elements, uint32_t count, uint32_t stride, const char* name) {
    if (count == 0) {
        return {};
    }
    require_pointer(elements, name);
    if (count > most_list_elements) {
        refuse(ErrorId::limit_exceeded, "`{}` has {} elements, above the limit of {}", name, count, most_list_elements);
    }
    resolve_default(stride, sizeof(T));
    if (stride < sizeof(T)) {
        refuse(ErrorId::bad_stride, "the stride of `{}` is {}, and an element has {} bytes", name, stride, sizeof(T));
    }
    std::vector<T> result(count);
    for (size_t index = 0; index < count; ++index) {
        std::memcpy(&result[index], reinterpret_cast<const char*>(elements) + index * stride, sizeof(T));
    }
    return result;
}

// Runs `body`, and puts `subject()` before the message of any refusal.
template <class Subject, class Body>
void explained(const Subject& subject, const Body& body) {
    try {
        body();
    } catch (Refusal& refusal) {
        if (const std::string text = subject(); !text.empty()) {
            refusal.message = fmt::format("{}: {}", text, refusal.message);
        }
        throw;
    }
}

} // namespace pgfx::frontend
