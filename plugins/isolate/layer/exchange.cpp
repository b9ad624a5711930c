#include "layer/exchange.hpp"

#include "common/socket.hpp"

#include <cstdio>

namespace pgfx::isolate {
namespace {

[[noreturn]] void throw_failure(const wire::Outcome& outcome) {
    thread_local char reason[64]; // An Error doesn't own its reason.
    std::snprintf(reason, sizeof reason, "%s", outcome.reason != nullptr ? outcome.reason : "");
    throw sdk::Error(outcome.result, reason, outcome.message != nullptr ? outcome.message : "");
}

} // namespace

std::span<std::byte> Exchange::bulk(uint64_t size) {
    lane_.memory.reserve(size);
    bulk_in_place_ = true;
    return lane_.memory.bytes().first(size);
}

void Exchange::keep_in(SharedMemory& memory, uint64_t number) {
    memory_ = &memory;
    envelope_.memory = number;
}

wire::Bytes Exchange::pack() {
    const uint64_t size = lane_.writer.size();
    const bool in_packet = envelope_.memory == 0 && size <= packet_bytes - sizeof envelope_;
    if (!in_packet) {
        memory_->reserve(size);
        envelope_.record_bytes = size;
    }
    lane_.writer.copy_to(in_packet ? lane_.packet.data() + sizeof envelope_ : memory_->bytes().data());
    std::memcpy(lane_.packet.data(), &envelope_, sizeof envelope_);
    return {lane_.packet.data(), sizeof envelope_ + (in_packet ? size : 0)};
}

wire::Outcome Exchange::await_outcome(wire::CallId call, const TakeResult& take_result) {
    Stopwatch watch;
    for (size_t results = 0;; ++results) {
        wire::Reader reader(connection_.await(lane_, call, watch, patience_));
        if (reader.header().call == wire::CallId::outcome) {
            const auto outcome = reader.decode<wire::Outcome>();
            if (outcome.record != lane_.requests++ || outcome.result > PGFX_ERROR_DEVICE_LOST) {
                refuse_result("an outcome that is not this call's");
            }
            return outcome;
        }
        if (!take_result || results == most_results) {
            refuse_result("a result too many");
        }
        take_result(reader);
    }
}

bool Exchange::complete(wire::CallId call, const TakeResult& take_result) {
    const wire::Bytes request = pack();
    const Descriptor new_file = memory_->take_new_file();
    wire::Outcome outcome;
    // Whatever interrupts this leaves the lane out of step for good.
    try {
        if (!send_packet(lane_.socket.get(), request, Waiting::no, new_file.get())) {
            connection_.await_end(call);
        }
        outcome = await_outcome(call, take_result);
    } catch (const std::exception& error) {
        char fault[256];
        std::snprintf(fault, sizeof fault, "gave a reply that can't be used (%.200s)", error.what());
        connection_.lose("bad_reply", fault, call);
    }
    if (outcome.result == PGFX_OK || (outcome.result == PGFX_NOT_READY && call == wire::CallId::wait_frame)) {
        return outcome.result == PGFX_OK;
    }
    if (new_file) {
        memory_->release(); // It may be the mapping that failed.
    }
    throw_failure(outcome);
}

void refuse_result(const char* fault) {
    throw sdk::Error(PGFX_ERROR_DEVICE_LOST, "bad_reply", fault);
}

} // namespace pgfx::isolate
