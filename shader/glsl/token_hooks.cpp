// glslang offers no way to watch or stop its preprocessor. So the linker's --wrap sends its calls of three functions
// through here, where a TokenMeter can end the input.
#include "token_meter.hpp"

#include <glslang/MachineIndependent/preprocessor/PpTokens.h>

#define PGFX_TOKENIZE "_ZN7glslang10TPpContext8tokenizeERNS_8TPpTokenE"
#define PGFX_GET_TOKEN "_ZN7glslang10TPpContext11TokenStream8getTokenERNS_17TParseContextBaseEPNS_8TPpTokenE"
#define PGFX_PUT_TOKEN "_ZN7glslang10TPpContext11TokenStream8putTokenEiPNS_8TPpTokenE"

namespace pgfx::glsl {

// TPpContext::tokenize, which feeds the parser.
int real_tokenize(void* context, void* token) asm("__real_" PGFX_TOKENIZE);
int metered_tokenize(void* context, void* token) asm("__wrap_" PGFX_TOKENIZE);
// TPpContext::TokenStream::getToken, which replays a macro's body.
int real_get_token(void* stream, void* parser, void* token) asm("__real_" PGFX_GET_TOKEN);
int metered_get_token(void* stream, void* parser, void* token) asm("__wrap_" PGFX_GET_TOKEN);
// TPpContext::TokenStream::putToken, which records a macro's body or argument.
void real_put_token(void* stream, int atom, void* token) asm("__real_" PGFX_PUT_TOKEN);
void metered_put_token(void* stream, int atom, void* token) asm("__wrap_" PGFX_PUT_TOKEN);

namespace {

constexpr int end_of_input = -1;

TokenMeter::Token classify(int atom) {
    using Token = TokenMeter::Token;
    switch (atom) {
    case '(':
    case '[':
    case '{':
        return Token::opening;
    case ')':
    case ']':
    case '}':
        return Token::closing;
    case ',':
        return Token::comma;
    case ';':
        return Token::semicolon;
    default:
        return atom >= glslang::PpAtomConstInt ? Token::word : Token::operation;
    }
}

} // namespace

int metered_tokenize(void* context, void* token) {
    const int atom = real_tokenize(context, token);
    TokenMeter* meter = TokenMeter::current();
    if (meter == nullptr) {
        return atom;
    }
    if (atom == end_of_input) {
        meter->restart();
        return atom;
    }
    const char character = atom <= glslang::PpAtomMaxSingle ? static_cast<char>(atom) : '\0';
    return meter->admit_parsed(classify(atom), character) ? atom : end_of_input;
}

int metered_get_token(void* stream, void* parser, void* token) {
    TokenMeter* meter = TokenMeter::current();
    return meter == nullptr || meter->admit_in_macro() ? real_get_token(stream, parser, token) : end_of_input;
}

void metered_put_token(void* stream, int atom, void* token) {
    if (TokenMeter* meter = TokenMeter::current(); meter == nullptr || meter->admit_in_macro()) {
        real_put_token(stream, atom, token);
    }
}

} // namespace pgfx::glsl
