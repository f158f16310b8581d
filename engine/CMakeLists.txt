pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(Basics REQUIRED IMPORTED_TARGET libxxhash libutf8proc)
find_package(Protobuf REQUIRED)
# Found by name: its CMake package asks for far more than we link.
find_library(Onnx_LIBRARY onnx REQUIRED)

add_library(weedscope_simd INTERFACE)
target_link_libraries(weedscope_simd INTERFACE PkgConfig::Highway)
target_compile_options(weedscope_simd INTERFACE -include ${CMAKE_CURRENT_SOURCE_DIR}/cpu/targets.h)

# All that a board needs: no Qt, no SQL, no OpenCV.
add_library(weedscope_engine STATIC
    bench/check.cpp
    bench/machine.cpp
    bench/measurement.cpp
    bench/noise.cpp
    bench/published.cpp
    bench/trial.cpp
    core/csv_text.cpp
    core/files.cpp
    core/text.cpp
    core/times.cpp
    cpu/cpu_engine.cpp
    cpu/kernels.cpp
    cpu/packing.cpp
    cpu/program.cpp
    cpu/runner.cpp
    dnn/float_engine.cpp
    engines/registry.cpp
    geo/ground_grid.cpp
    geo/position.cpp
    geo/track.cpp
    metrics/confusion.cpp
    metrics/estimate.cpp
    metrics/time_histogram.cpp
    metrics/reliability.cpp
    model/facts.cpp
    model/float_network.cpp
    model/float_spelling.cpp
    model/foreign_file.cpp
    model/graph.cpp
    model/library.cpp
    model/loading.cpp
    model/normalisation.cpp
    model/onnx_functions.cpp
    model/onnx_metadata.cpp
    model/onnx_reader.cpp
    model/onnx_values.cpp
    model/onnx_writer.cpp
    model/prediction.cpp
    model/qonnx_activation.cpp
    model/qonnx_builder.cpp
    model/qonnx_constants.cpp
    model/qonnx_fitting.cpp
    model/qonnx_inputs.cpp
    model/qonnx_node.cpp
    model/qonnx_reader.cpp
    model/qonnx_steps.cpp
    model/qonnx_writer.cpp
    model/validation.cpp
    opencl/aocx.cpp
    opencl/api.cpp
    opencl/devices.cpp
    opencl/fusion.cpp
    opencl/gpu_engine.cpp
    opencl/loaded_plan.cpp
    opencl/packing.cpp
    opencl/plan.cpp
    opencl/program_binary.cpp
    opencl/program_cache.cpp
    opencl/slot.cpp
    opencl/slot_pool.cpp
    opencl/source.cpp
    opencl/steps.cpp
    opencl/tuning.cpp
    power/amdgpu.cpp
    power/battery.cpp
    power/follower.cpp
    power/ina.cpp
    power/integrator.cpp
    power/meter.cpp
    power/nvml.cpp
    power/processor_vitals.cpp
    power/rapl.cpp
    power/sampling_meter.cpp
    power/sysfs.cpp
    reference/reference_engine.cpp
)
add_library(weedscope_onnx INTERFACE)
target_compile_definitions(weedscope_onnx INTERFACE ONNX_ML=1 ONNX_NAMESPACE=onnx)
target_link_libraries(weedscope_onnx INTERFACE ${Onnx_LIBRARY} onnx_proto protobuf::libprotobuf)
target_link_libraries(weedscope_engine
    PUBLIC fmt::fmt TBB::tbb
    PRIVATE weedscope_simd weedscope_onnx PkgConfig::Basics nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

find_package(OpenCL REQUIRED)
file(GLOB kernels CONFIGURE_DEPENDS opencl/kernels/*.cl)
add_custom_command(OUTPUT opencl_kernels.inc DEPENDS ${kernels} opencl/embed_kernels.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=opencl_kernels.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/opencl/embed_kernels.cmake)
target_sources(weedscope_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/opencl_kernels.inc)
set_source_files_properties(opencl/source.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(weedscope_engine PRIVATE OpenCL::OpenCL)

add_subdirectory(remote)
include(fpga/fpga.cmake)

if(WEEDSCOPE_BOARD_ONLY)
    return()
endif()

pkg_check_modules(Codecs REQUIRED IMPORTED_TARGET libjpeg libpng libtiff-4 libwebp libheif exiv2)
find_package(OpenMP REQUIRED COMPONENTS CXX)
# Found by name, like ONNX.
find_path(OpenCV_INCLUDE opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)


add_library(weedscope_opencv INTERFACE)
target_include_directories(weedscope_opencv SYSTEM INTERFACE ${OpenCV_INCLUDE})
target_link_libraries(weedscope_opencv INTERFACE opencv_imgproc opencv_core)

add_library(weedscope_dnn MODULE dnn/opencv_module.cpp)
target_link_libraries(weedscope_dnn PRIVATE weedscope_opencv opencv_dnn)
set_target_properties(weedscope_dnn PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weedscope)
add_dependencies(weedscope_engine weedscope_dnn)
install(TARGETS weedscope_dnn DESTINATION lib/weedscope)

add_library(weedscope_imaging STATIC
    imaging/boxes.cpp
    imaging/cutting.cpp
    imaging/decoders.cpp
    imaging/exif.cpp
    imaging/heat_map.cpp
    imaging/jpeg.cpp
    imaging/jpeg_skimmer.cpp
    imaging/photo.cpp
    imaging/photo_finder.cpp
    imaging/tagging.cpp
    imaging/tiff.cpp
    imaging/tiles.cpp
)
target_link_libraries(weedscope_imaging PUBLIC weedscope_engine PRIVATE weedscope_opencv PkgConfig::Codecs stb)
# Exiv2 0.27 returns std::auto_ptr.
set_source_files_properties(imaging/exif.cpp imaging/tagging.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)

add_subdirectory(position)
add_subdirectory(video)

add_library(weedscope_finder STATIC
    finder/components.cpp
    finder/finder.cpp
    finder/finder_settings.cpp
    finder/threshold.cpp
    tracking/ground_motion.cpp
    tracking/sightings.cpp
    tracking/tracker.cpp
)
target_link_libraries(weedscope_finder PUBLIC weedscope_imaging PRIVATE weedscope_opencv weedscope_simd)

pkg_check_modules(Mosquitto REQUIRED IMPORTED_TARGET libmosquitto)
add_library(weedscope_spray STATIC
    spray/mqtt_broker.cpp
    spray/mqtt_publisher.cpp
    spray/spray_event.cpp
    spray/spray_planner.cpp
    spray/spray_settings.cpp
    spray/sprayer.cpp
)
target_link_libraries(weedscope_spray PUBLIC weedscope_engine PRIVATE PkgConfig::Mosquitto nlohmann_json::nlohmann_json)

include(training/training.cmake)
