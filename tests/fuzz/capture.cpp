// A capture file, listed and then replayed on the mock. Its records reach the frontend too, which must refuse what is
// wrong in them.
#include "fuzz.hpp"

#include "replay/listing.hpp"
#include "replay/player.hpp"

#include <polygfx/polygfx.hpp>

#include <algorithm>
#include <sstream>

using namespace pgfx::fuzz;
using namespace pgfx::tools::replay;

namespace {

// Small, so that a capture which is merely large costs no time.
constexpr uint64_t most_bytes = 4U << 20;

void expect_printable(std::string_view line) {
    expect(std::ranges::none_of(line, [](unsigned char letter) { return letter < ' '; }), "a listing is printable");
}

void list(const CaptureSource& source) {
    CaptureReader reader(source);
    while (std::optional<pgfx::wire::Reader> record = reader.next()) {
        const ListedRecord listed = list_record(*record);
        expect_printable(listed.arguments);
        std::ranges::for_each(listed.commands, expect_printable);
    }
}

void play(const CaptureSource& source) {
    const pgfx::Device device =
        pgfx::Device::open({.backend = "mock:log=off", .log_level = PGFX_LOG_OFF, .memory_budget = most_bytes});
    play_capture(source, device);
}

} // namespace

// A refusal is a runtime_error. A logic_error or a bad_alloc is a check that is missing, and is left to end the run.
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    for (const auto use : {list, play}) {
        std::istringstream file(std::string(as_text(data, size)));
        try {
            use({file, most_bytes});
        } catch (const std::runtime_error& refusal) {
            expect(*refusal.what() != '\0', "a refusal gives its cause");
        }
    }
    return 0;
}
