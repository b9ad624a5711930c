#include "device/backend_survey.hpp"

#include "core/arguments.hpp"
#include "core/text.hpp"
#include "device/host.hpp"

#include <polygfx/probe.h>

#include <utility>

namespace pgfx::frontend {
namespace {

// Fills in a survey from a plugin's callbacks, through which nothing may be thrown.
struct Receiver {
    static void take_table(void* user, const pgfx_backend* table) {
        static_cast<Receiver*>(user)->keep([&](Survey& survey) {
            survey.name = table->name;
            survey.description = table->description;
            survey.abi_version = table->abi_version;
            for (const pgfx_option_info& option : std::span(table->options, table->option_count)) {
                survey.options.push_back({option.name, option.description});
            }
        });
    }

    static void take_adapter(void* user, const pgfx_adapter_info* adapter, size_t size) {
        static_cast<Receiver*>(user)->keep(
            [&](Survey& survey) { survey.adapters.push_back(accept_adapter(*adapter, size)); });
    }

    template <class Change>
    void keep(const Change& change) noexcept {
        try {
            change(into);
        } catch (const std::bad_alloc&) {
            complete = false;
        }
    }

    // `result` is that of the call that gave the callbacks.
    void finish(pgfx_result result, const SurveyPlan& plan) const {
        if (!complete) {
            throw std::bad_alloc();
        }
        if (result != PGFX_OK || (plan.adapters && into.adapters.empty())) {
            into.adapters.clear();
            into.problem = take_open_report(PGFX_ERROR_UNAVAILABLE, ErrorId::backend_unavailable);
        }
    }

    Survey& into;
    bool complete = true;
};

void survey_here(const loader::Plugin& plugin, const SurveyPlan& plan, Survey& survey) {
    Receiver receiver{survey};
    Receiver::take_table(&receiver, &plugin.table);
    receiver.finish(plan.adapters ? plugin.table.list_adapters(Receiver::take_adapter, &receiver) : PGFX_OK, plan);
    for (const pgfx_adapter_info& adapter : survey.adapters) {
        loader::check_features(plugin.table, adapter.features, plugin.path);
    }
}

void survey_in_child(const SurveyPlan& plan, Survey& survey) {
    const loader::LayerPlugin& layer = load_layer(isolation_layer, plan.folders);
    const auto find = layer.table.find_extension;
    const auto* extension = static_cast<const pgfx_probe*>(find != nullptr ? find(PGFX_PROBE_EXTENSION) : nullptr);
    if (extension == nullptr) {
        refuse(ErrorId::bad_plugin, "the plugin {} can't probe a backend", printable(layer.path));
    }
    Receiver receiver{survey};
    receiver.finish(extension->probe(survey.path.c_str(), plan.time_limit_ms, Receiver::take_table,
                                     plan.adapters ? Receiver::take_adapter : nullptr, &receiver),
                    plan);
}

// An empty path is the linked backend's.
Survey survey_file(const std::string& name, const std::string& path, const SurveyPlan& plan) {
    Survey survey{.path = path};
    try {
        if (plan.isolate && !path.empty()) {
            survey_in_child(plan, survey);
        } else {
            survey_here(plugin_registry().load(path.empty() ? name : path, {}), plan, survey);
        }
        if (survey.loaded() && survey.name != name && !loader::is_path(name)) {
            loader::check_name(std::exchange(survey, {.path = path}).name, name, path);
        }
    } catch (const loader::Error& error) {
        survey.adapters.clear();
        survey.problem = to_refusal(error);
    }
    return survey;
}

void report_backend(const std::string& name, const Survey& survey, pgfx_backend_callback callback, void* user) {
    const std::vector<pgfx_field> options = to_fields(survey.options);
    const pgfx_backend_info info{.name = name.c_str(),
                                 .description = survey.description.c_str(),
                                 .path = survey.path.c_str(),
                                 .reason = survey.problem ? survey.problem->message.c_str() : "",
                                 .adapters = survey.adapters.data(),
                                 .options = options.data(),
                                 .adapter_count = static_cast<uint32_t>(survey.adapters.size()),
                                 .option_count = static_cast<uint32_t>(options.size()),
                                 .abi_version = survey.abi_version,
                                 .usable = !survey.adapters.empty()};
    callback(user, &info);
}

} // namespace

std::vector<Survey> survey_files(const std::string& name, const SurveyPlan& plan) {
    std::vector<Survey> surveys;
    for (const std::string& path : find_backend_files(name, plan.folders)) {
        if (surveys.emplace_back(survey_file(name, path, plan)).loaded()) {
            break;
        }
    }
    return surveys;
}

Survey survey_backend(const std::string& name, const SurveyPlan& plan) {
    std::vector<Survey> surveys = survey_files(name, plan);
    if (const std::optional<Refusal>& problem = surveys.front().problem; problem && !surveys.back().loaded()) {
        throw Refusal(*problem);
    }
    return std::move(surveys.back());
}

} // namespace pgfx::frontend

using namespace pgfx::frontend;

pgfx_result pgfx_list_backends_sized(const pgfx_list_desc* desc, size_t desc_size, pgfx_backend_callback callback,
                                     void* user) {
    return guarded("list_backends", [&] {
        require_pointer(callback, "callback");
        pgfx_list_desc list = desc != nullptr ? read_desc(desc, desc_size) : pgfx_list_desc{};
        resolve_default(list.time_limit_ms, SurveyPlan::default_time_limit_ms);
        const std::vector<std::string> folders = search_folders(list.search);
        const SurveyPlan plan{
            .folders = folders, .isolate = list.isolate != 0, .adapters = true, .time_limit_ms = list.time_limit_ms};
        for (const std::string& name : plugin_registry().names(folders)) {
            for (const Survey& survey : survey_files(name, plan)) {
                report_backend(name, survey, callback, user);
            }
        }
    });
}
