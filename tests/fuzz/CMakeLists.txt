# Under the asan preset these are libFuzzer programs, which scripts/fuzz runs. In every build, the test fuzz-NAME runs
# the seeds that are made here, and the files in inputs/NAME.

add_custom_target(fuzzers)
set(seeds "${PROJECT_BINARY_DIR}/fuzz/seeds")

# watch(TARGET PATTERNS...): libFuzzer is guided by the edges of these sources of the target.
function(watch target)
    if(POLYGFX_SANITIZER STREQUAL address)
        list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
        file(GLOB_RECURSE sources ${ARGN})
        set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS -O1 -fsanitize=fuzzer-no-link)
    endif()
endfunction()

# add_fuzzer(NAME [SOURCES...] [LIBRARIES...] [SEEDS...]): the program fuzz-NAME, from NAME.cpp. SEEDS are files in
# ${seeds}/NAME that the build makes.
function(add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "SOURCES;LIBRARIES;SEEDS")
    add_executable(fuzz-${name} ${name}.cpp ${fuzzer_SOURCES})
    target_link_libraries(fuzz-${name} PRIVATE polygfx-test-support ${fuzzer_LIBRARIES})
    add_custom_target(fuzz-${name}-seeds DEPENDS ${fuzzer_SEEDS})
    add_dependencies(fuzz-${name} fuzz-${name}-seeds)
    add_dependencies(fuzzers fuzz-${name})
    if(POLYGFX_SANITIZER STREQUAL address)
        target_compile_options(fuzz-${name} PRIVATE -O1)
        # Left to itself, Clang links libstdc++ ahead of the sanitizer's runtime, which must come first.
        target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer -nostdlib++)
        target_link_libraries(fuzz-${name} PRIVATE stdc++)
        set_target_properties(fuzz-${name} PROPERTIES ENABLE_EXPORTS ON) # A plugin reports its edges to the program.
    else()
        target_link_libraries(fuzz-${name} PRIVATE polygfx-without-libfuzzer)
        target_compile_options(fuzz-${name} PRIVATE -O0)
    endif()

    file(MAKE_DIRECTORY "${seeds}/${name}")
    file(GLOB inputs "${CMAKE_CURRENT_SOURCE_DIR}/inputs/${name}")
    add_test(NAME fuzz-${name} COMMAND fuzz-${name} -runs=0 "${seeds}/${name}" ${inputs})
    set_tests_properties(fuzz-${name} PROPERTIES TIMEOUT 300 LABELS fuzz)
endfunction()

add_library(polygfx-without-libfuzzer OBJECT EXCLUDE_FROM_ALL without_libfuzzer.cpp)

# add_seed(LIST FILE COMMAND...): the command makes ${seeds}/FILE, which joins the list.
macro(add_seed list file)
    add_custom_command(OUTPUT "${seeds}/${file}" COMMAND ${ARGN} COMMENT "Making the seed ${file}" VERBATIM)
    list(APPEND ${list} "${seeds}/${file}")
endmacro()

find_package(fmt REQUIRED)
set(frontend "${PROJECT_SOURCE_DIR}/frontend/src")
add_fuzzer(backend_string
    SOURCES "${frontend}/device/backend_string.cpp" "${frontend}/core/errors.cpp" "${frontend}/core/text.cpp"
            "${PROJECT_SOURCE_DIR}/plugins/mock/configuration.cpp"
    LIBRARIES polygfx::backend-abi fmt::fmt)
watch(fuzz-backend_string frontend/src/device/backend_string.cpp frontend/src/core/text.cpp plugins/mock/configuration.cpp)
target_include_directories(fuzz-backend_string PRIVATE
    "${frontend}" "${PROJECT_SOURCE_DIR}/frontend/include" "${PROJECT_SOURCE_DIR}/plugins/mock")

add_seed(elf_seeds elf/plugin "${CMAKE_C_COMPILER}" -shared -nostdlib -s -Wl,-z,noseparate-code -o "${seeds}/elf/plugin"
         "${PROJECT_SOURCE_DIR}/tests/loader/absent_library.c")
add_fuzzer(elf LIBRARIES polygfx-loader SEEDS ${elf_seeds})
watch(polygfx-loader plugins/loader/elf_check.cpp)

# For the targets whose input is damage: none.
add_seed(vtest_seeds vtest/honest truncate --size=1600 "${seeds}/vtest/honest")
add_seed(cache_seeds shader_cache/whole truncate --size=1024 "${seeds}/shader_cache/whole")

if(TARGET polygfx-software-jit)
    add_fuzzer(shader_cache LIBRARIES polygfx-software-jit SEEDS ${cache_seeds})
    watch(polygfx-software-jit software/jit/disk_cache.cpp software/jit/engine.cpp)
endif()

if(TARGET polygfx-backend-virgl)
    add_fuzzer(vtest SOURCES ../virgl/fake_server.cpp LIBRARIES polygfx::polygfx Threads::Threads SEEDS ${vtest_seeds})
    watch(polygfx-backend-virgl virgl/adapter.cpp virgl/backend.cpp virgl/formats.cpp virgl/queue.cpp virgl/transport/vtest.cpp)
    target_include_directories(fuzz-vtest PRIVATE "${PROJECT_SOURCE_DIR}" ../virgl)
    add_dependencies(fuzz-vtest polygfx-backend-virgl)
endif()

if(TARGET polygfx-virgl-tgsi AND TARGET polygfx-opengl)
    find_package(SPIRV-Tools REQUIRED)
    # Each shader as glslang writes it for SPIR-V 1.0, with variables, and optimised for 1.6, with phis.
    file(GLOB shaders shaders/* ../frontend/shaders/* ../../examples/terrain/land.tes?)
    foreach(shader IN LISTS shaders)
        cmake_path(GET shader FILENAME name)
        set(compile "${POLYGFX_GLSLANG}" --quiet -V -g0 "${shader}")
        add_seed(spirv_seeds spirv/${name} ${compile} -o "${seeds}/spirv/${name}" DEPENDS "${shader}")
        add_seed(spirv_seeds spirv/${name}.phis ${compile} --target-env vulkan1.3 -o "${seeds}/spirv/${name}.phis"
                 COMMAND spirv-opt --ssa-rewrite "${seeds}/spirv/${name}.phis" -o "${seeds}/spirv/${name}.phis"
                 DEPENDS "${shader}")
    endforeach()
    file(GLOB listings ../software/compiler_shaders/*.spvasm)
    foreach(listing IN LISTS listings)
        cmake_path(GET listing STEM name)
        add_seed(spirv_seeds spirv/${name} spirv-as --target-env vulkan1.3 "${listing}" -o "${seeds}/spirv/${name}"
                 DEPENDS "${listing}")
    endforeach()
    add_fuzzer(spirv SOURCES spirv_mutator.cpp
               LIBRARIES polygfx-shader-reflect polygfx-shader-robust polygfx-virgl-tgsi polygfx-opengl SPIRV-Tools-static
               SEEDS ${spirv_seeds})
    watch(polygfx-shader-reflect shader/reflect/*.cpp)
    watch(polygfx-shader-robust shader/robust/*.cpp)
    watch(polygfx-shader-ir shader/ir/*.cpp)
    watch(polygfx-virgl-tgsi virgl/tgsi/*.cpp)
    watch(polygfx-opengl opengl/glsl/*.cpp)
endif()

if(TARGET polygfx-tools)
    add_executable(fuzz-gltf-seeder gltf_seeds.cpp ../tools/model.cpp)
    target_include_directories(fuzz-gltf-seeder PRIVATE ../tools)
    target_link_libraries(fuzz-gltf-seeder PRIVATE polygfx-tools)
    target_compile_options(fuzz-gltf-seeder PRIVATE -O0)
    add_seed(gltf_seeds gltf/png.glb fuzz-gltf-seeder "${seeds}/gltf" DEPENDS fuzz-gltf-seeder)
    add_fuzzer(gltf SOURCES gltf_mutator.cpp LIBRARIES polygfx-tools SEEDS ${gltf_seeds})
    watch(polygfx-tools tools/gltf/*.cpp tools/image/*.cpp tools/scene/camera.cpp tools/scene/pose.cpp tools/support/json.cpp)
endif()

if(TARGET polygfx-replay)
    set(sample "${PROJECT_SOURCE_DIR}/tests/capture/version1.pgfx")
    add_seed(capture_seeds capture/version1.pgfx "${CMAKE_COMMAND}" -E copy "${sample}" "${seeds}/capture")
    add_fuzzer(capture SOURCES capture_mutator.cpp LIBRARIES polygfx-replay SEEDS ${capture_seeds})
    add_dependencies(fuzz-capture polygfx-backend-mock)
    watch(polygfx-wire plugins/wire/*.cpp)
    watch(polygfx-replay tools/replay/capture_reader.cpp tools/replay/*player.cpp tools/replay/objects.cpp
          tools/replay/survey.cpp)
endif()
