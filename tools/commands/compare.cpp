#include "commands/commands.hpp"
#include "image/difference.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"

namespace pgfx::tools {
namespace {

struct Options {
    std::string first;
    std::string second;
    std::string output;
    double min_psnr = 0;
    bool json = false;
};

Options parse_options(CommandLine& line) {
    Options options;
    line.required_text("A", options.first, "A PNG, JPEG or WebP file");
    line.required_text("B", options.second, "Another, of the same size");
    line.text("-o,--output", options.output, "Write a PNG picture of the differences");
    line.number("--min-psnr", options.min_psnr, 0, psnr_of_equal_pictures, "Fail below this many decibels");
    line.json(options.json);
    line.parse();
    check_spares_input(options.output, options.first);
    check_spares_input(options.output, options.second);
    return options;
}

void report(const Difference& difference, Size size, bool json) {
    if (json) {
        Json::object({{"psnr", difference.psnr},
                      {"max_difference", difference.max_difference},
                      {"differing_pixels", difference.differing_pixels},
                      {"width", size.width},
                      {"height", size.height}})
            .print();
    } else if (difference.differing_pixels == 0) {
        fmt::print("The pictures are identical ({}x{}).\n", size.width, size.height);
    } else {
        fmt::print("PSNR {:.2f} dB; {} of {} pixels differ, by at most {} of 255.\n", difference.psnr,
                   difference.differing_pixels, size.area(), difference.max_difference);
    }
}

} // namespace

void compare_command(CommandLine& line) {
    const Options options = parse_options(line);
    const Image first = load_image(options.first);
    const Image second = load_image(options.second);
    if (first.size != second.size) {
        fail("{} is {}x{}, but {} is {}x{}", options.first, first.size.width, first.size.height, options.second,
             second.size.width, second.size.height);
    }
    if (!options.output.empty()) {
        save_png(options.output, draw_difference(first, second));
    }
    const Difference difference = measure_difference(first, second);
    if (!is_standard_output(options.output)) {
        report(difference, first.size, options.json);
    }
    if (difference.psnr < options.min_psnr) {
        fail("{} and {} agree to {:.2f} dB, which is less than {}", options.first, options.second, difference.psnr,
             options.min_psnr);
    }
}

} // namespace pgfx::tools
