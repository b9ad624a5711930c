#include "modernize.hpp"

#include <algorithm>
#include <charconv>
#include <memory>
#include <set>
#include <vector>

namespace pgfx::glsl {
namespace {

// `sampler` is a keyword to Vulkan and a common name to OpenGL.
constexpr std::string_view renamed_sampler = "pgfx_sampler";
constexpr std::string_view lifted_dot = "_pgfxdot_";

// Skips white space and comments.
size_t next_token(std::string_view source, size_t at) {
    while ((at = source.find_first_not_of(" \t\r\n", at)) != std::string_view::npos) {
        const std::string_view rest = source.substr(at);
        if (!rest.starts_with("//") && !rest.starts_with("/*")) {
            return at;
        }
        const std::string_view closing = rest.starts_with("//") ? "\n" : "*/";
        at = std::min(source.find(closing, at + 2), source.size()) + closing.size();
    }
    return source.size();
}

// The number in a "#version" line, or 0 if the line is something else.
uint32_t version_of(std::string_view line) {
    for (const std::string_view word : {"#", "version"}) {
        if (!line.starts_with(word)) {
            return 0;
        }
        line.remove_prefix(std::min(line.find_first_not_of(" \t", word.size()), line.size()));
    }
    uint32_t version = 0;
    std::from_chars(std::to_address(line.begin()), std::to_address(line.end()), version);
    return version;
}

// The lookups are functions rather than macros for `texture`, which old shaders use as a name.
std::string old_words(std::string_view source, pgfx_stages stage) {
    struct Lookup {
        std::string_view name;
        std::string_view parameters;
        std::string_view call;
        pgfx_stages stages = PGFX_STAGE_ALL;
    };
    constexpr Lookup lookups[] = {
        {"texture2D", "sampler2D s, vec2 p", "texture(s, p)"},
        {"texture2D", "sampler2D s, vec2 p, float bias", "texture(s, p, bias)", PGFX_STAGE_FRAGMENT},
        {"texture2DLod", "sampler2D s, vec2 p, float lod", "textureLod(s, p, lod)"},
        {"texture2DProj", "sampler2D s, vec3 p", "textureProj(s, p)"},
        {"texture2DProj", "sampler2D s, vec4 p", "textureProj(s, p)"},
        {"texture3D", "sampler3D s, vec3 p", "texture(s, p)"},
        {"textureCube", "samplerCube s, vec3 p", "texture(s, p)"},
        {"textureCubeLod", "samplerCube s, vec3 p, float lod", "textureLod(s, p, lod)"},
    };
    std::string text = "#define attribute in\n";
    text.append("#define varying ").append(stage == PGFX_STAGE_VERTEX ? "out\n" : "in\n");
    for (const Lookup& lookup : lookups) {
        if ((lookup.stages & stage) != 0 && source.find(lookup.name) != std::string_view::npos) {
            text.append("vec4 pgfx_").append(lookup.name).append("(").append(lookup.parameters);
            text.append(") { return ").append(lookup.call).append("; }\n");
            text.append("#define ").append(lookup.name).append(" pgfx_").append(lookup.name).append("\n");
        }
    }
    return text;
}

// Vulkan allows no sampler in a struct, and `uniform Material material` often has some. Each becomes a uniform of its
// own. An array of such structs is left for the compiler to refuse.
class SamplerLifter {
public:
    explicit SamplerLifter(std::string_view source) : source_(source) {
        for (size_t at = next_token(source, 0); at < source.size();
             at = next_token(source, at + tokens_.back().size())) {
            const size_t end = std::min(source.find_first_not_of(word_characters, at), source.size());
            tokens_.push_back(source.substr(at, std::max<size_t>(end - at, 1)));
        }
    }

    std::string run() {
        for (size_t index = 0; index < tokens_.size(); ++index) {
            if (token(index) == "struct" && token(index + 2) == "{") {
                lift_members(token(index + 1), index + 3);
            } else if (token(index) == "uniform" && token(index + 3) == ";") {
                declare_members(token(index + 1), token(index + 2), index + 3);
            } else if (token(index + 1) == "." && token(index - 1) != "." &&
                       lifted_.contains({token(index), token(index + 2)})) {
                replace(index, index + 2, lifted_name(token(index), token(index + 2)));
            }
        }
        return text_.append(source_.substr(copied_));
    }

private:
    struct Member {
        std::string_view owner;
        std::string_view type;
        std::string_view name;
    };

    static std::string lifted_name(std::string_view variable, std::string_view member) {
        return std::string(variable).append(lifted_dot).append(member);
    }

    std::string_view token(size_t index) const { return index < tokens_.size() ? tokens_[index] : ""; }

    // The member stays as a number, so that the struct is never empty.
    void lift_members(std::string_view owner, size_t index) {
        for (; index < tokens_.size() && token(index) != "}"; ++index) {
            const std::string_view type = token(index);
            if (type.find("sampler") <= 1 && type != "sampler" && token(index + 2) == ";" && token(index + 1) != "}") {
                members_.push_back({owner, type, token(index + 1)});
                replace(index, index + 1, std::string("int ").append(lifted_placeholder).append(token(index + 1)));
            }
        }
    }

    void declare_members(std::string_view owner, std::string_view variable, size_t semicolon) {
        std::string text = ";";
        for (const Member& member : members_) {
            if (member.owner == owner) {
                text.append(" uniform ").append(member.type).append(" ").append(lifted_name(variable, member.name)) +=
                    ';';
                lifted_.emplace(variable, member.name);
            }
        }
        replace(semicolon, semicolon, text);
    }

    // From the start of one token to the end of another, keeping the line breaks.
    void replace(size_t first, size_t last, std::string_view replacement) {
        const size_t start = tokens_[first].begin() - source_.begin();
        const size_t end = tokens_[last].end() - source_.begin();
        if (start >= copied_) {
            text_.append(source_.substr(copied_, start - copied_)).append(replacement);
            text_.append(std::ranges::count(source_.substr(start, end - start), '\n'), '\n');
            copied_ = end;
        }
    }

    std::string_view source_;
    std::vector<std::string_view> tokens_;
    std::vector<Member> members_;
    std::set<std::pair<std::string_view, std::string_view>> lifted_;
    std::string text_;
    size_t copied_ = 0;
};

} // namespace

std::string original_name(std::string name) {
    if (const size_t dot = name.find(lifted_dot); dot != std::string::npos) {
        name.replace(dot, lifted_dot.size(), ".");
    }
    return name == renamed_sampler ? "sampler" : name;
}

std::string modernize(std::string_view original, pgfx_stages stage) {
    const std::string lifted = SamplerLifter(original).run();
    const std::string_view source = lifted;
    const size_t start = next_token(source, 0);
    const std::string_view line = source.substr(start, source.find('\n', start) - start);
    const uint32_t version = version_of(line);
    const bool is_embedded = version == 310 || version == 320;

    // OpenGL's compilers want `layout(location)` and `layout(binding)` asked for in 3.30, and many let it pass.
    std::string text = "#version " + std::to_string(is_embedded ? version : std::max(version, 330U));
    text += is_embedded ? " es\n"
                        : "\n#extension GL_ARB_separate_shader_objects : enable\n"
                          "#extension GL_ARB_shading_language_420pack : enable\n";
    if (!is_embedded) {
        text += old_words(source, stage);
    }
    text.append("#define sampler ").append(renamed_sampler).append("\n");
    // Linking drops it if it is only mentioned in a comment.
    if (!is_embedded && stage == PGFX_STAGE_FRAGMENT && source.find("gl_FragColor") != std::string_view::npos) {
        text.append("out vec4 ").append(old_color).append(";\n#define gl_FragColor ").append(old_color).append("\n");
    }
    text.append("#line 1\n").append(source.substr(0, start));
    return text.append(source.substr(version != 0 ? start + line.size() : start));
}

} // namespace pgfx::glsl
