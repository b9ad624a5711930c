// The backend string, and the values of its options as the mock reads them. Nothing that it names is opened, since it
// may name any file or socket.
#include "fuzz.hpp"

#include "configuration.hpp"
#include "core/errors.hpp"
#include "device/backend_string.hpp"

#include <polygfx/sdk/error.hpp>

#include <algorithm>
#include <set>

using namespace pgfx::frontend;
using namespace pgfx::fuzz;

namespace {

void read_options(std::vector<BackendOption> options) {
    std::set<std::string> names;
    for (const BackendOption& option : options) {
        expect(!option.name.empty() && names.insert(option.name).second, "each option has a name of its own");
        expect(option.name.find_first_of(":,=") == std::string::npos, "a name holds no separator");
    }
    take_isolate_option(options);
    const std::vector<pgfx_field> fields = to_fields(options);
    try {
        pgfx::mock::configure({.options = fields.data(), .option_count = static_cast<uint32_t>(fields.size())});
    } catch (const pgfx::sdk::Error& error) {
        expect(*error.what() != '\0', "a refusal gives its cause");
    }
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string_view text = as_text(data, size);
    try {
        const std::vector<BackendChoice> choices = parse_backend_string(text);
        expect(std::ssize(choices) == std::ranges::count(text, ',') + 1, "no entry is dropped");
        for (const BackendChoice& choice : choices) {
            expect(!choice.name.empty(), "each entry has a name");
            read_options(choice.options);
        }
    } catch (const Refusal& refusal) {
        expect(refusal.id == ErrorId::bad_backend_string || refusal.id == ErrorId::bad_option, "the string is blamed");
        expect(std::ranges::none_of(refusal.message, [](unsigned char letter) { return letter < ' '; }),
               "a message has no control character");
        expect(refusal.message.size() < 4096, "a message is short");
    }
    return 0;
}
