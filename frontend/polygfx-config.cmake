# find_package(polygfx) gives the target polygfx::polygfx.
include("${CMAKE_CURRENT_LIST_DIR}/polygfx-targets.cmake")
