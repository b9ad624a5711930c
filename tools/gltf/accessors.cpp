#include "gltf/accessors.hpp"

#include "support/failure.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace pgfx::tools::gltf {
namespace {

// An accessor with no view costs the file nothing, so its count alone must not be able to exhaust memory.
constexpr uint32_t most_elements_without_view = 1U << 24;

template <typename Stored>
double load(const uint8_t* bytes) {
    Stored value = 0;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

struct ComponentType {
    uint32_t code;
    uint32_t bytes;
    bool is_index;
    double one; // What a normalised value is divided by.
    double (*load)(const uint8_t*);
};

constexpr std::array<ComponentType, 6> component_types = {{
    {5120, 1, false, 127, load<int8_t>},
    {5121, 1, true, 255, load<uint8_t>},
    {5122, 2, false, 32767, load<int16_t>},
    {5123, 2, true, 65535, load<uint16_t>},
    {5125, 4, true, 4294967295, load<uint32_t>},
    {5126, 4, false, 1, load<float>},
}};

std::string type_name(uint32_t components) {
    return components == 1 ? "SCALAR" : components == 16 ? "MAT4" : fmt::format("VEC{}", components);
}

const ComponentType& component_type_of(const JsonNode& owner, bool for_indices) {
    const JsonNode code = owner["componentType"];
    const auto* type = std::ranges::find(component_types, code.integer(), &ComponentType::code);
    if (type == component_types.end() || (for_indices && !type->is_index)) {
        fail("{} is {}, which is not a type for {}", code.path(), code.integer(),
             for_indices ? "indices" : "components");
    }
    return *type;
}

// A run of elements in a buffer view, known to lie within it.
struct Elements {
    const ComponentType& type;
    const uint8_t* first;
    size_t stride;

    double at(size_t element, size_t component) const {
        return type.load(first + element * stride + component * type.bytes);
    }
};

// `owner` has a bufferView and a byteOffset: an accessor, or its sparse indices or values.
Elements locate(Document& document, const JsonNode& owner, const ComponentType& type, uint32_t components,
                uint64_t count) {
    const JsonNode view = owner["bufferView"].element_of(document["bufferViews"]);
    const ByteSpan bytes = document.view_bytes(view);
    const uint32_t element_bytes = type.bytes * components;
    const uint32_t declared_stride = view["byteStride"].integer_or(0);
    const uint64_t stride = declared_stride != 0 ? declared_stride : element_bytes;
    if (stride < element_bytes) {
        fail("{} has elements of {} bytes, but {} has a stride of {}", owner.path(), element_bytes, view.path(),
             stride);
    }
    const uint64_t offset = owner["byteOffset"].integer_or(0);
    const uint64_t end = count == 0 ? offset : offset + (count - 1) * stride + element_bytes;
    if (end > bytes.size()) {
        fail("{} ends at byte {} of {}, which has {}", owner.path(), end, view.path(), bytes.size());
    }
    return {type, bytes.data() + offset, stride};
}

uint32_t component_count(const JsonNode& reference, const JsonNode& accessor, uint32_t least, uint32_t most) {
    const std::string_view name = accessor["type"].text();
    for (uint32_t count = least; count <= most; ++count) {
        if (name == type_name(count)) {
            return count;
        }
    }
    fail("{} must be a {}, but {} is {}", reference.path(), type_name(most), accessor.path(), excerpt(name));
}

// Calls store(element, values, source) for each substitution of a sparse accessor.
template <typename Store>
void apply_sparse(Document& document, const JsonNode& accessor, const ComponentType& type, uint32_t components,
                  const Store& store) {
    const JsonNode sparse = accessor["sparse"];
    const uint32_t element_count = accessor["count"].integer();
    const uint32_t count = sparse["count"].integer();
    const Elements indices = locate(document, sparse["indices"], component_type_of(sparse["indices"], true), 1, count);
    const Elements values = locate(document, sparse["values"], type, components, count);
    for (uint32_t source = 0; source < count; ++source) {
        const auto element = static_cast<uint32_t>(indices.at(source, 0));
        if (element >= element_count) {
            fail("{} replaces element {} of only {}", sparse.path(), element, element_count);
        }
        store(element, values, source);
    }
}

template <typename Value>
std::vector<Value> read_accessor(Document& document, const JsonNode& reference, uint32_t width, uint32_t least_width,
                                 Value padding) {
    const JsonNode accessor = reference.element_of(document["accessors"]);
    const ComponentType& type = component_type_of(accessor, std::is_integral_v<Value>);
    const uint32_t components = component_count(reference, accessor, least_width, width);
    const size_t count = accessor["count"].integer();
    const bool normalized = std::is_floating_point_v<Value> && accessor["normalized"].boolean_or(false) && type.one > 1;

    std::optional<Elements> dense;
    if (accessor["bufferView"]) {
        dense.emplace(locate(document, accessor, type, components, count));
    } else if (count > most_elements_without_view) {
        fail("{} has {} elements and no data, and the most is {}", accessor.path(), count, most_elements_without_view);
    }

    document.allowances().geometry.take(sizeof(Value) * count * width);
    std::vector<Value> result(count * width, padding);
    const auto store = [&](size_t element, const std::optional<Elements>& values, size_t source) {
        for (uint32_t component = 0; component < components; ++component) {
            const double value = values ? values->at(source, component) : 0;
            if (!std::isfinite(value)) {
                fail("{} holds {} in element {}", accessor.path(), value, element);
            }
            result[element * width + component] =
                static_cast<Value>(normalized ? std::max(value / type.one, -1.0) : value);
        }
    };
    for (size_t element = 0; element < count; ++element) {
        store(element, dense, element);
    }
    if (accessor["sparse"]) {
        apply_sparse(document, accessor, type, components, store);
    }
    return result;
}

} // namespace

std::vector<float> read_floats(Document& document, const JsonNode& reference, uint32_t components,
                               uint32_t least_components, float padding) {
    return read_accessor<float>(document, reference, components, least_components, padding);
}

std::vector<uint32_t> read_indices(Document& document, const JsonNode& reference) {
    return read_accessor<uint32_t>(document, reference, 1, 1, 0);
}

} // namespace pgfx::tools::gltf
