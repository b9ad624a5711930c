#include "fake_server.hpp"

#include <cstring>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>

using namespace pgfx::virgl;
using pgfx::sdk::Descriptor;

void add_flag(Capabilities& host, Flag flag) {
    uint32_t* const words[] = {&host.flags_0, &host.flags_1, &host.flags_2};
    *words[static_cast<uint32_t>(flag) / 32] |= 1U << (static_cast<uint32_t>(flag) % 32);
}

Capabilities modest_host() {
    Capabilities host{.version = 2,
                      .glsl_version = 330,
                      .texture_layers = 256,
                      .render_targets = 8,
                      .texel_buffer_elements = 65536,
                      .uniform_blocks = 13,
                      .vertex_outputs = 16,
                      .vertex_attributes = 16,
                      .texture_size = 2048,
                      .texture_size_3d = 256,
                      .texture_size_cube = 2048,
                      .texture_units = 16};
    host.sampled_formats.words.fill(UINT32_MAX);
    host.rendered_formats.words.fill(UINT32_MAX);
    std::memset(host.renderer, '\n', sizeof host.renderer); // With no end.
    for (const Flag flag :
         {Flag::base_instance, Flag::copy_image, Flag::clip_control, Flag::clear_texture, Flag::two_way_transfers}) {
        add_flag(host, flag);
    }
    return host;
}

FakeServer::FakeServer(const std::string& socket_path, Fault first_fault, const Capabilities& host, Tamper tamper)
    : fault(first_fault), host_(host), listener_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)),
      tamper_(std::move(tamper)) {
    sockaddr_un address{.sun_family = AF_UNIX};
    socket_path.copy(address.sun_path, sizeof address.sun_path - 1);
    if (::bind(listener_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
        listen(listener_.get(), 1) != 0) {
        throw std::runtime_error("can't listen at " + socket_path);
    }
    thread_ = std::thread([this] {
        client_ = Descriptor(accept(listener_.get(), nullptr, nullptr));
        while (serve_message()) {
        }
        client_ = Descriptor();
    });
}

FakeServer::~FakeServer() {
    shutdown(listener_.get(), SHUT_RDWR);
    thread_.join();
}

bool FakeServer::serve_message() {
    uint32_t header[2];
    if (recv(client_.get(), header, sizeof header, MSG_WAITALL) != sizeof header || fault == Fault::hang_up) {
        return false;
    }
    const auto [length, message] = header;
    std::vector<uint32_t> words(length);
    const size_t bytes = message == 8 ? length : length * sizeof(uint32_t); // The client's name is counted in bytes.
    if (bytes != 0 && recv(client_.get(), words.data(), bytes, MSG_WAITALL) != static_cast<ssize_t>(bytes)) {
        return false;
    }
    if (fault == Fault::stall || fault == Fault::silent_greeting) {
        return true;
    }
    for (auto word = words.begin(); message == 6 && word != words.end(); word += std::ssize(commands.back())) {
        commands.emplace_back(word, word + 1 + (*word >> 16U));
    }
    if (message == 11) {
        reply(message, fault == Fault::version_too_old ? 0 : fault == Fault::version_too_new ? 4 : 3);
    } else if (message == 9) {
        send_capabilities();
        return fault != Fault::cut_capabilities;
    } else if (message == 12) {
        create_resource(words.back());
    } else if (message == 7) {
        reply(message, fault == Fault::still_busy ? 1 : 0);
    } else if (message == 6 && length >= 30 && fault != Fault::dead_context &&
               words[length - 15] == command_header(Command::copy_transfer, ObjectKind::none, 14)) {
        // The proof of life: the number that precedes a copy and a transfer, at the transfer's offset.
        return pwrite(staging_.get(), &words[length - 30], 4, words[length - 2]) == 4;
    }
    return true;
}

void FakeServer::send_capabilities() {
    const uint32_t size = fault == Fault::empty_capabilities ? 0 : sizeof host_;
    const uint32_t header[] = {fault == Fault::huge_capabilities ? UINT32_MAX : size + 1, 2};
    send_bytes(header, sizeof header);
    send_bytes(&host_, fault == Fault::cut_capabilities ? size / 2 : size);
}

void FakeServer::create_resource(uint32_t shared_bytes) {
    reply(12, fault == Fault::zero_resource ? 0 : ++last_resource_);
    if (shared_bytes == 0) {
        ++resources_without_memory;
        return;
    }
    Descriptor memory(memfd_create("shared", fault == Fault::unsealable_shared_memory ? 0 : MFD_ALLOW_SEALING));
    if (ftruncate(memory.get(), fault == Fault::short_shared_memory ? 4096 : shared_bytes) != 0) {
        return;
    }
    char filler = 0;
    iovec part{&filler, 1};
    alignas(cmsghdr) std::byte control[CMSG_SPACE(sizeof(int))] = {};
    msghdr envelope{.msg_iov = &part, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    cmsghdr* rights = CMSG_FIRSTHDR(&envelope);
    *rights = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    const int number = memory.get();
    std::memcpy(CMSG_DATA(rights), &number, sizeof number);
    envelope.msg_controllen = fault == Fault::no_shared_memory ? 0 : sizeof control;
    sendmsg(client_.get(), &envelope, MSG_NOSIGNAL);
    if (!staging_) {
        staging_ = std::move(memory);
    }
}

void FakeServer::reply(uint32_t message, uint32_t word) {
    const uint32_t words[] = {fault == Fault::wrong_length ? 1000U : 1U, fault == Fault::wrong_message ? 99 : message,
                              word};
    if (fault != Fault::trickle) {
        send_bytes(words, sizeof words);
        return;
    }
    // Each byte comes well within the tests' time limit, and the whole well after it.
    for (const std::byte byte : std::as_bytes(std::span(words))) {
        if (send(client_.get(), &byte, 1, MSG_NOSIGNAL) != 1) {
            return;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(400));
    }
}

void FakeServer::send_bytes(const void* bytes, size_t size) const {
    std::string reply(static_cast<const char*>(bytes), size);
    if (tamper_) {
        tamper_(reply);
    }
    send(client_.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
}
