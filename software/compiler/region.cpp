#include "compiler/region.hpp"

#include "jit/lane_memory.hpp"

namespace pgfx::software {
namespace {

using namespace jit;

constexpr uint32_t vector_bytes = 4 * lane_count;
constexpr uint32_t half_count = lane_count / 2;

using Offsets = std::span<const int32_t>;

Value fits(const Region& region, Value offset, uint32_t bytes) {
    return less_unsigned(offset, max(region.size - (bytes - 1), 0));
}

Value lane_offsets(const Address& address) {
    Builder& builder = address.offset.builder();
    return address.pattern == nullptr ? address.offset
                                      : address.offset + builder.constant_vector(address.pattern->offsets);
}

bool has_stride(Offsets offsets, int32_t stride) {
    return std::ranges::adjacent_find(offsets, [&](int32_t a, int32_t b) { return b - a != stride; }) == offsets.end();
}

/// A pattern's lowest offset in the region, whether all its lanes fit, and each lane's distance from that lowest.
struct Span {
    Value start;
    Value inside;
    std::array<int32_t, lane_count> distances;
};

Span span_of(const Region& region, const Address& address, uint32_t count) {
    const auto [lowest, highest] = std::ranges::minmax(address.pattern->offsets);
    Span span{.start = address.offset + lowest};
    span.inside = fits(region, span.start, highest - lowest + 4 * count);
    std::ranges::transform(address.pattern->offsets, span.distances.begin(),
                           [low = lowest](int32_t offset) { return offset - low; });
    return span;
}

std::array<Value, lane_count> addresses_at(Value start, Offsets distances) {
    std::array<Value, lane_count> addresses;
    std::ranges::transform(distances, addresses.begin(), [&](int32_t distance) { return start + distance; });
    return addresses;
}

/// Runs `fast` or, seldom, `slow`.
void usually(Value condition, const std::function<void()>& fast, const std::function<void()>& slow) {
    Builder& builder = condition.builder();
    Block after = builder.make_block();
    builder.if_rarely(~condition, [&] {
        slow();
        builder.jump(after);
    });
    fast();
    builder.jump(after);
    builder.move_to(after);
}

/// Gives `body` the lane's element of each of `vectors`, and the lane's byte offset in a vector.
void for_each_lane(Value mask, const Words& vectors, const std::function<void(const Words&, Value)>& body) {
    constexpr size_t most_vectors = 5; // Four words to store, and their offsets.
    const Value spilled = mask.builder().call_memory(most_vectors * vector_bytes);
    for (size_t index = 0; index < vectors.size(); ++index) {
        if (vectors[index].is_vector()) {
            store(vectors[index], spilled + index * vector_bytes);
        }
    }
    for_each_set_lane(lane_bits(broadcast(mask)), [&](Value position) {
        Words elements = vectors;
        for (size_t index = 0; index < vectors.size(); ++index) {
            if (vectors[index].is_vector()) {
                elements[index] = load(vectors[index].type().times(1), spilled + position + index * vector_bytes);
            }
        }
        body(elements, position);
    });
}

/// Each lane's offset as it would be if each half of the vector went on from its first lane in steps of `stride`.
Value continued_halves(Value offsets, int32_t stride) {
    std::array<int, lane_count> firsts{};
    std::array<int32_t, lane_count> steps{};
    for (uint32_t lane = 0; lane < lane_count; ++lane) {
        firsts[lane] = static_cast<int>(lane & half_count);
        steps[lane] = stride * static_cast<int32_t>(lane % half_count);
    }
    return shuffle(offsets, firsts) + offsets.builder().constant_vector(steps);
}

/// One word a lane, in as few loads as the distances allow.
Value assemble(Type type, Value start, Offsets distances) {
    if (has_stride(distances, 0)) {
        return broadcast(load(type, start + distances[0]), distances.size());
    }
    if (has_stride(distances, 4)) {
        return load(type.times(distances.size()), start + distances[0]);
    }
    const Value low = assemble(type, start, distances.first(distances.size() / 2));
    return concatenate(low, assemble(type, start, distances.last(distances.size() / 2)));
}

void scatter(Value words, Value start, Offsets distances) {
    if (has_stride(distances, 4)) {
        store(words, start + distances[0]);
        return;
    }
    const uint32_t half = distances.size() / 2;
    for (const uint32_t first : {0U, half}) {
        scatter(half == 1 ? extract(words, first) : slice(words, first, half), start, distances.subspan(first, half));
    }
}

/// The same words from each lane's own address. Up to 12 bytes past them are read too.
Words load_records(const std::array<Value, lane_count>& addresses, Type type, uint32_t count) {
    Words words;
    while (words.size() < count) {
        std::array<Value, lane_count> moved;
        std::ranges::transform(addresses, moved.begin(), [&](Value address) { return address + 4 * words.size(); });
        for (const Value& word : load_transposed(moved)) {
            words.push_back(bit_cast(word, type.times(lane_count)));
        }
    }
    words.resize(count);
    return words;
}

/// Words that come from one of several ways of loading them.
class WordVariables {
public:
    WordVariables(Builder& builder, Type type, uint32_t count) : variables_(count) {
        std::ranges::generate(variables_, [&] { return Variable(builder, type.times(lane_count)); });
    }

    void set(const Words& words) const {
        for (size_t word = 0; word < words.size(); ++word) {
            variables_[word].set(words[word]);
        }
    }

    Words get() const {
        Words words(variables_.size());
        std::ranges::transform(variables_, words.begin(), &Variable::get);
        return words;
    }

private:
    std::vector<Variable> variables_;
};

Words load_uniform(const Region& region, const Address& address, Type type, uint32_t count) {
    const uint32_t scale = region.interleaved ? lane_count : 1;
    Value start = region.base + address.offset * scale;
    if (!address.in_bounds) {
        const Value nothing = start.builder().table(std::array<std::byte, size_t{ir::max_load_words} * vector_bytes>{});
        start = select(fits(region, address.offset, 4 * count), start, nothing);
    }
    const auto load_word = region.read_only ? load_constant : (region.coherent ? load_volatile : load);
    Words words;
    for (uint32_t word = 0; word < count; ++word) {
        words.push_back(load_word(type.times(scale), start + 4 * scale * word));
    }
    return words;
}

/// Gathers are slow, so tests come first for what neighbouring invocations most often ask for.
Value load_scattered_word(Type type, Value base, Value offsets, bool may_be_consecutive) {
    Builder& builder = base.builder();
    const Variable result(builder, type.times(lane_count));
    const auto try_stride = [&](int32_t stride, const std::function<void()>& otherwise) {
        const auto load_half = [&](uint32_t lane) {
            return broadcast(load(type.times(stride == 0 ? 1 : half_count), base + extract(offsets, lane)), half_count);
        };
        builder.if_then(
            all(equal(offsets, continued_halves(offsets, stride))),
            [&] {
                const Value low = load_half(0);
                result.set(concatenate(low, load_half(half_count)));
            },
            otherwise);
    };
    const auto try_same = [&] { try_stride(0, [&] { result.set(gather(type.scalar, base, offsets)); }); };
    may_be_consecutive ? try_stride(4, try_same) : try_same();
    return result.get();
}

/// Neighbouring invocations often share an instance, a material or a joint.
Words load_scattered_records(Type type, uint32_t count, Value base, Value offsets) {
    Builder& builder = base.builder();
    const WordVariables results(builder, type, count);
    const Value first = extract(offsets, 0);
    const auto load_once = [&] {
        results.set(load_uniform({.base = base}, {.offset = first, .in_bounds = true}, type, count));
    };
    builder.if_then(all(equal(offsets, first)), load_once, [&] {
        std::array<Value, lane_count> addresses;
        const Value spilled = builder.call_memory(vector_bytes);
        store(offsets, spilled);
        for (uint32_t lane = 0; lane < lane_count; ++lane) {
            addresses[lane] = base + load(i32, spilled + 4 * lane);
        }
        results.set(load_records(addresses, type, count));
    });
    return results.get();
}

/// `compact` asks for the least code instead of the least time.
Words load_scattered(const Region& region, const Address& address, Type type, uint32_t count, bool compact) {
    Builder& builder = region.base.builder();
    Value offsets = lane_offsets(address);
    const Value inside = fits(region, offsets, 4 * count);
    offsets = address.in_bounds ? offsets : select(inside, offsets, 0);
    Words words;
    if ((compact && count <= 4) || region.interleaved) {
        const uint32_t scale = region.interleaved ? lane_count : 1;
        offsets = region.interleaved ? offsets * scale + builder.lane_index() * 4 : offsets;
        for (uint32_t word = 0; word < count; ++word) {
            words.push_back(gather(type.scalar, region.base + 4 * scale * word, offsets));
        }
    } else if (count == 1) {
        words = {load_scattered_word(type, region.base, offsets, address.may_be_consecutive)};
    } else {
        words = load_scattered_records(type, count, region.base, offsets);
    }
    for (Value& word : words) {
        word = address.in_bounds ? word : select(inside, word, 0);
    }
    return words;
}

Words load_span(const Region& region, const Span& span, Type type, uint32_t count) {
    const Value start = region.base + span.start;
    if (count == 1) {
        return {broadcast(assemble(type, start, span.distances))};
    }
    return load_records(addresses_at(start, span.distances), type, count);
}

void store_by_lane(const Region& region, const Address& address, const Words& words, const WriteMask& mask) {
    Words vectors = words;
    const Value offsets = vectors.emplace_back(lane_offsets(address));
    const Value writing = address.in_bounds ? mask.lanes : mask.lanes & fits(region, offsets, 4 * words.size());
    for_each_lane(writing, vectors, [&](const Words& elements, Value position) {
        const uint32_t scale = region.interleaved ? lane_count : 1;
        const Value start = region.base + elements.back() * scale;
        for (uint32_t word = 0; word < words.size(); ++word) {
            store(elements[word], (region.interleaved ? start + position : start) + 4 * scale * word);
        }
    });
}

/// The words of all lanes, as they lie in an array of vectors.
void store_packed(const Words& words, Value start) {
    const uint32_t count = words.size();
    const auto pair = [&](uint32_t first) {
        return concatenate(broadcast(words[first % count]), broadcast(words[(first + 1) % count]));
    };
    std::vector<int> order(size_t{count} * lane_count);
    for (uint32_t index = 0; index < order.size(); ++index) {
        order[index] = static_cast<int>(index % count * lane_count + index / count);
    }
    const Value low = pair(0);
    store(shuffle(low, pair(2), order), start);
}

void store_span(const Region& region, const Address& address, const Words& words, const WriteMask& mask) {
    const Span span = span_of(region, address, words.size());
    const Value start = region.base + span.start;
    const bool is_packed = has_stride(span.distances, 4 * words.size());
    const bool blends = region.of_thread && is_packed && words.size() == 1;
    const auto fast = [&] {
        if (blends && !mask.is_full) {
            store(select(mask.lanes, words[0], load(words[0].type().times(lane_count), start)), start);
        } else if (words.size() == 1) {
            scatter(broadcast(words[0]), start, span.distances);
        } else if (words.size() == 4) {
            store_transposed({words[0], words[1], words[2], words[3]}, addresses_at(start, span.distances));
        } else {
            store_packed(words, start);
        }
    };
    const auto slow = [&] { store_by_lane(region, address, words, mask); };
    if (!is_packed && (words.size() == 2 || words.size() == 3)) {
        slow();
    } else if (mask.is_full || blends) {
        address.in_bounds ? fast() : usually(span.inside, fast, slow);
    } else {
        usually(address.in_bounds ? all(mask.lanes) : span.inside & all(mask.lanes), fast, slow);
    }
}

void store_uniform(const Region& region, const Address& address, const Words& words, const WriteMask& mask) {
    const auto write = [&] {
        const uint32_t scale = region.interleaved ? lane_count : 1;
        for (uint32_t word = 0; word < words.size(); ++word) {
            const Value place = region.base + address.offset * scale + 4 * scale * word;
            const Value value = broadcast(words[word], scale);
            store(region.interleaved && !mask.is_full ? select(mask.lanes, value, load(value.type(), place)) : value,
                  place);
        }
    };
    if (address.in_bounds && !mask.may_be_empty) {
        write();
        return;
    }
    const Value inside = fits(region, address.offset, 4 * words.size());
    region.base.builder().if_then(mask.may_be_empty ? inside & any(mask.lanes) : inside, write);
}

// clang-format off
Value combine(ir::Atomic operation, Value old, Value value, Value comparator) {
    switch (operation) {
    case ir::Atomic::add: return old + value;
    case ir::Atomic::smin: return min(old, value);
    case ir::Atomic::smax: return max(old, value);
    case ir::Atomic::umin: return min_unsigned(old, value);
    case ir::Atomic::umax: return max_unsigned(old, value);
    case ir::Atomic::bit_and: return old & value;
    case ir::Atomic::bit_or: return old | value;
    case ir::Atomic::bit_xor: return old ^ value;
    case ir::Atomic::exchange: return value;
    default: return select(equal(old, comparator), value, old);
    }
}
// clang-format on

} // namespace

Words load_words(const Region& region, const Address& address, Type type, uint32_t count) {
    if (address.pattern == nullptr && !address.offset.is_vector()) {
        return load_uniform(region, address, type, count);
    }
    if (address.pattern == nullptr || region.interleaved) {
        return load_scattered(region, address, type, count, false);
    }
    const Span span = span_of(region, address, count);
    if (address.in_bounds) {
        return load_span(region, span, type, count);
    }
    const WordVariables results(region.base.builder(), type, count);
    usually(
        span.inside, [&] { results.set(load_span(region, span, type, count)); },
        [&] { results.set(load_scattered(region, address, type, count, true)); });
    return results.get();
}

void store_words(const Region& region, const Address& address, const Words& words, const WriteMask& mask) {
    const auto by_lane = [&] { store_by_lane(region, address, words, mask); };
    const Value& offsets = address.offset;
    if (address.pattern != nullptr && !region.interleaved) {
        store_span(region, address, words, mask);
    } else if (address.pattern == nullptr && !offsets.is_vector() &&
               (region.interleaved || std::ranges::none_of(words, &Value::is_vector))) {
        store_uniform(region, address, words, mask);
    } else if (offsets.is_vector() && address.may_be_consecutive && words.size() == 1 && !region.interleaved) {
        const auto by_halves = [&] {
            for (const uint32_t lane : {0U, half_count}) {
                store(slice(broadcast(words[0]), lane, half_count), region.base + extract(offsets, lane));
            }
        };
        const Value consecutive = equal(offsets, continued_halves(offsets, 4));
        offsets.builder().if_then(all(mask.lanes & fits(region, offsets, 4) & consecutive), by_halves, by_lane);
    } else {
        by_lane();
    }
}

Value update_word(const Region& region, const Address& address, ir::Atomic operation, Value value, Value comparator,
                  Value mask) {
    Builder& builder = value.builder();
    const Value offsets = lane_offsets(address);
    const Value updating = mask & fits(region, offsets, 4);
    const Value olds = builder.call_memory(vector_bytes);
    store(builder.constant(i32_lanes, 0), olds);
    if (operation == ir::Atomic::add && !offsets.is_vector() && !region.of_thread) {
        // A counter: one locked instruction serves all lanes.
        const Variable total(builder.constant(i32, 0));
        const Variable first(builder.constant(i32, 0));
        for_each_lane(updating, {value}, [&](const Words& elements, Value position) {
            store(total.get(), olds + position);
            total.set(total.get() + elements[0]);
        });
        builder.if_then(any(updating), [&] { first.set(atomic(AtomicOp::add, region.base + offsets, total.get())); });
        return load(i32_lanes, olds) + first.get();
    }
    for_each_lane(updating, {offsets, value, comparator.empty() ? offsets : comparator},
                  [&](const Words& elements, Value position) {
                      const Value place = region.base + elements[0];
                      Value old;
                      if (region.of_thread) {
                          old = load(i32, place);
                          store(combine(operation, old, elements[1], elements[2]), place);
                      } else if (operation == ir::Atomic::compare_exchange) {
                          old = atomic_compare_exchange(place, elements[2], elements[1]);
                      } else {
                          old = atomic(to_atomic_op(operation), place, elements[1]);
                      }
                      store(old, olds + position);
                  });
    return load(i32_lanes, olds);
}

void clear_memory(Value memory, uint32_t bytes) {
    Builder& builder = memory.builder();
    builder.for_range(0, bytes, vector_bytes,
                      [&](Value offset) { store(builder.constant(i32_lanes, 0), memory + offset); });
}

AtomicOp to_atomic_op(ir::Atomic operation) {
    constexpr std::array operations = {AtomicOp::add,          AtomicOp::min,          AtomicOp::max,
                                       AtomicOp::min_unsigned, AtomicOp::max_unsigned, AtomicOp::bit_and,
                                       AtomicOp::bit_or,       AtomicOp::bit_xor,      AtomicOp::exchange};
    return operations.at(static_cast<size_t>(operation));
}

} // namespace pgfx::software
