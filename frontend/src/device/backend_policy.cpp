#include "device/backend_policy.hpp"

#include "core/arguments.hpp"
#include "core/text.hpp"
#include "device/checker.hpp"
#include "device/host.hpp"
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

void require_known_options(const pgfx_backend& table, std::span<const BackendOption> options) {
    const std::span known(table.options, table.option_count);
    for (const BackendOption& option : options) {
        if (std::ranges::any_of(known, [&](const pgfx_option_info& info) { return option.name == info.name; })) {
            continue;
        }
        std::string names;
        for (const pgfx_option_info& info : known) {
            add_to_list(names, info.name);
        }
        refuse(ErrorId::unknown_option, "it has no option {}; its options are: {}", quote(option.name),
               names.empty() ? "none" : printable(names));
    }
}

} // namespace

OpenSettings::OpenSettings(const pgfx_device_desc& desc)
    : folders(search_folders(&desc.search)), application(desc.application), required_features(desc.required_features),
      frames_in_flight(desc.frames_in_flight), time_limit_ms(desc.time_limit_ms),
      driver_validation(desc.driver_validation != 0) {}

BackendPolicy::BackendPolicy(const OpenSettings& settings, Log& log, std::string text)
    : settings_(settings), log_(log), text_(std::move(text)) {
    for (BackendChoice& choice : parse_backend_string(text_)) {
        entries_.push_back({std::move(choice)});
    }
    forced_ = entries_.size() == 1 && entries_[0].choice.name != "auto";
}

const loader::Plugin& BackendPolicy::load(const std::string& name) const {
    try {
        return plugin_registry().load(name, settings_.folders);
    } catch (const loader::Error& error) {
        const bool unknown = std::string_view(error.reason()) == "unknown_backend";
        throw Refusal{unknown ? ErrorId::unknown_backend : ErrorId::bad_plugin, printable(error.what()),
                      error.reason()};
    }
}

void BackendPolicy::open(const Entry& entry, const Adopt& adopt) {
    const loader::Plugin& plugin = load(entry.choice.name);
    std::vector<pgfx_field> fields;
    fields.reserve(entry.choice.options.size());
    for (const BackendOption& option : entry.choice.options) {
        fields.push_back({option.name.c_str(), option.value.c_str()});
    }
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
    explained([&] { return fmt::format("backend {}", plugin.table.name); },
              [&] {
                  require_known_options(plugin.table, entry.choice.options);
                  auto backend = std::make_unique<Backend>(plugin.table, desc, log_);
                  require_functions(plugin, backend->adapter().features);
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

void BackendPolicy::add_adapters(const std::string& name, std::vector<Entry>& entries) const {
    const loader::Plugin& plugin = load(name);
    std::vector<pgfx_adapter_info> adapters;
    explained([&] { return fmt::format("backend {}", name); }, [&] { adapters = list_adapters(plugin); });
    for (const pgfx_adapter_info& adapter : adapters) {
        if (adapter.kind != PGFX_ADAPTER_TEST && (adapter.features & PGFX_FEATURE_DRAW) != 0) {
            entries.push_back({{name, {}}, adapter_rank(name, adapter.kind)});
            if (adapter.options[0] != '\0') {
                entries.back().choice.options = parse_backend_options(adapter.options);
            }
        }
    }
}

void BackendPolicy::expand_auto() {
    std::vector<Entry> found;
    for (const std::string& name : plugin_registry().names(settings_.folders)) {
        try {
            add_adapters(name, found);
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
            expand_auto();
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
