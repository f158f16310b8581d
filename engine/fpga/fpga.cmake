target_sources(weedscope_engine PRIVATE
    fpga/compiler.cpp
    fpga/driver.cpp
    fpga/driver_pool.cpp
    fpga/fpga_engine.cpp
    fpga/layout.cpp
    fpga/pass.cpp
    fpga/uio_bus.cpp
)
# Known to every build, so that it is linted with the rest.
add_library(weedscope_no_simulator OBJECT EXCLUDE_FROM_ALL fpga/no_simulator.cpp)
if(WEEDSCOPE_BOARD_ONLY)
    target_link_libraries(weedscope_engine PRIVATE weedscope_no_simulator)
    return()
endif()

# Verilator's own code, which is held to neither our warnings nor the sanitizers. The Verilog is held to all of its lint.
find_package(verilator REQUIRED)
add_library(weedscope_verilated STATIC)
file(GLOB verilog CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/rtl/*.v)
foreach(preset zynq-7020 de1-soc ecp5-85)
    set(file ${CMAKE_CURRENT_LIST_DIR}/presets/${preset}.txt)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(STRINGS ${file} parameters)
    list(TRANSFORM parameters PREPEND -G)
    string(MAKE_C_IDENTIFIER V${preset} class)
    verilate(weedscope_verilated PREFIX ${class} TOP_MODULE ws_accelerator SOURCES ${verilog} OPT_FAST -O2 OPT_SLOW -O0 OPT_GLOBAL -O2
        VERILATOR_ARGS -Wall --language 1364-2005 -O3 -fno-dfg --x-assign fast --output-split 0 ${parameters})
endforeach()
set_target_properties(weedscope_verilated PROPERTIES SYSTEM ON COMPILE_WARNING_AS_ERROR OFF)
target_compile_options(weedscope_verilated PRIVATE -w -fno-sanitize=all)

target_sources(weedscope_engine PRIVATE fpga/simulated_memory.cpp fpga/simulator.cpp)
target_link_libraries(weedscope_engine PRIVATE weedscope_verilated)
