#include "program.hpp"

#include "objects.hpp"

#include <polygfx/sdk/descriptors.hpp>
#include <polygfx/sdk/error.hpp>

namespace pgfx::opengl {
namespace {

constexpr const char* unit_names[] = {"uniform buffers", "storage buffers", "pairs of texture and sampler",
                                      "storage textures"};

glsl::Translation translate(const Device& device, const Objects& objects, const ProgramDesc& desc) {
    std::vector<glsl::Stage> stages;
    for (const auto& [stage, given] : desc.stages) {
        if (given.module.id != 0) {
            stages.push_back({stage, objects.modules[given.module], given.entry_point, sdk::constants(given)});
        }
    }
    const Capabilities& capabilities = device.context.capabilities();
    const glsl::Dialect dialect{.version = device.is_45 ? 450U : 330U,
                                .robust = capabilities.robust,
                                .draw_parameters = capabilities.has("GL_ARB_shader_draw_parameters"),
                                .shifts_sizes = device.is_llvmpipe};
    return glsl::translate(dialect, stages, desc.samples);
}

} // namespace

Program::Program(Device& device, Linker& linker, const Objects& objects, const ProgramDesc& desc) : device_(device) {
    const glsl::Translation translation = translate(device, objects, desc);
    clip_distances = translation.clip_distances;
    writes_point_size = translation.writes_point_size;
    reads_base_vertex = translation.reads_base_vertex;
    assign_units(translation, objects, desc);
    linker.link(translation.sources, [&](const Functions& gl, GLuint linked) {
        name = linked;
        connect(gl, translation);
        device.label(GL_PROGRAM, name, desc.label);
    });
}

Program::~Program() {
    device_.gl.DeleteProgram(name);
    device_.state.forget_bindings();
}

void Program::assign_units(const glsl::Translation& translation, const Objects& objects, const ProgramDesc& desc) {
    const auto place = [&](const glsl::Binding& binding, uint32_t element) {
        return EntryPlace{binding.group,
                          objects.layouts[desc.layouts[binding.group]].first_entry(binding.number) + element};
    };
    for (const glsl::Resource& resource : translation.resources) {
        const auto kind = static_cast<size_t>(resource.kind);
        if (resource.first_unit + resource.unit_count() > device_.unit_counts[kind]) {
            throw sdk::Error(PGFX_ERROR_UNSUPPORTED, "too_many_bindings",
                             "the OpenGL driver has " + std::to_string(device_.unit_counts[kind]) + " units for " +
                                 unit_names[kind] + ", and the stages together need more");
        }
        for (uint32_t index = 0; index < resource.unit_count(); ++index) {
            const uint32_t element = index / resource.sampler_count();
            Unit unit{resource.kind, resource.first_unit + index, place(resource.binding, element)};
            if (resource.sampler) {
                const bool is_combined = *resource.sampler == resource.binding;
                unit.sampler = place(*resource.sampler, is_combined ? element : index % resource.sampler_count());
            }
            units.push_back(unit);
        }
    }
}

void Program::connect(const Functions& gl, const glsl::Translation& translation) {
    gl.UseProgram(name);
    auto unit = units.begin();
    for (size_t index = 0; index < translation.resources.size(); ++index) {
        for (uint32_t element = 0; element < translation.resources[index].unit_count(); ++element, ++unit) {
            const std::string subscript = "[" + std::to_string(element) + "]";
            if (unit->kind == glsl::ResourceKind::texture) {
                gl.Uniform1i(gl.GetUniformLocation(name, (glsl::uniform_name(index) + subscript).c_str()),
                             static_cast<GLint>(unit->number));
                unit->levels_location = gl.GetUniformLocation(name, (glsl::levels_name(index) + subscript).c_str());
            } else if (unit->kind == glsl::ResourceKind::uniform_buffer) {
                const GLuint block = gl.GetUniformBlockIndex(name, (glsl::block_name(index) + subscript).c_str());
                if (block != GL_INVALID_INDEX) {
                    gl.UniformBlockBinding(name, block, unit->number);
                }
            }
        }
    }
    push_constants_location = gl.GetUniformLocation(name, glsl::push_constants_name);
    viewport_location = gl.GetUniformLocation(name, glsl::viewport_name);
    draw_parameters_location = gl.GetUniformLocation(name, glsl::draw_parameters_name);
    gl.UseProgram(0);
}

} // namespace pgfx::opengl
