#include "sources.hpp"

#include "messages.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <utility>

namespace pgfx::glsl {
namespace {

namespace fs = std::filesystem;

// Bounds that only a mistake reaches, such as a file that includes itself or /dev/zero.
constexpr size_t most_bytes = size_t{16} << 20; // In the source, and again in all that it includes.
constexpr size_t deepest_include = 64;
constexpr size_t most_includes = 10000;

// glslang counts only line feeds as lines, and takes two of GLSL's white-space characters for errors.
std::string with_plain_spacing(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    for (size_t at = 0; at < text.size(); ++at) {
        const char character = text[at];
        if (character == '\f' || character == '\v') {
            plain += ' ';
        } else if (!text.substr(at).starts_with("\r\n")) {
            plain += character == '\r' ? '\n' : character;
        }
    }
    return plain;
}

// These two throw a runtime_error with the bare cause.
std::string as_source(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw std::runtime_error("the text is UTF-16, and must be UTF-8");
    }
    if (text.find('\0') != std::string::npos) {
        throw std::runtime_error("this is not GLSL text: it holds a zero byte");
    }
    if (text.size() > most_bytes) {
        throw std::runtime_error("the text is longer than 16 MiB");
    }
    if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    return with_plain_spacing(text);
}

std::string read_source(const std::string& path) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    std::string text;
    while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0 && text.size() <= most_bytes) {
        char chunk[16384];
        text.append(chunk, std::fread(chunk, 1, sizeof chunk, file.get()));
    }
    if (!file || std::ferror(file.get()) != 0) {
        throw std::system_error(errno, std::generic_category(), "the file can't be read");
    }
    return as_source(text);
}

} // namespace

std::string read_main_source(const pgfx_glsl_desc& desc, const std::string& name) {
    if (desc.source == nullptr && desc.path == nullptr) {
        refuse(name, "the descriptor has neither a source nor a path");
    }
    try {
        return desc.source != nullptr ? as_source(desc.source) : read_source(desc.path);
    } catch (const std::runtime_error& error) {
        refuse(name, error.what());
    }
}

FileIncluder::FileIncluder(const pgfx_glsl_desc& desc) : has_path_(desc.path != nullptr) {
    for (uint32_t index = 0; index < desc.include_folder_count; ++index) {
        if (desc.include_folders == nullptr || desc.include_folders[index] == nullptr) {
            refuse("<descriptor>", "include folder " + std::to_string(index) + " is null");
        }
        folders_.emplace_back(desc.include_folders[index]);
    }
}

// After a failure here, glslang tries includeSystem, and reports only what that says.
FileIncluder::IncludeResult* FileIncluder::includeLocal(const char* header, const char* includer, size_t depth) {
    return has_path_ || depth > 1 ? include(fs::path(includer).parent_path() / header, depth) : nullptr;
}

FileIncluder::IncludeResult* FileIncluder::includeSystem(const char* header, const char* /*includer*/, size_t depth) {
    for (const std::string& folder : folders_) {
        if (IncludeResult* result = problem_.empty() ? include(fs::path(folder) / header, depth) : nullptr) {
            return result;
        }
    }
    // A result with no name is a failure, and its text the message.
    return keep("", problem_.empty() ? "found no file" : std::exchange(problem_, {}));
}

FileIncluder::IncludeResult* FileIncluder::include(const std::string& path, size_t depth) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) {
        return nullptr;
    }
    if (depth > deepest_include) {
        problem_ = "includes are nested without end, or more than " + std::to_string(deepest_include) + " deep";
        return nullptr;
    }
    if (results_.size() >= most_includes) {
        problem_ = "there are more than " + std::to_string(most_includes) + " includes";
        return nullptr;
    }
    try {
        std::string text = read_source(path);
        included_bytes_ += text.size();
        if (included_bytes_ > most_bytes) {
            throw std::runtime_error("the included text is longer than 16 MiB in all");
        }
        return keep(path, std::move(text));
    } catch (const std::runtime_error& error) {
        problem_ = error.what();
        return nullptr;
    }
}

FileIncluder::IncludeResult* FileIncluder::keep(const std::string& name, std::string text) {
    const std::string& kept = texts_.emplace_back(std::move(text));
    return &results_.emplace_back(name, kept.c_str(), kept.size(), nullptr);
}

} // namespace pgfx::glsl
