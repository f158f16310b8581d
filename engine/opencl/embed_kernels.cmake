# Run with -P: writes the .cl files of this folder to OUTPUT, as the entries of a C++ map from name to text.
file(GLOB kernels ${CMAKE_CURRENT_LIST_DIR}/kernels/*.cl)
file(WRITE ${OUTPUT} "")
foreach(kernel ${kernels})
    cmake_path(GET kernel STEM name)
    file(READ ${kernel} text)
    file(APPEND ${OUTPUT} "{\"${name}\", R\"opencl(${text})opencl\"},\n")
endforeach()
