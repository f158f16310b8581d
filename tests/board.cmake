# The tests of a board's build. After a cross-build, CTest runs the program under the toolchain's emulator.
add_custom_target(tests DEPENDS weedscope-board)
add_test(NAME board_check COMMAND weedscope-board --check)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(arm|aarch64)")
    set_tests_properties(board_check PROPERTIES PASS_REGULAR_EXPRESSION "CPU \\(NEON\\) equals the reference")
endif()
