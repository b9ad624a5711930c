// What every object has, and the counted reference that defers its destruction.
#pragma once

#include "core/handle.hpp"
#include "core/needs.hpp"

#include <atomic>
#include <string>
#include <utility>

namespace pgfx::frontend {

class ObjectTable;

// What an object's bytes count as, in the statistics.
enum class Storage : uint8_t { buffer, color, depth, commands };

// The handles that the program has, by kind, and their bytes.
struct Census {
    std::array<uint32_t, kind_count> live{};
    std::array<uint32_t, kind_count> peak{};
    std::array<uint64_t, 4> bytes{};
};

// The program's handle, each frame that uses an object, and each object that is built on it hold one reference. Once it
// is made, an object changes only where a field says so, and any thread that has a reference may read it.
class Object {
public:
    Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    virtual ~Object() = default;

    // For messages: `buffer "label"`, or `buffer 3` by its slot.
    std::string name() const;
    const char* label_or_null() const { return label.empty() ? nullptr : label.c_str(); }

    // Whether the handle is still good.
    bool published() const { return published_.load(std::memory_order_relaxed); }

    void retain() { references_.fetch_add(1, std::memory_order_relaxed); }

    // The last release only hands the object to its table, so it needs no lock and may come under any.
    void release();

    uint64_t id = 0;
    uint64_t owner = 0; // The handle of its owner; 0 for the device as it was opened.
    std::string label;
    Needs needs;
    uint64_t bytes = 0;
    Storage storage = Storage::buffer;
    bool in_backend = false; // The backend is owed a destroy_*.
    bool charged = false;    // Its bytes count against the memory budget.
    bool internal = false;   // The frontend made it for itself. It is no one's, and is not counted.

private:
    friend class ObjectTable;

    bool shared_ = false;
    std::atomic<bool> published_{false};
    std::atomic<uint32_t> references_{0};
    ObjectTable* table_ = nullptr;
    Object* next_unused_ = nullptr;
};

template <class T>
class Ref {
public:
    Ref() = default;
    explicit Ref(T& object) : object_(&object) { object.retain(); }
    Ref(const Ref& other) : object_(other.object_) {
        if (object_ != nullptr) {
            object_->retain();
        }
    }
    Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}

    // To a base class, or to the class that the object's kind names.
    template <class Other>
    explicit Ref(Ref<Other>&& other) noexcept : object_(static_cast<T*>(std::exchange(other.object_, nullptr))) {}

    Ref& operator=(Ref other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Ref() {
        if (object_ != nullptr) {
            object_->release();
        }
    }

    T* get() const { return object_; }
    T* operator->() const { return object_; }
    T& operator*() const { return *object_; }
    explicit operator bool() const { return object_ != nullptr; }

private:
    template <class Other>
    friend class Ref;

    T* object_ = nullptr;
};

} // namespace pgfx::frontend
