#include "gltf/uri.hpp"

#include "support/failure.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <filesystem>

namespace pgfx::tools::gltf {
namespace {

namespace fs = std::filesystem;

constexpr uint8_t not_a_digit = 0xFF;

constexpr std::array<uint8_t, 256> base64_digits = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<uint8_t, 256> digits = {};
    digits.fill(not_a_digit);
    for (size_t value = 0; value < alphabet.size(); ++value) {
        digits[alphabet[value]] = static_cast<uint8_t>(value);
    }
    return digits;
}();

ByteVector decode_base64(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
    ByteVector bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    uint32_t bits = 0;
    int bit_count = 0;
    for (const char& character : text) {
        const uint8_t digit = base64_digits[static_cast<uint8_t>(character)];
        if (digit == not_a_digit) {
            if (std::isspace(static_cast<uint8_t>(character)) != 0) {
                continue;
            }
            fail("has {} in its base64 data", excerpt({&character, 1}));
        }
        bits = bits << 6 | digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes.push_back(static_cast<uint8_t>(bits >> bit_count));
        }
    }
    return bytes;
}

// A percent sign that begins no escape stands for itself, as in "50% grey.png".
std::string decode_percents(std::string_view text) {
    std::string decoded;
    for (size_t at = 0; at < text.size(); ++at) {
        uint8_t code = 0;
        if (text[at] == '%' && at + 2 < text.size() &&
            std::from_chars(&text[at + 1], text.data() + at + 3, code, 16).ptr == text.data() + at + 3) {
            decoded += static_cast<char>(code);
            at += 2;
        } else {
            decoded += text[at];
        }
    }
    return decoded;
}

// In lower case; empty for a relative reference.
std::string scheme_of(std::string_view uri) {
    std::string scheme;
    for (const unsigned char character : uri) {
        if (character == ':') {
            return scheme;
        }
        if (std::isalnum(character) == 0 && character != '+' && character != '-' && character != '.') {
            break;
        }
        scheme += static_cast<char>(std::tolower(character));
    }
    return {};
}

ByteVector read_data_uri(std::string_view uri) {
    const size_t comma = uri.find(',');
    if (comma == std::string_view::npos || !uri.substr(0, comma).ends_with(";base64")) {
        fail("is a data URI that is not in base64");
    }
    return decode_base64(uri.substr(comma + 1));
}

fs::path local_path(std::string_view uri, const std::string& scheme) {
    if (scheme == "file" && uri.substr(4).starts_with(":///")) {
        uri.remove_prefix(std::string_view("file://").size());
    } else if (scheme.size() == 1) {
        fail("is a path on a Windows drive; make it relative to the model");
    } else if (!scheme.empty() || uri.starts_with("//")) {
        fail("is remote, and polygfx fetches nothing");
    }
    std::string path = decode_percents(uri);
    if (path.find('\0') != std::string::npos) {
        fail("has a zero byte in it");
    }
    std::ranges::replace(path, '\\', '/'); // As some exporters on Windows write it.
    return path;
}

// After following symbolic links, which an archive can hold as easily as "..".
bool lies_within(const fs::path& file, const fs::path& folder) {
    std::error_code error;
    const fs::path relative = fs::weakly_canonical(file, error).lexically_relative(folder);
    if (error) {
        fail("can't be read ({})", error.message());
    }
    return !relative.empty() && *relative.begin() != "..";
}

} // namespace

ByteVector read_uri(std::string_view uri, const std::string& model_path, bool allow_outside_files) {
    const std::string scheme = scheme_of(uri);
    if (scheme == "data") {
        return read_data_uri(uri);
    }
    const fs::path path = local_path(uri, scheme);
    const fs::path folder = fs::canonical(fs::absolute(model_path).parent_path());
    if (!allow_outside_files && (path.is_absolute() || !lies_within(folder / path, folder))) {
        fail("{}; --allow-outside-files permits that",
             path.is_absolute() ? "is an absolute path" : "lies outside the model's folder");
    }
    return read_file(folder / path);
}

} // namespace pgfx::tools::gltf
