pkg_check_modules(HttpForTests REQUIRED IMPORTED_TARGET cpp-httplib)
add_qt_test(remote/tst_daemon.cpp weedscope_random_graph PkgConfig::HttpForTests)
add_qt_test(remote/tst_remote_engine.cpp weedscope_random_graph)
add_qt_test(remote/tst_board_commands.cpp)
add_qt_test(remote/tst_boards_window.cpp weedscope_window)
# The window looks for the daemon beside its own program.
file(CREATE_LINK ../bin/weedscope-board ${CMAKE_CURRENT_BINARY_DIR}/weedscope-board SYMBOLIC)

set(witnesses ${CMAKE_CURRENT_SOURCE_DIR}/witness)
add_test(NAME tritonclient COMMAND ${WEEDSCOPE_PYTHON} ${witnesses}/tritonclient_witness.py ${PROJECT_BINARY_DIR}/bin)
add_test(NAME kserve CONFIGURATIONS full
    COMMAND ${PROJECT_SOURCE_DIR}/build/venv-kserve/bin/python ${witnesses}/kserve_witness.py ${PROJECT_BINARY_DIR}/bin)
set_tests_properties(tst_daemon tst_remote_engine tst_board_commands tst_boards_window tritonclient kserve
    PROPERTIES TIMEOUT 280)
