#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

namespace weedscope::opencl {

/// Such as "clCreateBuffer failed with CL_OUT_OF_RESOURCES (-5)".
std::string describe(const cl::Error& error);

} // namespace weedscope::opencl
