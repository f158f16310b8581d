add_qt_test(video/tst_cameras.cpp weedscope_video)
add_qt_test(video/tst_positions.cpp weedscope_position)
add_qt_test(video/tst_streams.cpp weedscope_video PkgConfig::HttpForTests)
add_qt_test(video/tst_video_files.cpp weedscope_video)
add_test(NAME soak CONFIGURATIONS full
    COMMAND ${WEEDSCOPE_PYTHON} ${CMAKE_CURRENT_LIST_DIR}/soak.py $<TARGET_FILE:weedscope> 600)

add_test_program(benchmarks/frame_peer.cpp weedscope_video weedscope_opencv opencv_imgcodecs opencv_videoio)
