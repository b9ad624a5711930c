// Reading a shader's text and the files that it includes.
#pragma once

#include <polygfx/glsl.h>

#include <glslang/Public/ShaderLang.h>

#include <deque>
#include <string>
#include <vector>

namespace pgfx::glsl {

// The descriptor's source or file, without a byte-order mark and with line feeds alone. Throws Error.
std::string read_main_source(const pgfx_glsl_desc& desc, const std::string& name);

// It must outlive the parse, whose texts it owns.
class FileIncluder : public glslang::TShader::Includer {
public:
    explicit FileIncluder(const pgfx_glsl_desc& desc);

    IncludeResult* includeLocal(const char* header, const char* includer, size_t depth) override;
    IncludeResult* includeSystem(const char* header, const char* includer, size_t depth) override;
    void releaseInclude(IncludeResult* /*result*/) override {}

private:
    IncludeResult* include(const std::string& path, size_t depth);
    IncludeResult* keep(const std::string& name, std::string text);

    bool has_path_;
    std::vector<std::string> folders_;
    std::deque<std::string> texts_;
    std::deque<IncludeResult> results_;
    size_t included_bytes_ = 0;
    std::string problem_; // With the latest file that is there but could not be included.
};

} // namespace pgfx::glsl
