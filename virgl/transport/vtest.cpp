// virgl_test_server, over a Unix socket. A message is its length, its kind and its words.
#include "virgl/transport/transport.hpp"

#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <thread>

namespace pgfx::virgl {
namespace {

enum Message : uint32_t {
    destroy_resource_message = 3,
    submit_message = 6,
    busy_wait_message = 7,
    create_context_message = 8,
    capabilities_message = 9,
    version_message = 11,
    create_resource_message = 12,
};

// Version 2 brought shared memory. From version 3 the server names the resources, and may have several clients.
constexpr uint32_t oldest_version = 2;
constexpr uint32_t newest_version = 3;
constexpr uint32_t most_capability_bytes = 65536;
constexpr TimeLimit longest_greeting{10'000};

[[noreturn]] void nonsense(const std::string& what) {
    lose_device("host_protocol", "the vtest server broke the protocol: " + what);
}

[[noreturn]] void disconnected(const std::string& how) {
    lose_device("host_gone", "the vtest server " + how + "; it has ended, or has refused a command or a resource");
}

sdk::Descriptor connect_to(const std::string& path, Clock::time_point deadline) {
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.size() >= sizeof address.sun_path) {
        throw sdk::Error(PGFX_ERROR_INVALID_ARGUMENT, "bad_option",
                         "the socket's path has " + std::to_string(path.size()) + " bytes, and at most " +
                             std::to_string(sizeof address.sun_path - 1) + " fit");
    }
    path.copy(address.sun_path, path.size());
    sdk::Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    while (!connection || connect(connection.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
        // The server's queue of new clients is short, and poll doesn't tell when it has room.
        if (errno != EAGAIN || Clock::now() > deadline) {
            unavailable("no_server", "no vtest server accepts at " + path + ": " + sdk::errno_text());
        }
        std::this_thread::sleep_for(TimeLimit(5));
    }
    return connection;
}

class Vtest final : public Transport {
public:
    Vtest(const std::string& path, TimeLimit limit, TimeLimit greeting_limit)
        : path_(path), limit_(std::min({limit, greeting_limit, longest_greeting})) {
        const Clock::time_point start = Clock::now();
        start_clock();
        socket_ = connect_to(path, deadline_);
        greet();
        greeting_time_ = std::chrono::ceil<TimeLimit>(Clock::now() - start);
        limit_ = limit;
    }

    [[nodiscard]] const char* name() const override { return "vtest"; }
    Capabilities capabilities() override { return capabilities_; }

    // A server that takes one client at a time never answers the second, so the wait goes by how long the first took.
    [[nodiscard]] std::unique_ptr<Transport> open_sibling() const override {
        return std::make_unique<Vtest>(path_, limit_, TimeLimit(1000) + 10 * greeting_time_);
    }

    HostResource create_resource(const ResourceDesc& desc) override {
        HostResource resource{.id = version_ >= 3 ? 0 : ++last_resource_};
        // A token costs the server a mapping, so the version that is known to need none gets none.
        const uint32_t token = capabilities_.is_later_than_0_10() && desc.samples == 0 ? token_backing_bytes : 0;
        const uint32_t words[] = {resource.id,
                                  static_cast<uint32_t>(desc.target),
                                  desc.format,
                                  desc.bind,
                                  desc.width,
                                  desc.height,
                                  desc.depth,
                                  desc.layers,
                                  desc.last_level,
                                  desc.samples,
                                  std::max(desc.backing_bytes(), token)};
        start_clock();
        send_message(create_resource_message, words);
        if (version_ >= 3) {
            resource.id = receive_word(create_resource_message);
            if (resource.id == 0) {
                nonsense("it named a resource 0");
            }
        }
        if (desc.backing_bytes() != 0) {
            resource.backing = map_backing(receive_descriptor(), desc.backing_bytes());
            if (resource.backing.empty()) {
                destroy_resource(resource);
                throw std::bad_alloc();
            }
        } else if (token != 0) {
            static_cast<void>(receive_descriptor());
        }
        return resource;
    }

    void destroy_resource(const HostResource& resource) noexcept override {
        if (!resource.backing.empty()) {
            munmap(resource.backing.data(), resource.backing.size());
        }
        try {
            start_clock();
            send_message(destroy_resource_message, {&resource.id, 1});
        } catch (const std::exception&) {
            hang_up(); // The server frees all of a client that has gone, and the next call reports it.
        }
    }

    void submit(std::span<uint32_t> words, bool fenced) override {
        start_clock();
        send_message(submit_message, words);
        if (fenced) {
            const uint32_t any_resource_and_block[] = {0, 1};
            send_message(busy_wait_message, any_resource_and_block);
            if (const uint32_t busy = receive_word(busy_wait_message); busy != 0) {
                nonsense("it ended a wait with " + std::to_string(busy));
            }
        }
    }

private:
    void greet() {
        constexpr std::string_view client = "polygfx";
        const uint32_t header[] = {client.size(), create_context_message}; // This length alone is in bytes.
        send_bytes(std::as_bytes(std::span(header)));
        send_bytes(std::as_bytes(std::span(client)));

        send_message(version_message, {&newest_version, 1});
        version_ = receive_word(version_message);
        if (version_ < oldest_version || version_ > newest_version) {
            nonsense("it chose version " + std::to_string(version_) + ", where 2 or 3 is needed");
        }

        send_message(capabilities_message, {});
        const auto [length, set] = receive_header(); // The length is the bytes plus one.
        if (set != 2 || length < 1 || length > most_capability_bytes) {
            nonsense("it sent capability set " + std::to_string(set) + " with length " + std::to_string(length));
        }
        std::vector<std::byte> bytes(length - 1);
        receive_bytes(bytes);
        bytes.resize(sizeof capabilities_);
        std::memcpy(&capabilities_, bytes.data(), sizeof capabilities_);
    }

    void start_clock() { deadline_ = Clock::now() + limit_; }

    // After a failure nobody knows where the next message starts, and a stalled server is not waited for twice.
    void hang_up() const { shutdown(socket_.get(), SHUT_RDWR); }

    // Whether a call that gave `count` moved anything; if not, waits until it is worth repeating.
    bool moved(ssize_t count, short events) const {
        if (count > 0) {
            return true;
        }
        if (count == 0) {
            disconnected("closed the connection");
        }
        if (errno != EAGAIN && errno != EINTR) {
            disconnected("can't be reached (" + sdk::errno_text() + ")");
        }
        if (!sdk::wait_until_ready(socket_.get(), events, deadline_)) {
            hang_up();
            host_stalled(limit_);
        }
        return false;
    }

    void send_bytes(std::span<const std::byte> bytes) const {
        while (!bytes.empty()) {
            const ssize_t count = send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
            bytes = bytes.subspan(moved(count, POLLOUT) ? static_cast<size_t>(count) : 0);
        }
    }

    void receive_bytes(std::span<std::byte> bytes) const {
        while (!bytes.empty()) {
            const ssize_t count = recv(socket_.get(), bytes.data(), bytes.size(), 0);
            bytes = bytes.subspan(moved(count, POLLIN) ? static_cast<size_t>(count) : 0);
        }
    }

    void send_message(Message message, std::span<const uint32_t> words) const {
        const uint32_t header[] = {static_cast<uint32_t>(words.size()), message};
        send_bytes(std::as_bytes(std::span(header)));
        send_bytes(std::as_bytes(words));
    }

    [[nodiscard]] std::array<uint32_t, 2> receive_header() const {
        std::array<uint32_t, 2> header{};
        receive_bytes(std::as_writable_bytes(std::span(header)));
        return header;
    }

    [[nodiscard]] uint32_t receive_word(Message expected) const {
        if (const auto [length, message] = receive_header(); length != 1 || message != expected) {
            hang_up();
            nonsense("it answered message " + std::to_string(expected) + " with message " + std::to_string(message) +
                     " of length " + std::to_string(length));
        }
        uint32_t word = 0;
        receive_bytes(std::as_writable_bytes(std::span(&word, 1)));
        return word;
    }

    [[nodiscard]] sdk::Descriptor receive_descriptor() const {
        char filler = 0;
        iovec part{&filler, 1};
        alignas(cmsghdr) std::byte control[CMSG_LEN(sizeof(int))] = {}; // The kernel closes what doesn't fit.
        msghdr message{};
        do {
            message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
        } while (!moved(recvmsg(socket_.get(), &message, MSG_CMSG_CLOEXEC), POLLIN));
        const cmsghdr* header = CMSG_FIRSTHDR(&message);
        if (header == nullptr || header->cmsg_type != SCM_RIGHTS || header->cmsg_len != CMSG_LEN(sizeof(int))) {
            nonsense("it sent no shared memory for a resource");
        }
        int number = -1;
        std::memcpy(&number, CMSG_DATA(header), sizeof number);
        return sdk::Descriptor(number);
    }

    // Touching a mapping past the end of its file raises SIGBUS, so the file must be long enough and stay so.
    // Empty if this process has no room for it.
    static std::span<std::byte> map_backing(const sdk::Descriptor& file, size_t bytes) {
        fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK);
        const int seals = fcntl(file.get(), F_GET_SEALS);
        if (seals < 0 || (seals & F_SEAL_SHRINK) == 0) {
            nonsense("its shared memory can't be sealed against shrinking");
        }
        struct stat status{};
        if (fstat(file.get(), &status) != 0 || status.st_size < static_cast<off_t>(bytes)) {
            nonsense("it shared " + std::to_string(status.st_size) + " bytes for a resource of " +
                     std::to_string(bytes));
        }
        void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
        if (memory == MAP_FAILED && errno == ENOMEM) {
            return {};
        }
        if (memory == MAP_FAILED) {
            nonsense("its shared memory can't be mapped: " + sdk::errno_text());
        }
        return {static_cast<std::byte*>(memory), bytes};
    }

    std::string path_;
    sdk::Descriptor socket_;
    TimeLimit limit_;
    TimeLimit greeting_time_{};
    Clock::time_point deadline_; // Of the whole exchange, so that a trickle of bytes can't prolong it.
    uint32_t version_ = 0;
    uint32_t last_resource_ = 0;
    Capabilities capabilities_{};
};

} // namespace

std::unique_ptr<Transport> open_vtest(const std::string& socket_path, TimeLimit limit) {
    return std::make_unique<Vtest>(socket_path, limit, longest_greeting);
}

} // namespace pgfx::virgl
