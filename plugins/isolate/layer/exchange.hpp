// One call into the child, which holds a lane for as long as it lives.
#pragma once

#include "layer/connection.hpp"

#include <polygfx/wire/reader.hpp>

#include <functional>

namespace pgfx::isolate {

class Exchange final : wire::Placer {
public:
    // It may throw sdk::Error for a result that makes no sense, which loses the connection.
    using TakeResult = std::function<void(wire::Reader&)>;

    // The child has `patience` to answer.
    Exchange(Connection& connection, Duration patience)
        : connection_(connection), lane_(connection.take_lane()), patience_(patience) {}
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;
    ~Exchange() { connection_.return_lane(lane_); }

    // The lane's memory: where the child puts what it reads, and where it finds the bulk of a call that follows this.
    std::span<std::byte> bulk(uint64_t size);

    // The record goes in the device's memory of this number, and stays there after the call.
    void keep_in(SharedMemory& memory, uint64_t number);

    // Returns false for PGFX_NOT_READY, and throws the backend's failure or the loss as an sdk::Error.
    template <class Call>
    bool call(const Call& call, const TakeResult& take_result = {}) {
        lane_.writer.encode(call, 0, bulk_in_place_ ? this : nullptr);
        return complete(wire::id_of<Call>, take_result);
    }

private:
    uint64_t place(wire::Bytes /*bulk*/) override { return 1; }

    bool complete(wire::CallId call, const TakeResult& take_result);
    wire::Bytes pack();
    wire::Outcome await_outcome(wire::CallId call, const TakeResult& take_result);

    Connection& connection_;
    Lane& lane_;
    Duration patience_;
    SharedMemory* memory_ = &lane_.memory;
    Envelope envelope_;
    bool bulk_in_place_ = false;
};

// For a TakeResult, or whoever finds that a result is missing.
[[noreturn]] void refuse_result(const char* fault);

} // namespace pgfx::isolate
