pkg_check_modules(Ffmpeg REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswscale)

add_library(weedscope_video STATIC
    camera_modes.cpp
    camera_reader.cpp
    cameras.cpp
    feeding.cpp
    folder_feed.cpp
    frame_slot.cpp
    frame_source.cpp
    pictures.cpp
    source_address.cpp
    video_reader.cpp
    video_writer.cpp
)
target_link_libraries(weedscope_video PUBLIC weedscope_imaging PRIVATE weedscope_opencv ${CMAKE_DL_LIBS})

add_library(weedscope_ffmpeg MODULE ffmpeg/decoding.cpp ffmpeg/encoding.cpp ffmpeg/input.cpp ffmpeg/module.cpp ffmpeg/pixels.cpp)
target_link_libraries(weedscope_ffmpeg PRIVATE PkgConfig::Ffmpeg)
set_target_properties(weedscope_ffmpeg PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weedscope)
add_dependencies(weedscope_video weedscope_ffmpeg)
install(TARGETS weedscope_ffmpeg DESTINATION lib/weedscope)
