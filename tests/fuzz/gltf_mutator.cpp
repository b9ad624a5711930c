// Changes a GLB file a JSON value, or a few bytes of its buffer, at a time, and leaves it a well-formed GLB file.
#include "chance.hpp"
#include "fuzz.hpp"

#include <nlohmann/json.hpp>

#include <cstring>

namespace pgfx::fuzz {
namespace {

using nlohmann::json;

constexpr size_t json_length_offset = 12;
constexpr size_t json_offset = 20;
constexpr size_t chunk_header_bytes = 8;

struct Place {
    json* parent;
    std::string key; // Empty in an array.
    json* value;
};

void list_places(json& parent, std::vector<Place>& places, uint32_t depth = 0) {
    for (auto item = parent.begin(); parent.is_structured() && item != parent.end() && depth < 16; ++item) {
        places.push_back({&parent, parent.is_object() ? item.key() : "", &*item});
        list_places(*item, places, depth + 1);
    }
}

json odd_value(Chance& chance) {
    static const json values = json::parse(R"([
        null, true, false, [], {}, "", -1, 0.5, 1e-320, 3e38, -1e39, 1e308, 4294967296, 18446744073709551615,
        5120, 5121, 5122, 5123, 5125, 5126, 9728, 9986, 33648, "SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4",
        "STEP", "INDICES", "OCTAHEDRAL", "QUATERNION", "BLEND", "point", "directional", "model.glb", "%2e/%",
        "data:;base64,AAAA"])");
    return chance.among(values);
}

// Another value with the same key, if one turns up soon.
const Place& find_namesake(const std::vector<Place>& places, const std::string& key, Chance& chance) {
    for (int attempt = 0; attempt < 200; ++attempt) {
        if (const Place& other = chance.among(places); other.key == key) {
            return other;
        }
    }
    return chance.among(places);
}

void mutate_json(json& root, Chance& chance) {
    std::vector<Place> places;
    list_places(root, places);
    if (places.empty()) {
        return;
    }
    const auto& [parent, key, value] = chance.among(places);
    const uint32_t roll = chance.below(10);
    if (roll < 5 && value->is_number_unsigned()) {
        *value = chance.number(value->get<uint32_t>());
    } else if (roll < 3 && value->is_object()) {
        const Place& donor = chance.among(places);
        (*value)[donor.key] = json(*donor.value);
    } else if (roll < 3 && value->is_array() && !value->empty()) {
        value->push_back(json(chance.among(*value)));
    } else if (roll < 7) {
        *value = json(*find_namesake(places, key, chance).value);
    } else if (roll < 9) {
        *value = odd_value(chance);
    } else if (parent->is_object()) {
        parent->erase(key);
    } else {
        parent->erase(chance.below(parent->size()));
    }
}

// In place, since views lie at fixed offsets.
void mutate_buffer(std::string& chunk, Chance& chance) {
    const size_t offset = chunk_header_bytes + chance.below(chunk.size() - chunk_header_bytes);
    const size_t length = std::min<size_t>(chunk.size() - offset, 1 + chance.below(16));
    LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(&chunk[offset]), length, length);
}

std::string word(size_t value) {
    const auto bits = static_cast<uint32_t>(value);
    return {reinterpret_cast<const char*>(&bits), sizeof bits};
}

// Empty if the file can't be taken apart.
std::string mutate(std::string_view file, Chance& chance) {
    uint32_t length = 0;
    if (file.size() < json_offset) {
        return {};
    }
    std::memcpy(&length, &file[json_length_offset], sizeof length);
    json root = json::parse(file.substr(json_offset, length), nullptr, false);
    if (!root.is_object()) {
        return {};
    }
    std::string binary(file.substr(std::min(json_offset + length, file.size())));
    do {
        if (binary.size() > chunk_header_bytes && chance.one_in(3)) {
            mutate_buffer(binary, chance);
        } else {
            mutate_json(root, chance);
        }
    } while (chance.one_in(4));
    const std::string text = root.dump();
    return "glTF" + word(2) + word(json_offset + text.size() + binary.size()) + word(text.size()) + "JSON" + text +
           binary;
}

} // namespace
} // namespace pgfx::fuzz

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
    using namespace pgfx::fuzz;
    Chance chance(seed);
    const std::string changed = chance.one_in(20) ? "" : mutate(as_text(data, size), chance);
    return changed.empty() ? LLVMFuzzerMutate(data, size, capacity)
                           : changed.copy(reinterpret_cast<char*>(data), capacity);
}
