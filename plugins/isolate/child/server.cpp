#include "child/server.hpp"

#include "common/socket.hpp"

#include <polygfx/sdk/backend.hpp>
#include <polygfx/wire/reader.hpp>

#include <cstdlib>

namespace pgfx::isolate {

class Server::Lane final : wire::Places {
public:
    Lane(Server& server, int socket) : server_(server), socket_(socket) {}

    // Returns false once the lane has closed.
    bool answer_next() {
        Descriptor file;
        const wire::Bytes packet = receive_packet(socket_, packet_, Waiting::yes, &file).value_or(wire::Bytes());
        if (packet.size() < sizeof(Envelope)) {
            return false;
        }
        results_ = 0;
        server_.turns_.fetch_add(1);
        const pgfx_result result = attempt(packet, file);
        server_.turns_.fetch_add(1);
        const Report report = result != PGFX_OK ? take_report() : Report();
        return send_record(socket_, wire::Outcome{answered_++, result, report.reason.c_str(), report.message.c_str()},
                           writer_);
    }

private:
    const pgfx_backend& table() const { return server_.plugin_->table; }
    pgfx_backend_device* device() const { return server_.device_; }

    wire::Bytes find(uint64_t /*place*/, uint64_t size) override { return memory_.bytes().first(size); }

    void send_result(const auto& call) {
        if (results_++ < most_results) {
            send_record(socket_, call, writer_);
        }
    }

    pgfx_result attempt(wire::Bytes packet, const Descriptor& file) noexcept {
        try {
            record_ = unpack(packet, file);
            wire::Reader reader(record_, this);
            if (reader.header().call == wire::id_of<LoadBackend>) {
                return load(reader.decode<LoadBackend>().path);
            }
            return reader.visit([&](const auto& call) { return run(call); });
        } catch (const loader::Error& error) {
            child_host.report_error(error.reason(), error.what());
            return loader::blames_plugin(error.reason()) ? PGFX_ERROR_UNAVAILABLE : PGFX_ERROR_INVALID_ARGUMENT;
        } catch (...) {
            return sdk::explain_exception(PGFX_ERROR_DEVICE_LOST, child_host.report_error);
        }
    }

    wire::Bytes unpack(wire::Bytes packet, const Descriptor& file) {
        Envelope envelope;
        std::memcpy(&envelope, packet.data(), sizeof envelope);
        SharedMemory& memory = envelope.memory == 0 ? memory_ : server_.frames_.at(envelope.memory - 1);
        if (file) {
            memory.map(file);
        }
        return envelope.record_bytes != 0 ? memory.bytes().first(envelope.record_bytes)
                                          : packet.subspan(sizeof envelope);
    }

    pgfx_result load(const char* path) {
        server_.plugin_ = &server_.registry_.load(path, {});
        LoadBackend loaded{
            .name = table().name, .description = table().description, .abi_version = table().abi_version};
        for (const pgfx_option_info& option : std::span(table().options, table().option_count)) {
            loaded.options.push_back({option.name, option.description});
        }
        for_each_function(table(), [&](auto function, uint64_t bit) { loaded.functions |= function ? bit : 0; });
        if (!send_record(socket_, loaded, writer_)) {
            throw loader::Error("bad_table", "the plugin " + server_.plugin_->path +
                                                 " has too long a description of itself and its options");
        }
        return PGFX_OK;
    }

    pgfx_result run(const wire::ListAdapters& /*call*/) {
        struct Listing {
            Lane& lane;
            pgfx_features features = 0;
        } listing{*this};
        const auto forward = [](void* user, const pgfx_adapter_info* adapter, size_t size) {
            const wire::ListAdapters result{sdk::widen(adapter, size)};
            static_cast<Listing*>(user)->features |= result.adapter.features;
            static_cast<Listing*>(user)->lane.send_result(result);
        };
        const pgfx_result result = table().list_adapters(forward, &listing);
        loader::check_features(table(), listing.features, server_.plugin_->path);
        return result;
    }

    pgfx_result run(const wire::OpenDevice& call) {
        loader::check_options({table().options, table().option_count}, call.options);
        const pgfx_open_desc desc{.options = call.options.data(),
                                  .option_count = static_cast<uint32_t>(call.options.size()),
                                  .frames_in_flight = call.frames_in_flight,
                                  .driver_validation = call.driver_validation,
                                  .time_limit_ms = call.time_limit_ms,
                                  .application = call.application,
                                  .log_context = &server_};
        wire::OpenDevice opened;
        const pgfx_result result =
            table().open_device(&desc, sizeof desc, &server_.device_, &opened.adapter, sizeof opened.adapter);
        if (result != PGFX_OK) {
            return result;
        }
        send_result(opened);
        for (uint32_t index = 1; index < PGFX_FORMAT_COUNT; ++index) {
            const auto format = static_cast<pgfx_format>(index);
            send_result(wire::FormatAbilities{format, table().format_abilities(device(), format)});
        }
        return PGFX_OK;
    }

    // The end of the process is the outcome. A driver's exit handlers may have a cache to write.
    [[noreturn]] pgfx_result run(const wire::CloseDevice& /*call*/) {
        table().close_device(device());
        std::exit(EXIT_SUCCESS);
    }

    pgfx_result run(const wire::TakeValidationMessages& /*call*/) {
        const auto forward = [](void* lane, const char* text) {
            static_cast<Lane*>(lane)->send_result(
                wire::TakeValidationMessages{clamped(text, packet_bytes / 2).c_str()});
        };
        table().take_validation_messages(device(), forward, this);
        return PGFX_OK;
    }

    pgfx_result run(const wire::ReadCounters& /*call*/) {
        const auto forward = [](void* lane, const char* name, uint64_t value) {
            static_cast<Lane*>(lane)->send_result(wire::ReadCounters{name, value});
        };
        table().read_counters(device(), forward, this);
        return PGFX_OK;
    }

    pgfx_result run(const wire::BeginFrame& call) { return table().begin_frame(device(), call.frame); }
    pgfx_result run(const wire::WaitFrame& call) { return table().wait_frame(device(), call.frame, call.timeout_ns); }
    pgfx_result run(const wire::GenerateMipmaps& call) { return table().generate_mipmaps(device(), call.texture); }

    pgfx_result run(const wire::EndFrame& call) {
        return table().end_frame(device(), call.frame, &call.list, sizeof call.list);
    }

    pgfx_result run(const wire::WriteBuffer& call) {
        return table().write_buffer(device(), call.buffer, call.offset, call.data.data(), call.data.size());
    }

    pgfx_result run(const wire::WriteTexture& call) {
        return table().write_texture(device(), call.texture, &call.region, &call.layout, call.data.data(),
                                     call.data.size());
    }

    pgfx_result run(const wire::ReadBuffer& call) {
        return table().read_buffer(device(), call.buffer, call.offset, memory_.bytes().data(), call.size);
    }

    pgfx_result run(const wire::ReadTexture& call) {
        return table().read_texture(device(), call.texture, &call.region, &call.layout, memory_.bytes().data(),
                                    call.size);
    }

    template <class Handle, class Desc, auto Function>
    pgfx_result run(const wire::Create<Handle, Desc, Function>& call) {
        return (table().*Function)(device(), call.handle, &call.desc, sizeof call.desc);
    }

    template <class Handle, auto Function>
    pgfx_result run(const wire::Destroy<Handle, Function>& call) {
        (table().*Function)(device(), call.handle);
        if constexpr (std::is_same_v<Handle, pgfx_render_bundle>) {
            server_.bundles_.erase(call.handle.id);
        }
        return PGFX_OK;
    }

    pgfx_result run(const wire::CreateRenderBundle& passing) {
        std::vector<std::byte>& record = server_.bundles_[passing.handle.id];
        record.assign(record_.begin(), record_.end());
        const auto call = wire::Reader(record).decode<wire::CreateRenderBundle>();
        const pgfx_result result = table().create_render_bundle(device(), call.handle, &call.desc, sizeof call.desc,
                                                                &call.list, sizeof call.list);
        if (result != PGFX_OK) {
            server_.bundles_.erase(call.handle.id);
        }
        return result;
    }

    // The layer sends no others.
    static pgfx_result run(const auto& /*call*/) {
        throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "unknown_call", "the call can't be made in another process");
    }

    Server& server_;
    int socket_;
    SharedMemory memory_;
    wire::Writer writer_;
    wire::Bytes record_;
    uint64_t answered_ = 0;
    size_t results_ = 0;
    Packet packet_;
};

void Server::serve(int socket) {
    Lane lane(*this, socket);
    while (lane.answer_next()) {
    }
}

} // namespace pgfx::isolate
