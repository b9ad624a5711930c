#include "virgl/backend.hpp"

PGFX_DEFINE_BACKEND(pgfx::virgl::Backend, "virgl",
                    "A host's GPU by the VirGL protocol: virtio, a socket or in process.");
