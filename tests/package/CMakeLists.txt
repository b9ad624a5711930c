# Each script uses polygfx as someone outside this tree would. They draw with the software backend.
if(NOT TARGET polygfx-backend-software OR NOT TARGET polygfx-immediate)
    return()
endif()

# The scripts build these. The target gives the linter their flags.
add_library(test-package-sources OBJECT EXCLUDE_FROM_ALL found/imgui.cpp found/immediate.cpp)
target_link_libraries(test-package-sources PRIVATE polygfx::immediate $<TARGET_NAME_IF_EXISTS:polygfx-imgui>)

set(backends "")
foreach(backend IN ITEMS software vulkan opengl virgl:transport=local)
    string(REGEX REPLACE ":.*" "" name ${backend})
    if(TARGET polygfx-backend-${name})
        list(APPEND backends ${backend})
    endif()
endforeach()

function(add_package_test name)
    polygfx_add_script_test(package-${name} ${name}.sh "${PROJECT_BINARY_DIR}" ${ARGN})
endfunction()

add_package_test(moved_tree ${PROJECT_VERSION} ${backends})
add_package_test(find_package $<TARGET_EXISTS:polygfx-imgui>)
add_package_test(pkg_config ${backends})
add_package_test(kit)

# With this build's flags, so that ccache has every object already.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(settings "")
foreach(name IN ITEMS CMAKE_BUILD_TYPE CMAKE_C_FLAGS CMAKE_C_FLAGS_${type} CMAKE_CXX_FLAGS CMAKE_CXX_FLAGS_${type}
                      POLYGFX_WARNINGS_AS_ERRORS)
    list(APPEND settings "-D${name}=${${name}}")
endforeach()
if(POLYGFX_MOLD)
    list(APPEND settings -DCMAKE_MODULE_LINKER_FLAGS=-fuse-ld=mold -DCMAKE_SHARED_LINKER_FLAGS=-fuse-ld=mold)
endif()
add_package_test(fetch_content ${settings})
# ccache keeps its files under the real XDG_CACHE_HOME.
set_tests_properties(package-fetch_content PROPERTIES ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")

find_program(POLYGFX_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(POLYGFX_DPKG_SHLIBDEPS AND PROJECT_IS_TOP_LEVEL)
    add_package_test(debian)
endif()
