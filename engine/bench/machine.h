#pragma once

#include <functional>
#include <optional>
#include <string>

namespace weedscope {

std::string hostName();

/// Such as "AMD Ryzen 7 7840U, 16 threads, Linux 6.1.0 x86_64".
std::string systemDescription();

/// Does the work, and returns the share of all the processors' time that was in use meanwhile, if that can be told.
std::optional<double> busyShareDuring(const std::function<void()>& work);

} // namespace weedscope
