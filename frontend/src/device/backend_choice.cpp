#include "device/backend_choice.hpp"

#include "core/arguments.hpp"
#include "core/text.hpp"
#include "device/backend_string.hpp"
#include "device/host.hpp"
#include "device/log.hpp"

#include <algorithm>

namespace pgfx::frontend {
namespace {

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
        return backend == "software" ? 20 : 30 + api;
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

class Chooser {
public:
    Chooser(const pgfx_device_desc& desc, Log& log) : desc_(desc), log_(log), folders_(search_folders(&desc.search)) {}

    std::unique_ptr<Backend> open_first(std::span<const BackendChoice> choices) {
        if (choices.size() == 1 && choices[0].name != "auto") {
            return open(load(choices[0].name), choices[0].options);
        }
        for (const BackendChoice& choice : choices) {
            if (choice.name == "auto") {
                open_best();
            } else {
                attempt([&] { opened_ = open(load(choice.name), choice.options); });
            }
            if (opened_) {
                return std::move(opened_);
            }
        }
        refuse(ErrorId::no_backend, "no backend of {} could be opened: {}", quote(desc_.backend), failures_);
    }

private:
    struct Candidate {
        int rank;
        const loader::Plugin* plugin;
        std::string options;
    };

    const loader::Plugin& load(const std::string& name) const {
        try {
            return plugin_registry().load(name, folders_);
        } catch (const loader::Error& error) {
            const bool unknown = std::string_view(error.reason()) == "unknown_backend";
            throw Refusal{unknown ? ErrorId::unknown_backend : ErrorId::bad_plugin, printable(error.what()),
                          error.reason()};
        }
    }

    std::unique_ptr<Backend> open(const loader::Plugin& plugin, std::span<const BackendOption> options) const {
        std::vector<pgfx_field> fields;
        for (const BackendOption& option : options) {
            fields.push_back({option.name.c_str(), option.value.c_str()});
        }
        const pgfx_open_desc desc{.options = fields.data(),
                                  .option_count = static_cast<uint32_t>(fields.size()),
                                  .frames_in_flight = desc_.frames_in_flight,
                                  .driver_validation = desc_.driver_validation,
                                  .time_limit_ms = desc_.time_limit_ms,
                                  .application = desc_.application,
                                  .log_context = &log_};
        std::unique_ptr<Backend> backend;
        explained([&] { return fmt::format("backend {}", plugin.table.name); },
                  [&] {
                      require_known_options(plugin.table, options);
                      backend = std::make_unique<Backend>(plugin.table, desc, log_);
                      require_functions(plugin, backend->adapter().features);
                      backend->require(desc_.required_features, "the program");
                  });
        return backend;
    }

    // Notes why a step failed, unless the fault is in the string itself.
    template <class Step>
    void attempt(const Step& step) {
        try {
            step();
        } catch (const Refusal& refusal) {
            if (refusal.id == ErrorId::unknown_option || refusal.id == ErrorId::bad_option) {
                throw;
            }
            const char* reason = refusal.reason.empty() ? error_name(refusal.id) : refusal.reason.c_str();
            log_.emit(PGFX_LOG_DEBUG, "backend_skipped", {{"reason", reason}, {"message", refusal.message.c_str()}});
            add_to_list(failures_, refusal.message, "; ");
        }
    }

    void add_candidates(const loader::Plugin& plugin, std::vector<Candidate>& candidates) const {
        std::vector<pgfx_adapter_info> adapters;
        explained([&] { return fmt::format("backend {}", plugin.table.name); },
                  [&] { adapters = list_adapters(plugin); });
        for (const pgfx_adapter_info& adapter : adapters) {
            if (adapter.kind != PGFX_ADAPTER_TEST && (adapter.features & PGFX_FEATURE_DRAW) != 0) {
                candidates.push_back({adapter_rank(plugin.table.name, adapter.kind), &plugin, adapter.options});
            }
        }
    }

    void open_best() {
        std::vector<Candidate> candidates;
        for (const std::string& name : plugin_registry().names(folders_)) {
            attempt([&] { add_candidates(load(name), candidates); });
        }
        if (candidates.empty()) {
            std::string folders;
            for (const std::string& folder : folders_) {
                add_to_list(folders, folder);
            }
            add_to_list(failures_, fmt::format("no backend that can draw was found in {}", printable(folders)), "; ");
        }
        std::ranges::stable_sort(candidates, {}, &Candidate::rank);
        for (size_t index = 0; index < candidates.size() && !opened_; ++index) {
            const Candidate& candidate = candidates[index];
            attempt([&] {
                opened_ = candidate.options.empty() ? open(*candidate.plugin, {})
                                                    : open(*candidate.plugin, parse_backend_options(candidate.options));
            });
        }
    }

    const pgfx_device_desc& desc_;
    Log& log_;
    const std::vector<std::string> folders_;
    std::unique_ptr<Backend> opened_;
    std::string failures_;
};

} // namespace

std::unique_ptr<Backend> open_backend(const pgfx_device_desc& desc, Log& log) {
    return Chooser(desc, log).open_first(parse_backend_string(desc.backend));
}

} // namespace pgfx::frontend
