#include "common/socket.hpp"

#include <sys/socket.h>

#include <cstring>

namespace pgfx::isolate {
namespace {

struct alignas(cmsghdr) RoomForDescriptor {
    void attach_to(msghdr& message) {
        message.msg_control = bytes;
        message.msg_controllen = sizeof bytes;
    }

    char bytes[CMSG_SPACE(sizeof(int))] = {};
};

int flag_for(Waiting waiting) {
    return waiting == Waiting::yes ? 0 : MSG_DONTWAIT;
}

} // namespace

std::pair<Descriptor, Descriptor> make_socket_pair() {
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends);
    std::pair pair{adopt(ends[0]), adopt(ends[1])};
    if (!pair.first || !pair.second) {
        throw_exhausted("a socket to the backend's process can't be made");
    }
    return pair;
}

bool send_packet(int socket, wire::Bytes bytes, Waiting waiting, int passed) {
    iovec part{const_cast<std::byte*>(bytes.data()), bytes.size()};
    msghdr message{.msg_iov = &part, .msg_iovlen = 1};
    RoomForDescriptor room;
    if (passed >= 0) {
        room.attach_to(message);
        cmsghdr* header = CMSG_FIRSTHDR(&message);
        header->cmsg_len = CMSG_LEN(sizeof passed);
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        std::memcpy(CMSG_DATA(header), &passed, sizeof passed);
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL | flag_for(waiting))) >= 0;
}

std::optional<wire::Bytes> receive_packet(int socket, Packet& packet, Waiting waiting, Descriptor* passed) {
    iovec part{packet.data(), packet.size()};
    msghdr message{.msg_iov = &part, .msg_iovlen = 1};
    RoomForDescriptor room;
    if (passed != nullptr) {
        room.attach_to(message);
    }
    const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC | flag_for(waiting)));
    if (size < 0) {
        return errno == EAGAIN ? std::nullopt : std::optional(wire::Bytes());
    }
    if (const cmsghdr* header = CMSG_FIRSTHDR(&message); header != nullptr && passed != nullptr) {
        int number = -1;
        std::memcpy(&number, CMSG_DATA(header), sizeof number);
        *passed = adopt(number);
    }
    if (passed != nullptr && (message.msg_flags & MSG_CTRUNC) != 0) {
        return wire::Bytes(); // There was no descriptor to spare, and the packet makes no sense without it.
    }
    return wire::bytes_at(packet.data(), size);
}

} // namespace pgfx::isolate
