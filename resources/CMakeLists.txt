if(NOT WEEDSCOPE_BOARD_ONLY)
    add_library(weedscope_resources OBJECT)
    target_link_libraries(weedscope_resources PRIVATE Qt6::Core)
    qt_add_resources(weedscope_resources icons PREFIX / FILES icons/weedscope.svg)
endif()

# The programs look for models in ../share/weedscope/models, in the build folder as when installed.
foreach(file deepweeds.onnx deepweeds.md)
    configure_file(models/${file} ${PROJECT_BINARY_DIR}/share/weedscope/models/${file} COPYONLY)
    install(FILES models/${file} DESTINATION share/weedscope/models)
endforeach()

if(NOT WEEDSCOPE_BOARD_ONLY)
    file(GLOB architectures CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} architectures/*.json)
    foreach(file ${architectures})
        configure_file(${file} ${PROJECT_BINARY_DIR}/share/weedscope/${file} COPYONLY)
    endforeach()
    install(FILES ${architectures} DESTINATION share/weedscope/architectures)
endif()
