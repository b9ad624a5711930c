#include "jit/engine.hpp"

#include "jit/build_id.hpp"
#include "jit/code_generator.hpp"
#include "jit/disk_cache.hpp"
#include "jit/linker.hpp"
#include "runtime/memory.hpp"
#include "runtime/platform.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <map>

namespace pgfx::software::jit {

namespace {

std::string environment(const char* name) {
    const char* value = secure_getenv(name);
    return value != nullptr ? value : "";
}

/// Tells `perf` the names of generated functions.
void add_to_perf_map(const LinkedCode& code, const std::string& name) {
    std::ofstream map("/tmp/perf-" + std::to_string(getpid()) + ".map", std::ios::app);
    map.imbue(std::locale::classic());
    for (const LinkedCode::Symbol& function : code.functions()) {
        map << std::hex << reinterpret_cast<uintptr_t>(function.address) << ' ' << function.size << ' ' << name << ':'
            << function.name << '\n';
    }
}

/// The code for one key. Its lock is held during the compile, so that a second caller waits for the first.
struct Slot {
    std::mutex mutex;
    std::weak_ptr<const Code> code;
};

} // namespace

Key::Key(std::string_view kind) : kind_(kind) {
    add_text(kind);
}

Key& Key::add_bytes(std::span<const std::byte> bytes) {
    const uint64_t size = bytes.size();
    bytes_.append(reinterpret_cast<const char*>(&size), sizeof size);
    bytes_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return *this;
}

Key& Key::add_text(std::string_view text) {
    return add_bytes(std::as_bytes(std::span(text)));
}

struct Engine::State {
    explicit State(const EngineOptions& options)
        : isa(options.isa), generator(options.isa),
          cache(options.disk_cache && !build.empty() && dump_folder.empty() ? default_cache_folder() : "") {}

    std::shared_ptr<Slot> find_slot(const Digest& digest) {
        const std::lock_guard lock(mutex);
        if (slots.size() >= next_sweep) {
            std::erase_if(slots, [](const auto& entry) {
                const std::unique_lock idle(entry.second->mutex, std::try_to_lock);
                return idle && entry.second.use_count() == 1 && entry.second->code.expired();
            });
            next_sweep = 2 * slots.size() + 64;
        }
        return slots.try_emplace(digest, std::make_shared<Slot>()).first->second;
    }

    std::string compile(const std::string& name, const std::function<void(Builder&)>& generate) {
        const DefaultFloatMode mode;
        const auto start = std::chrono::steady_clock::now();
        std::string listing;
        std::string object = generator.compile(generate, dump_folder.empty() ? nullptr : &listing);
        const uint64_t microseconds = (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
        compile_microseconds += microseconds;
        ++compiled;
        if (!dump_folder.empty()) {
            std::ofstream(dump_folder + '/' + name + ".ll") << "; " << microseconds << " microseconds\n" << listing;
            std::ofstream(dump_folder + '/' + name + ".o", std::ios::binary) << object;
        }
        return object;
    }

    const Isa isa;
    const std::string build = build_id();
    const std::string dump_folder = environment("POLYGFX_JIT_DUMP");
    const bool perf_map = environment("POLYGFX_JIT_PERF_MAP") == "1";
    CodeGenerator generator;
    DiskCache cache;

    std::mutex mutex;
    std::map<Digest, std::shared_ptr<Slot>> slots;
    size_t next_sweep = 0;

    std::atomic<uint64_t> compiled = 0;
    std::atomic<uint64_t> loaded_from_disk = 0;
    std::atomic<uint64_t> compile_microseconds = 0;
};

Engine::Engine(const EngineOptions& options) : state_(std::make_unique<State>(options)) {}

Engine::~Engine() = default;

Isa Engine::isa() const {
    return state_->isa;
}

EngineCounters Engine::counters() const {
    return {state_->compiled, state_->loaded_from_disk, state_->compile_microseconds};
}

std::shared_ptr<const Code> Engine::compile(const Key& key, const std::function<void(Builder&)>& generate) {
    const Digest digest = digest_of(state_->build + std::string(isa_name(state_->isa)) + key.bytes());
    const std::shared_ptr<Slot> slot = state_->find_slot(digest);
    const std::lock_guard lock(slot->mutex);
    if (std::shared_ptr<const Code> living = slot->code.lock()) {
        return living;
    }

    require_compiler_headroom(0);
    const std::string name = key.kind() + '-' + to_hex(digest).substr(0, 8);
    std::optional<std::string> object = state_->cache.load(digest);
    if (object) {
        ++state_->loaded_from_disk;
    } else {
        object = state_->compile(name, generate);
        state_->cache.store(digest, *object);
    }
    const auto code = std::make_shared<const LinkedCode>(*object);
    if (state_->perf_map) {
        add_to_perf_map(*code, name);
    }
    slot->code = code;
    return code;
}

} // namespace pgfx::software::jit
