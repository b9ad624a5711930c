#include "commands/commands.hpp"
#include "shader/compiler.hpp"
#include "shader/interface.hpp"
#include "shader/scaffold.hpp"
#include "support/devices.hpp"
#include "support/failure.hpp"
#include "support/process.hpp"

#include <algorithm>

namespace pgfx::tools {
namespace {

struct Options {
    std::string file;
    std::string backend;
    std::string output;
    pgfx_stages stage = 0;
    std::vector<std::string> defines;
    std::vector<std::string> include_folders;
    bool json = false;
};

pgfx_stages parse_stage(const std::string& text) {
    for (const StageName& stage : stage_names) {
        if (text == stage.name || text == stage.extension) {
            return stage.stage;
        }
    }
    throw UsageError(fmt::format("--stage must be vert, tesc, tese, frag or comp, not {}", excerpt(text)));
}

Options parse_options(CommandLine& line) {
    Options options;
    std::string stage;
    line.required_text("FILE", options.file, "SPIR-V, or GLSL for Vulkan");
    line.backend(options.backend);
    line.text("--stage", stage, "GLSL's stage: vert, tesc, tese, frag or comp (default: by the file's name)");
    line.texts("-D,--define", options.defines, "A GLSL macro, as NAME or NAME=VALUE");
    line.texts("-I,--include", options.include_folders, "A folder for GLSL's #include");
    line.text("-o,--output", options.output, "Write the SPIR-V to this file");
    line.json(options.json);
    line.parse();
    check_spares_input(options.output, options.file);
    options.stage = stage.empty() ? 0 : parse_stage(stage);
    return options;
}

bool is_spirv(const std::string& path, ByteSpan contents) {
    const std::string_view text = as_text(contents);
    return text.starts_with("\x03\x02\x23\x07") || text.starts_with("\x07\x23\x02\x03") || path.ends_with(".spv") ||
           path.ends_with(".SPV");
}

ByteVector compile_file(const Options& options) {
    std::vector<std::string> definitions = options.defines;
    std::vector<pgfx_field> defines;
    for (std::string& definition : definitions) {
        const size_t equals = definition.find('=');
        defines.push_back({definition.c_str(), equals == std::string::npos ? nullptr : &definition[equals + 1]});
        if (equals != std::string::npos) {
            definition[equals] = '\0';
        }
    }
    std::vector<const char*> folders(options.include_folders.size());
    std::ranges::transform(options.include_folders, folders.begin(), [](const auto& folder) { return folder.c_str(); });

    CompiledGlsl compiled = compile_glsl({.path = options.file.c_str(),
                                          .stage = options.stage,
                                          .defines = defines.data(),
                                          .include_folders = folders.data(),
                                          .define_count = static_cast<uint32_t>(defines.size()),
                                          .include_folder_count = static_cast<uint32_t>(folders.size())});
    // After an error, the compiler's last message is the command's last word.
    for (const std::string& message : compiled.messages) {
        if (compiled.code.empty() && &message == &compiled.messages.back()) {
            throw Failure(message);
        }
        complain(message);
    }
    return std::move(compiled.code);
}

// Tells a shader that is wrong everywhere from one that is beyond this backend.
template <typename Action>
auto with_error_code(const std::string& file, const Action& action) {
    return concerning(file, [&] {
        try {
            return action();
        } catch (const Error& error) {
            fail("{}{}", error.code() == PGFX_ERROR_UNSUPPORTED ? "unsupported: " : "", error.what());
        }
    });
}

void report(const Options& options, const pgfx_device_info& info, const std::vector<pgfx_entry_point_info>& entries,
            const std::vector<double>& times) {
    if (options.json) {
        std::vector<Json> list(entries.size());
        std::ranges::transform(entries, times, list.begin(), interface_json);
        Json::object(
            {{"file", options.file}, {"backend", info.backend}, {"adapter", info.adapter.name}, {"entry_points", list}})
            .print();
        return;
    }
    fmt::print("{}\n", printable(fmt::format("{} on {} ({})", options.file, info.backend, info.adapter.name)));
    for (size_t index = 0; index < entries.size(); ++index) {
        print_interface(entries[index], times[index]);
    }
}

} // namespace

void shader_command(CommandLine& line) {
    const Options options = parse_options(line);
    ByteVector code = concerning(options.file, [&] { return read_file(options.file); });
    if (!is_spirv(options.file, code)) {
        code = compile_file(options);
    }
    const Device device = open_device(options.backend);
    const ShaderModule module = with_error_code(options.file, [&] { return device.create_shader_module(code); });
    std::vector<double> times;
    // The API lists inputs and outputs by location, and the stages around them need their whole types.
    const shader::Module reflection(std::as_bytes(std::span(code)));
    for (const auto& entry : reflection.entry_points()) {
        const double start = process_ms();
        with_error_code(options.file, [&] { compile_in_pipeline(device, module, *entry); });
        times.push_back(process_ms() - start);
    }
    if (!options.output.empty()) {
        concerning(options.output, [&] { write_file(options.output, code); });
    }

    if (!is_standard_output(options.output)) {
        report(options, device.info(), module.entry_points(), times);
    }
}

} // namespace pgfx::tools
