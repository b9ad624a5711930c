#include "replay/steps.hpp"

#include <polygfx/sdk/command_reader.hpp>

#include <set>
#include <tuple>

namespace pgfx::tools::replay {
namespace {

constexpr size_t longest_label = 200;

class Splitter {
public:
    explicit Splitter(const pgfx_command_list& list) : list_(list), reader_(list) {}

    void run(const std::function<void(const Step&)>& visit) {
        reader_.for_each([&](const auto& record) {
            if (!in_pass_ && !begin_step(record.header)) {
                return;
            }
            if constexpr (sdk::Scoped<decltype(record)>) {
                note_writes(record.scope);
            }
            step_.list.command_bytes += record.header.size;
            in_pass_ &= record.header.opcode != PGFX_OP_END_RENDER_PASS;
            in_pass_ &= record.header.opcode != PGFX_OP_END_COMPUTE_PASS;
            if (!in_pass_) {
                visit(step_);
            }
        });
        if (in_pass_) {
            visit(step_); // Playing it brings the frontend's refusal.
        }
    }

private:
    // False for a debug group.
    bool begin_step(const pgfx_command& command) {
        if (command.opcode == PGFX_OP_PUSH_DEBUG_GROUP) {
            groups_.push_back(reader_.text(reinterpret_cast<const pgfx_cmd_push_debug_group&>(command).name));
            return false;
        }
        if (command.opcode == PGFX_OP_POP_DEBUG_GROUP) {
            groups_.resize(groups_.empty() ? 0 : groups_.size() - 1);
            return false;
        }
        step_ = {.opcode = command.opcode, .list = list_};
        in_pass_ = step_.is_pass();
        step_.pass = passes_ += in_pass_ ? 1 : 0;
        step_.label = groups_.empty() ? "" : groups_.back().substr(0, longest_label);
        step_.list.commands = &command;
        step_.list.command_bytes = 0;
        seen_.clear();
        return true;
    }

    // Scopes don't share uses. Holding a file to that bounds the work by the list's size.
    void note_writes(pgfx_scope scope) {
        if (scope.use_count > list_.use_count - uses_noted_) {
            return;
        }
        uses_noted_ += scope.use_count;
        for (const pgfx_use& use : reader_.uses(scope)) {
            if ((use.access & PGFX_ACCESS_WRITES) != 0 &&
                seen_.emplace(use.resource, use.aspect, use.first_level, use.first_layer, use.layer_count).second) {
                step_.written.push_back(use);
            }
        }
    }

    pgfx_command_list list_;
    sdk::CommandReader reader_;
    std::vector<std::string_view> groups_;
    std::set<std::tuple<uint64_t, pgfx_aspect, uint32_t, uint32_t, uint32_t>> seen_;
    Step step_;
    uint64_t uses_noted_ = 0;
    uint32_t passes_ = 0;
    bool in_pass_ = false;
};

} // namespace

void for_each_step(const pgfx_command_list& list, const std::function<void(const Step&)>& visit) {
    Splitter(list).run(visit);
}

} // namespace pgfx::tools::replay
