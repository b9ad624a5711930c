# What the asan and tsan presets compile with. Their options at run time are in CMakePresets.json.

set(POLYGFX_SANITIZER "" CACHE STRING "address (with undefined behaviour, leaks and libFuzzer) or thread; needs Clang")

# polygfx_optimize_under_sanitizer(TARGETS...): the presets leave code unoptimised, since that builds several times as
# fast. These targets are those that the tests spend their time in.
function(polygfx_optimize_under_sanitizer)
    foreach(target IN LISTS ARGN)
        if(POLYGFX_SANITIZER AND TARGET ${target})
            target_compile_options(${target} PRIVATE -O1)
        endif()
    endforeach()
endfunction()

if(NOT POLYGFX_SANITIZER)
    return()
elseif(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "POLYGFX_SANITIZER needs Clang, and the compiler is ${CMAKE_CXX_COMPILER_ID}")
elseif(POLYGFX_SANITIZER STREQUAL address)
    # The check of function types reads the bytes before a function, and generated code may begin its mapping.
    set(sanitizer_flags -fsanitize=address,undefined -fno-sanitize=function -fno-sanitize-recover=all)
    # An index past a container's end often stays inside its allocation, where only the container can tell.
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    # The sanitizer makes each dlopen its own, which then follows a program's RPATH but not its RUNPATH.
    add_link_options(LINKER:--disable-new-dtags)
    set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
    add_link_options("$<${is_program}:${PROJECT_SOURCE_DIR}/tests/support/keep_libraries.cpp>")
elseif(POLYGFX_SANITIZER STREQUAL thread)
    set(sanitizer_flags -fsanitize=thread)
else()
    message(FATAL_ERROR "POLYGFX_SANITIZER is \"${POLYGFX_SANITIZER}\", but it must be address, thread or empty")
endif()

add_compile_options(${sanitizer_flags} -fno-omit-frame-pointer)
# For the tests that measure or limit memory, of which a sanitizer takes its own share.
add_compile_definitions(POLYGFX_SANITIZED)
# With a shared runtime, plugins still link with --no-undefined, and a program in C can load them.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-resource-dir
                OUTPUT_VARIABLE clang_resources OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-runtime-dir
                OUTPUT_VARIABLE clang_runtimes OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
add_link_options(${sanitizer_flags} -shared-libsan "LINKER:-rpath,${clang_runtimes}:${clang_resources}/lib/linux")
