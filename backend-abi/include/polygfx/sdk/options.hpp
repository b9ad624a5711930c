// The values of a backend's or a layer's options. A bad one throws an invalid argument with the reason "bad_option".
#pragma once

#include <polygfx/layer.h>
#include <polygfx/sdk/error.hpp>

#include <charconv>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pgfx::sdk {

// Each accessor gives nothing for an option that is absent. Texts live as long as the descriptor's.
//
//     const uint64_t threads = Options(desc).integer("threads", 1, 1024).value_or(cores);
class Options {
public:
    explicit Options(const pgfx_open_desc& desc) : fields_(desc.options, desc.option_count) {}
    explicit Options(const pgfx_layer_desc& desc) : fields_(desc.options, desc.option_count) {}

    [[nodiscard]] std::optional<std::string_view> text(std::string_view name) const {
        for (const pgfx_field& field : fields_) {
            if (field.name == name) {
                return field.value != nullptr ? field.value : "";
            }
        }
        return std::nullopt;
    }

    // A decimal number from `least` to `most`.
    [[nodiscard]] std::optional<uint64_t> integer(std::string_view name, uint64_t least, uint64_t most) const {
        const auto value = text(name);
        if (!value) {
            return std::nullopt;
        }
        uint64_t number = 0;
        const char* end = value->data() + value->size();
        const auto [stop, error] = std::from_chars(std::to_address(value->begin()), end, number);
        if (error != std::errc{} || stop != end || number < least || number > most) {
            refuse(name, *value, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
        }
        return number;
    }

    // The position of the value among `choices`.
    [[nodiscard]] std::optional<size_t> choice(std::string_view name,
                                               std::initializer_list<std::string_view> choices) const {
        const auto value = text(name);
        if (!value) {
            return std::nullopt;
        }
        std::string expected = "one of ";
        size_t position = 0;
        for (const std::string_view candidate : choices) {
            if (candidate == *value) {
                return position;
            }
            expected.append(position++ == 0 ? "" : ", ").append(candidate);
        }
        refuse(name, *value, expected);
    }

    [[nodiscard]] std::optional<bool> flag(std::string_view name) const {
        const auto position = choice(name, {"0", "1", "off", "on", "false", "true"});
        return position ? std::optional(*position % 2 == 1) : std::nullopt;
    }

    // For a backend's own checks. `expected` completes "it must be".
    [[noreturn]] static void refuse(std::string_view name, std::string_view value, std::string_view expected) {
        std::string message = "the option ";
        message.append(name).append(" is \"").append(value).append("\", but it must be ").append(expected);
        throw Error(PGFX_ERROR_INVALID_ARGUMENT, "bad_option", message);
    }

private:
    std::span<const pgfx_field> fields_;
};

} // namespace pgfx::sdk
