#include "device/log.hpp"

#include "core/text.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <cstdlib>
#include <span>

namespace pgfx::frontend {
namespace {

struct LevelRow {
    std::string_view name;
    pgfx_log_level level;
    spdlog::level::level_enum spdlog_level;
};

constexpr LevelRow level_rows[] = {
    {"trace", PGFX_LOG_TRACE, spdlog::level::trace}, {"debug", PGFX_LOG_DEBUG, spdlog::level::debug},
    {"info", PGFX_LOG_INFO, spdlog::level::info},    {"warning", PGFX_LOG_WARNING, spdlog::level::warn},
    {"error", PGFX_LOG_ERROR, spdlog::level::err},   {"off", PGFX_LOG_OFF, spdlog::level::off},
};

pgfx_log_level level_from_environment() {
    const std::string_view name = or_empty(std::getenv("POLYGFX_LOG"));
    const auto* row = std::ranges::find(level_rows, name, &LevelRow::name);
    return row != std::end(level_rows) ? row->level : PGFX_LOG_WARNING;
}

} // namespace

Log::Log(pgfx_log_level level, pgfx_log_callback callback, void* user)
    : level_(level != PGFX_LOG_DEFAULT ? level : level_from_environment()), callback_(callback), user_(user) {}

Log::~Log() = default;

void Log::emit(const pgfx_log_event& event) noexcept {
    const pgfx_log_level level =
        event.level == PGFX_LOG_DEFAULT ? PGFX_LOG_INFO : std::min(event.level, PGFX_LOG_ERROR);
    if (level < level_) {
        return;
    }
    try {
        Event copy{level, printable(or_empty(event.name), 64), {}};
        for (const pgfx_field& field : std::span(event.fields, event.field_count)) {
            copy.fields.emplace_back(printable(or_empty(field.name), 64), printable(or_empty(field.value)));
        }
        const std::lock_guard lock(mutex_);
        waiting_.push_back(std::move(copy));
        has_waiting_.store(true);
    } catch (const std::bad_alloc&) {
        return;
    }
    if (!held_.load()) {
        flush();
    }
}

void Log::deliver_waiting() noexcept {
    std::vector<Event> events;
    {
        const std::lock_guard lock(mutex_);
        events.swap(waiting_);
        has_waiting_.store(false);
    }
    try {
        for (const Event& event : events) {
            callback_ != nullptr ? call_back(event) : print(event);
        }
    } catch (...) {
        return; // There is nowhere left to report that logging failed.
    }
}

void Log::call_back(const Event& event) const {
    std::vector<pgfx_field> fields;
    fields.reserve(event.fields.size());
    for (const auto& [name, value] : event.fields) {
        fields.push_back({name.c_str(), value.c_str()});
    }
    const pgfx_log_event view{event.name.c_str(), fields.data(), static_cast<uint32_t>(fields.size()), event.level};
    callback_(user_, &view);
}

void Log::print(const Event& event) {
    std::string line = event.name;
    for (const auto& [name, value] : event.fields) {
        const bool plain = !value.empty() && value.find_first_of(" \"=") == std::string::npos;
        line.append(" ").append(name).append("=").append(plain ? value : quote(value, SIZE_MAX));
    }
    // The logger stays out of spdlog's registry and its global lock, which belong to the program.
    const std::lock_guard lock(mutex_);
    if (!logger_) {
        logger_ = std::make_unique<spdlog::logger>("polygfx", std::make_shared<spdlog::sinks::stderr_sink_st>());
        logger_->set_pattern("%n %l: %v", spdlog::pattern_time_type::utc);
        logger_->set_level(spdlog::level::trace);
    }
    logger_->log(level_rows[event.level - PGFX_LOG_TRACE].spdlog_level, spdlog::string_view_t(line));
}

} // namespace pgfx::frontend
