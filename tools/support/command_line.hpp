// The options of one subcommand. CLI11 does the work, and command_line.cpp alone pays for compiling it.
#pragma once

#include "image/image.hpp"

#include <memory>
#include <string>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace pgfx::tools {

// Thrown once --help has been answered.
struct HelpShown {};

// Names are CLI11's: "-o,--output" is an option, and "MODEL" a positional argument. A variable keeps its value as the
// default.
class CommandLine {
public:
    CommandLine(const std::string& name, const std::string& summary, std::vector<std::string> arguments);
    ~CommandLine();

    const std::vector<std::string>& arguments() const { return arguments_; }

    void flag(const std::string& names, bool& value, const std::string& help);
    void text(const std::string& names, std::string& value, const std::string& help);
    void required_text(const std::string& names, std::string& value, const std::string& help);
    void texts(const std::string& names, std::vector<std::string>& values, const std::string& help);
    void count(const std::string& names, uint32_t& value, uint32_t most, const std::string& help);
    void number(const std::string& names, double& value, double least, double most, const std::string& help);

    // Exactly as many numbers, with commas between them, as `shape` has names: "X,Y,Z".
    void numbers(const std::string& names, std::vector<double>& values, const std::string& shape,
                 const std::string& help);

    // The options that mean the same in several commands.
    void backend(std::string& value);
    void json(bool& value);
    void size(Size& value);
    void samples(uint32_t& value);
    void allow_outside_files(bool& value);

    // Throws UsageError or HelpShown.
    void parse();

    // After parsing: whether the user gave that option.
    bool has(const std::string& name) const;

    // After parsing: these throw UsageError if `option` was given without `other`, and with it.
    void check_needs(const std::string& option, const std::string& other) const;
    void check_excludes(const std::string& option, const std::string& other) const;

private:
    std::unique_ptr<CLI::App> app_;
    std::vector<std::string> arguments_;
};

// Throws UsageError if the two name one file.
void check_spares_input(const std::string& output, const std::string& input);

enum Status { status_done = 0, status_failed = 1, status_wrong_usage = 2 };

struct Command {
    std::string_view name;
    const char* summary;
    void (*run)(CommandLine&);
};

// Turns whatever the command throws into a message and a status.
Status run_command(const Command& command, std::vector<std::string> arguments);

} // namespace pgfx::tools
