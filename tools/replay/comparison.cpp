#include "replay/comparison.hpp"

#include "replay/texels.hpp"
#include "support/failure.hpp"

#include <polygfx/cpp/error.hpp>
#include <polygfx/sdk/command_reader.hpp>
#include <polygfx/sdk/regions.hpp>

#include <bit>
#include <cmath>

namespace pgfx::tools::replay {
namespace {

constexpr double wholly_different = 255;

double float_distance(double first, double second) {
    if (first == second || (std::isnan(first) && std::isnan(second))) {
        return 0;
    }
    const double distance = 255 * std::abs(first - second) / std::max({1.0, std::abs(first), std::abs(second)});
    // Rounded, so that one level of eight bits is exactly 1.
    return std::isfinite(distance) ? static_cast<float>(distance) : wholly_different;
}

double texel_distance(const Texels& first, const Texels& second, size_t index) {
    const pgfx_format_info& info = *pgfx_describe_format(first.format);
    if (std::memcmp(&first.bytes[index * info.block_bytes], &second.bytes[index * info.block_bytes],
                    info.block_bytes) == 0) {
        return 0;
    }
    if (info.layout == PGFX_LAYOUT_COMPRESSED) {
        return wholly_different;
    }
    const bool integer = info.numeric == PGFX_NUMERIC_UINT || info.numeric == PGFX_NUMERIC_SINT;
    const std::array<double, 4> ours = first.values(index);
    const std::array<double, 4> theirs = second.values(index);
    double largest = 0;
    for (size_t channel = 0; channel < ours.size(); ++channel) {
        largest = std::max(largest, integer ? std::abs(ours[channel] - theirs[channel])
                                            : float_distance(ours[channel], theirs[channel]));
    }
    return largest;
}

// A buffer has no type. Words are taken for floats, unless one would be subnormal or not a number, as small integers
// are.
double word_distance(const ByteVector& first, const ByteVector& second, size_t index) {
    const auto word = [&](const ByteVector& bytes) {
        int32_t value = 0;
        std::memcpy(&value, &bytes[index * 4], std::min<size_t>(4, bytes.size() - index * 4));
        return value;
    };
    const auto is_float = [](int32_t bits) {
        return (bits & INT32_MAX) == 0 || std::isnormal(std::bit_cast<float>(bits));
    };
    const int32_t ours = word(first);
    const int32_t theirs = word(second);
    return is_float(ours) && is_float(theirs) ? float_distance(std::bit_cast<float>(ours), std::bit_cast<float>(theirs))
                                              : std::abs(static_cast<double>(ours) - theirs);
}

std::optional<Divergence> measure(size_t count, Tolerance tolerance, const std::function<double(size_t)>& distance_at,
                                  const std::function<std::string(size_t)>& place_of) {
    Divergence found{.compared = count};
    for (size_t index = 0; index < count; ++index) {
        const double distance = distance_at(index);
        found.largest = std::max(found.largest, distance);
        if (distance > tolerance.levels && found.differing++ == 0) {
            found.first = place_of(index);
        }
    }
    const double allowed = static_cast<double>(count) * tolerance.outlier_percent / 100;
    return static_cast<double>(found.differing) > allowed ? std::optional(found) : std::nullopt;
}

std::string name_of(const char* kind, uint64_t id, const char* label) {
    const bool labelled = label != nullptr && *label != '\0';
    return fmt::format("{} {}{}", kind, PGFX_SLOT(id), labelled ? " " + excerpt(label) : "");
}

bool is_worth_comparing(const Step& step, Tolerance tolerance) {
    switch (step.opcode) {
    case PGFX_OP_WRITE_BUFFER:
    case PGFX_OP_WRITE_TEXTURE:
    case PGFX_OP_FILL_BUFFER:
    case PGFX_OP_CLEAR_TEXTURE:
        return false; // There may be thousands, and a fault shows in the pass that reads them.
    case PGFX_OP_COPY_BUFFER:
    case PGFX_OP_COPY_TEXTURE_TO_BUFFER:
    case PGFX_OP_COPY_BUFFER_TO_TEXTURE:
    case PGFX_OP_COPY_TEXTURE:
        // A copy may change the type or size by which a difference that was tolerated is measured.
        return tolerance.levels == 0 && tolerance.outlier_percent == 0;
    default:
        return true;
    }
}

std::string backend_of(pgfx_device device) {
    pgfx_device_info info{};
    check(pgfx_get_device_info(device, &info));
    return info.backend;
}

} // namespace

Comparison::Comparison(pgfx_device first, pgfx_device second, const Survey& survey, Tolerance tolerance)
    : players_{Player(first, survey, Timestamps::zero), Player(second, survey, Timestamps::zero)},
      names_{"on " + backend_of(first), "on " + backend_of(second)}, tolerance_(tolerance) {}

// Gives both results. A failure names the backend.
template <class Action>
auto Comparison::on_each(const Action& action) {
    const auto on = [&](size_t side) { return concerning(names_[side], [&] { return action(players_[side]); }); };
    return std::array{on(0), on(1)};
}

void Comparison::play(const Place& place, wire::Reader& record, bool checked) {
    device_ = record.header().device;
    if (checked && record.header().call == wire::CallId::end_frame) {
        play_by_steps(place.frame, record.decode<wire::EndFrame>().list);
        return;
    }
    on_each([&](Player& player) {
        player.play(place, record);
        return true;
    });
    if (checked && record.header().call == wire::CallId::generate_mipmaps) {
        compare_step(place.frame, mipmap_step(record.decode<wire::GenerateMipmaps>().texture));
    }
}

void Comparison::play_by_steps(uint64_t frame, const pgfx_command_list& list) {
    wire::check_commands(list);
    for_each_step(list, [&](const Step& step) {
        if (divergence_) {
            return;
        }
        on_each([&](Player& player) { return play_frame(player.objects(device_), step.list, Timestamps::zero); });
        passes_ += step.is_pass() ? 1 : 0;
        if (is_worth_comparing(step, tolerance_)) {
            compare_step(frame, step);
        }
    });
}

// Mipmaps made between frames count as the next frame's first step.
Step Comparison::mipmap_step(pgfx_texture texture) {
    const pgfx_texture_desc desc = players_[0].objects(device_).describe(texture);
    const pgfx_use levels{.resource = texture.id,
                          .kind = PGFX_RESOURCE_TEXTURE,
                          .first_level = 1,
                          .level_count = desc.levels - 1,
                          .layer_count = desc.layers};
    return {.opcode = PGFX_OP_GENERATE_MIPMAPS, .written = {levels}};
}

void Comparison::compare_step(uint64_t frame, const Step& step) {
    for (const pgfx_use& use : step.written) {
        divergence_ = compare(use);
        if (divergence_) {
            divergence_->frame = frame;
            divergence_->pass = step.pass;
            divergence_->in_pass = step.is_pass();
            divergence_->command = pgfx_opcode_name(step.opcode);
            divergence_->label = step.label;
            return;
        }
    }
}

// Queries and samples can't be read. They are compared where they are resolved.
std::optional<Divergence> Comparison::compare(const pgfx_use& use) {
    if (use.kind != PGFX_RESOURCE_TEXTURE) {
        return use.kind == PGFX_RESOURCE_BUFFER ? compare_buffer({use.resource}) : std::nullopt;
    }
    const pgfx_texture_desc desc = players_[0].objects(device_).describe(pgfx_texture{use.resource});
    for (uint32_t count = 0; count < use.level_count && desc.samples == 1; ++count) {
        const uint32_t level = std::min(use.first_level + count, desc.levels);
        const uint32_t images = std::max(use.layer_count, sdk::level_extent(desc, level).depth);
        for (uint32_t image = 0; image < images; ++image) {
            const pgfx_texture_region region{.z = use.first_layer + image, .level = level, .aspect = use.aspect};
            if (auto found = compare_image({use.resource}, region)) {
                found->resource = fmt::format("{}{}, level {}, layer {}", name_of("texture", use.resource, desc.label),
                                              use.aspect == PGFX_ASPECT_STENCIL ? " (stencil)" : "", level, region.z);
                return found;
            }
        }
    }
    return std::nullopt;
}

std::optional<Divergence> Comparison::compare_buffer(pgfx_buffer buffer) {
    const pgfx_buffer_desc desc = players_[0].objects(device_).describe(buffer);
    const auto both =
        on_each([&](Player& player) { return read_bytes(player.objects(device_), buffer, 0, desc.size); });
    if (both[0] == both[1]) {
        return std::nullopt;
    }
    auto found = measure(
        sdk::divide_up(desc.size, 4), tolerance_, [&](size_t index) { return word_distance(both[0], both[1], index); },
        [](size_t index) { return fmt::format("byte {}", index * 4); });
    if (found) {
        found->resource = name_of("buffer", buffer.id, desc.label);
    }
    return found;
}

std::optional<Divergence> Comparison::compare_image(pgfx_texture texture, const pgfx_texture_region& region) {
    const auto both = on_each([&](Player& player) { return read_texels(player.objects(device_), texture, region); });
    if (both[0].bytes == both[1].bytes) {
        return std::nullopt;
    }
    const Size size = both[0].size;
    return measure(
        size.area(), tolerance_, [&](size_t index) { return texel_distance(both[0], both[1], index); },
        [&](size_t index) { return fmt::format("x {}, y {}", index % size.width, index / size.width); });
}

} // namespace pgfx::tools::replay
