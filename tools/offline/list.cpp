#include "offline/list.hpp"

#include "support/failure.hpp"
#include "support/json.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <unordered_map>

namespace pgfx::tools {
namespace {

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// The fields that are not empty. As in CSV, a quote within quotes is doubled.
std::vector<std::string> split(std::string_view line, char separator) {
    std::vector<std::string> fields(1);
    bool quoted = false;
    for (size_t at = 0; at < line.size(); ++at) {
        if (quoted && line.substr(at, 2) == "\"\"") {
            fields.back() += line[at++];
        } else if (line[at] == '"' && (quoted || trim(fields.back()).empty())) {
            quoted = !quoted;
        } else if (line[at] == separator && !quoted) {
            fields.emplace_back();
        } else {
            fields.back() += line[at];
        }
    }
    for (std::string& field : fields) {
        field = std::string(trim(field));
    }
    std::erase(fields, "");
    return fields;
}

bool is_word(std::string_view field, std::string_view word) {
    return field.size() == word.size() && has_extension(field, word);
}

// Nothing for a line that holds no job.
std::optional<Job> parse_line(std::string_view line) {
    if (line.find_first_not_of(" \t,;") == std::string_view::npos || line.starts_with("# ") || line == "#") {
        return std::nullopt;
    }
    if (line.find('\0') != std::string_view::npos) {
        fail("has a zero byte in it; a list is text in UTF-8");
    }
    if (line.starts_with('{') && line.ends_with('}')) {
        const JsonNode object = JsonNode::parse(line);
        return Job{std::string(object["model"].text()), std::string(object["output"].text())};
    }
    // A path may hold any separator but a tab, so the others count only between two extensions.
    for (const char separator : {'\t', ',', ';', ' '}) {
        const std::vector<std::string> fields = split(line, separator);
        if (fields.size() == 2 && is_word(fields[0], "model") && is_word(fields[1], "output")) {
            return std::nullopt;
        }
        if (fields.size() == 2 && has_extension(fields[1], ".png") &&
            (separator == '\t' || has_extension(fields[0], ".gltf") || has_extension(fields[0], ".glb"))) {
            return Job{fields[0], fields[1]};
        }
    }
    fail("must be a model's path, a tab and a .png path, not {}", excerpt(line));
}

std::string read_text(const std::string& path) {
    std::ifstream file;
    if (path != "-") {
        file.open(path, std::ios::binary);
    }
    std::istream& stream = path == "-" ? std::cin : file;
    std::string text;
    for (std::array<char, 1 << 16> block; stream; text.append(block.data(), stream.gcount())) {
        stream.read(block.data(), block.size());
    }
    if (!stream.eof()) {
        fail("{}: can't be read ({})", path, std::strerror(errno));
    }
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        fail("{}: is in UTF-16, and a list must be in UTF-8", path);
    }
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

} // namespace

std::vector<ListEntry> read_list(const std::string& path) {
    const std::string text = read_text(path);
    std::vector<ListEntry> entries;
    std::unordered_map<std::string, size_t> line_of_output;
    for (size_t start = 0, number = 1; start < text.size(); ++number) {
        const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        const std::string_view line = trim(std::string_view(text).substr(start, end - start));
        start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
        ListEntry entry = {.line = number};
        try {
            const std::optional<Job> job = parse_line(line);
            if (!job) {
                continue;
            }
            entry.job = *job;
            if ((job->model + job->output).find('\0') != std::string::npos) {
                fail("has a zero byte in a path");
            }
            if (job->model.empty() || !has_extension(job->output, ".png")) {
                fail("must name a model and a .png path");
            }
            const auto [first, is_new] =
                line_of_output.try_emplace(std::filesystem::path(job->output).lexically_normal(), number);
            if (!is_new) {
                fail("has the same output as line {}", first->second);
            }
        } catch (const Failure& failure) {
            entry.fault = fmt::format("{}:{}: {}", path == "-" ? "standard input" : path, number, failure.what());
        }
        entries.push_back(std::move(entry));
    }
    return entries;
}

} // namespace pgfx::tools
