#include "core/object_table.hpp"

#include "core/arguments.hpp"
#include "core/text.hpp"

namespace pgfx::frontend {

std::string Object::name() const {
    const char* kind = kind_name(kind_of(id));
    return label.empty() ? fmt::format("{} {}", kind, PGFX_SLOT(id)) : fmt::format("{} {}", kind, quote(label));
}

void Object::release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) {
        table_->add_unused(*this);
    }
}

void require_kind(uint64_t id, Kind kind) {
    if (id == 0) {
        refuse(ErrorId::invalid_handle, "the handle of the {} is zero", kind_name(kind));
    }
    if (kind_of(id) != kind) {
        refuse(ErrorId::invalid_handle, "{:#x} is not the handle of a {}", id, kind_name(kind));
    }
}

Ref<Object> ObjectTable::insert(std::unique_ptr<Object> object, Kind kind, const char* label, uint64_t owner) {
    object->owner = owner;
    object->label = read_label(label);
    object->table_ = this;

    const std::lock_guard lock(mutex_);
    Slots& slots = kinds_[static_cast<size_t>(kind)];
    if (slots.taken == most_objects || (slots.first_free == no_slot && slots.all.size() == slot_count)) {
        refuse(ErrorId::out_of_memory, "all {} slots for a {} are taken", slots.taken, kind_name(kind));
    }
    if (slots.first_free == no_slot) {
        slots.all.push_back({.generation = inherited_generations_});
        slots.first_free = static_cast<uint32_t>(slots.all.size() - 1);
    }
    const uint32_t index = slots.first_free;
    Slot& slot = slots.all[index];
    slots.first_free = slot.next_free;
    ++slots.taken;
    spent_generations_ = std::max(spent_generations_, ++slot.generation);
    object->id = object_handle(kind, device_, slot.generation, index);
    slot.object = std::move(object);
    return Ref<Object>(*slot.object);
}

// An owner that has been dropped is no longer counted for.
void ObjectTable::count(const Object& object, int change) {
    if (object.internal) {
        return;
    }
    const auto add = [&](Census& census) {
        const auto kind = static_cast<size_t>(kind_of(object.id));
        census.live[kind] += change;
        census.peak[kind] = std::max(census.peak[kind], census.live[kind]);
        census.bytes[static_cast<size_t>(object.storage)] += change * static_cast<int64_t>(object.bytes);
    };
    add(census_);
    if (object.owner != 0) {
        Object* owner = kinds_[static_cast<size_t>(Kind::owner)].all[PGFX_SLOT(object.owner)].object.get();
        if (owner != nullptr && owner->id == object.owner) {
            add(static_cast<Owner*>(owner)->census);
        }
    }
}

void ObjectTable::publish(Object& object) {
    const std::lock_guard lock(mutex_);
    if (object.owner != 0) {
        find_locked(object.owner, Kind::owner);
    }
    count(object, 1);
    object.retain();
    object.published_.store(true, std::memory_order_relaxed);
}

Object& ObjectTable::find_locked(uint64_t id, Kind kind) {
    require_kind(id, kind);
    if (device_of(id) != device_ || generation_of(id) <= inherited_generations_) {
        refuse(ErrorId::foreign_handle, "the {} belongs to another device", kind_name(kind));
    }
    const std::vector<Slot>& slots = kinds_[static_cast<size_t>(kind)].all;
    Object* object = PGFX_SLOT(id) < slots.size() ? slots[PGFX_SLOT(id)].object.get() : nullptr;
    if (object == nullptr || object->id != id) {
        refuse(ErrorId::stale_handle, "{} {} has been destroyed", kind_name(kind), PGFX_SLOT(id));
    }
    if (!object->published()) {
        refuse(ErrorId::stale_handle, "{} has been destroyed", object->name());
    }
    return *object;
}

Object& ObjectTable::find_own_locked(uint64_t id, Kind kind, uint64_t user) {
    Object& object = find_locked(id, kind);
    if (object.owner != user || object.internal) {
        refuse(ErrorId::not_owner, "{} belongs to {}", object.name(), object.internal ? "its frame" : "another owner");
    }
    return object;
}

Ref<Object> ObjectTable::find(uint64_t id, Kind kind, uint64_t user) {
    const std::lock_guard lock(mutex_);
    Object& object = find_locked(id, kind);
    if (object.owner != user && !object.shared_ && !object.internal) {
        refuse(ErrorId::not_owner, "{} belongs to another owner, which has not shared it", object.name());
    }
    return Ref<Object>(object);
}

Ref<Object> ObjectTable::find_own(uint64_t id, Kind kind, uint64_t user) {
    const std::lock_guard lock(mutex_);
    return Ref<Object>(find_own_locked(id, kind, user));
}

Ref<Object> ObjectTable::find_owner(uint64_t id) {
    const std::lock_guard lock(mutex_);
    return Ref<Object>(find_locked(id, Kind::owner));
}

void ObjectTable::share(uint64_t id, uint64_t user) {
    if (kind_of(id) < Kind::buffer || kind_of(id) > Kind::surface) {
        refuse(ErrorId::invalid_handle, "{:#x} is not the handle of an object", id);
    }
    const std::lock_guard lock(mutex_);
    find_own_locked(id, kind_of(id), user).shared_ = true;
}

bool ObjectTable::withdraw(Object& object) {
    const std::lock_guard lock(mutex_);
    if (!object.published_.exchange(false, std::memory_order_relaxed)) {
        return false;
    }
    count(object, -1);
    object.release();
    return true;
}

// The order of the kinds is that of their dependence.
std::vector<Ref<Object>> ObjectTable::snapshot() {
    std::vector<Ref<Object>> objects;
    const std::lock_guard lock(mutex_);
    for (const Slots& slots : kinds_) {
        objects.reserve(objects.size() + slots.all.size());
        for (const Slot& slot : slots.all) {
            // An object with no reference is on its way out, and must not be brought back.
            uint32_t references = slot.object ? slot.object->references_.load() : 0;
            while (references != 0 && !slot.object->references_.compare_exchange_weak(references, references + 1)) {
            }
            if (references != 0) {
                objects.emplace_back(*slot.object)->release();
            }
        }
    }
    return objects;
}

Ref<Object> ObjectTable::next_owned_by(uint64_t owner, uint64_t& position) {
    const std::lock_guard lock(mutex_);
    while (position / slot_count < kind_count) {
        const std::vector<Slot>& slots = kinds_[position / slot_count].all;
        if (position % slot_count >= slots.size()) {
            position += slot_count - position % slot_count;
        } else if (Object* object = slots[position++ % slot_count].object.get();
                   object != nullptr && object->published() && object->owner == owner) {
            return Ref<Object>(*object);
        }
    }
    return {};
}

Census& ObjectTable::census_locked(uint64_t owner) {
    return owner == 0 ? census_ : static_cast<Owner&>(find_locked(owner, Kind::owner)).census;
}

Census ObjectTable::census(uint64_t owner) {
    const std::lock_guard lock(mutex_);
    return census_locked(owner);
}

void ObjectTable::reset_peaks(uint64_t owner) {
    const std::lock_guard lock(mutex_);
    Census& census = census_locked(owner);
    census.peak = census.live;
}

void ObjectTable::add_unused(Object& object) {
    object.next_unused_ = unused_.load(std::memory_order_relaxed);
    while (!unused_.compare_exchange_weak(object.next_unused_, &object, std::memory_order_release,
                                          std::memory_order_relaxed)) {
    }
}

Object* ObjectTable::take_unused() {
    return unused_.exchange(nullptr, std::memory_order_acquire);
}

void ObjectTable::erase(Object& object) {
    std::unique_ptr<Object> doomed; // Declared first, so that it is deleted once the lock is free.
    const std::lock_guard lock(mutex_);
    Slots& slots = kinds_[static_cast<size_t>(kind_of(object.id))];
    const uint32_t index = PGFX_SLOT(object.id);
    Slot& slot = slots.all[index];
    doomed = std::move(slot.object);
    --slots.taken;
    // A slot whose generations are spent is retired, so that no stale handle ever comes back to life.
    if (slot.generation < last_generation) {
        slot.next_free = std::exchange(slots.first_free, index);
    }
}

} // namespace pgfx::frontend
