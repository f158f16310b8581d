#pragma once

#include <string>

namespace weedscope {

std::string hostName();

/// Such as "AMD Ryzen 7 7840U, 16 threads, Linux 6.1.0 x86_64".
std::string systemDescription();

} // namespace weedscope
