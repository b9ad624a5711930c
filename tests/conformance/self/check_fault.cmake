# Shows that the suite catches one fault of the broken backend. Takes PROGRAM, PLUGIN, FAULT, CASE, MESSAGE and PICTURES.

# It runs after every case that a fault is aimed at, and no fault touches it.
set(bystander viewport/maps_depth_to_its_range)

function(run_suite backend timeout expected_status)
    execute_process(
        COMMAND "${PROGRAM}" --backend "${backend}" --filter "${CASE},${bystander}" --timeout ${timeout} --json
                --pictures "${PICTURES}"
        RESULT_VARIABLE status OUTPUT_VARIABLE report)
    if(NOT status EQUAL expected_status)
        message(FATAL_ERROR "${backend} should exit with ${expected_status}, and gave ${status}:\n${report}")
    endif()
    set(report "${report}" PARENT_SCOPE)
endfunction()

function(expect pattern)
    string(JSON value GET "${report}" ${ARGN})
    if(NOT value MATCHES "${pattern}")
        message(FATAL_ERROR "\"${ARGN}\" should match \"${pattern}\":\n${report}")
    endif()
endfunction()

file(REMOVE_RECURSE "${PICTURES}")
run_suite("${PLUGIN}" 300 0)
expect("^2$" passed)

# Long enough for the bystander on a busy machine.
if(FAULT STREQUAL "hang")
    run_suite("${PLUGIN}:fault=${FAULT}" 5 1)
else()
    run_suite("${PLUGIN}:fault=${FAULT}" 300 1)
endif()
expect("^1$" failed)
expect("^failed$" cases 0 status)
expect("${MESSAGE}" cases 0 messages 0)
expect("^passed$" cases 1 status)

if(MESSAGE MATCHES "texels")
    foreach(index RANGE 2)
        string(JSON picture GET "${report}" cases 0 pictures ${index})
        file(READ "${picture}" signature LIMIT 4 HEX)
        if(NOT signature STREQUAL "89504e47")
            message(FATAL_ERROR "${picture} is not a PNG")
        endif()
    endforeach()
endif()
