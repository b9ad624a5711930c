// A validated SPIR-V module, and what each of its entry points asks of a pipeline and a device.
#pragma once

#include <polygfx/reflection.h>
#include <polygfx/sdk/error.hpp>

#include <compare>
#include <cstddef>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace pgfx::shader {

// `what()` is a clause that names the cause, such as "the SPIR-V capability Float64 is not supported". `result()`
// is PGFX_ERROR_INVALID_ARGUMENT, or PGFX_ERROR_UNSUPPORTED for SPIR-V that no polygfx device runs.
class Error : public sdk::Error {
public:
    Error(pgfx_result result, const std::string& message) : sdk::Error(result, "shader_refused", message) {}
};

// A module that holds more than polygfx/shader/limits.hpp allows.
class LimitError : public Error {
public:
    explicit LimitError(const std::string& message) : Error(PGFX_ERROR_UNSUPPORTED, message) {}
};

// Features that a device must have, and why: "the SPIR-V capability CullDistance", "a storage buffer".
struct Requirement {
    pgfx_features features;
    std::string cause;
};

// A texture and a sampler that meet in a sampling instruction. Both are indices into EntryPoint::bindings, and are
// equal for a combined binding. A texture that is only fetched or measured is in no pair. A pair that is used both
// with and without comparison is listed twice.
struct Sampling {
    uint32_t texture;
    uint32_t sampler;
    bool compares;

    bool operator==(const Sampling&) const = default;
};

// The built-in outputs that an entry point stores to.
struct BuiltInOutputs {
    bool position = false;
    bool point_size = false;
    bool depth = false;
    bool sample_mask = false;
    uint32_t clip_distances = 0; // The array's length, as is the next.
    uint32_t cull_distances = 0;
};

// One step into an input or output: to the element, column or member `index` of `count`.
struct Nesting {
    enum class Kind : uint8_t { array, matrix, structure, block };

    Kind kind;
    uint32_t index;
    uint32_t count;

    auto operator<=>(const Nesting&) const = default;
};

// Where the scalar or vector at a location lies. An input and an output match only if their paths are equal.
struct Placement {
    uint32_t variable;         // Its id in the module.
    std::vector<Nesting> path; // Outermost first, without a tessellation stage's array of control points.
};

// What a stage declares in one direction, beyond the locations that pgfx_variable_info describes.
struct Interface {
    std::vector<Placement> placements;    // One for each of those.
    std::vector<uint32_t> built_in_block; // SPIR-V's numbers for the members of gl_PerVertex, if it has that block.
    uint32_t clip_distances = 0;          // The array's length, whether it is used or not, as is the next.
    uint32_t cull_distances = 0;
};

// Either tessellation stage may declare any of these; `unset` means that this one does not.
struct TessellationModes {
    enum class Domain : uint8_t { unset, triangles, quads, isolines };
    enum class Spacing : uint8_t { unset, equal, fractional_even, fractional_odd };
    enum class Order : uint8_t { unset, clockwise, counter_clockwise };

    Domain domain = Domain::unset;
    Spacing spacing = Spacing::unset;
    Order order = Order::unset;
    bool point_mode = false;
};

struct EntryPoint {
    EntryPoint() = default;
    EntryPoint(const EntryPoint&) = delete;
    EntryPoint& operator=(const EntryPoint&) = delete;

    // Points into this object. Sizes that don't fit 32 bits are UINT32_MAX.
    pgfx_entry_point_info info{};

    std::vector<pgfx_variable_info> inputs;    // All in its interface, read or not, by location and component.
    std::vector<pgfx_variable_info> outputs;   // Likewise.
    std::vector<pgfx_binding_info> bindings;   // By group and binding. `entry.stages` is this stage.
    std::vector<pgfx_constant_info> constants; // All of the module's, by id.

    std::vector<Requirement> requirements; // The causes of `info.features`, the module's among them.
    std::vector<Sampling> samplings;
    Interface input_interface;
    Interface output_interface;
    BuiltInOutputs writes;
    TessellationModes tessellation;

    std::deque<std::string> names; // What the lists' names point to.
};

// Immutable, so any thread may use it.
class Module {
public:
    // Takes SPIR-V 1.0 to 1.6 at any alignment and in either byte order, and validates it by Vulkan 1.3's rules.
    // Throws Error.
    explicit Module(std::span<const std::byte> code);

    // In the host's byte order.
    std::span<const uint32_t> words() const { return words_; }

    // What the capabilities and extensions need. A driver may refuse the whole module for one of these.
    std::span<const Requirement> requirements() const { return requirements_; }

    // At least one, in the module's order, with the specialisation constants at their defaults.
    std::span<const std::shared_ptr<const EntryPoint>> entry_points() const { return entry_points_; }

    // The entry point of this index as it is with these constants: its workgroup size, shared bytes, array lengths and
    // block sizes may all differ. Ids that the module lacks are ignored. Free if there are no constants. Throws Error
    // if the values make the module invalid, as an array of length 0 does.
    std::shared_ptr<const EntryPoint> specialize(size_t index, std::span<const pgfx_constant> constants) const;

private:
    std::vector<uint32_t> words_;
    std::vector<Requirement> requirements_;
    std::vector<std::shared_ptr<const EntryPoint>> entry_points_;
};

} // namespace pgfx::shader
