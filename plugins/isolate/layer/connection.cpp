#include "layer/connection.hpp"

#include "common/socket.hpp"

#include <polygfx/sdk/log.hpp>
#include <polygfx/wire/reader.hpp>

#include <poll.h>

#include <cstdio>

namespace pgfx::isolate {
namespace {

// More than the socket holds, and yet a child that logs without end can't keep us from our clock.
constexpr int most_events_at_once = 1024;

// Whether each is ready. A signal only makes it return early.
std::pair<bool, bool> poll_for_a_tick(int first, int second = -1) {
    pollfd sources[] = {{first, POLLIN}, {second, POLLIN}};
    poll(sources, std::size(sources), Stopwatch::tick.count());
    return {sources[0].revents != 0, sources[1].revents != 0};
}

} // namespace

Connection::Connection(void* log_context, std::chrono::milliseconds time_limit)
    : log_context_(log_context), time_limit_(time_limit) {
    add_lane();
}

// If the child doesn't take the other end, the first call finds the lane closed.
void Connection::add_lane() {
    auto [ours, theirs] = make_socket_pair();
    lanes_.emplace_back().socket = std::move(ours);
    const std::byte anything{};
    send_packet(process_.control(), {&anything, 1}, Waiting::no, theirs.get());
}

Lane& Connection::take_lane() {
    std::unique_lock lock(mutex_);
    while (true) {
        require_alive();
        if (const auto idle = std::ranges::find(lanes_, false, &Lane::busy); idle != lanes_.end()) {
            idle->busy = true;
            return *idle;
        }
        try {
            add_lane();
        } catch (const std::exception&) {
            lane_returned_.wait(lock);
        }
    }
}

void Connection::return_lane(Lane& lane) noexcept {
    const std::lock_guard lock(mutex_);
    lane.busy = false;
    lane_returned_.notify_all();
}

wire::Bytes Connection::await(Lane& lane, wire::CallId call, Stopwatch& watch, Duration patience) {
    while (watch.elapsed() <= patience) {
        // The lane is looked at first, so that whatever was logged before its packet is seen with it.
        const auto [answered, logged] = poll_for_a_tick(lane.socket.get(), process_.control());
        if (logged) {
            read_control(call);
        }
        if (const auto packet = answered ? receive_packet(lane.socket.get(), lane.packet, Waiting::no) : std::nullopt) {
            if (packet->empty()) {
                await_end(call);
            }
            return *packet;
        }
    }
    lose_to_time_limit(call);
}

void Connection::read_control(wire::CallId call) {
    Packet packet;
    for (int count = 0; count < most_events_at_once; ++count) {
        const std::optional<wire::Bytes> bytes = receive_packet(process_.control(), packet, Waiting::no);
        if (!bytes) {
            return;
        }
        if (bytes->empty()) {
            lose("backend_crashed", "was killed", call);
        }
        wire::Reader reader(*bytes);
        if (reader.header().call == wire::id_of<ProcessEnded>) {
            const auto status = static_cast<int>(reader.decode<ProcessEnded>().status);
            exited_cleanly_.store(status == 0);
            lose("backend_crashed", describe_end(status).c_str(), call);
        }
        const auto record = reader.decode<wire::LogEvent>();
        sdk::Log(pgfx_open_desc{.log_context = log_context_})
            .write({record.name, record.values.data(), static_cast<uint32_t>(record.values.size()), record.level});
    }
}

// A process closes its files a little before it can be reaped, so the news takes a moment.
void Connection::await_end(wire::CallId call) {
    for (Stopwatch watch; watch.elapsed() < std::min<Duration>(time_limit_, std::chrono::seconds(5));) {
        poll_for_a_tick(process_.control());
        read_control(call);
    }
    lose("bad_reply", "closed its socket", call);
}

// Nothing is allocated until the child has been ended, since the fault may be that memory ran out.
void Connection::lose(const char* reason, const char* fault, wire::CallId call) {
    const std::lock_guard lock(mutex_);
    if (!lost()) {
        loss_reason_ = reason;
        const bool loading = call == wire::id_of<LoadBackend>;
        std::snprintf(loss_message_, sizeof loss_message_, "the backend's process %s %s%s", fault,
                      loading ? "while " : "at ", loading ? "loading" : wire::call_name(call));
        lost_.store(true);
        process_.end();
    }
    throw sdk::Error(PGFX_ERROR_DEVICE_LOST, loss_reason_, loss_message_);
}

void Connection::lose_to_time_limit(wire::CallId call) {
    const std::string limit = std::to_string(time_limit_.count());
    lose("time_limit", ("hung, and was ended after the time limit of " + limit + " ms,").c_str(), call);
}

void Connection::require_alive() const {
    if (lost()) {
        throw sdk::Error(PGFX_ERROR_DEVICE_LOST, loss_reason_, loss_message_);
    }
}

} // namespace pgfx::isolate
