find_package(GTest REQUIRED)
set(WEEDSCOPE_PYTHON ${PROJECT_SOURCE_DIR}/build/venv/bin/python CACHE FILEPATH "A Python with tests/requirements.txt")

# Tests are built by the target `tests`, so that `./dev run` does not wait for them.
set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_custom_target(tests)
add_dependencies(tests weedscope weedscope-train weedscope-board)

function(add_test_program source)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_dependencies(tests ${name})
endfunction()

function(add_qt_test source)
    cmake_path(GET source STEM name)
    add_test_program(${source} weedscope_fixtures ${ARGN})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endfunction()

add_library(weedscope_random_graph STATIC support/random_graph.cpp)
target_link_libraries(weedscope_random_graph PUBLIC weedscope_engine)

add_library(weedscope_fixtures STATIC support/fixtures.cpp support/made_survey.cpp)
target_link_libraries(weedscope_fixtures PUBLIC weedscope_storage weedscope_opencv opencv_imgcodecs nlohmann_json::nlohmann_json Qt6::Test)
target_compile_definitions(weedscope_fixtures
    PRIVATE WEEDSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    PUBLIC WEEDSCOPE_PROGRAM_DIR="${PROJECT_BINARY_DIR}/bin")

# It has NVML's name, so in a program that links it dlopen finds this and never the real one.
add_library(fake_nvml SHARED engine/fake_nvml.cpp)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY fake_nvml)

add_qt_test(engine/tst_reference.cpp)
add_qt_test(engine/tst_cpu_engine.cpp weedscope_random_graph weedscope_simd)
add_qt_test(engine/tst_model_file.cpp weedscope_random_graph weedscope_onnx)
add_qt_test(engine/tst_imaging.cpp)
add_qt_test(engine/tst_geometry.cpp)
add_qt_test(engine/tst_power.cpp fake_nvml)
add_qt_test(engine/tst_bench.cpp weedscope_random_graph)
add_qt_test(storage/tst_benches.cpp)
add_qt_test(storage/tst_labels.cpp)
add_qt_test(storage/tst_project.cpp)
add_qt_test(storage/tst_survey.cpp)
add_qt_test(storage/tst_map.cpp)
add_qt_test(storage/tst_wall_log.cpp)
add_qt_test(app/tst_commands.cpp)
add_qt_test(app/tst_survey_commands.cpp)
add_qt_test(app/tst_exports.cpp)
add_qt_test(app/tst_bench_commands.cpp Qt6::Gui)
add_qt_test(app/tst_train.cpp)
add_qt_test(ui/tst_window.cpp weedscope_window)
add_qt_test(ui/tst_day.cpp weedscope_window)
add_qt_test(ui/tst_compare.cpp weedscope_window)

add_test_program(training/tst_functions.cpp weedscope_training weedscope_torch weedscope_simd GTest::gtest_main)
add_test(NAME tst_functions COMMAND tst_functions)

add_test_program(witness/write_cases.cpp weedscope_random_graph weedscope_imaging)
set(witness ${WEEDSCOPE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/witness/onnxruntime_witness.py $<TARGET_FILE:write_cases>)
set(photos photos ${PROJECT_SOURCE_DIR}/resources/models/deepweeds.onnx ${PROJECT_SOURCE_DIR}/../shared/data/deepweeds/test)
add_test(NAME onnxruntime_random_graphs COMMAND ${witness} random 200)
add_test(NAME onnxruntime_photos COMMAND ${witness} ${photos} 10)
add_test(NAME onnxruntime_all_photos COMMAND ${witness} ${photos} 1 CONFIGURATIONS full)
set_tests_properties(onnxruntime_photos onnxruntime_all_photos PROPERTIES SKIP_RETURN_CODE 77)

include(engine/neon.cmake)
include(engine/opencl.cmake)
include(remote/remote.cmake)

add_test_program(benchmarks/imread_peer.cpp weedscope_opencv opencv_imgcodecs)
add_test_program(benchmarks/popcount_peak.cpp weedscope_simd)
add_test_program(benchmarks/window_stalls.cpp weedscope_window)
add_test_program(benchmarks/large_project.cpp weedscope_window)
