#include "support/json.hpp"

#include "support/failure.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace pgfx::tools {
namespace {

constexpr size_t deepest_nesting = 256;
constexpr size_t most_values = size_t{1} << 25;

// Once parsed, a value costs up to a hundred times its text, so they are counted first.
void check_shape(std::string_view text) {
    size_t depth = 0;
    size_t values = 0;
    bool in_string = false;
    for (size_t at = 0; at < text.size(); ++at) {
        const char character = text[at];
        if (in_string) {
            in_string = character != '"';
            at += character == '\\' ? 1 : 0;
            continue;
        }
        const bool opens = character == '[' || character == '{';
        in_string = character == '"';
        depth += opens ? 1 : 0;
        depth -= depth != 0 && (character == ']' || character == '}') ? 1 : 0;
        values += opens || character == ',' ? 1 : 0;
        if (depth > deepest_nesting) {
            fail("has JSON nested deeper than the limit of {} levels", deepest_nesting);
        }
    }
    if (values > most_values) {
        fail("has {} JSON values, and the limit is {}", values, most_values);
    }
}

} // namespace

JsonNode::JsonNode(std::shared_ptr<const nlohmann::json> value, std::string path)
    : value_(value && !value->is_null() ? std::move(value) : nullptr), path_(std::move(path)) {}

JsonNode JsonNode::parse(std::string_view text) {
    check_shape(text);
    try {
        return {std::make_shared<const nlohmann::json>(nlohmann::json::parse(text)), ""};
    } catch (const nlohmann::json::exception& error) {
        // The library's message begins with its own id, and may end with the whole of a long string.
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find("] ") + 2);
        fail("is not valid JSON ({})", cause.substr(0, std::min<size_t>(cause.find("; last read"), 200)));
    }
}

void JsonNode::refuse(std::string_view expected) const {
    const std::string subject = path_.empty() ? "the top level" : path_;
    if (!value_) {
        fail("{} is missing", subject);
    }
    if (value_->is_structured()) {
        fail("{} must be {}, not an {}", subject, expected, value_->type_name());
    }
    fail("{} must be {}, not {}", subject, expected, value_->is_string() ? excerpt(text()) : value_->dump());
}

JsonNode JsonNode::operator[](std::string_view key) const {
    std::string path = path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key);
    if (!value_) {
        return {nullptr, std::move(path)};
    }
    if (!value_->is_object()) {
        refuse("an object");
    }
    const auto member = value_->find(key);
    return {{value_, member == value_->end() ? nullptr : &*member}, std::move(path)};
}

size_t JsonNode::size() const {
    if (value_ && !value_->is_array()) {
        refuse("an array");
    }
    return value_ ? value_->size() : 0;
}

JsonNode JsonNode::at(size_t index) const {
    return {{value_, index < size() ? &(*value_)[index] : nullptr}, fmt::format("{}[{}]", path_, index)};
}

std::vector<JsonNode> JsonNode::items() const {
    std::vector<JsonNode> result;
    result.reserve(size());
    for (size_t index = 0; index < size(); ++index) {
        result.push_back(at(index));
    }
    return result;
}

std::string_view JsonNode::text() const {
    if (!value_ || !value_->is_string()) {
        refuse("a string");
    }
    return value_->get_ref<const std::string&>();
}

double JsonNode::number() const {
    if (!value_ || !value_->is_number()) {
        refuse("a number");
    }
    return value_->get<double>();
}

uint32_t JsonNode::integer() const {
    const double value = value_ && value_->is_number() ? value_->get<double>() : -1;
    if (value < 0 || value > UINT32_MAX || value != std::floor(value)) {
        refuse("a whole number from 0 to 4294967295");
    }
    return static_cast<uint32_t>(value);
}

bool JsonNode::boolean_or(bool fallback) const {
    if (value_ && !value_->is_boolean()) {
        refuse("true or false");
    }
    return value_ ? value_->get<bool>() : fallback;
}

size_t JsonNode::choice(std::span<const std::string_view> names) const {
    std::string expected;
    for (size_t index = 0; index < names.size(); ++index) {
        if (text() == names[index]) {
            return index;
        }
        expected += fmt::format("{}{}", index == 0 ? "" : index + 1 < names.size() ? ", " : " or ", names[index]);
    }
    refuse(expected);
}

void JsonNode::read_numbers(std::span<double> values) const {
    if (value_ && size() != values.size()) {
        fail("{} must have {} numbers, not {}", path_, values.size(), size());
    }
    for (size_t index = 0; index < size(); ++index) {
        values[index] = at(index).number();
    }
}

uint32_t JsonNode::index_in(const JsonNode& array) const {
    const uint32_t index = integer();
    if (index >= array.size()) {
        fail("{} refers to {}[{}], but there are only {}", path_, array.path_, index, array.size());
    }
    return index;
}

Json::Json(double value) : text_(std::isfinite(value) ? fmt::format("{:.7g}", value) : "null") {}

Json::Json(std::string_view value)
    : text_(nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

Json::Json(const std::vector<Json>& items) {
    std::vector<std::string> lines;
    lines.reserve(items.size());
    for (const Json& item : items) {
        lines.push_back(item.text_);
    }
    enclose('[', lines, ']');
    if (text_.find_first_of("\"[", 1) == std::string::npos) {
        text_ = line();
    }
}

Json Json::exact(double value) {
    Json result;
    result.text_ = std::isfinite(value) ? fmt::format("{}", value + 0.0) : "null";
    return result;
}

Json Json::object(const Members& members) {
    std::vector<std::string> lines;
    for (const auto& [name, value] : members) {
        lines.push_back(Json(name).text_ + ": " + value.text_);
    }
    Json result;
    result.enclose('{', lines, '}');
    return result;
}

void Json::enclose(char open, const std::vector<std::string>& lines, char close) {
    text_ = open;
    for (const std::string& line : lines) {
        text_ += &line == lines.data() ? "\n  " : ",\n  ";
        for (const char character : line) {
            text_ += character;
            text_ += character == '\n' ? "  " : "";
        }
    }
    text_ += lines.empty() ? "" : "\n";
    text_ += close;
}

std::string Json::line() const {
    // A line break within a string is escaped, so each one here begins some indentation.
    std::string result;
    for (size_t at = 0; at < text_.size(); ++at) {
        if (text_[at] == '\n') {
            result += result.back() == ',' ? " " : "";
            at = text_.find_first_not_of(' ', at + 1);
        }
        result += text_[at];
    }
    return result;
}

void Json::print() const {
    fmt::print("{}\n", text_);
}

} // namespace pgfx::tools
