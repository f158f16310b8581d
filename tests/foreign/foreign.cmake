add_qt_test(foreign/tst_foreign.cpp weedscope_window weedscope_onnx)

foreach(name float qonnx published)
    add_test(NAME foreign_${name} COMMAND ${WEEDSCOPE_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/test_${name}.py)
    set_tests_properties(foreign_${name} PROPERTIES SKIP_RETURN_CODE 77
        ENVIRONMENT "WEEDSCOPE_PROGRAMS=${PROJECT_BINARY_DIR}/bin;WEEDSCOPE_WRITE_CASES=$<TARGET_FILE:write_cases>")
endforeach()
