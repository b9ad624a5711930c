#include "lifetimes.hpp"

#include <polygfx/sdk/command_reader.hpp>
#include <polygfx/sdk/descriptors.hpp>

namespace pgfx::mock {
namespace {

#define PGFX_KIND_NAME(name) #name,
constexpr const char* kind_names[] = {PGFX_MOCK_KINDS(PGFX_KIND_NAME)};
#undef PGFX_KIND_NAME

Object object_of(const pgfx_use& use) {
    if (use.kind == PGFX_RESOURCE_BUFFER) {
        return pgfx_buffer{use.resource};
    }
    return use.kind == PGFX_RESOURCE_TEXTURE ? Object(pgfx_texture{use.resource}) : pgfx_query_set{use.resource};
}

// The resources of attachments and copies are found among their scopes' uses.
template <class Visitor>
void for_each_object(const pgfx_command_list& list, Visitor visit) {
    const sdk::CommandReader reader(list);
    reader.for_each([&]<class Record>(const Record& record) {
        if constexpr (sdk::Scoped<Record>) {
            for (const pgfx_use& use : reader.uses(record.scope)) {
                visit(object_of(use));
            }
        }
        if constexpr (requires { record.buffer; }) {
            visit(record.buffer);
        } else if constexpr (requires { record.texture; }) {
            visit(record.texture);
        } else if constexpr (requires { record.group; }) {
            visit(record.group);
        } else if constexpr (requires { record.pipeline; }) {
            visit(record.pipeline);
        } else if constexpr (requires { record.bundle; }) {
            visit(record.bundle);
        } else if constexpr (requires { record.set; }) {
            visit(record.set);
        }
    });
}

} // namespace

std::vector<Object> parts_of(const pgfx_bind_group_desc& desc) {
    std::vector<Object> parts{desc.layout};
    for (const pgfx_bind_entry& entry : sdk::entries(desc)) {
        parts.insert(parts.end(), {entry.buffer, entry.texture, entry.sampler});
    }
    return parts;
}

std::vector<Object> parts_of(const pgfx_render_pipeline_desc& desc) {
    std::vector<Object> parts(std::begin(desc.layouts), std::end(desc.layouts));
    for (const auto* stage : {&desc.vertex, &desc.tess_control, &desc.tess_evaluation, &desc.fragment}) {
        parts.emplace_back(stage->module);
    }
    return parts;
}

std::vector<Object> parts_of(const pgfx_compute_pipeline_desc& desc) {
    std::vector<Object> parts(std::begin(desc.layouts), std::end(desc.layouts));
    parts.emplace_back(desc.compute.module);
    return parts;
}

std::vector<Object> parts_of(const pgfx_command_list& list) {
    std::vector<Object> parts;
    for_each_object(list, [&](Object object) { parts.push_back(object); });
    return parts;
}

void Lifetimes::create(Object object, std::vector<Object> parts) {
    std::vector<Record>& records = records_[object.kind];
    const uint32_t slot = PGFX_SLOT(object.id);
    records.resize(std::max<size_t>(records.size(), slot + 1));
    if (records[slot].id != 0) {
        report(object, "is made in a slot that is taken");
        return;
    }
    std::erase_if(parts, [&](Object part) { return part.id == 0 || expect(part) == nullptr; });
    for (const Object part : parts) {
        ++find(part)->holders;
    }
    records[slot] = {.id = object.id, .parts = std::move(parts)};
    ++count_;
}

void Lifetimes::destroy(Object object, uint64_t finished_frame) {
    Record* record = expect(object);
    if (record == nullptr) {
        return;
    }
    if (record->last_frame > finished_frame) {
        report(object, "is destroyed before frame " + std::to_string(record->last_frame) + " has finished");
    }
    if (record->holders != 0) {
        report(object, "is destroyed while another object uses it");
    }
    for (const Object part : record->parts) {
        if (Record* held = find(part)) {
            --held->holders;
        }
    }
    *record = {};
    --count_;
}

void Lifetimes::use(Object object, uint64_t frame) {
    if (Record* record = expect(object)) {
        record->last_frame = std::max(record->last_frame, frame);
    }
}

void Lifetimes::use_all(const pgfx_command_list& list, uint64_t frame) {
    for_each_object(list, [&](Object object) { use(object, frame); });
}

Lifetimes::Record* Lifetimes::find(Object object) {
    std::vector<Record>& records = records_[object.kind];
    const uint32_t slot = PGFX_SLOT(object.id);
    return object.id != 0 && slot < records.size() && records[slot].id == object.id ? &records[slot] : nullptr;
}

Lifetimes::Record* Lifetimes::expect(Object object) {
    Record* record = find(object);
    if (record == nullptr) {
        report(object, "does not exist");
    }
    return record;
}

void Lifetimes::report(Object object, const std::string& problem) {
    report_violation_(std::string(kind_names[object.kind]) + " " + std::to_string(PGFX_SLOT(object.id)) + " " +
                      problem);
}

} // namespace pgfx::mock
