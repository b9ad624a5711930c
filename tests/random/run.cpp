#include "run.hpp"

#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>

namespace random_programs {
namespace {

// Only the words that aren't zero, each after its byte offset.
void print_struct(const void* pointer, size_t size) {
    std::printf("{");
    for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        uint32_t word = 0;
        std::memcpy(&word, static_cast<const char*>(pointer) + offset, sizeof word);
        if (word != 0) {
            std::printf(word < 100000 ? " %zu:%u" : " %zu:%#x", offset, word);
        }
    }
    std::printf(" }");
}

void print_argument(const Argument& argument) {
    if (argument.kind == Argument::Kind::number) {
        std::printf("%" PRIu64, argument.value);
    } else if (argument.kind == Argument::Kind::handle) {
        std::printf("%#" PRIx64, argument.value);
    } else if (argument.pointer == nullptr) {
        std::printf("null");
    } else if (argument.kind == Argument::Kind::text) {
        std::printf("\"%.60s\"", static_cast<const char*>(argument.pointer));
    } else if (argument.size != 0) {
        print_struct(argument.pointer, argument.size);
    } else {
        std::printf("&");
    }
}

void print_call(uint32_t step, const char* name, std::initializer_list<Argument> arguments) {
    std::printf("%6u %s(", step, name);
    for (const Argument& argument : arguments) {
        std::fputs(&argument != arguments.begin() ? ", " : "", stdout);
        print_argument(argument);
    }
    std::printf(")");
    for (const Fault& fault : proxy_controls().faults) {
        if (fault.countdown != 0) {
            std::printf(" [backend call %u gives %u]", fault.countdown, fault.result);
        }
    }
    std::fflush(stdout); // The call may crash.
}

} // namespace

// Only a run that has failed leaves its devices open.
Run::~Run() {
    proxy_controls().faults = {};
    pgfx_close_device(device);
    pgfx_close_device(stranger);
    proxy_controls().complaints.clear();
}

void Run::print_list(const void* elements, size_t count, size_t size) const {
    for (size_t index = 0; index < count && settings.prints; ++index) {
        std::printf("       with ");
        print_struct(static_cast<const char*>(elements) + index * size, size);
        std::puts("");
    }
}

void Run::begin_step(uint32_t number) {
    step_ = number;
    births_ = 0;
    step_has_bad_handle_ = false;
    dice = Dice(mix(plan.seed, number));
}

const Event* Run::expected() const {
    if (settings.expected != nullptr && events.size() > settings.expected->size()) {
        throw Failure(difference("results") + ": the first run made fewer calls");
    }
    return settings.expected != nullptr ? &(*settings.expected)[events.size() - 1] : nullptr;
}

std::string Run::difference(const char* what) const {
    return what +
           std::string(settings.skips_refused ? " differ without the refused calls" : " differ between backends");
}

// A loss costs the real backends every compile again, so they get few.
void Run::arm_faults() {
    const bool moves = last().function == "pgfx_switch_backend";
    const uint32_t loss_odds = unrestrained() ? 100 : plan.length / 2;
    // A picture that can't be read is dropped, and the frame is accepted all the same.
    const bool may_hide_failure = last().function == "pgfx_end_frame" && plan.weather == Weather::out_of_memory;
    std::array<Fault, 2> faults;
    if (plan.weather == Weather::losses && dice.one_in(moves ? 4 : loss_odds)) {
        faults[0] = {dice.between(1, moves ? 150 : 2), PGFX_ERROR_DEVICE_LOST};
        faults[1] = {dice.one_in(3) ? dice.between(1, 100) : 0,
                     dice.one_of({PGFX_ERROR_DEVICE_LOST, PGFX_ERROR_OUT_OF_MEMORY})};
    } else if (plan.weather != Weather::calm && !may_hide_failure && dice.one_in(moves ? 4 : 12)) {
        faults[0] = {dice.between(1, moves ? 150 : 4), PGFX_ERROR_OUT_OF_MEMORY};
    }
    proxy_controls().spares_frames = faults[0].result != PGFX_ERROR_DEVICE_LOST;
    // A switch that survives a fault arrives at a later entry, so a run without the refused calls must meet it too.
    proxy_controls().faults = orderly || (settings.skips_refused && !moves) ? std::array<Fault, 2>{} : faults;
}

bool Run::begin_call(const char* name, std::initializer_list<Argument> arguments) {
    events.push_back({name});
    arm_faults();
    if (const Event* first = expected(); settings.skips_refused && first->refused()) {
        events.back() = *first;
        return false;
    }
    call_has_bad_handle_ = false;
    for (const Argument& argument : arguments) {
        call_has_bad_handle_ |= argument.kind == Argument::Kind::handle && invalid_.contains(argument.value);
    }
    step_has_bad_handle_ |= call_has_bad_handle_;
    if (settings.prints) {
        print_call(step_, name, arguments);
    }
    return true;
}

void Run::check_handles(const Event& event) const {
    if (call_has_bad_handle_ && !event.refused()) {
        throw Failure("a bad handle was accepted: by " + std::string(event.function));
    }
    if (!step_has_bad_handle_ && (event.error == "stale_handle" || event.error == "foreign_handle")) {
        throw Failure("a good handle was refused: " + std::string(pgfx_last_error()->message));
    }
}

bool Run::end_call(pgfx_result result) {
    ProxyControls& controls = proxy_controls();
    if (controls.faults[0].result == PGFX_ERROR_DEVICE_LOST && controls.faults[0].countdown == 0) {
        model.forget_all();
    }
    controls.faults = {};
    Event& event = events.back();
    event.result = result;
    const pgfx_error& error = *pgfx_last_error();
    if (settings.prints) {
        std::printf(event.refused() ? " refused: %s\n" : "\n", error.message);
    }
    if (event.refused()) {
        event.error = error.id;
        suspects_loss |= event.error == "device_lost";
        if (error.code != result || *error.message == '\0') {
            throw Failure("a refusal is not explained: by " + std::string(event.function));
        }
        if (event.error == "device_lost" && plan.weather != Weather::losses) {
            throw Failure("the device was lost for no reason: " + std::string(error.message));
        }
    }
    check_handles(event);
    if (const Event* first = expected()) {
        require_same_result(*first, event, difference("results"));
    }
    return !event.refused();
}

void Run::count(const char* name) {
    events.push_back({name});
}

void Run::observe(std::span<const uint8_t> bytes, const char* what) {
    if (const Event* first = expected()) {
        require_same_bytes(first->bytes, bytes, difference(what));
    } else {
        events.back().bytes.assign(bytes.begin(), bytes.end());
    }
}

void Run::observe_facts(std::span<const uint64_t> facts) {
    observe({reinterpret_cast<const uint8_t*>(facts.data()), facts.size_bytes()}, "answers");
}

void Run::observe_contents(std::span<const uint8_t> bytes) {
    if (settings.compares_contents) {
        observe(bytes, "contents");
    }
}

void Run::require_silence() {
    for (std::vector<std::string>* list : {&complaints, &proxy_controls().complaints}) {
        if (!list->empty()) {
            throw Failure("the driver complains: " + std::exchange(*list, {}).front());
        }
    }
}

// Runs that start on different backends stay on different ones.
std::string Run::backend_list() {
    std::string list;
    const uint32_t entries = plan.weather == Weather::calm ? dice.between(1, 2) : dice.one_of({1, 2, 3, 3});
    const uint32_t turn = orderly ? 0 : dice.below(12);
    const bool poor = mischief();
    for (uint32_t entry = 0; entry < entries; ++entry) {
        const size_t backend =
            settings.backend_count > 1 ? (settings.backend + turn + entry) % settings.backend_count : settings.backend;
        list += (entry != 0 ? "," : "") + backend_string({backend, plan.bare, poor});
    }
    return list;
}

// A shorter descriptor is valid, and means something other than what the step has allowed for.
size_t Run::sized(size_t right, size_t most) {
    if (!mischief()) {
        return right;
    }
    return unrestrained() && dice.one_in(2) ? dice.below(right / 8) * 8 : most;
}

uint64_t Run::wild_number(uint64_t value) {
    switch (dice.below(6)) {
    case 0:
        return value + dice.one_of({-1, 1, 2, 4, 256});
    case 1:
        return dice.below(20);
    case 2:
        return (uint64_t{1} << dice.below(64)) - dice.below(2);
    case 3:
        return dice.one_of({uint64_t{0}, uint64_t{1} << 32, uint64_t{1} << 31}) - dice.one_of({1, 4, 8, 256});
    case 4:
        return std::bit_cast<uint32_t>(dice.one_of({NAN, INFINITY, -INFINITY, -1.0F, -0.0F, 0.5F, 1e30F}));
    default:
        return dice.one_of({uint64_t{0}, value * 2, dice.next()});
    }
}

// Most of a large descriptor is zero, so half the time it aims at or beside a word that isn't.
bool Run::spoil_words(void* words, size_t count) {
    if (!mischief() && !mischief()) {
        return false;
    }
    std::vector<uint32_t> copy(count);
    std::memcpy(copy.data(), words, count * sizeof(uint32_t));
    size_t index = dice.below(count);
    for (size_t tries = dice.one_in(2) ? count : 0; tries != 0 && copy[index] == 0; --tries) {
        index = dice.below(count);
    }
    index = (index + dice.one_of({0, 0, 1, 2})) % count;
    copy[index] = static_cast<uint32_t>(wild_number(copy[index]));
    std::memcpy(words, copy.data(), count * sizeof(uint32_t));
    return true;
}

const char* Run::label() {
    static const std::string long_label(5000, 'x');
    return dice.one_in(2) ? nullptr
                          : dice.one_of<const char*>(
                                {"", "plain", "%s%n {} {0", "größe\n\x1b[0m", "\xff\xfe broken", long_label.c_str()});
}

// Each way takes the same rolls, and names nothing that lives, whatever numbers this run's handles have.
uint64_t Run::bad_handle(const std::vector<uint64_t>& dead) {
    step_has_bad_handle_ = true;
    const uint64_t roll = dice.next();
    uint64_t id = 0;
    switch (dice.below(6)) {
    case 0:
        return 0;
    case 1:
        id = foreign[roll % foreign.size()];
        break;
    case 2:
        id = roll;
        break;
    case 3:
        id = dead.empty() ? UINT64_MAX : dead.back() | ((1U << PGFX_SLOT_BITS) - 1);
        break;
    default:
        id = dead.empty() ? 1 : dead[dead.size() - 1 - roll % std::min<size_t>(dead.size(), 4)];
    }
    invalid_.insert(id);
    return id;
}

Owner Run::face() {
    return orderly || !dice.one_in(6) ? misname(pool<Owner>().live.front()) : pick<Owner>();
}

void Run::bury_frame(uint64_t id, bool cancelled) {
    const bool whole = pool<Frame>().live.front().id == id;
    bury<Encoder>([&](const Encoder& encoder) { return whole ? encoder.frame != 0 : encoder.frame == id; });
    bury<Frame>([&](const Frame& frame) { return whole || frame.id == id; });
    if (whole) {
        bury<Texture>([](const Texture& texture) { return texture.of_window; });
        model.end_frame(cancelled);
        frame_debug_groups = 0;
    }
}

void Run::bury_owner(uint64_t id) {
    const auto is_its = [=](const Object& object) { return object.owner == id; };
    while (const Frame* frame = find<Frame>(is_its)) {
        bury_frame(frame->id, true);
    }
    while (const Owner* child = find<Owner>(is_its)) {
        bury_owner(child->id);
    }
    bury<Owner>(id);
    std::apply([&]<class... T>(Pool<T>&...) { (bury<T>(Wish<T>(is_its)), ...); }, pools_);
}

} // namespace random_programs
