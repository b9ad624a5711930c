#include "device/backend_policy.hpp"

#include "core/arguments.hpp"
#include "core/text.hpp"
#include "device/backend_survey.hpp"
#include "device/checker.hpp"
#include "device/host.hpp"
#include "device/layers.hpp"
#include "device/log.hpp"

#include <algorithm>

namespace pgfx::frontend {
namespace {

constexpr int software_rank = 20;

// Lower is better: real GPUs, Vulkan before OpenGL; virtual ones; our CPU renderer; any other.
int adapter_rank(std::string_view backend, pgfx_adapter_kind kind) {
    const int api = backend == "vulkan" ? 0 : backend == "opengl" ? 1 : 2;
    switch (kind) {
    case PGFX_ADAPTER_DISCRETE:
        return 2 * api;
    case PGFX_ADAPTER_INTEGRATED:
        return 2 * api + 1;
    case PGFX_ADAPTER_VIRTUAL:
        return 10 + api;
    default:
        return backend == "software" ? software_rank : software_rank + 1 + api;
    }
}

// Puts the backend's name before the message of any refusal.
template <class Body>
void concerning(std::string_view backend, const Body& body) {
    explained([&] { return fmt::format("backend {}", printable(backend)); }, body);
}

} // namespace

OpenSettings::OpenSettings(const pgfx_device_desc& desc, Log& log)
    : folders(search_folders(desc.search)), application(desc.application), required_features(desc.required_features),
      frames_in_flight(desc.frames_in_flight), time_limit_ms(desc.time_limit_ms),
      driver_validation(desc.driver_validation != 0), layers(std::make_unique<LayerStack>(desc, folders, log)) {}

OpenSettings::~OpenSettings() = default;

BackendPolicy::BackendPolicy(const OpenSettings& settings, Log& log, std::string text)
    : settings_(settings), log_(log), text_(std::move(text)) {
    for (BackendChoice& choice : parse_backend_string(text_)) {
        const bool isolate = take_isolate_option(choice.options) || settings.layers->isolates_all();
        if (choice.name == "auto" && !choice.options.empty()) {
            refuse(ErrorId::bad_backend_string,
                   "`auto` takes no option but `isolate`; name the backend that the others are for");
        }
        entries_.push_back({std::move(choice), isolate});
    }
    forced_ = entries_.size() == 1 && entries_[0].choice.name != "auto";
    for (const Entry& later : std::span(entries_).subspan(1)) {
        check_options(later);
    }
}

SurveyPlan BackendPolicy::survey_plan(const Entry& entry, bool adapters) const {
    return {.folders = settings_.folders,
            .isolate = entry.isolate,
            .adapters = adapters,
            .time_limit_ms = std::min(settings_.time_limit_ms, SurveyPlan::default_time_limit_ms)};
}

// A mistake would otherwise wait for the day that the entry is needed.
void BackendPolicy::check_options(const Entry& entry) const {
    if (entry.choice.options.empty()) {
        return;
    }
    Survey survey;
    try {
        survey = survey_backend(entry.choice.name, survey_plan(entry, false));
    } catch (const Refusal&) {
        return; // A list may name what this machine lacks.
    }
    std::vector<pgfx_option_info> known;
    known.reserve(survey.options.size());
    for (const BackendOption& option : survey.options) {
        known.push_back({option.name.c_str(), option.value.c_str()});
    }
    concerning(survey.name, [&] { require_known_options(known, to_fields(entry.choice.options)); });
}

BackendSource BackendPolicy::find(const Entry& entry) const {
    const std::string& name = entry.choice.name;
    if (!entry.isolate) {
        const loader::Plugin& plugin = load_backend(name, settings_.folders);
        return {&plugin, plugin.path};
    }
    const std::vector<std::string> files = find_backend_files(name, settings_.folders);
    if (files.front().empty()) {
        refuse(ErrorId::backend_unavailable, "backend {} is linked into the program, and only a plugin can be isolated",
               name);
    }
    return {nullptr, files.size() == 1 ? files.front() : survey_backend(name, survey_plan(entry, false)).path};
}

void BackendPolicy::open(const Entry& entry, const Adopt& adopt) {
    const BackendSource source = find(entry);
    const std::vector<pgfx_field> fields = to_fields(entry.choice.options);
    const pgfx_open_desc desc{.options = fields.data(),
                              .option_count = static_cast<uint32_t>(fields.size()),
                              .frames_in_flight = settings_.frames_in_flight,
                              .driver_validation = settings_.driver_validation,
                              .time_limit_ms = settings_.time_limit_ms,
                              .application = settings_.application.c_str(),
                              .log_context = &log_};
    // Other CPU renderers are for a machine where ours doesn't open. They are no refuge from its loss.
    const auto needless = [&](const Entry& later) {
        return entry.rank == software_rank && later.rank >= software_rank;
    };
    concerning(source.plugin != nullptr ? source.plugin->table.name : entry.choice.name.c_str(), [&] {
        if (source.plugin != nullptr) { // Else the child checks them.
            require_known_options({source.plugin->table.options, source.plugin->table.option_count}, fields);
        }
        auto backend = std::make_unique<Backend>([&] { return settings_.layers->open(source, desc); }, log_);
        if (source.plugin == nullptr) {
            require_name(backend->name(), entry.choice.name, source.path);
        }
        Checker(*backend).require(settings_.required_features, "the program");
        adopt(std::move(backend), !std::ranges::all_of(entries_, needless));
    });
    std::erase_if(entries_, needless);
}

void BackendPolicy::pass_over(const std::string& backend, const Refusal& cause) {
    const PassedOver& entry = passed_over_.emplace_back(
        PassedOver{printable(backend), cause.reason.empty() ? error_name(cause.id) : cause.reason, cause.message});
    log_.emit(
        PGFX_LOG_DEBUG, "backend_skipped",
        {{"backend", entry.backend.c_str()}, {"reason", entry.reason.c_str()}, {"message", entry.message.c_str()}});
}

void BackendPolicy::add_adapters(const std::string& name, const Entry& automatic, std::vector<Entry>& entries) const {
    const Survey survey = survey_backend(name, survey_plan(automatic, true));
    if (const std::optional<Refusal>& problem = survey.problem) {
        concerning(name, [&] { throw Refusal(*problem); });
    }
    for (const pgfx_adapter_info& adapter : survey.adapters) {
        if (adapter.kind != PGFX_ADAPTER_TEST && (adapter.features & PGFX_FEATURE_DRAW) != 0) {
            entries.push_back({{name, {}}, automatic.isolate, adapter_rank(name, adapter.kind)});
            if (adapter.options[0] != '\0') {
                entries.back().choice.options = parse_backend_options(adapter.options);
            }
        }
    }
}

void BackendPolicy::expand_auto(const Entry& entry) {
    std::vector<Entry> found;
    for (const std::string& name : plugin_registry().names(settings_.folders)) {
        try {
            add_adapters(name, entry, found);
        } catch (const Refusal& refusal) {
            pass_over(name, refusal);
        }
    }
    if (found.empty()) {
        std::string folders;
        for (const std::string& folder : settings_.folders) {
            add_to_list(folders, folder);
        }
        pass_over(
            "auto",
            {ErrorId::no_backend, fmt::format("no backend that can draw was found in {}", printable(folders)), {}});
    }
    std::ranges::stable_sort(found, {}, &Entry::rank);
    entries_.insert(entries_.begin(), found.begin(), found.end());
}

void BackendPolicy::open_next(const Adopt& adopt) {
    const size_t earlier = passed_over_.size();
    while (has_next()) {
        const Entry entry = std::move(entries_.front());
        entries_.erase(entries_.begin());
        try {
            if (entry.choice.name != "auto") {
                return open(entry, adopt);
            }
            expand_auto(entry);
        } catch (const Refusal& refusal) {
            pass_over(entry.choice.name, refusal);
            if (forced_ || refusal.id == ErrorId::unknown_option || refusal.id == ErrorId::bad_option) {
                throw;
            }
        }
    }
    std::string causes;
    for (const PassedOver& entry : std::span(passed_over_).subspan(earlier)) {
        add_to_list(causes, entry.message, "; ");
    }
    refuse(ErrorId::no_backend, "no backend of {} could be opened: {}", quote(text_), causes);
}

} // namespace pgfx::frontend
