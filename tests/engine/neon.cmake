# The NEON kernels, cross-compiled and run under QEMU. On an ARM machine, tst_cpu_engine runs them itself.
add_test_program(engine/neon_check.cpp weedscope_random_graph)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    return()
endif()
find_program(AARCH64_COMPILER aarch64-linux-gnu-g++ REQUIRED)
find_program(AARCH64_EMULATOR qemu-aarch64 REQUIRED)

set(objects)
foreach(source
        engine/cpu/kernels engine/cpu/packing engine/cpu/program engine/cpu/runner engine/bench/noise engine/model/graph
        engine/model/validation engine/reference/reference_engine tests/engine/neon_check tests/support/random_graph)
    cmake_path(GET source STEM name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/neon_${name}.o)
    # Highway and fmt are used as headers only, so the host's copies serve.
    add_custom_command(OUTPUT ${object} DEPFILE ${object}.d VERBATIM
        COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${AARCH64_COMPILER} -std=c++20 -O2 -Wall -Werror -Wno-restrict -DFMT_HEADER_ONLY
                -DHWY_COMPILE_ONLY_STATIC -include ${PROJECT_SOURCE_DIR}/engine/cpu/targets.h -I${PROJECT_SOURCE_DIR}
                -idirafter /usr/include -MD -MF ${object}.d -c ${PROJECT_SOURCE_DIR}/${source}.cpp -o ${object})
    list(APPEND objects ${object})
endforeach()
add_custom_command(OUTPUT neon_check_aarch64 DEPENDS ${objects} COMMAND ${AARCH64_COMPILER} -static ${objects} -o neon_check_aarch64)
add_custom_target(neon DEPENDS neon_check_aarch64)
add_dependencies(tests neon)
add_test(NAME neon_under_qemu COMMAND ${AARCH64_EMULATOR} ${CMAKE_CURRENT_BINARY_DIR}/neon_check_aarch64)
set_tests_properties(neon_under_qemu PROPERTIES PASS_REGULAR_EXPRESSION "^NEON equals the reference")
