// glslang gathers the loose uniforms in a block. The numbers that Vulkan needs are assigned here, on its tree.
#include "link.hpp"

#include "compile.hpp"
#include "messages.hpp"
#include "modernize.hpp"

#include <glslang/MachineIndependent/localintermediate.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <span>

namespace pgfx::glsl {
namespace {

using glslang::TIntermediate;
using glslang::TIntermSymbol;
using glslang::TType;

constexpr std::string_view dropped_initializer = "Ignoring initializer for uniform";

std::string name_of(const glslang::TString& name) {
    return original_name(name.c_str());
}

// Stages know a block by its type's name, and anything else by its own.
std::string interface_name(const TIntermSymbol& symbol) {
    return name_of(symbol.getBasicType() == glslang::EbtBlock ? symbol.getType().getTypeName() : symbol.getName());
}

// Equal for two types that match across stages.
std::string shape_of(const TType& type) {
    std::string shape = type.getBasicTypeString().c_str();
    for (const int size : {type.getVectorSize(), type.getMatrixCols(), type.getMatrixRows(),
                           type.isArray() ? type.getCumulativeArraySize() : 0}) {
        shape.append(" ").append(std::to_string(size));
    }
    for (size_t member = 0; type.isStruct() && member < type.getStruct()->size(); ++member) {
        shape.append(" (").append(shape_of(*(*type.getStruct())[member].type)).append(")");
    }
    return shape;
}

// Each mention of a variable in the tree has its own copy of the qualifiers. The last is its declaration.
class Globals : public glslang::TIntermTraverser {
public:
    explicit Globals(const TIntermediate& tree) : declarations_(tree.findLinkerObjects()->getSequence()) {
        tree.getTreeRoot()->traverse(this);
    }

    // In order of declaration, without the built-ins.
    std::vector<TIntermSymbol*> stored_as(glslang::TStorageQualifier storage) const {
        std::vector<TIntermSymbol*> symbols;
        for (TIntermNode* node : declarations_) {
            TIntermSymbol* symbol = node->getAsSymbolNode();
            if (symbol->getQualifier().storage == storage && !symbol->getType().containsBuiltIn()) {
                symbols.push_back(symbol);
            }
        }
        return symbols;
    }

    bool is_used(const TIntermSymbol& symbol) const { return mentions_.at(symbol.getId()).size() > 1; }
    void drop(TIntermSymbol* symbol) { declarations_.erase(std::ranges::find(declarations_, symbol)); }

    void set_location(const TIntermSymbol& symbol, uint32_t location) {
        for (TIntermSymbol* mention : mentions_.at(symbol.getId())) {
            mention->getQualifier().layoutLocation = location;
        }
    }

    void set_binding(const TIntermSymbol& symbol, uint32_t group, uint32_t binding) {
        for (TIntermSymbol* mention : mentions_.at(symbol.getId())) {
            mention->getQualifier().layoutSet = group;
            mention->getQualifier().layoutBinding = binding;
            mention->getQualifier().layoutLocation = glslang::TQualifier::layoutLocationEnd;
        }
    }

private:
    void visitSymbol(TIntermSymbol* symbol) override { mentions_[symbol->getId()].push_back(symbol); }

    glslang::TIntermSequence& declarations_;
    std::map<long long, std::vector<TIntermSymbol*>> mentions_;
};

pgfx_scalar_type scalar_type_of(const TType& type) {
    constexpr std::pair<glslang::TBasicType, pgfx_scalar_type> types[] = {{glslang::EbtFloat, PGFX_SCALAR_FLOAT},
                                                                          {glslang::EbtInt, PGFX_SCALAR_SINT},
                                                                          {glslang::EbtUint, PGFX_SCALAR_UINT},
                                                                          {glslang::EbtBool, PGFX_SCALAR_BOOL}};
    const auto* found = std::ranges::find_if(types, [&](const auto& row) { return row.first == type.getBasicType(); });
    return found != std::end(types) ? found->second : PGFX_SCALAR_DEFAULT;
}

// glslang turns a loose bool into a uint only when it writes SPIR-V, so the tree has the declared types.
class UniformLister {
public:
    UniformLister(const std::string& file, uint32_t group, uint32_t binding, std::vector<Uniform>& uniforms)
        : file_(file), place_{.group = group, .binding = binding}, uniforms_(uniforms) {}

    void add_block(const TIntermSymbol& block) {
        const TType& type = block.getType();
        if (type.isArray() || type.getQualifier().isPushConstant()) {
            refuse(file_,
                   "the block " + interface_name(block) + " is an array or push constants, which is not supported");
        }
        const bool is_anonymous = glslang::IsAnonymous(block.getName());
        add_members(type, is_anonymous ? "" : interface_name(block) + ".", 0,
                    type.getQualifier().layoutMatrix == glslang::ElmRowMajor);
    }

    void add_sampler(const TIntermSymbol& symbol) {
        const TType& type = symbol.getType();
        if (type.getBasicType() != glslang::EbtSampler || !type.getSampler().isCombined() ||
            type.getSampler().isBuffer()) {
            refuse(file_, "the uniform " + interface_name(symbol) + " is not supported: only numbers and samplers are");
        }
        Uniform& uniform = uniforms_.emplace_back(Uniform{interface_name(symbol), {}, place_});
        uniform.info.rows = uniform.info.columns = 1;
        uniform.info.count = type.isArray() ? type.getCumulativeArraySize() : 1;
        for (uint32_t element = 0; type.getQualifier().hasBinding() && element < uniform.info.count; ++element) {
            uniform.initial.push_back(type.getQualifier().layoutBinding + element);
        }
    }

private:
    struct Layout {
        int alignment;
        int size = 0;
        int stride = 0;

        Layout(const TType& type, bool row_major) {
            alignment = TIntermediate::getBaseAlignment(type, size, stride, glslang::ElpStd140, row_major);
        }
    };

    void add_members(const TType& type, const std::string& prefix, uint32_t start, bool all_row_major) {
        uint32_t offset = 0;
        for (const glslang::TTypeLoc& member : *type.getStruct()) {
            const glslang::TQualifier& qualifier = member.type->getQualifier();
            const bool row_major =
                qualifier.hasMatrix() ? qualifier.layoutMatrix == glslang::ElmRowMajor : all_row_major;
            const Layout layout(*member.type, row_major);
            offset = qualifier.hasOffset() ? qualifier.layoutOffset
                                           : (offset + layout.alignment - 1) / layout.alignment * layout.alignment;
            if (!member.type->getFieldName().starts_with(lifted_placeholder)) {
                add(*member.type, prefix + name_of(member.type->getFieldName()), start + offset, row_major);
            }
            offset += layout.size;
        }
    }

    void add(const TType& type, const std::string& name, uint32_t offset, bool row_major) {
        constexpr uint32_t most_bytes = 65536;
        const Layout layout(type, row_major);
        if (offset + static_cast<uint64_t>(layout.size) > most_bytes ||
            (type.isArray() && static_cast<uint32_t>(type.getOuterArraySize()) > most_bytes)) {
            refuse(file_,
                   "the uniform " + name + " ends beyond the " + std::to_string(most_bytes) + " bytes of a block");
        }
        if (type.isArrayOfArrays() || (type.isArray() && type.isStruct())) {
            const TType element(type, 0);
            for (int index = 0; index < type.getOuterArraySize(); ++index) {
                add(element, name + "[" + std::to_string(index) + "]", offset + index * layout.stride, row_major);
            }
        } else if (type.isStruct()) {
            add_members(type, name + ".", offset, row_major);
        } else {
            add_numbers(type, name, offset, layout.stride, row_major && type.isMatrix());
        }
    }

    void add_numbers(const TType& type, const std::string& name, uint32_t offset, uint32_t stride, bool row_major) {
        pgfx_glsl_uniform& info = uniforms_.emplace_back(Uniform{name, {}, place_}).info;
        info.scalar_type = scalar_type_of(type);
        if (info.scalar_type == PGFX_SCALAR_DEFAULT) {
            refuse(file_, "the uniform " + name + " is not supported: it must be made of 32-bit numbers");
        }
        info.rows = type.isMatrix() ? type.getMatrixRows() : type.getVectorSize();
        info.columns = type.isMatrix() ? type.getMatrixCols() : 1;
        info.count = type.isArray() ? type.getOuterArraySize() : 1;
        info.offset = offset;
        info.element_stride = type.isArray() ? stride : 0;
        info.column_stride = row_major ? 4 : 16;
        info.row_stride = row_major ? 16 : 4;
    }

    const std::string& file_;
    pgfx_glsl_uniform place_;
    std::vector<Uniform>& uniforms_;
};

uint32_t bits_of(const glslang::TConstUnion& value) {
    switch (value.getType()) {
    case glslang::EbtBool:
        return value.getBConst() ? 1 : 0;
    case glslang::EbtInt:
        return value.getIConst();
    case glslang::EbtUint:
        return value.getUConst();
    default:
        return std::bit_cast<uint32_t>(static_cast<float>(value.getDConst()));
    }
}

// Gathering a uniform drops its initialiser, so the text is read once more for those. An initialiser's numbers are in
// the order of the uniforms that its variable is made of.
void recover_initializers(const pgfx_glsl_desc& desc, std::span<Uniform> uniforms) {
    const Compilation compilation(desc, Dialect::opengl);
    for (const TIntermSymbol* symbol : Globals(compilation.tree()).stored_as(glslang::EvqUniform)) {
        const glslang::TConstUnionArray& values = symbol->getConstArray();
        int next = 0;
        for (Uniform& uniform : uniforms) {
            if (uniform.name.substr(0, uniform.name.find_first_of(".[")) != interface_name(*symbol)) {
                continue;
            }
            const size_t count = size_t{uniform.info.count} * uniform.info.columns * uniform.info.rows;
            while (uniform.initial.size() < count && next < values.size()) {
                uniform.initial.push_back(bits_of(values[next++]));
            }
        }
    }
}

class Linker {
public:
    void add_stage(pgfx_glsl_desc desc, uint32_t group) {
        desc.stage = group == 0 ? PGFX_STAGE_VERTEX : PGFX_STAGE_FRAGMENT;
        const size_t first_uniform = program_.uniforms.size();
        Output output = compile_stage(desc, group);
        if (output.warnings.find(dropped_initializer) != std::string::npos) {
            recover_initializers(desc, std::span(program_.uniforms).subspan(first_uniform));
        }
        add_warnings(output.warnings);
        program_.code[group] = std::move(output.code);
    }

    Program finish() { return std::move(program_); }

private:
    struct Varying {
        std::string name;
        std::string shape;
        uint32_t location;
        bool is_numbered; // By the shader itself.
    };

    Output compile_stage(const pgfx_glsl_desc& desc, uint32_t group) {
        const Compilation compilation(desc, Dialect::opengl_for_vulkan);
        file_ = compilation.name();
        Globals globals(compilation.tree());
        if (!globals.stored_as(glslang::EvqBuffer).empty()) {
            refuse(file_, "storage buffers are not supported in OpenGL's dialect");
        }
        for (TIntermSymbol* output : globals.stored_as(glslang::EvqVaryingOut)) {
            if (output->getName() == old_color && !globals.is_used(*output)) {
                globals.drop(output);
            }
        }
        std::vector<Varying> outputs = number(globals, glslang::EvqVaryingOut);
        if (desc.stage == PGFX_STAGE_VERTEX) {
            number(globals, glslang::EvqVaryingIn);
            varyings_ = std::move(outputs);
        }
        for (TIntermSymbol* input : globals.stored_as(glslang::EvqVaryingIn)) {
            if (!globals.is_used(*input)) {
                globals.drop(input);
            } else if (desc.stage == PGFX_STAGE_FRAGMENT) {
                globals.set_location(*input, find_varying(*input).location);
            }
        }
        bind_uniforms(globals, group);
        return compilation.generate();
    }

    // Gives each variable that lacks a location the first that has room for it.
    std::vector<Varying> number(Globals& globals, glslang::TStorageQualifier storage) const {
        constexpr uint32_t most_locations = 256;
        const std::vector<TIntermSymbol*> symbols = globals.stored_as(storage);
        std::vector<Varying> varyings;
        std::set<uint32_t> taken;
        for (const bool numbered : {true, false}) {
            for (const TIntermSymbol* symbol : symbols) {
                const bool is_done = std::ranges::count(varyings, interface_name(*symbol), &Varying::name) != 0;
                if (is_done || symbol->getQualifier().hasLocation() != numbered) {
                    continue;
                }
                const uint32_t size = TIntermediate::computeTypeLocationSize(symbol->getType(), EShLangFragment);
                uint32_t location = numbered ? symbol->getQualifier().layoutLocation : 0;
                while (!numbered && taken.lower_bound(location) != taken.lower_bound(location + size)) {
                    ++location;
                }
                if (size > most_locations || location + size > most_locations) {
                    refuse(file_, "there are too few locations for " + interface_name(*symbol));
                }
                for (uint32_t index = 0; index < size; ++index) {
                    taken.insert(location + index);
                }
                globals.set_location(*symbol, location);
                varyings.push_back({interface_name(*symbol), shape_of(symbol->getType()), location, numbered});
            }
        }
        return varyings;
    }

    // By location if both sides give one, else by name.
    const Varying& find_varying(const TIntermSymbol& input) const {
        const std::string name = interface_name(input);
        const auto found = std::ranges::find_if(varyings_, [&](const Varying& varying) {
            const bool by_location = varying.is_numbered && input.getQualifier().hasLocation();
            return by_location ? varying.location == input.getQualifier().layoutLocation : varying.name == name;
        });
        if (found == varyings_.end()) {
            refuse(file_, "the vertex shader has no output for the input " + name);
        }
        if (found->shape != shape_of(input.getType())) {
            refuse(file_, "the input " + name + " has another type than the vertex shader's output " + found->name);
        }
        return *found;
    }

    void bind_uniforms(Globals& globals, uint32_t group) {
        const size_t earlier_count = program_.uniforms.size();
        uint32_t binding = 0;
        for (const TIntermSymbol* symbol : globals.stored_as(glslang::EvqUniform)) {
            UniformLister lister(file_, group, binding, program_.uniforms);
            if (symbol->getBasicType() == glslang::EbtBlock) {
                lister.add_block(*symbol);
            } else {
                lister.add_sampler(*symbol);
            }
            globals.set_binding(*symbol, group, binding++);
        }
        const auto earlier = std::span(program_.uniforms).first(earlier_count);
        for (const auto& [name, initial, info] : std::span(program_.uniforms).subspan(earlier_count)) {
            const auto twin = std::ranges::find(earlier, name, &Uniform::name);
            if (twin != earlier.end() && (twin->info.scalar_type != info.scalar_type || twin->info.rows != info.rows ||
                                          twin->info.columns != info.columns || twin->info.count != info.count)) {
                refuse(file_, "the uniform " + name + " has another type in the vertex shader");
            }
        }
    }

    // Without glslang's remarks on what is made good here.
    void add_warnings(std::string_view lines) {
        while (!lines.empty()) {
            const std::string_view line = lines.substr(0, lines.find('\n'));
            lines.remove_prefix(std::min(line.size() + 1, lines.size()));
            if (line.find(dropped_initializer) == std::string_view::npos &&
                line.find("ignoring layout qualifier for uniform") == std::string_view::npos) {
                program_.warnings.append(program_.warnings.empty() ? "" : "\n").append(line);
            }
        }
    }

    Program program_;
    std::string file_;
    std::vector<Varying> varyings_;
};

} // namespace

Program link_program(const pgfx_glsl_desc& vertex, const pgfx_glsl_desc& fragment) {
    Linker linker;
    linker.add_stage(vertex, 0);
    linker.add_stage(fragment, 1);
    return linker.finish();
}

} // namespace pgfx::glsl
