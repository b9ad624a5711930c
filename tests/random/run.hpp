// One run of one program: its objects, its dice, and the checks that every call goes through.
#pragma once

#include "buffer_model.hpp"
#include "dice.hpp"
#include "fake_window.hpp"
#include "objects.hpp"
#include "proxy.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <tuple>
#include <unordered_set>
#include <utility>

// Makes a call within a step, and says whether it was accepted.
#define CALL(function, ...) run.call(#function, function, __VA_ARGS__)

// The same for a function that takes a descriptor and its size, and gives a handle.
#define CREATE(function, parent, desc, handle) run.create(#function, function, parent, desc, handle)

namespace random_programs {

struct RunSettings {
    size_t backend = 0;
    size_t backend_count = 1; // Switches and recoveries go round the first so many; with 1 they come back to this one.
    const std::vector<Event>* expected = nullptr;
    bool holds_contents = true; // The mock reads back zeros.
    bool compares_contents = true;
    bool skips_refused = false; // Leaves out the calls that `expected` has refused. Nothing else may change.
    bool prints = false;
};

// An argument, for printing and for the check of handles.
struct Argument {
    enum class Kind { number, handle, text, pointer };

    Kind kind;
    uint64_t value = 0;
    const void* pointer = nullptr;
    size_t size = 0; // Of the struct that it points to, if it is an input.
};

template <class T>
Argument to_argument(T value) {
    if constexpr (std::is_same_v<T, const char*>) {
        return {Argument::Kind::text, 0, value};
    } else if constexpr (std::is_pointer_v<T>) {
        using Target = std::remove_pointer_t<T>;
        if constexpr (std::is_class_v<Target> && std::is_const_v<Target>) {
            return {Argument::Kind::pointer, 0, value, sizeof(Target)};
        } else {
            return {Argument::Kind::pointer, 0, reinterpret_cast<const void*>(value)};
        }
    } else if constexpr (std::is_class_v<T>) {
        return {Argument::Kind::handle, value.id};
    } else {
        return {Argument::Kind::number, static_cast<uint64_t>(value)};
    }
}

class Run {
public:
    Run(const Plan& its_plan, const RunSettings& its_settings) : plan(its_plan), settings(its_settings) {}
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

    void begin_step(uint32_t number);
    [[nodiscard]] uint32_t step() const { return step_; }

    template <class... Parameters>
    bool call(const char* name, pgfx_result (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) {
        return begin_call(name, {to_argument(arguments)...}) && end_call(function(arguments...));
    }

    template <class Parent, class Desc, class Handle>
    bool create(const char* name, pgfx_result (*function)(Parent, const Desc*, size_t, Handle*),
                std::type_identity_t<Parent> parent, const Desc& desc, Handle& handle) {
        struct {
            Desc desc;
            uint64_t later_field;
        } longer{desc, mischief() ? 1U : 0U};
        const size_t size = sized(sizeof desc, sizeof longer);
        const Desc* given = unrestrained() ? maybe_null(&longer.desc) : &longer.desc;
        return call(name, function, parent, given, size, maybe_null(&handle));
    }

    // For the two functions that have no result.
    void count(const char* name);
    void print_list(const void* elements, size_t count, size_t size) const;

    [[nodiscard]] const Event& last() const { return events.back(); }

    // What the last call gave back. Facts are the same on every backend; contents are where the work is exact.
    void observe_facts(std::span<const uint64_t> facts);
    void observe_contents(std::span<const uint8_t> bytes);
    void require_silence();

    [[nodiscard]] bool exact() const { return plan.restraint == Restraint::exact; }
    [[nodiscard]] bool unrestrained() const { return plan.restraint == Restraint::none; }
    [[nodiscard]] std::string backend_list();

    // Whether to do wrong this once.
    bool mischief() { return !orderly && dice.one_in(plan.mischief); }

    // The value or, as mischief, one near it or at an edge of its type.
    template <class T>
    T wild(T value) {
        return mischief() ? static_cast<T>(wild_number(value)) : value;
    }

    template <class T>
    T* maybe_null(T* pointer) {
        return mischief() && dice.one_in(3) ? nullptr : pointer;
    }

    // As mischief, makes one word wild, and says so. Handles and pointers must be filled in afterwards.
    template <class T>
    bool spoil(T& desc) {
        return spoil_words(&desc, sizeof desc / sizeof(uint32_t));
    }

    const char* label();

    template <class T>
    Pool<T>& pool() {
        return std::get<Pool<T>>(pools_);
    }

    // A living object that meets the wish, or null.
    template <class T>
    T* find(const Wish<T>& wish = {}) {
        const uint64_t roll = dice.next();
        T* best = nullptr;
        for (T& object : pool<T>().live) {
            if ((!wish || wish(object)) && (best == nullptr || mix(roll, object.birth) > mix(roll, best->birth))) {
                best = &object;
            }
        }
        return best;
    }

    // The same, with a zero handle for none. As mischief it ignores the wish, or gives a bad handle.
    template <class T>
    T pick(const Wish<T>& wish = {}) {
        const T* found = find<T>(mischief() ? Wish<T>{} : wish);
        return misname(found != nullptr ? *found : T{});
    }

    // The same, but it first calls `make` if nothing meets the wish.
    template <class T, class Make>
    T obtain(const Wish<T>& wish, const Make& make) {
        if (find<T>(wish) == nullptr) {
            make();
        }
        return pick<T>(wish);
    }

    template <class T>
    T misnamed(T object) {
        object.id = bad_handle(pool<T>().dead);
        return object;
    }

    template <class T>
    T misname(T object) {
        return mischief() && dice.one_in(2) ? misnamed(std::move(object)) : object;
    }

    // The device or, now and then, one of its owners.
    Owner face();

    Encoder encoder() {
        return pick<Encoder>([&](const Encoder& one) { return one.id == focus; });
    }

    Encoder* remembered(const Encoder& copy) {
        return find<Encoder>([&](const Encoder& one) { return one.id == copy.id; });
    }

    // Most of what owners make is shared, since little would be accepted otherwise.
    template <class T>
    void add(T object, uint64_t id, uint64_t owner, bool shareable = true) {
        static_cast<Object&>(object) = {id, owner, mix(step_, births_++)};
        invalid_.erase(id); // A window's texture comes back.
        std::erase(pool<T>().dead, id);
        pool<T>().live.push_back(std::move(object));
        if (shareable && !dice.one_in(30)) {
            call("pgfx_share_object", pgfx_share_object, pgfx_device{owner}, id);
        }
    }

    template <class T>
    void bury(const Wish<T>& is_dead) {
        std::erase_if(pool<T>().live, [&](const T& object) {
            const bool dead = is_dead(object);
            if (dead) {
                pool<T>().dead.push_back(object.id);
                invalid_.insert(object.id);
            }
            return dead;
        });
    }

    template <class T>
    void bury(uint64_t id) {
        bury<T>([=](const T& object) { return object.id == id; });
    }

    void bury_owner(uint64_t id);
    void bury_frame(uint64_t id, bool cancelled);

    const Plan& plan;
    const RunSettings settings;
    Dice dice;
    bool orderly = true; // No mischief and no faults.
    std::vector<Event> events;
    BufferModel model;
    pgfx_device device{};
    pgfx_device stranger{};
    std::vector<uint64_t> foreign; // The stranger's objects.
    uint64_t focus = 0;            // The pass or bundle that this step records in.
    std::vector<uint64_t> ended_frames;
    pgfx::test::FakeWindow window;
    std::vector<std::string> complaints;
    uint32_t frame_debug_groups = 0;
    uint32_t compiles = 0; // Pipelines that were kept.
    bool suspects_loss = false;
    bool has_listed = false;

private:
    bool begin_call(const char* name, std::initializer_list<Argument> arguments);
    bool end_call(pgfx_result result);
    void arm_faults();
    void check_handles(const Event& event) const;
    [[nodiscard]] const Event* expected() const;
    [[nodiscard]] std::string difference(const char* what) const;
    void observe(std::span<const uint8_t> bytes, const char* what);
    size_t sized(size_t right, size_t most);
    uint64_t wild_number(uint64_t value);
    bool spoil_words(void* words, size_t count);
    uint64_t bad_handle(const std::vector<uint64_t>& dead);

    std::tuple<Pool<Buffer>, Pool<Texture>, Pool<Sampler>, Pool<Layout>, Pool<Group>, Pool<Module>,
               Pool<RenderPipeline>, Pool<ComputePipeline>, Pool<Bundle>, Pool<QuerySet>, Pool<Surface>, Pool<Owner>,
               Pool<Frame>, Pool<Encoder>>
        pools_;
    std::unordered_set<uint64_t> invalid_;
    uint32_t step_ = 0;
    uint32_t births_ = 0;
    bool step_has_bad_handle_ = false;
    bool call_has_bad_handle_ = false;
};

} // namespace random_programs
