# The OpenCL engine, on the first device and under Oclgrind.
find_package(OpenCL REQUIRED)
find_program(OCLGRIND oclgrind REQUIRED)

add_library(weedscope_gpu_cases STATIC engine/gpu_cases.cpp)
target_link_libraries(weedscope_gpu_cases PUBLIC weedscope_random_graph)
add_test_program(engine/gpu_check.cpp weedscope_gpu_cases)

add_qt_test(engine/tst_gpu_engine.cpp weedscope_gpu_cases OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(tst_gpu_engine PRIVATE GPU_CHECK="$<TARGET_FILE:gpu_check>")
add_dependencies(tst_gpu_engine gpu_check)
add_test(NAME tst_gpu_engine_full CONFIGURATIONS full
    COMMAND tst_gpu_engine randomGraphsEqualTheReference photosEqualTheReference)
set_tests_properties(tst_gpu_engine_full PROPERTIES
    TIMEOUT 3600 ENVIRONMENT "WEEDSCOPE_FULL_TEST=1;QTEST_FUNCTION_TIMEOUT=3600000")

add_qt_test(engine/tst_aocx.cpp weedscope_gpu_cases OpenCL::OpenCL ${CMAKE_DL_LIBS})
add_test(NAME tst_aocx_full CONFIGURATIONS full COMMAND tst_aocx randomGraphsEqualTheReference)
set_tests_properties(tst_aocx_full PROPERTIES
    TIMEOUT 3600 ENVIRONMENT "WEEDSCOPE_FULL_TEST=1;QTEST_FUNCTION_TIMEOUT=3600000")

# Oclgrind's exit code ignores what it finds, so these pass only when our own line is all that is printed.
function(add_oclgrind_test name checks)
    add_test(NAME oclgrind_${name} COMMAND ${OCLGRIND} ${${checks}} $<TARGET_FILE:gpu_check> ${ARGN})
    set_tests_properties(oclgrind_${name} PROPERTIES PASS_REGULAR_EXPRESSION "^Oclgrind Simulator [^\n]* equals the reference\n$")
endfunction()

# Accesses out of bounds are always reported. The check of uninitialised values cannot run optimised code.
set(races --check-api --data-races --uniform-writes)
set(uninitialised --uninitialized --build-options -cl-opt-disable)
foreach(tuning gpu processor)
    add_oclgrind_test(${tuning}_random races ${tuning} random 6)
    add_oclgrind_test(${tuning}_awkward races ${tuning} awkward)
    add_oclgrind_test(${tuning}_model races ${tuning} model ${PROJECT_SOURCE_DIR}/resources/models/deepweeds.onnx)
    add_oclgrind_test(${tuning}_many_random races ${tuning} random 100 CONFIGURATIONS full)
    add_oclgrind_test(${tuning}_uninitialised uninitialised ${tuning} random 6 CONFIGURATIONS full)
endforeach()
add_oclgrind_test(task_awkward races task awkward)
add_oclgrind_test(task_many_random races task random 100 CONFIGURATIONS full)

add_test_program(benchmarks/opencl_peer.cpp weedscope_engine weedscope_opencv opencv_dnn clblast OpenCL::OpenCL
    nlohmann_json::nlohmann_json)
