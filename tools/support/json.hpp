// JSON in and out. nlohmann/json does the work, and json.cpp alone pays for compiling it.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pgfx::tools {

// A place in a JSON text, which may be absent. A value of the wrong type, or a missing one that has no fallback, is a
// failure that gives its path, such as "accessors[2].count".
class JsonNode {
public:
    static JsonNode parse(std::string_view text);

    explicit operator bool() const { return value_ != nullptr; }
    const std::string& path() const { return path_; }

    // Every member of an absent object is absent, and an absent array is empty.
    JsonNode operator[](std::string_view key) const;
    size_t size() const;
    JsonNode at(size_t index) const;
    std::vector<JsonNode> items() const;

    std::string_view text() const;
    std::string_view text_or(std::string_view fallback) const { return value_ ? text() : fallback; }
    double number() const;
    double number_or(double fallback) const { return value_ ? number() : fallback; }
    uint32_t integer() const;
    uint32_t integer_or(uint32_t fallback) const { return value_ ? integer() : fallback; }
    bool boolean_or(bool fallback) const;

    // The position of this string among `names`.
    size_t choice(std::span<const std::string_view> names) const;
    size_t choice_or_first(std::span<const std::string_view> names) const { return value_ ? choice(names) : 0; }

    // Reads an array of exactly that length, or leaves `values` alone if it is absent.
    void read_numbers(std::span<double> values) const;

    // This value as an index into `array`, and the element that it names.
    uint32_t index_in(const JsonNode& array) const;
    JsonNode element_of(const JsonNode& array) const { return array.at(index_in(array)); }

private:
    JsonNode(std::shared_ptr<const nlohmann::json> value, std::string path);
    [[noreturn]] void refuse(std::string_view expected) const;

    std::shared_ptr<const nlohmann::json> value_; // Shares the ownership of the whole text.
    std::string path_;
};

// A value to print. An object's members keep their order. The default is null, as is a number that is not finite.
class Json {
public:
    Json() = default;
    Json(bool value) : text_(value ? "true" : "false") {}
    template <std::integral Integer>
    Json(Integer value) : text_(std::to_string(value)) {}
    Json(double value);
    Json(std::string_view value);
    Json(const std::string& value) : Json(std::string_view(value)) {}
    Json(const char* value) : Json(std::string_view(value)) {}
    Json(const std::vector<Json>& items);

    using Members = std::vector<std::pair<std::string_view, Json>>;
    static Json object(const Members& members);

    // With every digit, where a plain double gets seven.
    static Json exact(double value);

    // To standard output, indented.
    void print() const;

    // On one line.
    std::string line() const;

private:
    void enclose(char open, const std::vector<std::string>& lines, char close);

    std::string text_ = "null";
};

} // namespace pgfx::tools
