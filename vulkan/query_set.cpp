#include "query_set.hpp"

namespace pgfx::vulkan {

OwnedQueryPool make_query_pool(const Device& device, const pgfx_query_set_desc& desc) {
    const VkQueryType type = desc.kind == PGFX_QUERY_TIMESTAMP ? VK_QUERY_TYPE_TIMESTAMP : VK_QUERY_TYPE_OCCLUSION;
    return create(device, VkQueryPoolCreateInfo{.queryType = type, .queryCount = desc.count}, desc.label);
}

} // namespace pgfx::vulkan
