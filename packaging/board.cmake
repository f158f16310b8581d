configure_file(${CMAKE_CURRENT_LIST_DIR}/weedscope-board.service.in ${PROJECT_BINARY_DIR}/weedscope-board.service @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weedscope-board.service DESTINATION lib/systemd/system)
