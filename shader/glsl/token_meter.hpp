// Limits on a shader's text once its macros are expanded. glslang has none: a few lines of macros can keep it for
// hours, and a long enough sum overflows its stack.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pgfx::glsl {

// Measures what glslang parses on this thread, for as long as it lives.
class TokenMeter {
public:
    enum class Token : uint8_t { word, opening, closing, comma, semicolon, operation };

    TokenMeter();
    TokenMeter(const TokenMeter&) = delete;
    TokenMeter& operator=(const TokenMeter&) = delete;
    ~TokenMeter();

    // Null outside a parse.
    static TokenMeter* current();

    // These are false once a limit is passed. One is for each token that a macro records or replays, and the other for
    // each that reaches the parser.
    bool admit_in_macro();
    bool admit_parsed(Token token, char bracket);

    // At the end of a text. The first parse of a dialect begins with texts of its built-ins, which must not count.
    void restart();

    // A clause that names the limit that was passed, or nothing.
    const std::string& excess() const { return excess_; }

private:
    // What is inside a pair of brackets. Each operator may put all that came before it one level deeper in the tree.
    struct Level {
        bool is_list = false;   // Commas part its elements, and are no operators.
        uint32_t operators = 0; // In the current element or statement,
        uint32_t inner = 0;     // and the depth of its deepest closed level.
        uint32_t deepest = 0;   // Of those before it.
    };

    void follow(Token token, char bracket);
    bool require(uint64_t count, uint32_t limit, const char* what);

    std::vector<Level> levels_{1};
    bool after_name_ = false;
    uint32_t in_macros_ = 0;
    uint32_t parsed_ = 0;
    std::string excess_;
};

} // namespace pgfx::glsl
