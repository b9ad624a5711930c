#include "replay/survey.hpp"

#include "replay/steps.hpp"
#include "support/failure.hpp"

#include <polygfx/sdk/regions.hpp>

#include <set>

namespace pgfx::tools::replay {
namespace {

// Generous guesses at the memory for each thing that a survey remembers.
constexpr uint64_t entry_bytes = 128;
constexpr uint64_t device_bytes = 1024;

std::string text_of(const char* text) {
    return text != nullptr ? std::string(text, strnlen(text, 255)) : "";
}

class Surveyor {
public:
    explicit Surveyor(std::string label) : label_(std::move(label)) {}

    void read(const Place& place, wire::Reader& record) {
        here_ = {.device = record.header().device, .after_record = place.record};
        record.visit([&](const auto& call) {
            weigh(call, record.header().size);
            note(call);
        });
        survey.records = place.record + 1;
    }

    uint64_t memory() const {
        const uint64_t entries = survey.frames.size() + survey.failures.size() + textures_.size() + labelled_.size() +
                                 labelled_windows_.size() + living_.size();
        return entries * entry_bytes + survey.devices.size() * device_bytes + living_bytes_;
    }

    Survey survey;

private:
    using Name = std::pair<uint32_t, uint64_t>; // A device, and a handle on it.

    struct Texture {
        bool showable = false; // It is of colour, and has one sample.
        uint64_t made_by = 0;  // The record.
    };

    // An object keeps its label, code and entries, which no memory budget counts. A window's image has its label.
    template <class Call>
    void weigh(const Call& call, uint64_t record_bytes) {
        if constexpr (requires { call.desc; }) {
            add_living(call.handle.id, record_bytes);
        } else if constexpr (std::same_as<Call, wire::AcquireSurfaceTexture>) {
            add_living(call.texture.id, living_[{here_.device, call.surface.id}]);
        } else if constexpr (requires { call.handle; }) {
            const auto node = living_.extract({here_.device, call.handle.id});
            living_bytes_ -= node ? node.mapped() : 0;
        }
    }

    void add_living(uint64_t id, uint64_t bytes) {
        living_[{here_.device, id}] += bytes;
        living_bytes_ += bytes;
    }

    template <class Call>
    void note(const Call& /*call*/) {}

    void note(const wire::OpenDevice& call) {
        survey.devices.push_back(
            {text_of(call.backend), call.adapter.name, call.adapter.driver, text_of(call.application)});
        survey.time_limit_ms = std::max(survey.time_limit_ms, call.time_limit_ms);
        ++open_devices_;
    }

    void note(const wire::CloseDevice& /*call*/) { --open_devices_; }

    void note(const wire::Outcome& call) {
        survey.failures[call.record] = call.result;
        labelled_.erase(call.record);
    }

    void note(const wire::CreateRenderBundle& call) { wire::check_commands(call.list); }

    void note(const wire::CreateTexture& call) {
        const pgfx_format_layout layout = pgfx_describe_format(call.desc.format)->layout;
        const bool color = !sdk::has_depth(call.desc.format) && layout != PGFX_LAYOUT_COMPRESSED;
        textures_[{here_.device, call.handle.id}] = {color && call.desc.samples == 1, here_.after_record};
        if (is_wanted(call.desc.label)) {
            labelled_[here_.after_record] = picture_of(call.handle);
        }
    }

    void note(const wire::DestroyTexture& call) {
        if (const auto node = textures_.extract({here_.device, call.handle.id})) {
            labelled_.erase(node.mapped().made_by);
        }
    }

    void note(const wire::BeginFrame& /*call*/) { window_ = {}; }

    void note(const wire::CreateSurface& call) {
        if (is_wanted(call.desc.label)) {
            labelled_windows_.emplace(here_.device, call.handle.id);
        }
    }

    void note(const wire::DestroySurface& call) { labelled_windows_.erase({here_.device, call.handle.id}); }

    void note(const wire::AcquireSurfaceTexture& call) {
        window_ = window_.id != 0 ? window_ : call.texture;
        if (labelled_windows_.contains({here_.device, call.surface.id})) {
            textures_[{here_.device, call.texture.id}] = {true, here_.after_record};
            labelled_[here_.after_record] = picture_of(call.texture);
        }
    }

    // While two devices are open, the reads are those of a switch.
    void note(const wire::ReadTexture& call) {
        if (awaits_read_ && open_devices_ == 1 && is_showable(call.texture)) {
            survey.frames.back() = picture_of(call.texture, call.region.level, call.region.z);
            awaits_read_ = false;
        }
    }

    void note(const wire::EndFrame& call) {
        wire::check_commands(call.list);
        std::optional<Picture> picture;
        if (label_.empty()) {
            picture = window_.id != 0 ? picture_of(window_) : last_written(call.list);
        } else if (!labelled_.empty() && labelled_.rbegin()->second.device == here_.device) {
            picture = picture_of(labelled_.rbegin()->second.texture);
        }
        survey.frames.push_back(picture);
        awaits_read_ = label_.empty() && window_.id == 0;
    }

    std::optional<Picture> last_written(const pgfx_command_list& list) const {
        std::optional<Picture> last;
        for_each_step(list, [&](const Step& step) {
            if (step.opcode == PGFX_OP_BEGIN_RENDER_PASS) {
                const auto target = first_target(*static_cast<const pgfx_cmd_begin_render_pass*>(step.list.commands));
                last = target ? target : last;
            } else if (step.opcode == PGFX_OP_BEGIN_COMPUTE_PASS || step.opcode == PGFX_OP_COPY_TEXTURE) {
                for (const pgfx_use& use : step.written) {
                    if (is_showable({use.resource}) && use.first_level == 0) {
                        last = picture_of({use.resource}, 0, use.first_layer);
                    }
                }
            }
        });
        return last;
    }

    // A pass into a further level makes mipmaps, not a picture.
    std::optional<Picture> first_target(const pgfx_cmd_begin_render_pass& pass) const {
        for (const pgfx_color_attachment& color : pass.colors) {
            if (is_showable(color.resolve) && color.resolve_level == 0) {
                return picture_of(color.resolve, 0, color.resolve_layer);
            }
            if (is_showable(color.texture) && color.level == 0 && color.store != PGFX_STORE_DISCARD) {
                return picture_of(color.texture, 0, color.layer);
            }
        }
        return std::nullopt;
    }

    bool is_wanted(const char* label) const { return !label_.empty() && label != nullptr && label == label_; }

    bool is_showable(pgfx_texture texture) const {
        const auto found = textures_.find({here_.device, texture.id});
        return found != textures_.end() && found->second.showable;
    }

    Picture picture_of(pgfx_texture texture, uint32_t level = 0, uint32_t layer = 0) const {
        return {here_.device, texture, level, layer, here_.after_record};
    }

    std::string label_;
    Picture here_;
    std::map<Name, uint64_t> living_; // The size of the record that made each object.
    uint64_t living_bytes_ = 0;
    std::map<Name, Texture> textures_;
    std::map<uint64_t, Picture> labelled_; // By the record that made it.
    std::set<Name> labelled_windows_;
    pgfx_texture window_{};
    int64_t open_devices_ = 0;
    bool awaits_read_ = false;
};

// Gives whether the file was read to a proper end.
bool visit_records(const CaptureSource& source, uint64_t count,
                   const std::function<bool(const Place&, wire::Reader&)>& visit) {
    CaptureReader reader(source);
    for (Place place; place.record < count; ++place.record) {
        std::optional<wire::Reader> record = reader.next();
        try {
            if (!record || !visit(place, *record)) {
                break;
            }
        } catch (const std::runtime_error& error) {
            fail("frame {}, record {}: {}", place.frame, place.record, error.what());
        }
        place.frame += record->header().call == wire::CallId::end_frame ? 1 : 0;
    }
    return reader.is_whole();
}

} // namespace

Survey survey_capture(const CaptureSource& source, const std::string& label) {
    Surveyor surveyor(label);
    surveyor.survey.whole = visit_records(source, UINT64_MAX, [&](const Place& place, wire::Reader& record) {
        surveyor.read(place, record);
        if (surveyor.memory() > source.record_limit) {
            fail("its index and its living objects would pass the {} bytes that --record-limit allows",
                 source.record_limit);
        }
        return true;
    });
    return std::move(surveyor.survey);
}

void for_each_record(const CaptureSource& source, const Survey& survey,
                     const std::function<bool(const Place&, wire::Reader&)>& visit) {
    visit_records(source, survey.records, visit);
}

} // namespace pgfx::tools::replay
