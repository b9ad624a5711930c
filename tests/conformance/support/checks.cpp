// The checks of Test, and what each says when it fails.
#include "support/test.hpp"

#include <algorithm>
#include <cmath>

namespace conformance {
namespace {

// Empty if the two are equal.
template <class Value>
std::string describe_difference(std::span<const Value> actual, std::span<const Value> expected, const char* unit) {
    if (actual.size() != expected.size()) {
        return text("expected ", expected.size(), " ", unit, "s, got ", actual.size());
    }
    const auto [got, wanted] = std::mismatch(actual.begin(), actual.end(), expected.begin());
    if (got == actual.end()) {
        return "";
    }
    size_t count = 0;
    for (size_t index = 0; index < actual.size(); ++index) {
        count += actual[index] != expected[index] ? 1 : 0;
    }
    return text(count, " of ", actual.size(), " ", unit, "s differ; ", unit, " ", got - actual.begin(), " should be ",
                static_cast<uint32_t>(*wanted), " and is ", static_cast<uint32_t>(*got));
}

} // namespace

bool Test::expect(bool holds, const std::string& what) {
    if (!holds) {
        reporter_.fail("expected that " + what);
    }
    return holds;
}

bool Test::expect_equal(double actual, double expected, const std::string& what, double tolerance) {
    const bool equal = std::abs(actual - expected) <= tolerance;
    if (!equal) {
        reporter_.fail(
            text(what, " should be ", expected, tolerance > 0 ? text(" within ", tolerance) : "", " and is ", actual));
    }
    return equal;
}

bool Test::expect_bytes(pgfx::Bytes actual, pgfx::Bytes expected, const std::string& what) {
    if (actual.size() == expected.size() && std::equal(actual.data(), actual.data() + actual.size(), expected.data())) {
        return true;
    }
    reporter_.fail(text(what, ": ", describe_difference<std::byte>(actual, expected, "byte")));
    return false;
}

bool Test::expect_words(const Words& actual, const Words& expected, const std::string& what) {
    if (actual != expected) {
        reporter_.fail(text(what, ": ", describe_difference<uint32_t>(actual, expected, "word")));
    }
    return actual == expected;
}

bool Test::expect_image(const Image& actual, Pattern expected, const std::string& what, Tolerance tolerance) {
    constexpr size_t examples = 3;
    const Image wanted = make_image(actual.width, actual.height, expected);
    size_t wrong = 0;
    std::string details;
    const Image difference = make_image(actual.width, actual.height, [&](int x, int y) {
        if (matches(actual.format, actual.at(x, y), wanted.at(x, y), tolerance)) {
            return black;
        }
        if (++wrong <= examples) {
            details += text("; (", x, ", ", y, ") should be ", describe(wanted.at(x, y)), " and is ",
                            describe(actual.at(x, y)));
        }
        return red;
    });
    if (wrong != 0) {
        reporter_.fail(text(what, ": ", wrong, " of ", actual.texels.size(), " texels differ", details));
        write_pictures(actual, wanted, difference);
    }
    return expect(!actual.texels.empty(), what + " has texels") && wrong == 0;
}

void Test::write_pictures(const Image& actual, const Image& expected, const Image& difference) {
    double low = 0;
    double high = 1;
    for (const Texel& texel : expected.texels) {
        for (const double value : std::span(texel.channels, 3)) {
            low = std::isfinite(value) ? std::min(low, value) : low;
            high = std::isfinite(value) ? std::max(high, value) : high;
        }
    }
    const auto write = [&](const char* kind, const Image& image, double darkest, double brightest) {
        const std::string path = reporter_.picture_path(kind);
        if (path.empty()) {
            return;
        }
        if (const std::string reason = write_picture(path, image, darkest, brightest); !reason.empty()) {
            reporter_.fail(text("cannot write ", path, ": ", reason));
        } else {
            reporter_.wrote_picture(path);
        }
    };
    write("actual", actual, low, high);
    write("expected", expected, low, high);
    write("difference", difference, 0, 1);
}

bool Test::expect_refused(const std::string& what, FunctionRef<void()> call, pgfx::List<const char*> mentions,
                          pgfx_result code) {
    try {
        call();
    } catch (const pgfx::Error& error) {
        bool right = expect_equal(error.code(), code, text("the code for ", what, " (", error.message(), ")"));
        for (const char* mention : mentions) {
            right &= expect(error.message().find(mention) != std::string_view::npos,
                            text("the refusal of ", what, " mentions \"", mention, "\": ", error.message()));
        }
        return right;
    }
    return expect(false, what + " is refused");
}

bool Test::expect_silence(const pgfx::Device& checked) {
    checked.wait_idle();
    const std::vector<std::string> messages = checked.take_validation_messages();
    for (const std::string& message : messages) {
        reporter_.fail("the driver's validation says: " + message);
    }
    return messages.empty();
}

} // namespace conformance
