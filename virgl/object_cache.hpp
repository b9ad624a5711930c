// Host objects that never change, shared by all that ask for the same one.
#pragma once

#include "virgl/queue.hpp"

#include <string>
#include <unordered_map>

namespace pgfx::virgl {

using SharedObject = std::shared_ptr<const HostObject>;

// An object lives as long as someone holds it. The cache must outlive them all.
class ObjectCache {
public:
    explicit ObjectCache(Queue& queue) : queue_(queue) {}

    SharedObject state(ObjectKind kind, std::span<const uint32_t> words) {
        std::string key(reinterpret_cast<const char*>(words.data()), words.size_bytes());
        return find(kind, std::move(key), [&] { return HostObject(queue_, kind, words); });
    }

    // `make` gives the HostObject if there is none with this key.
    template <class Make>
    SharedObject find(ObjectKind kind, std::string key, const Make& make) {
        key += static_cast<char>(kind);
        auto& [kept_key, weak] = *objects_.try_emplace(std::move(key)).first;
        SharedObject object = weak.lock();
        if (!object) {
            object = SharedObject(new HostObject(make()), [this, key = &kept_key](const HostObject* unused) {
                delete unused;
                objects_.erase(objects_.find(*key));
            });
            weak = object;
        }
        return object;
    }

private:
    Queue& queue_;
    std::unordered_map<std::string, std::weak_ptr<const HostObject>> objects_;
};

} // namespace pgfx::virgl
