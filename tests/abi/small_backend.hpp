// A backend on the SDK with the required functions only, which remembers its last buffer and throws when told to.
#pragma once

#include <polygfx/sdk.hpp>

#include <functional>
#include <vector>

class SmallBackend {
public:
    static inline pgfx_buffer_desc last_buffer;
    static inline std::function<void()> on_call = [] {};

    static constexpr pgfx_option_info options[] = {{"level", "From 1 to 9."}};
    static std::vector<pgfx_adapter_info> list_adapters() { return {adapter()}; }

    explicit SmallBackend(const pgfx_open_desc& desc) : level_(pgfx::sdk::Options(desc).integer("level", 1, 9)) {
        on_call();
    }

    static pgfx_adapter_info adapter() {
        return {.name = "Small", .limits = pgfx::sdk::maximum_limits(), .kind = PGFX_ADAPTER_TEST};
    }
    pgfx_format_abilities format_abilities(pgfx_format /*format*/) const { return PGFX_CAN_COPY; }

    void create_buffer(pgfx_buffer /*buffer*/, const pgfx_buffer_desc& desc) {
        on_call();
        last_buffer = desc;
    }
    void destroy_buffer(pgfx_buffer /*buffer*/) { on_call(); }
    void write_buffer(pgfx_buffer, uint64_t, std::span<const std::byte>) {}
    void read_buffer(pgfx_buffer, uint64_t, std::span<std::byte>) {}

    void create_texture(pgfx_texture, const pgfx_texture_desc&) {}
    void destroy_texture(pgfx_texture) {}
    void write_texture(pgfx_texture, const pgfx_texture_region&, const pgfx_data_layout&, std::span<const std::byte>) {}
    void read_texture(pgfx_texture, const pgfx_texture_region&, const pgfx_data_layout&, std::span<std::byte>) {}

    void begin_frame(uint64_t) {}
    void end_frame(uint64_t, const pgfx_command_list&) {}
    // With the option, only the frames up to its value ever finish.
    bool wait_frame(uint64_t frame, uint64_t /*timeout_ns*/) { return frame <= level_.value_or(UINT64_MAX); }

private:
    std::optional<uint64_t> level_;
};

inline PGFX_DEFINE_BACKEND_ENTRY(small_entry, SmallBackend, "small", "The required functions.");

// A fixture: the backend, opened through its table.
struct OpenSmallBackend {
    explicit OpenSmallBackend(const pgfx_host& host) : table(*small_entry(&host)) {
        const pgfx_field level{"level", "3"};
        const pgfx_open_desc desc{.options = &level, .option_count = 1};
        pgfx_adapter_info adapter{};
        table.open_device(&desc, sizeof desc, &device, &adapter, sizeof adapter);
    }
    OpenSmallBackend(const OpenSmallBackend&) = delete;
    OpenSmallBackend& operator=(const OpenSmallBackend&) = delete;
    ~OpenSmallBackend() {
        SmallBackend::on_call = [] {};
        table.close_device(device);
    }

    // Opens another device with this value of the option, and closes it again.
    static pgfx_result try_open(const char* value) {
        const pgfx_backend& table = *small_entry(nullptr);
        const pgfx_field level{"level", value};
        const pgfx_open_desc desc{.options = &level, .option_count = 1};
        pgfx_adapter_info adapter{};
        pgfx_backend_device* other = nullptr;
        const pgfx_result result = table.open_device(&desc, sizeof desc, &other, &adapter, sizeof adapter);
        if (result == PGFX_OK) {
            table.close_device(other);
        }
        return result;
    }

    const pgfx_backend& table;
    pgfx_backend_device* device = nullptr;
};
