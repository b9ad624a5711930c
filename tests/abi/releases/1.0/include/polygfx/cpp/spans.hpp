// Parameter types that borrow the caller's memory for the length of a call. Part of <polygfx/polygfx.hpp>.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <type_traits>

namespace pgfx {

// A value that means the same once its bytes are copied elsewhere.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

// An array, vector, span or string of plain values.
template <class Range>
concept PlainRange = requires(Range& range) {
    std::span{range};
    requires Plain<typename decltype(std::span{range})::value_type>;
};

// Elements from a braced list, an array, a vector or a span.
template <class T>
class List : public std::span<const T> {
public:
    List() = default;
    List(std::initializer_list<T> elements) : std::span<const T>(elements.begin(), elements.size()) {}

    template <class Range>
        requires std::is_convertible_v<const Range&, std::span<const T>>
    List(const Range& elements) : std::span<const T>(elements) {}
};

// Bytes to be read: an array, vector or span of plain values, or a pointer and a size. See bytes_of for one value.
class Bytes : public std::span<const std::byte> {
public:
    Bytes() = default;
    Bytes(const void* data, std::size_t size) : span(static_cast<const std::byte*>(data), size) {}

    template <PlainRange Range>
    Bytes(const Range& values) : span(std::as_bytes(std::span{values})) {}
};

// Bytes to be filled in; otherwise as Bytes.
class WritableBytes : public std::span<std::byte> {
public:
    WritableBytes(void* data, std::size_t size) : span(static_cast<std::byte*>(data), size) {}

    template <PlainRange Range>
        requires requires(Range& range) { std::as_writable_bytes(std::span{range}); }
    WritableBytes(Range&& values) : span(std::as_writable_bytes(std::span{values})) {}
};

// The bytes of one value, such as a struct of uniforms.
template <Plain T>
    requires(!PlainRange<T>)
Bytes bytes_of(const T& value) {
    return {&value, sizeof value};
}

// The bytes of a range's elements, never those of the span that names them.
template <PlainRange Range>
Bytes bytes_of(const Range& values) {
    return values;
}

} // namespace pgfx
