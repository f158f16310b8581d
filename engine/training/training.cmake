set(WEEDSCOPE_LIBTORCH "" CACHE PATH "The folder of a LibTorch or of Python's torch package, to use in place of Debian's")

add_library(weedscope_torch INTERFACE)
if(WEEDSCOPE_LIBTORCH)
    # Its CMake package would need the CUDA compiler, and its copies of fmt and protobuf must not hide the system's.
    set(headers ${CMAKE_CURRENT_BINARY_DIR}/libtorch)
    file(MAKE_DIRECTORY ${headers})
    foreach(folder ATen c10 caffe2 torch)
        file(CREATE_LINK ${WEEDSCOPE_LIBTORCH}/include/${folder} ${headers}/${folder} SYMBOLIC)
    endforeach()
    target_include_directories(weedscope_torch SYSTEM INTERFACE ${headers} ${headers}/torch/csrc/api/include)
    target_link_directories(weedscope_torch INTERFACE ${WEEDSCOPE_LIBTORCH}/lib)
    # Nothing of libtorch is called, but it is what loads the CUDA kernels.
    target_link_libraries(weedscope_torch INTERFACE
        -Wl,--push-state,--no-as-needed,-ltorch,--pop-state,--allow-shlib-undefined torch_cpu c10 OpenMP::OpenMP_CXX)
else()
    find_path(Torch_INCLUDE torch/types.h PATH_SUFFIXES torch/csrc/api/include REQUIRED)
    target_include_directories(weedscope_torch SYSTEM INTERFACE ${Torch_INCLUDE})
    target_link_libraries(weedscope_torch INTERFACE torch torch_cpu c10 glog OpenMP::OpenMP_CXX)
endif()

# All of training that needs no LibTorch.
add_library(weedscope_training_data STATIC
    training/architecture.cpp
    training/augmentation.cpp
    training/batches.cpp
    training/calibrating.cpp
    training/channel_passes.cpp
    training/sign_products.cpp
    training/split.cpp
    training/strangers.cpp
)
target_link_libraries(weedscope_training_data PUBLIC weedscope_engine PRIVATE weedscope_opencv weedscope_simd nlohmann_json::nlohmann_json)

add_library(weedscope_training STATIC
    training/encodings.cpp
    training/float_export.cpp
    training/folding.cpp
    training/functions.cpp
    training/network.cpp
    training/optimiser.cpp
    training/restoring.cpp
    training/trainer.cpp
)
target_link_libraries(weedscope_training PUBLIC weedscope_training_data PRIVATE weedscope_torch weedscope_onnx PkgConfig::Basics nlohmann_json::nlohmann_json)
