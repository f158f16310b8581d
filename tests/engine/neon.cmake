# The NEON kernels, cross-compiled and run under QEMU. On an ARM machine, tst_cpu_engine runs them itself.
add_test_program(engine/neon_check.cpp weedscope_random_graph)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    return()
endif()

function(add_neon_test name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "COMPILER;EMULATOR;CPU" FLAGS)
    find_program(${name}_COMPILER ${ARG_COMPILER} REQUIRED)
    find_program(${name}_EMULATOR ${ARG_EMULATOR} REQUIRED)
    set(program ${CMAKE_CURRENT_BINARY_DIR}/${name}_check)
    set(objects)
    foreach(source
            engine/cpu/kernels engine/cpu/packing engine/cpu/program engine/cpu/runner engine/bench/noise engine/model/graph
            engine/model/validation engine/reference/reference_engine tests/engine/neon_check tests/support/random_graph)
        cmake_path(GET source STEM stem)
        set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}_${stem}.o)
        # Highway and fmt are used as headers only, so the host's copies serve.
        add_custom_command(OUTPUT ${object} DEPFILE ${object}.d VERBATIM
            COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${${name}_COMPILER} ${ARG_FLAGS} -std=c++20 -O2 -Wall -Werror -Wno-restrict
                    -DFMT_HEADER_ONLY -DHWY_COMPILE_ONLY_STATIC -include ${PROJECT_SOURCE_DIR}/engine/cpu/targets.h
                    -I${PROJECT_SOURCE_DIR} -idirafter /usr/include -MD -MF ${object}.d -c ${PROJECT_SOURCE_DIR}/${source}.cpp
                    -o ${object})
        list(APPEND objects ${object})
    endforeach()
    add_custom_command(OUTPUT ${program} DEPENDS ${objects} COMMAND ${${name}_COMPILER} -static ${objects} -o ${program})
    add_custom_target(${name} DEPENDS ${program})
    add_dependencies(tests ${name})
    add_test(NAME ${name}_under_qemu COMMAND ${${name}_EMULATOR} -cpu ${ARG_CPU} ${program})
    set_tests_properties(${name}_under_qemu PROPERTIES PASS_REGULAR_EXPRESSION "^NEON equals the reference")
endfunction()

include(${PROJECT_SOURCE_DIR}/packaging/armhf/cortex_a9.cmake)
add_neon_test(neon_aarch64 COMPILER aarch64-linux-gnu-g++ EMULATOR qemu-aarch64 CPU max)
add_neon_test(neon_cortex_a9 COMPILER arm-linux-gnueabihf-g++ EMULATOR qemu-arm CPU cortex-a9 FLAGS ${CORTEX_A9_FLAGS})
