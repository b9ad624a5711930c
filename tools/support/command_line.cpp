#include "support/command_line.hpp"

#include "support/failure.hpp"
#include "support/process.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <optional>

namespace pgfx::tools {
namespace {

// Decimal only and the whole text, where CLI11 would read "010" as 8.
template <typename Number>
std::optional<Number> parse_number(std::string_view text, Number least, Number most) {
    Number value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool good = error == std::errc() && end == text.data() + text.size() && value >= least && value <= most;
    return good ? std::optional(value) : std::nullopt;
}

std::optional<Size> parse_size(std::string_view text) {
    const size_t cross = text.find_first_of("xX");
    if (cross == std::string_view::npos) {
        return std::nullopt;
    }
    const auto width = parse_number(text.substr(0, cross), 1U, largest_image_side);
    const auto height = parse_number(text.substr(cross + 1), 1U, largest_image_side);
    return width && height ? std::optional(Size{*width, *height}) : std::nullopt;
}

// An option whose text `parse` turns into `value`, or into nothing if it is not as `expected` says.
template <typename Value, typename Parse>
CLI::Option* add_parsed(CLI::App& app, const std::string& names, Value& value, const std::string& expected,
                        const std::string& help, Parse parse) {
    const auto store = [names, &value, expected, parse](const CLI::results_t& texts) {
        const std::optional<Value> parsed = parse(texts.back());
        if (!parsed) {
            throw UsageError(fmt::format("{} must be {}, not {}", names, expected, excerpt(texts.back())));
        }
        value = *parsed;
        return true;
    };
    return app.add_option(names, store, help);
}

} // namespace

CommandLine::CommandLine(const std::string& name, const std::string& summary, std::vector<std::string> arguments)
    : app_(std::make_unique<CLI::App>(summary, "polygfx " + name)), arguments_(std::move(arguments)) {}

CommandLine::~CommandLine() = default;

void CommandLine::flag(const std::string& names, bool& value, const std::string& help) {
    app_->add_flag(names, value, help);
}

void CommandLine::text(const std::string& names, std::string& value, const std::string& help) {
    add_parsed(*app_, names, value, "some text", help, [](const std::string& text) {
        return text.empty() ? std::nullopt : std::optional(text);
    })->type_name("TEXT");
}

void CommandLine::required_text(const std::string& names, std::string& value, const std::string& help) {
    app_->add_option(names, value, help)->required();
}

void CommandLine::texts(const std::string& names, std::vector<std::string>& values, const std::string& help) {
    // An option takes one value each time that it appears, so that it can't swallow a positional argument.
    app_->add_option(names, values, help)->allow_extra_args(!names.starts_with('-'));
}

void CommandLine::count(const std::string& names, uint32_t& value, uint32_t most, const std::string& help) {
    const auto parse = [most](std::string_view text) { return parse_number(text, 1U, most); };
    add_parsed(*app_, names, value, fmt::format("a whole number from 1 to {}", most), help, parse)
        ->type_name("N")
        ->default_str(value != 0 ? std::to_string(value) : "");
}

void CommandLine::number(const std::string& names, double& value, double least, double most, const std::string& help) {
    const auto parse = [least, most](std::string_view text) { return parse_number(text, least, most); };
    add_parsed(*app_, names, value, fmt::format("a number from {} to {}", least, most), help, parse)
        ->type_name("X")
        ->default_str(value >= least ? fmt::format("{}", value) : "");
}

void CommandLine::numbers(const std::string& names, std::vector<double>& values, const std::string& shape,
                          const std::string& help) {
    const size_t count = std::ranges::count(shape, ',') + 1;
    const auto parse = [count](const std::string& text) -> std::optional<std::vector<double>> {
        std::vector<double> numbers;
        for (const std::string& part : CLI::detail::split(text, ',')) {
            const std::optional<double> number = parse_number(CLI::detail::trim_copy(part), -1e30, 1e30);
            if (!number) {
                return std::nullopt;
            }
            numbers.push_back(*number);
        }
        return numbers.size() == count ? std::optional(numbers) : std::nullopt;
    };
    add_parsed(*app_, names, values, "the numbers " + shape, help, parse)->type_name(shape);
}

bool CommandLine::has(const std::string& name) const {
    return app_->count(name) != 0;
}

void CommandLine::check_needs(const std::string& option, const std::string& other) const {
    if (has(option) && !has(other)) {
        throw UsageError(fmt::format("{} needs {}", option, other));
    }
}

void CommandLine::check_excludes(const std::string& option, const std::string& other) const {
    if (has(option) && has(other)) {
        throw UsageError(fmt::format("{} can't go with {}", option, other));
    }
}

void CommandLine::backend(std::string& value) {
    text("--backend", value, "A backend's name or path, with its options (default: POLYGFX_BACKEND, else auto)");
}

void CommandLine::json(bool& value) {
    flag("--json", value, "Report in JSON");
}

void CommandLine::size(Size& value) {
    const std::string expected = fmt::format("WIDTHxHEIGHT, each from 1 to {}", largest_image_side);
    add_parsed(*app_, "--size", value, expected, "The picture's size in pixels", parse_size)
        ->type_name("WxH")
        ->default_str(fmt::format("{}x{}", value.width, value.height));
}

void CommandLine::samples(uint32_t& value) {
    const auto parse = [](std::string_view text) {
        return text == "1" || text == "4" ? parse_number(text, 1U, 4U) : std::nullopt;
    };
    add_parsed(*app_, "--samples", value, "1 or 4", "Samples a pixel for a model: 1 or 4", parse)
        ->type_name("N")
        ->default_str(std::to_string(value));
}

void CommandLine::allow_outside_files(bool& value) {
    flag("--allow-outside-files", value, "Let a model use files outside its own folder");
}

void CommandLine::parse() {
    try {
        app_->parse(std::vector<std::string>(arguments_.rbegin(), arguments_.rend()));
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", app_->help());
        throw HelpShown();
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
}

void check_spares_input(const std::string& output, const std::string& input) {
    if (std::error_code absent; std::filesystem::equivalent(output, input, absent)) {
        throw UsageError("the output would replace the input, " + input);
    }
}

Status run_command(const Command& command, std::vector<std::string> arguments) {
    try {
        CommandLine line(std::string(command.name), command.summary, std::move(arguments));
        command.run(line);
        if (std::fflush(stdout) != 0) {
            fail("standard output can't be written ({})", std::strerror(errno));
        }
        return status_done;
    } catch (const HelpShown&) {
        return status_done;
    } catch (const UsageError& error) {
        complain(fmt::format("{}; see `polygfx {} --help`", error.what(), command.name));
        return status_wrong_usage;
    } catch (const std::bad_alloc&) {
        complain("out of memory");
    } catch (const std::exception& error) {
        show_progress("");
        complain(error.what());
    }
    return status_failed;
}

} // namespace pgfx::tools
