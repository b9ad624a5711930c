#include "child/host.hpp"

#include "common/socket.hpp"

#include <cstdio>
#include <cstring>

namespace pgfx::isolate {
namespace {

constexpr size_t most_name_bytes = 64;
constexpr size_t most_fields = 32;

thread_local char reported_reason[most_name_bytes];
thread_local char reported_message[4096];

void send_event(const pgfx_log_event& event) {
    const std::span fields(event.fields, std::min<size_t>(event.field_count, most_fields));
    const std::string name = clamped(event.name, most_name_bytes);
    std::vector<std::pair<std::string, std::string>> texts;
    size_t room = packet_bytes * 3 / 4;
    for (const pgfx_field& field : fields) {
        texts.emplace_back(clamped(field.name, most_name_bytes), clamped(field.value, room / 2));
        room -= texts.back().second.size();
    }
    wire::LogEvent record{name.c_str(), event.level};
    for (const auto& [field, value] : texts) {
        record.values.push_back({field.c_str(), value.c_str()});
    }
    wire::Writer writer;
    send_record(control_descriptor, record, writer);
}

void log(void* /*context*/, const pgfx_log_event* event) {
    try {
        if (event != nullptr) {
            send_event(*event);
        }
    } catch (const std::bad_alloc&) {
        return; // As in the frontend, an event for which there is no memory is dropped.
    }
}

void report_error(const char* reason, const char* message) {
    std::snprintf(reported_reason, sizeof reported_reason, "%s", reason != nullptr ? reason : "");
    std::snprintf(reported_message, sizeof reported_message, "%s", message != nullptr ? message : "");
}

} // namespace

const pgfx_host child_host{sizeof child_host, PGFX_ABI_VERSION, log, report_error};

Report take_report() {
    Report report{reported_reason, reported_message};
    report_error("", "");
    return report;
}

std::string clamped(const char* text, size_t most_bytes) {
    return text != nullptr ? std::string(text, strnlen(text, most_bytes)) : std::string();
}

} // namespace pgfx::isolate
