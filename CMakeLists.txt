cmake_minimum_required(VERSION 3.25)
project(weedscope VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor)
# GCC 12 reports overlaps in every "literal" + std::string (its bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
add_compile_definitions(QT_NO_KEYWORDS)
add_link_options(LINKER:--as-needed)
include_directories(${PROJECT_SOURCE_DIR})

option(WEEDSCOPE_BOARD_ONLY "Build only weedscope-board, which needs far fewer libraries" OFF)

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
include(GNUInstallDirs)
include(packaging/board.cmake)

if(WEEDSCOPE_BOARD_ONLY)
    add_subdirectory(engine)
    add_subdirectory(app)
    add_subdirectory(resources)
    enable_testing()
    include(tests/board.cmake)
    return()
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Test LinguistTools)

add_subdirectory(engine)
add_subdirectory(storage)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(resources)
add_subdirectory(translations)
add_subdirectory(packaging)

option(WEEDSCOPE_TESTS "Offer the target `tests`, which needs more packages" ON)
if(WEEDSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
