configure_file(${CMAKE_CURRENT_LIST_DIR}/weedscope-board.service.in ${PROJECT_BINARY_DIR}/weedscope-board.service @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weedscope-board.service DESTINATION lib/systemd/system)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/weedscope-board.rules DESTINATION lib/udev/rules.d RENAME 60-weedscope-board.rules)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/weedscope-board.sysusers DESTINATION lib/sysusers.d RENAME weedscope-board.conf)
