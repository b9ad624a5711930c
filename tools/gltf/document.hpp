#pragma once

#include "gltf/reader.hpp"
#include "support/json.hpp"

#include <map>
#include <set>

namespace pgfx::tools::gltf {

// An open glTF file: its JSON, and its buffers, which are read when first needed.
class Document {
public:
    // Refuses what is not glTF 2, and a required extension that the reader lacks.
    Document(std::string path, GltfOptions options);

    JsonNode operator[](std::string_view key) const { return root_[key]; }

    // The bytes of an element of bufferViews, decompressed. They live as long as the document.
    ByteSpan view_bytes(const JsonNode& view);

    const GltfLimits& limits() const { return options_.limits; }
    Allowances& allowances() { return allowances_; }

    // What the uri of a buffer or an image holds.
    ByteVector load(const JsonNode& owner) const;

    // Such as `images[2] ("wood.png")`.
    static std::string describe(const JsonNode& owner);

    void warn_once(const std::string& text);

private:
    struct Chunks {
        std::string_view json;
        std::optional<ByteSpan> binary;
    };

    static Chunks split(ByteSpan file);
    void check_version() const;
    void check_extensions();
    ByteSpan buffer_bytes(uint32_t index);
    ByteSpan stored_bytes(const JsonNode& view);

    std::string path_;
    GltfOptions options_;
    Allowances allowances_;
    ByteVector file_;
    Chunks chunks_;
    JsonNode root_;
    std::map<uint32_t, ByteVector> buffers_;
    std::map<std::string, ByteVector> decoded_views_;
    std::set<std::string> warnings_;
};

// A vector, quaternion or matrix of doubles from an array of its components, or `value` if that is absent.
template <typename Value>
Value read_components(const JsonNode& array, Value value) {
    array.read_numbers({reinterpret_cast<double*>(&value), sizeof value / sizeof(double)});
    return value;
}

} // namespace pgfx::tools::gltf
