// A backend string as a queue of backends to try: when a device opens, when it switches, and after each loss.
#pragma once

#include "device/backend.hpp"
#include "device/backend_string.hpp"

#include <polygfx/device.h>

#include <functional>
#include <memory>

namespace pgfx::frontend {

class LayerStack;
struct BackendSource;
struct SurveyPlan;

// What every backend of a device is opened with.
struct OpenSettings {
    // The descriptor's defaults are resolved. The log must outlive it.
    OpenSettings(const pgfx_device_desc& desc, Log& log);
    ~OpenSettings();

    std::vector<std::string> folders;
    std::string application;
    pgfx_features required_features;
    uint32_t frames_in_flight;
    uint32_t time_limit_ms;
    bool driver_validation;
    std::unique_ptr<LayerStack> layers;
};

class BackendPolicy {
public:
    struct PassedOver {
        std::string backend;
        std::string reason;
        std::string message;
    };

    // Takes an open backend, and whether a further one is left to try. It may refuse the backend.
    using Adopt = std::function<void(std::unique_ptr<Backend>, bool has_next)>;

    // The settings and the log must outlive it. Refuses an unknown option in any entry whose plugin loads.
    BackendPolicy(const OpenSettings& settings, Log& log, std::string text);

    // Works through the entries until one opens and is adopted. A mistake in an entry's options is refused at once,
    // rather than hidden by the next entry.
    void open_next(const Adopt& adopt);

    const std::string& text() const { return text_; }
    bool forced() const { return forced_; }
    bool has_next() const { return !entries_.empty(); }

    void pass_over(const std::string& backend, const Refusal& cause);
    const std::vector<PassedOver>& passed_over() const { return passed_over_; }

private:
    struct Entry {
        BackendChoice choice;
        bool isolate = false;
        int rank = -1; // Among the adapters of `auto`, lower being better. Negative if the string names it.
    };

    SurveyPlan survey_plan(const Entry& entry, bool adapters) const;
    void check_options(const Entry& entry) const;
    BackendSource find(const Entry& entry) const;
    void open(const Entry& entry, const Adopt& adopt);
    void expand_auto(const Entry& entry);
    void add_adapters(const std::string& name, const Entry& automatic, std::vector<Entry>& entries) const;

    const OpenSettings& settings_;
    Log& log_;
    const std::string text_;
    bool forced_;
    std::vector<Entry> entries_; // Those not tried yet.
    std::vector<PassedOver> passed_over_;
};

} // namespace pgfx::frontend
